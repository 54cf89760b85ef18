// Outlines as a user gets them: from the executable, read back from what it prints.
import { basename, dirname } from "node:path";
import type { SourceFile } from "./corpus";
import { OUTLINE } from "./paths";
import { run, runJsonLines } from "./process";
import type { Scratch } from "./scratch";

export interface JsonSymbol {
  name: string;
  startLine: number;
  endLine: number;
  children?: JsonSymbol[];
}

export interface JsonOutline {
  symbols?: JsonSymbol[];
  unparsed?: unknown[];
  skipped?: string;
}

export function jsonOutlines(files: Pick<SourceFile, "path">[], { env }: Scratch): JsonOutline[] {
  const paths = files.map((file) => file.path);
  const outlines = runJsonLines<JsonOutline>({
    argv: [OUTLINE, "--threshold", "0", "--format", "json", ...paths],
    env,
  });
  if (outlines.length !== files.length)
    throw new Error(`${outlines.length} outlines of ${files.length} files`);
  return outlines;
}

/** Markdown at the default budget; empty when `outline` has nothing to say. */
export function markdownOutline(file: Pick<SourceFile, "path">, { env }: Scratch): string {
  // One process a file, from its folder: no output has to be split, and no install path is counted as tokens.
  const argv: [string, ...string[]] = [OUTLINE, "--threshold", "0", basename(file.path)];
  return run({ argv, cwd: dirname(file.path), env }).stdout;
}
