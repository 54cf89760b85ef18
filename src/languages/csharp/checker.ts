// Checks C# by building, on a copy, the projects that hold the change and those that refer to them.
import { writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import type { Gap } from "../../base/errors";
import { groupBy } from "../../base/maps";
import { pathText, say } from "../../base/message";
import { foldersAbove, isUnder } from "../../base/project";
import { withScratchFolder } from "../../base/scratch";
import type { Workspace } from "../../base/workspace";
import { changedCode } from "../../checking/changed-code";
import type { Checker, Diagnostic } from "../../checking/checker";
import { branchesOf, changedBranches, withMarks } from "../../checking/conditionals";
import { copyOwnFiles } from "../../checking/copies";
import { identityOf } from "../../checking/error-code";
import { build, syntaxErrors } from "./dotnet";
import { PROJECT_INPUTS, SOLUTION } from "./tools";

const INCLUDED = /<(?:ProjectReference|Compile)\s[^>]*?\bInclude="([^"]+)"/g;

class Projects {
  /** For each project, the projects and files that it names. Of a glob, the folder. */
  private readonly named: Map<string, string[]>;

  constructor(workspace: Workspace, files: string[]) {
    const namedBy = (path: string): string[] =>
      Array.from((workspace.read(path) ?? "").matchAll(INCLUDED), ([, given = ""]) =>
        posix.join(posix.dirname(path), given.replaceAll("\\", "/").replace(/\/?[^/]*\*.*/, "")),
      );
    this.named = new Map(
      files.filter((path) => path.endsWith(".csproj")).map((path) => [path, namedBy(path)]),
    );
  }

  holding(path: string): string[] {
    const all = [...this.named.keys()];
    if (/\.(props|targets)$/.test(path)) return all.filter((each) => isUnder(posix.dirname(path), each));
    if (path.endsWith(".csproj")) return this.named.has(path) ? [path] : this.naming(path);
    const folder = foldersAbove(path).find((each) => all.some((project) => posix.dirname(project) === each));
    return path.endsWith(".csx")
      ? []
      : [...all.filter((each) => posix.dirname(each) === folder), ...this.naming(path)];
  }

  naming(path: string): string[] {
    const names = (each: string): boolean => (path.endsWith(".csproj") ? each === path : isUnder(each, path));
    return [...this.named].flatMap(([project, paths]) => (paths.some(names) ? project : []));
  }

  /** Building these builds `projects` and all that refer to them. */
  topsAbove(projects: string[]): string[] {
    const reached = new Set(projects);
    for (const project of reached) for (const user of this.naming(project)) reached.add(user);
    const tops = [...reached].filter((project) => !this.naming(project).length);
    return tops.length ? tops : [...reached];
  }
}

/** A second build tells whether each `#if` around a changed line is taken, by a warning that is put there. */
async function gapInBranches(
  workspace: Workspace,
  paths: string[],
  copy: string,
  targets: string[],
): Promise<Gap | undefined> {
  const marks = paths
    .flatMap((path) =>
      [...changedBranches(branchesOf(workspace.read(path) ?? ""), changedCode(workspace, path))].map(
        ([branch, line]) => ({ path, branch, line }),
      ),
    )
    .filter(({ branch }) => branch.startLine)
    .map((each, i) => ({ ...each, mark: `ast_lens_saw_${i}_` }));
  if (!marks.length) return undefined;
  for (const [path, own] of groupBy(marks, (each) => each.path))
    writeFileSync(join(copy, path), withMarks(workspace.text(path), own));
  let output = "";
  for (const target of targets) output += (await build(copy, target)).output;
  const unseen = marks.find(({ mark }) => !output.includes(mark));
  return (
    unseen && {
      cause: say`${pathText(unseen.path)}:${unseen.line} is under an #if that the default build does not take`,
      remedy: "build it with that setting",
    }
  );
}

export const checker: Checker = {
  level: "types",
  async check({ workspace }, { changed, warn, unproved }) {
    const projects = new Projects(workspace, await workspace.files());
    const present = changed.filter((path) => workspace.exists(path));
    const holders = changed.filter((path) => !SOLUTION.test(path)).flatMap((path) => projects.holding(path));
    const targets = [...present.filter((path) => SOLUTION.test(path)), ...projects.topsAbove(holders)];
    const loose = present.filter((path) => !SOLUTION.test(path) && !projects.holding(path).length);
    return withScratchFolder("gate", async (scratch) => {
      const copy = join(scratch, "copy");
      await copyOwnFiles(workspace, copy);
      const errors: Diagnostic[] = [];
      // A project that fails keeps those that refer to it from being built.
      for (const target of targets)
        for (const { project = "", ...error } of (await build(copy, target)).errors)
          errors.push({ ...error, hidesErrors: error.hidesErrors || projects.naming(project).length > 0 });
      for (const path of loose) {
        const cause = say`${pathText(path)} is in no C# project`;
        if (PROJECT_INPUTS.test(path)) unproved?.({ cause, remedy: "add it to one" });
        else {
          warn?.(say`${cause}, so only its syntax was checked`, "syntax");
          errors.push(...(await syntaxErrors(copy, path)));
        }
      }
      const built = present.filter((path) => path.endsWith(".cs") && !loose.includes(path));
      const gap = unproved && !errors.length && (await gapInBranches(workspace, built, copy, targets));
      if (gap) unproved?.(gap);
      return [...new Map(errors.map((error) => [identityOf(error), error])).values()];
    });
  },
};
