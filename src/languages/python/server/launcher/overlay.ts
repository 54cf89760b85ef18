// The server finds modules and its configuration by reading the disk, which open documents do not change. So the
// files that a change adds or removes are laid over `fs`, in the server's process only.

import fs from "node:fs";
import { basename, dirname } from "node:path";
import { remembered } from "../../../../base/maps";
import type { OverlayEntry } from "./protocol";

export type FileCall = (path: string, ...rest: unknown[]) => unknown;

const INSTALLED = /\/(?:(?:site|dist)-packages|typeshed-fallback\/stubs\/[^/]+)\/(.+?)(?:\.pyi?)?$/;
const [FILE, FOLDER] = [1, 2];

/** Replaces a function of `fs`, and keeps its properties. */
export function wrap(name: keyof typeof fs, around: (real: FileCall) => FileCall): void {
  const real = fs[name] as FileCall;
  Object.assign(fs, { [name]: Object.assign(around(real), real) });
}

/** `standIn` is a real file. An added file has its stats, and an added folder those of its folder. */
export function layOver(entries: OverlayEntry[], standIn: string): void {
  const files = new Map(entries);
  const { existsSync, readdirSync, statSync, realpathSync } = fs;
  // A disk that ignores case has a file under a spelling that its folder does not list.
  const isListed = (path: string): boolean =>
    existsSync(path) && (!files.has(path) || readdirSync(dirname(path)).includes(basename(path)));
  const added = new Map<string, Set<string>>();
  for (const [file, text] of files)
    for (let path = file; text !== null && !isListed(path); path = dirname(path))
      remembered(added, dirname(path), () => new Set()).add(basename(path));
  const isAdded = (path: string): boolean => added.get(dirname(path))?.has(basename(path)) === true;
  const isHidden = (path: string): boolean =>
    files.get(path) === null || files.has(INSTALLED.exec(path)?.[1] ?? "");

  const overlay = (name: keyof typeof fs, whenAdded: FileCall): void =>
    wrap(name, (real) => (path, ...rest) => {
      if (typeof path !== "string") return real(path, ...rest);
      if (isHidden(path)) return real("", ...rest);
      return isAdded(path) ? whenAdded(path, ...rest) : real(path, ...rest);
    });
  const stat: FileCall = (path, options) =>
    statSync(files.has(path) ? standIn : dirname(standIn), options as fs.StatSyncOptions);
  overlay("existsSync", () => true);
  overlay("statSync", stat);
  overlay("lstatSync", stat);
  overlay("readFileSync", (path, encoding) =>
    encoding ? files.get(path) : Buffer.from(files.get(path) ?? ""),
  );

  const unlessAdded =
    (real: FileCall): FileCall =>
    (path, options) =>
      isAdded(path) ? path : real(path, options);
  wrap("realpathSync", unlessAdded);
  Object.assign(fs.realpathSync, { native: unlessAdded(realpathSync.native as FileCall) });

  wrap("readdirSync", (real) => (folder, options) => {
    const entryOf = (name: string): fs.Dirent =>
      Reflect.construct(fs.Dirent, [name, files.has(`${folder}/${name}`) ? FILE : FOLDER, folder]);
    const names = [...(added.get(folder) ?? [])];
    const onDisk = (isAdded(folder) ? [] : real(folder, options)) as (string | fs.Dirent)[];
    return [
      ...onDisk.filter((entry) => !isHidden(`${folder}/${typeof entry === "string" ? entry : entry.name}`)),
      ...(Object(options).withFileTypes ? names.map(entryOf) : names),
    ];
  });
}
