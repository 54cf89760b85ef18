// One thing that `show` found, as it is printed.
import { bareSpan, type LineSpan } from "../../base/lines";
import { type Excerpt, excerptOfLines } from "../../outline/excerpt";
import { docFolds, foldsAround } from "../../outline/folds";
import { clean } from "../../outline/sanitise";
import type { Found } from "./find";

export interface Options {
  isFull: boolean;
  isNumbered: boolean;
  focus?: RegExp;
  /** For the sanitiser. */
  phrases: string[];
}

export interface View {
  json: object;
  text: string;
}

/** Around one line of a long symbol, this many are shown on each side. */
const NEAR_LINES = 20;

function foldsOf({ lines, file, span }: Found, excerpt: Excerpt, { isFull, focus }: Options): LineSpan[] {
  const whole = { startLine: excerpt.sourceLine, endLine: excerpt.endLine };
  const isLong = whole.endLine - whole.startLine > 4 * NEAR_LINES;
  const around = focus
    ? foldsAround(lines, whole, ({ startLine, endLine }) => focus.test(lines.slice(startLine, endLine)))
    : span && isLong && !isFull && excerpt.name
      ? foldsAround(lines, whole, ({ startLine }) => Math.abs(startLine - span.startLine) < NEAR_LINES)
      : undefined;
  return (
    around ?? (isFull || excerpt.kind === "lines" || file?.isData !== false ? [] : docFolds(lines, whole))
  );
}

function folded({ source, sourceLine }: Excerpt, folds: LineSpan[], isNumbered: boolean): string[] {
  const texts = source.split("\n");
  const starts = new Map(folds.map((fold) => [fold.startLine, fold]));
  const shown: string[] = [];
  for (let line = sourceLine; line < sourceLine + texts.length; line++) {
    const fold = starts.get(line);
    shown.push(fold ? `… ${bareSpan(fold)}` : `${isNumbered ? `${line}\t` : ""}${texts[line - sourceLine]}`);
    line = fold?.endLine ?? line;
  }
  return shown;
}

const heading = (path: string, { sourceLine, endLine, name }: Excerpt): string =>
  `== ${path}:${bareSpan({ startLine: sourceLine, endLine })} ${name}`.trimEnd();

/** For a candidate that is not printed. */
export function signatureOf({ path, entry }: Found): string {
  return entry
    ? `${path}:${bareSpan(entry.symbol)} ${entry.qualified}: ${clean(entry.symbol.signature)}`
    : path;
}

export function viewOf(found: Found, options: Options): View {
  const { path, lines, file, entry, span } = found;
  const excerpt =
    file && entry
      ? file.excerptOf(entry)
      : excerptOfLines(lines, span ?? { startLine: 1, endLine: lines.count });
  const isPart =
    !!span &&
    span.startLine < span.endLine &&
    (span.startLine > excerpt.startLine || span.endLine < excerpt.endLine);
  const printed = isPart ? { ...excerptOfLines(lines, span), name: `in ${excerpt.name}` } : excerpt;
  const outline =
    options.isFull || options.focus || (span && !entry)
      ? undefined
      : file?.outlineFor(excerpt, entry?.symbol, options.phrases);
  const json = { path, ...excerpt, ...(outline && { source: undefined, outline }) };
  if (outline && !span)
    return {
      json,
      text: `${heading(path, excerpt)}\nIt is large, so this is its outline. Name a member, or add --focus or --full.\n${outline.trimEnd()}`,
    };
  const folds = foldsOf(
    { ...found, span: span?.startLine === span?.endLine ? span : undefined },
    printed,
    options,
  );
  return {
    json: options.focus ? { ...json, folds } : json,
    text: [heading(path, printed), ...folded(printed, folds, options.isNumbered)].join("\n"),
  };
}
