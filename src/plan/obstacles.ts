// A change may put a file where a folder is, or the reverse, if it also removes what is in the way.

import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { attempt, Failure } from "../base/errors";
import { pathText, say } from "../base/message";
import { foldersAbove } from "../base/project";
import type { Workspace } from "../base/workspace";

/** The first file under `folder` that is not among `removed`. */
function fileLeftIn(workspace: Workspace, folder: string, removed: Set<string>): string | undefined {
  for (const entry of readdirSync(workspace.absolute(folder), { withFileTypes: true })) {
    const path = join(folder, entry.name);
    const left = entry.isDirectory() ? fileLeftIn(workspace, path, removed) : !removed.has(path) && path;
    if (left) return left;
  }
  return undefined;
}

export function refuseIfBlocked(workspace: Workspace): void {
  const removed = new Set(workspace.changed.filter((path) => !workspace.exists(path)));
  for (const path of workspace.changed) {
    if (removed.has(path) || workspace.original.exists(path)) continue;
    const spelled = workspace.spellings.of(path);
    if (spelled !== path && !removed.has(spelled))
      throw new Failure(
        say`${pathText(path)} would replace ${spelled}, because this disk ignores case; name that file`,
      );
    const file = foldersAbove(path).find((folder) => workspace.exists(folder));
    if (file)
      throw new Failure(
        say`${pathText(path)} cannot be made, because ${pathText(file)} is a file; move that away first`,
      );
    const isFolder = attempt(() => lstatSync(workspace.absolute(path)).isDirectory());
    const left = isFolder && fileLeftIn(workspace, path, removed);
    if (left)
      throw new Failure(
        say`${pathText(path)} is a directory, which holds ${left}; name a file, or move that away first`,
      );
  }
}
