// A small folder of text files that ast-lens owns whole.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt } from "../base/errors";

/** By path within the folder. */
type Files = Record<string, { text: string; isExecutable: boolean }>;

/** Without `files`, the folder is removed. */
export interface FolderEdit {
  path: string;
  files?: Files;
}

export function filesUnder(root: string, paths: string[]): Files {
  const entries = paths.flatMap((path) => {
    const stats = attempt(() => statSync(join(root, path)));
    if (!stats) return [];
    if (!stats.isDirectory())
      return [[path, { text: readFileSync(join(root, path), "utf8"), isExecutable: !!(stats.mode & 0o100) }]];
    const inner = readdirSync(join(root, path)).map((name) => join(path, name));
    return Object.entries(filesUnder(root, inner));
  });
  return Object.fromEntries(entries);
}

export const folderAsItIs = (path: string): FolderEdit => ({
  path,
  files: attempt(() => filesUnder(path, readdirSync(path))),
});

/** The new one is made beside it, so that a watcher never loads half of it. */
export function writeFolder(path: string, files: Files): void {
  const temporary = `${path}.ast-lens-${process.pid}.tmp`;
  try {
    for (const [name, { text, isExecutable }] of Object.entries(files)) {
      mkdirSync(dirname(join(temporary, name)), { recursive: true });
      writeFileSync(join(temporary, name), text, { mode: isExecutable ? 0o777 : 0o666 });
    }
    rmSync(path, { recursive: true, force: true });
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { recursive: true, force: true });
  }
}
