// Fits the replacement for a piece of text that matched only with its whitespace ignored.

import type { Fitting } from "../../refactor/fit";
import { commonUnitWidth, indentOf, lineStart, shifted, startsLine, widthOf } from "../../syntax/indentation";
import type { LooseMatch } from "./search";

/** A new line is indented as the old line that is most like it was found to be. */
export function indentLike(
  indents: LooseMatch["indents"],
  oldLines: string[],
  unit: string,
): Fitting["indentFor"] {
  const oldUnitWidth = commonUnitWidth(oldLines.slice(1));
  const known = indents.map((entry) => ({ ...entry, width: widthOf(indentOf(entry.line)) }));
  const closest = (entries: typeof known, index: number) =>
    entries.reduce<(typeof known)[number] | undefined>(
      (best, entry) => (!best || Math.abs(entry.index - index) < Math.abs(best.index - index) ? entry : best),
      undefined,
    );
  return (line, index, unitWidth) => {
    const width = widthOf(indentOf(line));
    const below = known.reduce(
      (most, entry) => (entry.width <= width ? Math.max(most, entry.width) : most),
      -1,
    );
    const level = known.filter((entry) => entry.width === below);
    const same = level.filter((entry) => entry.line === line);
    const like =
      closest(same, index) ?? closest(level, index) ?? known.reduce((a, b) => (b.width < a.width ? b : a));
    return shifted(like.found, width - like.width, oldUnitWidth ?? unitWidth, unit);
  };
}

const lineBreaks = (space: string): number => space.split("\n").length - 1;

/** `unit` is one level of the file's indentation. */
export function refitted(
  text: string,
  match: LooseMatch,
  old: string,
  replacement: string,
  unit: string,
): Fitting {
  const leading = old.slice(0, old.length - old.trimStart().length);
  const trailing = old.slice(old.trimEnd().length);
  const continuesLine = !startsLine(text, match.start);
  let fresh = replacement.replace(new RegExp(`^([ \\t]*\\n){0,${lineBreaks(leading)}}`), "");
  if (continuesLine && leading) fresh = fresh.replace(/^[ \t]+/, "");
  if (trailing) fresh = fresh.replace(/(?<![ \t])[ \t]+$/, "");

  // The line breaks after the old text are replaced too, as far as the file has them.
  const breaks = new RegExp(`([ \\t]*\\r?\\n){0,${lineBreaks(trailing)}}`, "y");
  breaks.lastIndex = match.end;
  const taken = breaks.exec(text)?.[0] ?? "";
  fresh = fresh.replace(new RegExp(`\\n{0,${lineBreaks(trailing) - lineBreaks(taken)}}$`), "");
  const indentFor = indentLike(match.indents, old.split("\n"), unit);
  return {
    start: continuesLine ? match.start : lineStart(text, match.start),
    end: match.end + taken.length,
    lines: fresh.split("\n"),
    firstIndent: continuesLine ? "kept" : undefined,
    indentFor: (line, index, unitWidth) => indentFor(line, index + lineBreaks(leading), unitWidth),
  };
}
