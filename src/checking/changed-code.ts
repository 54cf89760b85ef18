// Where a change touches code, and not only comments or indentation. For languages with C's comments.
import { editsBetween, filledRanges } from "../base/edits";
import { type LineSpan, Lines } from "../base/lines";
import type { Workspace } from "../base/workspace";

export const RAW_STRING: RegExp = /R"([^\s()\\"]{0,16})\([\s\S]*?\)\1"/g;
const COMMENT_OR_LITERAL = new RegExp(
  [
    /\/\/.*|\/\*[\s\S]*?\*\//,
    /"""(?:\\[\s\S]|[^\\])*?"""/,
    RAW_STRING,
    // A number comes first, since C++ may write it as 1'000.
    /\b\d[\w']*|"(?:\\[\s\S]|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

/** Lines and offsets stay as they are. A backslash that ends a comment stays too, as it takes in the next line. */
export function withoutComments(text: string): string {
  return text.replace(COMMENT_OR_LITERAL, (found) =>
    found.startsWith("/") ? found.replace(found[1] === "/" ? /.(?!$)|[^\\]/g : /./g, " ") : found,
  );
}

export const wordsIn = (text: string): string[] => text.match(/[\p{L}_$][\p{L}\d_$]*/gu) ?? [];

export interface ChangedCode {
  /** The new or altered lines that hold code. */
  lines: number[];
  /** For each place where code was only removed, the line that now follows it. */
  cuts: number[];
  /** The old text of the altered and removed lines. */
  removed: string;
}

export function changedCode(workspace: Workspace, path: string): ChangedCode {
  const codeOf = (version: Workspace): string =>
    withoutComments(version.read(path) ?? "").replace(/^.*$/gm, (line) => line.trim());
  const [before, after] = [codeOf(workspace.original), new Lines(codeOf(workspace))];
  const edits = editsBetween(`${before}\n`, `${after.text}\n`);
  const result: ChangedCode = { lines: [], cuts: [], removed: "" };
  for (const [index, { start, end }] of filledRanges(edits).entries()) {
    const first = after.lineAt(start);
    const added = after.text.slice(start, end).split("\n");
    const lines = added.flatMap((text, offset) => (text.trim() ? first + offset : []));
    const removed = before.slice(edits[index]?.start, edits[index]?.end);
    for (const line of lines) result.lines.push(line);
    if (!removed.trim()) continue;
    result.removed += `${removed}\n`;
    if (!lines.length) result.cuts.push(first);
  }
  return result;
}

/** The first line of `span` that the change touches. */
export function firstChangeIn({ lines, cuts }: ChangedCode, span: LineSpan): number | undefined {
  const { startLine, endLine } = span;
  return (
    lines.find((line) => startLine <= line && line <= endLine) ??
    cuts.find((line) => startLine < line && line <= endLine)
  );
}
