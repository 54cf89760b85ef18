// Go reads a file under each name that a symlink gives it, and an overlay covers only the name that it lists.
import { posix } from "node:path";
import { isUnder, relativeWithin, resolveLinks } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";

const { dirname, join, relative } = posix;

/** The path of the file that `path` leads to, if that is in the project. */
export function realPath(workspace: Workspace, path: string): string {
  return relativeWithin(workspace.root, resolveLinks(workspace.absolute(path))) ?? path;
}

/** The other names of `paths`, each with the path that it stands for. */
export async function aliasesOf(workspace: Workspace, paths: string[]): Promise<Map<string, string>> {
  const { linked } = await workspace.buildFiles();
  const aliases = new Map<string, string>();
  for (const link of new Set([...linked, ...linked.map(dirname)])) {
    const target = realPath(workspace, link);
    if (target === link) continue;
    for (const path of paths)
      if (isUnder(target, path)) aliases.set(join(link, relative(target, path)), path);
  }
  return aliases;
}
