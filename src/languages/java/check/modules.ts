// What only the build knows: which source roots can see each other.

import { basename } from "node:path";
import type { Gap } from "../../../base/errors";
import { groupBy } from "../../../base/maps";
import { pathText, say } from "../../../base/message";
import type { Workspace } from "../../../base/workspace";
import { changedCode, wordsIn } from "../../../checking/changed-code";
import type { JavaFile, Project, SourceSet } from "../project";

const IMPORT = /^\s*import\s+(?:static\s+)?((?:[a-z_][\w$]*\.)+[A-Z][\w$]*)/gm;

export function duplicateGap(name: string, path: string): Gap {
  return {
    cause: say`${pathText(path)} uses ${name}, and two modules declare a class of one name, so javac cannot tell what it means`,
    remedy: "check it with the project's own build",
  };
}

/** A file that javac could not take with the changed class, and that may mean it. */
export function leftOutUser({ workspace }: Project, sets: SourceSet[], changed: JavaFile[]): Gap | undefined {
  for (const file of changed.filter(({ path }) => hasNewCode(workspace, path))) {
    const leftOut = sets.find(({ files }) => files.includes(file))?.leftOut ?? [];
    const name = basename(file.path, ".java");
    const withOwn = new Set(
      leftOut.filter(({ path }) => basename(path, ".java") === name).map(({ root }) => root),
    );
    const user = leftOut.find(
      ({ path, root }) => !withOwn.has(root) && wordsIn(workspace.read(path) ?? "").includes(name),
    );
    if (user) return duplicateGap(name, user.path);
  }
  return undefined;
}

function hasNewCode(workspace: Workspace, path: string): boolean {
  const { lines, removed } = changedCode(workspace, path);
  return lines.length > 0 || removed !== "";
}

/** javac is given all the roots at once, but the build may not let one use another. */
export function newDependency(
  { workspace, files, manifests }: Project,
  changed: JavaFile[],
): Gap | undefined {
  if (!manifests.length) return undefined;
  const declaring = groupBy(files, ({ className }) => className);
  const rootsUsedBy = (version: Workspace, { path, root }: JavaFile): string[] =>
    Array.from(version.read(path)?.matchAll(IMPORT) ?? []).flatMap(([, name = ""]) => {
      const roots = declaring.get(name)?.map((file) => file.root) ?? [];
      // A module's tests always see its main code.
      return roots.includes(root) || roots.includes(root.replace(/\btest\b(?!.*\btest\b)/, "main"))
        ? []
        : roots;
    });
  for (const file of changed) {
    const siblings = files.filter(({ root }) => root === file.root);
    const isKnown = (root: string): boolean =>
      siblings.some((sibling) => rootsUsedBy(workspace.original, sibling).includes(root));
    const root = [...new Set(rootsUsedBy(workspace, file))].find((used) => !isKnown(used));
    if (root)
      return {
        cause: say`${pathText(file.path)} is the first in ${file.root} to import from ${root}, which its build may not allow`,
        remedy: "check it with the project's own build",
      };
  }
  return undefined;
}
