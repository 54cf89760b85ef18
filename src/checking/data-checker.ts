// Checks a data format with its own parser, unless the file is a template for that format.

import { Lines } from "../base/lines";
import type { Workspace } from "../base/workspace";
import type { Checker, Diagnostic } from "./checker";
import { hasTemplateTags, isInHelmChart, templateProblems } from "./templates";

export type Problem = Pick<Diagnostic, "code" | "message"> & { offset: number };

/** A test may need data that is broken on purpose. */
export const FIXTURE: RegExp = /(^|\/)(tests?[/_-]?data|test\/resources|_*fixtures?_*|_*snapshots?_*)\//;

type Parse = (text: string, path: string, workspace: Workspace) => Promise<Problem[]>;

/** A file that parsed before the change is no template, whatever its strings hold. */
async function isTemplate(path: string, workspace: Workspace, parse: Parse): Promise<boolean> {
  const text = workspace.original.read(path) ?? (workspace.read(path) as string);
  if (!hasTemplateTags(text) && !hasTemplateTags(workspace.read(path) ?? "")) return false;
  return (
    isInHelmChart(path, workspace) ||
    (hasTemplateTags(text) && (await parse(text, path, workspace)).length > 0)
  );
}

export function dataChecker(parse: Parse): Checker {
  return {
    level: "syntax",
    async check({ workspace }, { changed }) {
      const errors: Diagnostic[] = [];
      for (const path of changed.filter((candidate) => workspace.exists(candidate))) {
        const lines = new Lines(workspace.read(path) as string);
        const problems = (await isTemplate(path, workspace, parse))
          ? templateProblems(lines.text)
          : await parse(lines.text, path, workspace);
        const isUncertain = FIXTURE.test(path) && !workspace.original.exists(path);
        for (const { offset, ...problem } of problems)
          errors.push({ path, ...lines.positionOf(offset), ...problem, isUncertain });
      }
      return errors;
    },
  };
}

export const templateChecker: Checker = dataChecker(async (text, path) => templateProblems(text, path));
