// A copy of the project for a build tool, which would write into the real one.
import { constants, copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Workspace } from "../base/workspace";

/** With the files of submodules and those behind links, but nothing that git ignores. */
export async function copyOwnFiles(workspace: Workspace, copy: string): Promise<void> {
  const { submodules, linked } = await workspace.buildFiles();
  const changed = new Set(workspace.changed);
  mkdirSync(copy, { recursive: true });
  for (const path of [...(await workspace.files()), ...submodules, ...linked]) {
    const [to, state] = [join(copy, path), changed.has(path) ? workspace.state(path) : undefined];
    mkdirSync(dirname(to), { recursive: true });
    if (state) writeFileSync(to, state.bytes, { mode: state.mode });
    else if (workspace.exists(path)) copyFileSync(workspace.absolute(path), to, constants.COPYFILE_FICLONE);
  }
}
