// Temporary folders. They may hold copies of the user's secrets, so none outlives this process, even if it is killed.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, realpathSync, rmSync } from "node:fs";
import type { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { attempt } from "./errors";

/**
 * Its input closes when this process ends in any way. A compiler that is being killed may still add a file,
 * and a build may leave read-only folders, so a removal that fails is tried again.
 */
const REMOVER = 'read _ || rm -rf -- "$@" || { sleep 1; chmod -R u+rwX -- "$@"; rm -rf -- "$@"; }';

/** Has `paths` removed when this process ends. The result removes them now. */
function removeAtExit(paths: string[]): () => void {
  const remover = spawn("/bin/sh", ["-c", REMOVER, "sh", ...paths], {
    cwd: "/",
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  remover.unref();
  (remover.stdin as Socket).on("error", () => {}).unref();
  return () => {
    const isGone = attempt(() => {
      for (const path of paths) rmSync(path, { recursive: true, force: true });
      return true;
    });
    remover.stdin.end(isGone ? "\n" : "");
  };
}

export interface ScratchFolder {
  /** A real path. */
  path: string;
  remove(): void;
}

export function makeScratchFolder(purpose: string): ScratchFolder {
  const path = join(realpathSync.native(tmpdir()), `ast-lens-${purpose}-${randomUUID().slice(0, 13)}`);
  const remove = removeAtExit([path]);
  mkdirSync(path, { mode: 0o700 });
  return { path, remove };
}

export async function withScratchFolder<T>(
  purpose: string,
  work: (folder: string) => Promise<T>,
): Promise<T> {
  const { path, remove } = makeScratchFolder(purpose);
  try {
    return await work(path);
  } finally {
    remove();
  }
}
