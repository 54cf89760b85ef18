// Reads a saved log back: all of it, a range, or the lines that match.
import { createReadStream, existsSync } from "node:fs";
import { Failure } from "../base/errors";
import type { LineSpan } from "../base/lines";
import { GAP, logPath } from "./logs";

export function existingLog(id: string): string {
  if (!/^[a-z\d]+$/.test(id) || !existsSync(logPath(id)))
    throw new Failure(
      `there is no log "${id}"; it may have made room for newer ones, so run the command again`,
    );
  return logPath(id);
}

/** The numbers are those of the whole output, also after a gap. */
export async function* linesOf(
  path: string,
  { startLine, endLine }: LineSpan,
): AsyncGenerator<[number, string]> {
  let [number, rest] = [0, ""];
  const numbered = function* (lines: string[]): Generator<[number, string]> {
    for (const line of lines) {
      number += Number(GAP.exec(line)?.[1] ?? 1);
      if (number >= startLine && number <= endLine) yield [number, line];
    }
  };
  for await (const chunk of createReadStream(path, "utf8")) {
    const lines = (chunk as string).split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() as string;
    yield* numbered(lines);
    if (number >= endLine) return;
  }
  if (rest) yield* numbered([rest]);
}
