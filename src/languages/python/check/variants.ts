// Checks inactive lines under settings that take them in.

import type * as Lsp from "vscode-languageserver-protocol";
import type { Context } from "../../../base/context";
import type { Gap } from "../../../base/errors";
import { pathText, say } from "../../../base/message";
import type { Workspace } from "../../../base/workspace";
import type { Diagnostic } from "../../../checking/checker";
import type { Environment } from "../project/environment";
import type { Layout } from "../project/layout";
import { reportsOf, UNREACHABLE } from "../server/reports";
import type { InactiveLine } from "./conditions";
import type { Grader } from "./grading";

const TYPE_CHECKING = /(?<=\b(?:if|elif)\s+(?:not\s+)?)(?:\w+\.)?TYPE_CHECKING\b/g;

interface Subject {
  context: Context;
  layout: Layout;
  environment: Environment;
  grader: Grader;
}

interface Variant {
  minor: number;
  isHidden: boolean;
  paths: string[];
}

function isUnreachable(report: Lsp.Diagnostic[], line: number): boolean {
  return report.some(
    ({ code, range }) => code === UNREACHABLE && range.start.line < line && line <= range.end.line + 1,
  );
}

/** For Python 3.`minor` on every platform. With `isHidden`, the project's own checkers never see the code. */
function widened(environment: Environment, minor: number, isHidden: boolean): Environment {
  const { defineConstant: _constants, pythonPlatform: _platform, ...config } = environment.config;
  const executionEnvironments = (config.executionEnvironments as Record<string, unknown>[]).map(
    ({ pythonVersion: _version, pythonPlatform: _own, ...rest }) => rest,
  );
  return {
    ...environment,
    ...(isHidden && { enforces: () => false, mypy: undefined }),
    minor,
    config: { ...config, executionEnvironments, pythonVersion: `3.${minor}` },
  };
}

/** In `paths`, a value that basedpyright cannot foresee stands for `TYPE_CHECKING`. No position moves. */
function revealed(workspace: Workspace, paths: string[]): Workspace {
  return workspace.withStates(
    paths.flatMap((path) => {
      const state = workspace.state(path);
      const text = state?.bytes.toString().replace(TYPE_CHECKING, (name) => "__debug__".padEnd(name.length));
      return text === undefined ? [] : [[path, { ...state, bytes: Buffer.from(text) }]];
    }),
  );
}

async function checkUnder(
  { context, layout, environment, grader }: Subject,
  { minor, isHidden, paths }: Variant,
): Promise<{ reports: Map<string, Lsp.Diagnostic[]>; errors: Diagnostic[] }> {
  const settings = widened(environment, minor, isHidden);
  const workspace = isHidden ? revealed(context.workspace, paths) : context.workspace;
  const reports = await reportsOf({ ...context, workspace }, layout, settings, paths);
  const errors: Diagnostic[] = [];
  for (const [path, report] of reports) errors.push(...(await grader.errorsIn(path, report, settings)));
  return { reports, errors };
}

export class Variants {
  /** Those under which the last change had errors, each with the files that had them. */
  private failed: Variant[] = [];

  close(): void {
    this.failed = [];
  }

  /** The errors in `inactive`, each line under the first settings that take it in. */
  async check(
    subject: Subject,
    inactive: InactiveLine[],
    unproved: (gap: Gap) => void,
  ): Promise<Diagnostic[]> {
    const found: Diagnostic[] = [];
    const left = new Set(inactive);
    const all = inactive.flatMap(({ minors, isHidden }) => minors.map((minor) => ({ minor, isHidden })));
    for (const { minor, isHidden } of new Map(all.map((each) => [JSON.stringify(each), each])).values()) {
      const tried = [...left].filter((each) => each.isHidden === isHidden && each.minors.includes(minor));
      if (!tried.length) continue;
      const paths = [...new Set(tried.map(({ path }) => path))];
      const { reports, errors } = await checkUnder(subject, { minor, isHidden, paths });
      const seen = tried.filter(({ path, line }) => !isUnreachable(reports.get(path) ?? [], line));
      for (const each of seen) left.delete(each);
      const wanted = errors.filter((error) =>
        seen.some(({ path, line }) => path === error.path && line === error.line),
      );
      if (wanted.length)
        this.failed.push({ minor, isHidden, paths: [...new Set(wanted.map(({ path }) => path))] });
      found.push(...wanted);
    }
    const unseen = [...left].find(({ isChanged, isHidden }) => isChanged && !isHidden);
    if (unseen)
      unproved({
        cause: say`${pathText(unseen.path)}:${unseen.line} is under a condition that no version of Python 3 meets, so its types were not checked`,
        remedy: "correct the condition",
      });
    return found;
  }

  /** The errors that other texts of those files have under the same settings. */
  async repeat(subject: Subject, among: string[]): Promise<Diagnostic[]> {
    const found: Diagnostic[] = [];
    for (const variant of this.failed) {
      const paths = variant.paths.filter((path) => among.includes(path));
      if (paths.length) found.push(...(await checkUnder(subject, { ...variant, paths })).errors);
    }
    return found;
  }
}
