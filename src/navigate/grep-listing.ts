// Matches as text, in few tokens: a file is named once, and so is a function.
import { basename, dirname } from "node:path";
import { bareSpan } from "../base/lines";
import { groupBy } from "../base/maps";
import { plural, printable } from "../base/text";
import { clean } from "../outline/sanitise";
import type { MatchingFile, Row } from "./grep";
import type { Label } from "./grep-symbols";

/** Past this, the search is too wide for names to help. */
const MAX_NAMED_FILES = 500;
const NUMBER_EVERY = 10;

export const shownCount = ({ rows }: MatchingFile): number => rows.filter(({ match }) => match).length;

/** A declaration of one line with nothing around it is its own label. */
function labelOf({ match }: Row): Label | undefined {
  const label = match?.label;
  return label && (label.names.length > 1 || label.symbol.endLine > label.symbol.startLine)
    ? label
    : undefined;
}

const isSame = (a?: Label, b?: Label): boolean =>
  a?.symbol.name === b?.symbol.name && a?.symbol.startLine === b?.symbol.startLine;

function headingOf(label: Label | undefined, previous: Label | undefined, matched: Set<number>): string {
  if (!label) return "(top level):";
  const { names, symbol, declaredOn } = label;
  const ownerOf = (of?: Label): string | undefined => of?.names.slice(0, -1).join(".");
  const name = ownerOf(label) && ownerOf(label) === ownerOf(previous) ? `.${names.at(-1)}` : names.join(".");
  const hasSpan = matched.has(declaredOn) && symbol.endLine > symbol.startLine;
  return `${clean(name)}${hasSpan ? ` ${bareSpan(symbol)}` : ""}:`;
}

/** Only headings start in the first column without a number. */
function textOf({ line, whole, match }: Row, startsPassage: boolean, hasContext: boolean): string {
  if (match) return `${line}:${hasContext ? whole : match.text}`;
  const isNumbered = startsPassage || /^\S/.test(whole) || (line % NUMBER_EVERY === 0 && whole);
  return isNumbered ? `${line}-${whole}` : whole;
}

function linesOf(rows: Row[], hasContext: boolean): string[] {
  const matches = rows.filter(({ match }) => match);
  const matched = new Set(matches.map(({ line }) => line));
  const lines: string[] = [];
  let current: Label | undefined;
  let next = 0;
  for (const [at, row] of rows.entries()) {
    const followsGap = row.line > (rows[at - 1]?.line ?? -1) + 1;
    const coming = matches[next];
    const label = coming ? labelOf(coming) : current;
    // A label stands above the context that leads up to its match.
    const isDue = row.match || followsGap || row.line === label?.symbol.startLine;
    const hasHeading = Boolean(isDue) && !isSame(label, current);
    if (hasContext && followsGap && at) lines.push("--");
    if (hasHeading) {
      lines.push(headingOf(label, current, matched));
      current = label;
    }
    lines.push(textOf(row, followsGap || hasHeading, hasContext));
    if (row.match) next++;
  }
  return lines;
}

function leftOut(files: MatchingFile[]): string[] {
  const cut = files.filter((file) => file.count > shownCount(file));
  if (!cut.length) return [];
  const folders = [...groupBy(cut.slice(0, MAX_NAMED_FILES), ({ shown }) => dirname(shown))];
  const entryOf = (file: MatchingFile): string => `${basename(file.shown)} ${file.count - shownCount(file)}`;
  const unnamed = cut.length - MAX_NAMED_FILES;
  return [
    "Not shown:",
    ...folders.map(([folder, group]) => printable(`${folder}/: ${group.map(entryOf).join(", ")}`)),
    ...(unnamed > 0 ? [`and ${plural(unnamed, "more file")} (-l names all)`] : []),
  ];
}

/** The only file that was asked for needs no name. */
export function listing(files: MatchingFile[], hasContext: boolean, isOneFile: boolean): string[] {
  if (isOneFile) return files.flatMap(({ rows }) => linesOf(rows, hasContext));
  const shown = files.filter(({ rows }) => rows.length);
  return [...shown.map(({ shown, rows }) => [printable(shown), ...linesOf(rows, hasContext)]), leftOut(files)]
    .filter(({ length }) => length)
    .flatMap((block, at) => (at ? ["", ...block] : block));
}
