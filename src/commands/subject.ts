// The ways to type a place in the code: FILE:SYMBOL, FILE:LINE and FILE:START-END.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { LineSpan } from "../base/lines";
import { fileTypeOf } from "../languages/registry";
import type { Entry } from "../syntax/selector";

export type Subject = [file: string, symbol: string];

const LINES = /^L?(\d+)(?:[-–,]L?(\d+)|:\d+)?$/;

export const isFileName = (word: string): boolean => word.includes("/") || !!fileTypeOf(word, () => "");

export function splitAtColon(word: string, cwd: string): Subject | undefined {
  const [, file, symbol] = /^([^:]+):(?!:)(.+)$/s.exec(word) ?? [];
  return file && symbol && (existsSync(resolve(cwd, file)) || isFileName(file)) ? [file, symbol] : undefined;
}

/** Reads a line, a line with a column, or a range, as any command prints them. */
export function parseLines(text: string): LineSpan | undefined {
  const [, start, end = start] = LINES.exec(text) ?? [];
  return start ? { startLine: Number(start), endLine: Number(end) } : undefined;
}

/** The symbol with exactly these lines, or else the innermost one that holds them. */
export function entryAround<S extends LineSpan>(
  entries: Entry<S>[],
  { startLine, endLine }: LineSpan,
): Entry<S> | undefined {
  const around = entries.filter(({ symbol }) => symbol.startLine <= startLine && endLine <= symbol.endLine);
  return (
    around.find(({ symbol }) => symbol.startLine === startLine && symbol.endLine === endLine) ?? around.at(-1)
  );
}
