// Where a project begins, and which paths belong to it.
import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { attempt, Failure } from "./errors";
import { differInCaseOnly } from "./letter-case";

const MANIFESTS = [
  "package.json",
  "tsconfig.json",
  "pyproject.toml",
  "setup.py",
  "go.work",
  "go.mod",
  "Cargo.toml",
];
const MAX_SYMLINKS = 40;

/** The nearest folder, from `folder` upward, that holds one of `names`. */
export function folderHolding(folder: string, names: readonly string[]): string | undefined {
  if (names.some((name) => existsSync(join(folder, name)))) return folder;
  return dirname(folder) === folder ? undefined : folderHolding(dirname(folder), names);
}

/** Nearest first, up to `.` or `/`. */
export function foldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === path ? [] : [folder, ...foldersAbove(folder)];
}

/** The git top level, else the nearest manifest, else `cwd`. */
export function projectRoot(cwd: string): string {
  const start = realpathSync.native(cwd);
  return folderHolding(start, [".git"]) ?? folderHolding(start, MANIFESTS) ?? start;
}

/** Like realpath, for a path that may not exist yet. */
export function resolveLinks(path: string, followed: number = 0): string {
  const real = attempt(() => realpathSync.native(path));
  if (real) return real;
  if (followed > MAX_SYMLINKS) throw new Failure(`${path}: its symlinks form a loop`);
  const folder = resolveLinks(dirname(path), followed);
  const inFolder = join(folder, basename(path));
  return attempt(() => lstatSync(inFolder).isSymbolicLink())
    ? resolveLinks(resolve(folder, readlinkSync(inFolder)), followed + 1)
    : inFolder;
}

/** `path` relative to `root` with forward slashes, or undefined if it lies outside. Follows no links. */
export function relativeWithin(root: string, path: string): string | undefined {
  const parts = relative(root, path).split(sep);
  return parts[0] === ".." || isAbsolute(parts.join(sep)) ? undefined : parts.join("/") || ".";
}

/** Whether `path` is `folder` or lies below it. Both are relative to one root, which is `.` or empty. */
export function isUnder(folder: string, path: string): boolean {
  return folder === "" || folder === "." || path === folder || path.startsWith(`${folder}/`);
}

/** The root-relative path of the file that `path` leads to. It refuses what no op may change. */
export function projectPath(root: string, path: string, base: string = root): string {
  if (path.includes("\0")) throw new Failure("a path holds a NUL character");
  const real = resolveLinks(resolve(base, path));
  // macOS gives the case that the file has now, which a move may be about to change.
  const isRespelled = differInCaseOnly(basename(real), basename(path));
  const isLink = isRespelled && lstatSync(resolve(base, path), { throwIfNoEntry: false })?.isSymbolicLink();
  const inside = relativeWithin(root, isRespelled && !isLink ? join(dirname(real), basename(path)) : real);
  if (inside === undefined)
    throw new Failure(`${path} lies outside the project (${root}); run from its own project`);
  if (/(^|\/)\.git(\/|$)/i.test(inside)) throw new Failure(`${path} lies in .git, which no op changes`);
  return inside;
}

/** `roots` are real paths. Without them, all is allowed. */
export function isInRoots(roots: readonly string[] | undefined, path: string, base: string): boolean {
  if (!roots) return true;
  const real = resolveLinks(resolve(base, path));
  return roots.some((root) => relativeWithin(root, real));
}

export function refuseIfOutside(roots: readonly string[] | undefined, path: string, base: string): void {
  if (!isInRoots(roots, path, base))
    throw new Failure(`${path} lies outside the folders that the client allows (${roots?.join(", ")})`);
}
