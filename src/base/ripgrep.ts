// Runs ripgrep, to walk a folder that git does not know or to search given files.
import { closeSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "./errors";
import { platformFile } from "./platform-file";
import { run } from "./processes";

/** Keeps a command line under every system's limit. */
const PATH_BYTES_A_RUN = 200_000;
/** As much as git reads to tell. */
const HEAD_BYTES = 8000;

let binary: string | undefined;

/** Gives its stdout. */
export async function ripgrep(
  folder: string,
  args: string[],
  options: { encoding?: "latin1"; watch?: (chunk: Buffer) => void } = {},
): Promise<string> {
  binary ??= platformFile("@vscode/ripgrep", "bin/rg", "@vscode/ripgrep");
  const { code, stdout, stderr } = await run(binary, ["--no-config", "--no-messages", ...args], {
    cwd: folder,
    ...options,
  });
  if (code === null || (code > 1 && stderr)) throw new Error(`ripgrep failed: ${stderr.trim()}`);
  return stdout;
}

/** Searches exactly `paths`, which are relative to `root`. The output has `./` before each. */
export async function searchFiles(
  root: string,
  args: string[],
  paths: string[],
  encoding?: "latin1",
): Promise<string> {
  const batches: string[][] = [];
  let bytes = 0;
  for (const path of paths) {
    const at = Math.floor(bytes / PATH_BYTES_A_RUN);
    batches[at] ??= [];
    batches[at].push(`./${path}`);
    bytes += Buffer.byteLength(path) + 11;
  }
  let output = "";
  for (const batch of batches) output += await ripgrep(root, [...args, ...batch], { encoding });
  return output;
}

/** Ripgrep passes over binary files only in a walk. It reads UTF-16 with a BOM as text. */
export function isBinaryFile(path: string): boolean {
  const head = Buffer.allocUnsafe(HEAD_BYTES);
  const length = attempt(() => {
    const descriptor = openSync(path, "r");
    try {
      return readSync(descriptor, head);
    } finally {
      closeSync(descriptor);
    }
  });
  return head.subarray(0, length ?? 0).includes(0) && ![0xfffe, 0xfeff].includes(head.readUInt16BE());
}

/** Those of `paths` whose text holds `word`, in the same order. */
export async function filesWithWord(root: string, paths: string[], word: string): Promise<string[]> {
  const args = ["--null", "--files-with-matches", "--fixed-strings", "--regexp", word];
  const found = new Set((await searchFiles(root, args, paths)).split("\0"));
  return paths.filter((path) => found.has(`./${path}`) && !isBinaryFile(join(root, path)));
}
