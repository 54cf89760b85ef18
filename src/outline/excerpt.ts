// One symbol's source, for `show`.
import { Failure } from "../base/errors";
import type { LineSpan, Lines } from "../base/lines";
import type { FileType } from "../languages/support";
import { Layout } from "../syntax/layout";
import { SymbolIndex } from "../syntax/selector";
import type { CodeSymbol } from "../syntax/symbols";
import { budgetFor, renderWithin } from "./budget";
import { estimateFileTokens } from "./tokens";
import { readWholeFile } from "./whole-file";

const LARGE_TOKENS = 4000;
/** A line this much longer than the symbol on it, as in minified text, is not shown whole. */
const MAX_SURROUNDING = 500;

export interface Excerpt extends LineSpan {
  /** Such as `Ledger.post`. */
  name: string;
  kind: string;
  /** The line that `source` starts on: that of the doc comment, if there is one. */
  sourceLine: number;
  source?: string;
  /** In place of the source of a very large symbol that has members. */
  outline?: string;
}

interface ExcerptRequest {
  path: string;
  selectors: string[];
  isFull: boolean;
  /** For the sanitiser. */
  phrases: string[];
}

function withoutFields(symbol: CodeSymbol): CodeSymbol {
  return {
    ...symbol,
    children: symbol.children
      .filter((child) => child.kind !== "field" || child.children.length)
      .map(withoutFields),
  };
}

function sourceOf(lines: Lines, start: number, { end, endLine }: CodeSymbol): string {
  const whole = lines.slice(lines.lineAt(start), endLine);
  return (whole.length - (end - start) > MAX_SURROUNDING ? lines.text.slice(start, end) : whole)
    .replaceAll("\r\n", "\n")
    .trimEnd();
}

/** A selector that fits no symbol, or several, gives a `Failure` in its place. */
export async function excerptsOf(
  lines: Lines,
  entry: FileType,
  request: ExcerptRequest,
): Promise<(Excerpt | Failure)[]> {
  const language = await entry.outline();
  const { symbols, comments } = await readWholeFile(lines, entry);
  const layout = new Layout(lines.text, comments, language);
  const index = new SymbolIndex(symbols, lines, request.path);
  return request.selectors.map((selector) => {
    try {
      const { symbol, qualified } = index.select(selector);
      const start = layout.docOf(symbol.start)[0]?.start ?? symbol.start;
      const source = sourceOf(lines, start, symbol);
      const head = {
        name: qualified,
        kind: symbol.kind,
        startLine: symbol.startLine,
        endLine: symbol.endLine,
        sourceLine: lines.lineAt(start),
      };
      const tokens = estimateFileTokens(source);
      const shown = withoutFields(symbol);
      if (request.isFull || tokens < LARGE_TOKENS || shown.children.every((child) => child.landmark))
        return { ...head, source };
      const file = {
        doc: [],
        imports: [],
        symbols: [{ ...shown, owner: undefined }],
        unparsed: [],
        hasOverloads: language.hasOverloads,
      };
      return {
        ...head,
        outline: renderWithin(file, budgetFor(undefined, tokens), request.phrases).replace(/^## .*\n/, ""),
      };
    } catch (error) {
      if (error instanceof Failure) return error;
      throw error;
    }
  });
}
