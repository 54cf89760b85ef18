// A copy of the project for a build tool, which would write into the real one.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt } from "../base/errors";
import type { Workspace } from "../base/workspace";

/** Files that are missing or too large are left out. */
export function copyFiles(workspace: Workspace, paths: Iterable<string>, copy: string): void {
  for (const path of paths) {
    const state = attempt(() => workspace.state(path));
    mkdirSync(dirname(join(copy, path)), { recursive: true });
    if (state) writeFileSync(join(copy, path), state.bytes, { mode: state.mode });
  }
}

/** With those of submodules and behind links, but nothing that git ignores. */
export async function copyOwnFiles(workspace: Workspace, copy: string): Promise<void> {
  const { submodules, linked } = await workspace.buildFiles();
  copyFiles(workspace, [...(await workspace.files()), ...submodules, ...linked], copy);
}
