import { diffArrays } from "diff";
import type { Range } from "./lines";

export interface TextEdit extends Range {
  text: string;
}

/** Past this many differing pieces, the whole stretch counts as replaced. */
const MAX_DIFFERENCES = 2000;

export function sortedEdits(edits: readonly TextEdit[]): TextEdit[] {
  const sorted = edits.toSorted((a, b) => a.start - b.start || a.end - b.end);
  if (sorted.some((edit, i) => edit.start < (sorted[i - 1]?.end ?? 0))) throw new Error("edits overlap");
  return sorted;
}

/** Offsets refer to `text` as it is before any of the edits. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let result = "";
  let at = 0;
  for (const edit of sortedEdits(edits)) {
    result += text.slice(at, edit.start) + edit.text;
    at = edit.end;
  }
  return result + text.slice(at);
}

/** The text of `range` after those of the edits that lie in it. */
export function editedRange(text: string, { start, end }: Range, edits: readonly TextEdit[]): string {
  const inside = edits.filter((edit) => edit.start >= start && edit.end <= end);
  return applyEdits(
    text.slice(start, end),
    inside.map((edit) => ({ ...edit, start: edit.start - start, end: edit.end - start })),
  );
}

/** Where `offset` is after sorted edits. One in replaced text goes to the start of what replaced it. */
export function mapOffset(
  offset: number,
  edits: readonly TextEdit[],
): { offset: number; isReplaced: boolean } {
  let shift = 0;
  for (const edit of edits) {
    if (edit.start > offset) break;
    if (offset < edit.end) return { offset: edit.start + shift, isReplaced: true };
    shift += edit.text.length - (edit.end - edit.start);
  }
  return { offset: offset + shift, isReplaced: false };
}

/** The ranges that sorted edits fill, in the edited text. */
export function filledRanges(edits: readonly TextEdit[]): Range[] {
  let shift = 0;
  return edits.map((edit) => {
    const start = edit.start + shift;
    shift += edit.text.length - (edit.end - edit.start);
    return { start, end: start + edit.text.length };
  });
}

export function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** The edits that turn one list of pieces into another. Pieces with the same `key` are left as they are. */
export function editsBetweenPieces(
  before: string[],
  after: string[],
  key: (piece: string) => string,
): TextEdit[] {
  const [from, to] = [before.map(key), after.map(key)];
  const changes = diffArrays(from, to, { maxEditLength: MAX_DIFFERENCES }) ?? [
    { removed: true, added: false, count: from.length },
    { removed: false, added: true, count: to.length },
  ];
  const edits: TextEdit[] = [];
  let [offset, taken, given] = [0, 0, 0];
  for (const { added, removed, count } of changes) {
    const start = offset;
    const text = added ? after.slice(given, given + count).join("") : "";
    if (!removed) given += count;
    if (!added)
      for (const end = taken + count; taken < end; taken++) offset += (before[taken] as string).length;
    if (!added && !removed) continue;
    const last = edits.at(-1);
    if (last?.end === start) Object.assign(last, { end: offset, text: last.text + text });
    else edits.push({ start, end: offset, text });
  }
  return edits;
}

/** Whole-line edits. A line that differs only in its ending is left as it is. */
export function editsBetween(before: string, after: string): TextEdit[] {
  return editsBetweenPieces(splitLines(before), splitLines(after), (line) => line.replace(/\r\n$/, "\n"));
}

/** The line ending that most lines of `text` have. */
export function lineEndingOf(text: string): "\n" | "\r\n" {
  const count = (ending: string): number => text.split(ending).length - 1;
  return 2 * count("\r\n") > count("\n") ? "\r\n" : "\n";
}

/** How many of the sorted ranges start before `offset`. */
export function countBefore(ranges: readonly Range[], offset: number): number {
  let [low, high] = [0, ranges.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((ranges[middle] as Range).start < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** For each text of `after`, its lines that no text of `before` has. So a line that only moved is not among them. */
export function newLinesIn(before: string[], after: string[]): Range[][] {
  const known = new Set(before.flatMap(splitLines).map((line) => line.trim()));
  return after.map((text) => {
    let end = 0;
    return splitLines(text).flatMap((line) => {
      end += line.length;
      return known.has(line.trim()) ? [] : { start: end - line.length, end };
    });
  });
}
