// Listing and searching a project's files.
import { dirname } from "node:path";
import { fileCounter } from "./file-count";
import { platformFile } from "./platform-file";
import { run } from "./processes";
import { folderHolding } from "./project";

/** Only the project's own ignore files count, so that every machine sees the same files. */
const PROJECT_FILES = [
  ...[
    "--no-config",
    "--no-messages",
    "--hidden",
    "--no-require-git",
    "--no-ignore-global",
    "--no-ignore-parent",
    "--no-ignore-dot",
  ],
  ...["--glob=!**/.git/**", "--glob=!node_modules/", "--glob=!__pycache__/"],
];
/** A folder that holds one of these is another checkout, a virtual environment or a build's cache. */
const FOREIGN_MARKER = /\/(\.git|pyvenv\.cfg|CACHEDIR\.TAG)$/;

let binary: string | undefined;

/** In a repository, the ignore files of the folders above `folder` count too, up to its top. */
export function ignoresAbove(folder: string): string[] {
  return folderHolding(folder, [".git"]) ? ["--ignore-parent", "--require-git"] : [];
}

/** Runs ripgrep over the project's files, or over `paths`, and gives its stdout. With `--null` and
 * no `paths`, it stops at the limit on files. */
export async function ripgrep(
  root: string,
  args: string[],
  { paths, encoding }: { paths?: string[]; encoding?: "latin1" } = {},
): Promise<string> {
  binary ??= platformFile("@vscode/ripgrep", "bin/rg");
  const { code, stdout, stderr } = await run(binary, [...PROJECT_FILES, ...args, ...(paths ?? ["./"])], {
    cwd: root,
    encoding,
    watch: paths ? undefined : fileCounter(root, "work in a smaller project, list folders in its .gitignore"),
  });
  if (code === null || (code > 1 && stderr)) throw new Error(`ripgrep failed: ${stderr.trim()}`);
  return stdout;
}

async function pathsFrom(root: string, args: string[]): Promise<string[]> {
  return (await ripgrep(root, ["--null", ...args]))
    .split("\0")
    .flatMap((path) => (path ? path.slice(2) : []));
}

/** Root-relative, sorted, and without symlinks. */
export async function listFiles(root: string, flags: string[] = []): Promise<string[]> {
  return ownFiles(await pathsFrom(root, ["--files", ...flags]));
}

/** Sorts a whole listing, and takes out the folders that are not the project's. */
export function ownFiles(paths: string[]): string[] {
  const foreign = new Set(paths.filter((path) => FOREIGN_MARKER.test(path)).map(dirname));
  const isForeign = (path: string): boolean =>
    path !== "." && (foreign.has(path) || isForeign(dirname(path)));
  return paths.filter((path) => path !== ".git" && !(foreign.size && isForeign(path))).sort();
}

export function filesWithWord(root: string, word: string): Promise<string[]> {
  return pathsFrom(root, ["--files-with-matches", "--fixed-strings", "--regexp", word]);
}
