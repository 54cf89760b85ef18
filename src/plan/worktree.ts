// Where a worktree's lock, journal and history are.
import { existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { stateFolder } from "../base/folders";
import { sha256 } from "./token";

export function worktreeKey(root: string): string {
  return sha256(root).slice(0, 16);
}

/** In the git folder where there is one, so that agents with different state folders share the lock. */
export function sharedFolder(root: string): string {
  const dotGit = join(root, ".git");
  const isLink = statSync(dotGit, { throwIfNoEntry: false })?.isFile();
  const gitFolder = isLink
    ? resolve(
        root,
        readFileSync(dotGit, "utf8")
          .replace(/^gitdir:/, "")
          .trim(),
      )
    : dotGit;
  return existsSync(gitFolder)
    ? join(gitFolder, "ast-lens")
    : join(stateFolder(), "worktrees", worktreeKey(root));
}
