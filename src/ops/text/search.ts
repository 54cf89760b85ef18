// Finds a piece of text in a file. The piece's line endings are LF.
import { distance } from "fastest-levenshtein";
import { formatSpan, type Range } from "../../base/lines";
import { printable, withLf } from "../../base/text";
import { indentAt, isBlank, startsLine, widthOf } from "../../syntax/indentation";
import { type Literal, literalAt } from "../../syntax/literals";

const WORD = /[\p{L}\p{N}_$]/u;
const MAX_COMPARED = 200;
const MAX_PROBES = 8;

export interface LooseMatch extends Range {
  /** The piece's lines that also start a line in the file, with the indentation that they have there. */
  indents: { line: string; index: number; found: string }[];
}

export const squeezed = (text: string): string => text.replace(/\s+/g, "");

/** Those that overlap are included. */
function offsetsOf(piece: string, text: string): number[] {
  const offsets: number[] = [];
  for (let at = text.indexOf(piece); at >= 0; at = text.indexOf(piece, at + 1)) offsets.push(at);
  return offsets;
}

/** Maps rising offsets in `text` less the characters that `dropped` matches to offsets in `text`. */
function restorer(text: string, dropped: RegExp): (offset: number) => number {
  const runs = text.matchAll(dropped);
  let run = runs.next().value;
  let shift = 0;
  return (offset) => {
    for (; run && run.index < offset + shift; run = runs.next().value) shift += run[0].length;
    return offset + shift;
  };
}

function rangesOf(piece: string, text: string, dropped: RegExp): Range[] {
  const [startOf, endOf] = [restorer(text, dropped), restorer(text, dropped)];
  return offsetsOf(piece, text.replace(dropped, "")).map((at) => ({
    start: startOf(at),
    end: endOf(at + piece.length),
  }));
}

export function exactMatches(piece: string, text: string): Range[] {
  return rangesOf(piece, text, /\r(?=\n)/g);
}

const joinsWords = (text: string, before: number, after: number): boolean =>
  WORD.test(text.charAt(before)) && WORD.test(text.charAt(after));

function gapAt(text: string, offset: number): string {
  const space = /\s*/y;
  space.lastIndex = offset;
  return space.exec(text)?.[0] ?? "";
}

/** Whitespace still counts in a string, and where it parts two words. */
function looseMatch(piece: string, text: string, range: Range, literals: Literal[]): LooseMatch | undefined {
  const start = range.start + gapAt(text, range.start).length;
  if (joinsWords(text, start - 1, start) || joinsWords(text, range.end - 1, range.end)) return undefined;
  const lines = piece.split("\n");
  let inPiece = gapAt(piece, 0).length;
  let index = piece.slice(0, inPiece).split("\n").length - 1;
  const indents = [{ line: lines[index] as string, index, found: indentAt(text, start) }];
  for (let at = start + 1; at < range.end; at++) {
    const [given, found] = [gapAt(piece, ++inPiece), gapAt(text, at)];
    if (!given && !found) continue;
    const literal = literalAt(literals, at);
    const isInString = literal?.kind === "string" && literal.start < at;
    if (isInString && given !== withLf(found)) return undefined;
    if (!(given && found) && joinsWords(text, at - 1, at + found.length)) return undefined;
    inPiece += given.length;
    at += found.length;
    index += given.split("\n").length - 1;
    if (!isInString && given.includes("\n") && startsLine(text, at))
      indents.push({ line: lines[index] as string, index, found: indentAt(text, at) });
  }
  return { start, end: range.end, indents };
}

/** Matches run from the piece's first visible character to its last. */
export function looseMatches(piece: string, text: string, literals: Literal[]): LooseMatch[] {
  if (isBlank(piece)) return [];
  return rangesOf(squeezed(piece), text, /\s+/g).flatMap(
    (range) => looseMatch(piece, text, range, literals) ?? [],
  );
}

/** Whether the lines are nested in the file as they are in the piece, whose first line may have been trimmed. */
export function nestsAlike({ indents }: Pick<LooseMatch, "indents">): boolean {
  const widths = indents
    .filter(({ line, index }) => index > 0 || /^\s/.test(line))
    .map(({ line, found }) => ({ given: widthOf(indentAt(line, 0)), found: widthOf(found) }))
    .sort((a, b) => a.given - b.given);
  return widths.every(({ given, found }, i) => {
    const previous = widths[i - 1] ?? { given, found };
    return Math.sign(given - previous.given) === Math.sign(found - previous.found);
  });
}

/** The lines of `text` that are most like `piece`, for a message. Likeness runs from 0 to 1. */
export function nearestLines(piece: string, text: string): { likeness: number; shown: string } | undefined {
  const visible = (whole: string) =>
    whole
      .split("\n")
      .map((line, i) => ({ line, number: i + 1, key: squeezed(line).slice(0, MAX_COMPARED) }))
      .filter(({ key }) => key);
  const [wanted, lines] = [visible(piece), visible(text)];
  const likenessOf = (a: string, b: string = ""): number => 1 - distance(a, b) / Math.max(a.length, b.length);
  const probes = wanted.slice(0, MAX_PROBES);
  let best = { likeness: 0, at: -1 };
  for (const at of lines.keys()) {
    const likeness =
      probes.reduce((sum, { key }, i) => sum + likenessOf(key, lines[at + i]?.key), 0) / probes.length;
    if (likeness > best.likeness) best = { likeness, at };
  }
  const window = best.at < 0 ? [] : lines.slice(best.at, best.at + wanted.length);
  const [first] = window;
  if (!first) return undefined;
  const differing = window.find(({ line }, i) => line.trim() !== wanted[i]?.line.trim()) ?? first;
  const span = formatSpan({ startLine: first.number, endLine: window.at(-1)?.number ?? first.number });
  const where = window.length > 1 ? `, where L${differing.number} reads` : "";
  const shown = `${span}${where}: ${printable(differing.line.trim().slice(0, MAX_COMPARED))}`;
  return { likeness: best.likeness, shown };
}
