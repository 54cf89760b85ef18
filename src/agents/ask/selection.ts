// The part of a file that a question is about, and the text that shows it to a model.
import { dirname } from "node:path";
import { Failure, ParserGaveUp } from "../../base/errors";
import { decode, readUserFile } from "../../base/files";
import { fingerprint } from "../../base/fingerprint";
import { formatSpan, type LineSpan, Lines, parseSpan } from "../../base/lines";
import { fenceFor } from "../../base/markdown";
import { settingsFor } from "../../base/settings";
import { looksBinary, plural, printable, withLf } from "../../base/text";
import { type Excerpt, Excerpts } from "../../outline/excerpt";
import { outlineOf } from "../../outline/outline";

const MAX_SELECTED_CHARACTERS = 400_000;

export interface Selection extends LineSpan {
  /** Absolute. */
  path: string;
  selector?: string;
  isSymbol: boolean;
  /** Of the whole file. */
  fingerprint: string;
  lines: Lines;
  /** The outline and the selected text, for the prompt. */
  context: string;
}

/** Unlike `codeBlock`, it keeps every character, as the text may come back in a replacement. */
function fenced(text: string): string {
  const fence = fenceFor(text, 3);
  return `${fence}\n${withLf(text).replace(/\n$/, "")}\n${fence}`;
}

async function symbolIn(lines: Lines, path: string, selector: string): Promise<Excerpt> {
  const file = await Excerpts.of(path, lines, "give START-END");
  return file.excerptOf(file.index.select(selector));
}

async function outlineText(path: string, bytes: Buffer): Promise<string[]> {
  const settings = await settingsFor(dirname(path), { threshold: 0 });
  const outline = await outlineOf(path, bytes, { form: "markdown", settings }).catch((error) => {
    if (error instanceof ParserGaveUp) return { skipped: error.message };
    throw error;
  });
  return "skipped" in outline ? [] : ["The file's outline:", fenced(outline.body)];
}

export const fingerprintNow = (path: string): string => fingerprint(readUserFile(path));

/** Without a selector, the whole file. */
export async function select(path: string, shownAs: string, selector?: string): Promise<Selection> {
  const bytes = readUserFile(path, shownAs);
  const lines = new Lines(decode(bytes));
  if (looksBinary(lines.text)) throw new Failure(`${shownAs} is not UTF-8 text; name a text file`);
  const range = selector === undefined ? { startLine: 1, endLine: lines.count } : parseSpan(selector);
  const symbol = range ? undefined : await symbolIn(lines, shownAs, selector as string);
  const { startLine, endLine } = range ?? (symbol as Excerpt);
  if (selector !== undefined && (startLine < 1 || startLine > endLine || endLine > lines.count))
    throw new Failure(`${shownAs} has ${plural(lines.count, "line")}; ${selector} is no range of them`);
  const text = symbol?.source ?? lines.slice(startLine, endLine);
  if (text.length > MAX_SELECTED_CHARACTERS)
    throw new Failure(`${shownAs}: over 400,000 characters are selected; name a symbol or fewer lines`);
  const span = formatSpan({ startLine: symbol?.sourceLine ?? startLine, endLine });
  const what = symbol ? `${symbol.kind} ${printable(symbol.name)}, ${span}` : span;
  const context = [
    `The file: ${printable(path)}`,
    ...(await outlineText(path, bytes)),
    `The selection (${selector === undefined ? "the whole file" : what}):`,
    fenced(text),
  ].join("\n\n");
  return {
    path,
    selector,
    startLine,
    endLine,
    isSymbol: !range,
    fingerprint: fingerprint(bytes),
    lines,
    context,
  };
}
