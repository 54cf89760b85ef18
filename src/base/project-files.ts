// Which files are the user's: those that git tracks, and untracked ones that no rule ignores.
// Outside a repository, the ignore files decide.
import { lstatSync } from "node:fs";
import { dirname } from "node:path";
import { attempt } from "./errors";
import { fileCounter } from "./file-count";
import { gitIn, isUnavailable, outputOf } from "./git";
import { remembered } from "./maps";
import { folderHolding } from "./project";
import { ripgrep } from "./ripgrep";

/** Unless they are tracked, these are not the user's even where no rule says so. */
export const DEPENDENCY_FOLDERS: readonly string[] = ["node_modules", "__pycache__"];
/** A folder that holds one of these is another checkout, a virtual environment or a build's cache. */
export const FOREIGN_MARKERS: readonly string[] = [".git", "pyvenv.cfg", "CACHEDIR.TAG"];

const countIn = (folder: string): ((chunk: Buffer) => void) =>
  fileCounter(folder, "work in a smaller project, list folders in its .gitignore");

function withoutForeignFolders(paths: string[]): string[] {
  const isMarker = (path: string): boolean => FOREIGN_MARKERS.some((name) => path.endsWith(`/${name}`));
  const foreign = new Set(paths.filter(isMarker).map(dirname));
  const isForeign = (path: string): boolean =>
    path !== "." && (foreign.has(path) || isForeign(dirname(path)));
  return paths.filter((path) => path !== ".git" && !(foreign.size && isForeign(path)));
}

/**
 * What git lists under `folder`: files, symlinks and submodules, some of which may be gone from the disk.
 * Undefined where git cannot be asked.
 */
export async function gitEntries(folder: string): Promise<string[] | undefined> {
  if (!folderHolding(folder, [".git"])) return undefined;
  const excludes = ["--exclude-standard", ...DEPENDENCY_FOLDERS.map((name) => `--exclude=${name}/`)];
  const args = ["ls-files", "-z", "-t", "--cached", "--others", ...excludes];
  const finished = await gitIn(folder).run(args, undefined, undefined, countIn(folder));
  if (isUnavailable(finished)) return undefined;
  const tracked = new Set<string>();
  const untracked: string[] = [];
  for (const record of outputOf(finished).split("\0").slice(0, -1)) {
    // A nested checkout is listed as a folder.
    if (record[0] !== "?") tracked.add(record.slice(2));
    else if (!record.endsWith("/")) untracked.push(record.slice(2));
  }
  return [...tracked, ...withoutForeignFolders(untracked)];
}

/** The index knows nothing of what was removed, or replaced by a link or a folder. */
function regularFiles(root: string, paths: string[]): string[] {
  const lstat = (path: string) => attempt(() => lstatSync(`${root}/${path}`, { throwIfNoEntry: false }));
  const folders = new Map([[".", true]]);
  const isFolder = (path: string): boolean =>
    remembered(folders, path, () => isFolder(dirname(path)) && lstat(path)?.isDirectory() === true);
  return paths.filter((path) => isFolder(dirname(path)) && lstat(path)?.isFile());
}

async function walk(folder: string): Promise<string[]> {
  const above = folderHolding(folder, [".git"]) ? [] : ["--no-require-git", "--no-ignore-parent"];
  const globs = ["**/.git/**", ...DEPENDENCY_FOLDERS.map((name) => `${name}/`)].map(
    (glob) => `--glob=!${glob}`,
  );
  const args = ["--files", "--null", "--hidden", "--no-ignore-dot", ...above, ...globs, "./"];
  const output = await ripgrep(folder, args, { watch: countIn(folder) });
  return withoutForeignFolders(output.split("\0").flatMap((path) => (path ? path.slice(2) : [])));
}

/** Those of `paths` that an ignore rule covers, tracked or not. They are relative to `folder`, and need not exist. */
export async function ignoredAmong(folder: string, paths: string[]): Promise<Set<string>> {
  const input = paths.map((path) => `./${path}\0`).join("");
  const { stdout } = await gitIn(folder).run(
    ["--no-literal-pathspecs", "check-ignore", "--no-index", "--stdin", "-z"],
    input,
  );
  return new Set(stdout.split("\0").flatMap((path) => (path ? path.slice(2) : [])));
}

/**
 * The user's files under `folder`, relative to it, sorted and without symlinks. A folder that is itself ignored
 * was asked for by name, so what it holds is listed.
 */
export async function listFiles(folder: string): Promise<string[]> {
  const entries = await gitEntries(folder);
  const isWalked = !entries || (!entries.length && (await ignoredAmong(folder, ["."])).size > 0);
  return (isWalked ? await walk(folder) : regularFiles(folder, entries)).sort();
}
