// The changed project as a compiler can read it: real folders, the changed files, and links to all else.
import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../base/errors";
import { foldersAbove, relativeWithin, resolveLinks } from "../base/project";
import type { Workspace } from "../base/workspace";

/**
 * The folders of `sources` are real ones, so that `../a.h` and a link within the project lead to the changed
 * file. `texts` are written as files of their own, changed or not.
 */
export function mirror(
  workspace: Workspace,
  sources: string[],
  copy: string,
  texts: ReadonlyMap<string, string> = new Map(),
): void {
  const changed = new Set([...workspace.changed, ...texts.keys()]);
  const present = [...changed].filter((path) => workspace.exists(path));
  const folders = new Set([".", ...[...sources, ...changed].flatMap(foldersAbove)]);
  for (const path of present) folders.delete(path);
  for (const folder of folders) {
    mkdirSync(join(copy, folder), { recursive: true });
    for (const entry of attempt(() => readdirSync(workspace.absolute(folder), { withFileTypes: true })) ??
      []) {
      const path = join(folder, entry.name);
      if (entry.name === ".git" || folders.has(path) || changed.has(path)) continue;
      const real = workspace.absolute(path);
      const inside =
        entry.isSymbolicLink() && attempt(() => relativeWithin(workspace.root, resolveLinks(real)));
      symlinkSync(inside ? join(copy, inside) : real, join(copy, path));
    }
  }
  // With `wx`, a write can never go through a link to the user's file.
  for (const path of present)
    writeFileSync(join(copy, path), texts.get(path) ?? workspace.state(path)?.bytes ?? "", { flag: "wx" });
}
