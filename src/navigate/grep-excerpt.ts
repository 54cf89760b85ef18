// The part of a matching line that is shown.
import { printable } from "../base/text";

const WIDTH = 160;
const LEAD = 50;
/** Lines in context get copied into edits, so only one far longer than any written by hand is cut. */
const WHOLE_WIDTH = 400;

/** `offset` is where the match starts in the line's bytes. */
export function excerptAround(bytes: Buffer, offset: number): { column: number; text: string } {
  const line = bytes.toString().trimEnd();
  const at = bytes.toString("utf8", 0, offset).length;
  const indent = line.length - line.trimStart().length;
  const start = Math.max(indent, Math.min(at - LEAD, line.length - WIDTH));
  const end = start + WIDTH;
  const text = printable(line.slice(start, end).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, ""));
  return { column: at + 1, text: `${start > indent ? "…" : ""}${text}${end < line.length ? "…" : ""}` };
}

export function wholeLine(bytes: Buffer, offset: number): string {
  const line = bytes.toString().replace(/\r$/, "");
  return line.length > WHOLE_WIDTH ? excerptAround(bytes, offset).text : line;
}
