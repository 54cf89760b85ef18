// A file's symbols with their source, for `show` and `ask`.
import { Failure, ParserGaveUp } from "../base/errors";
import type { LineSpan, Lines } from "../base/lines";
import { looksBinary } from "../base/text";
import { fileTypeOf } from "../languages/registry";
import { Layout } from "../syntax/layout";
import { type Entry, SymbolIndex } from "../syntax/selector";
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
  source: string;
}

function withoutFields(symbols: CodeSymbol[]): CodeSymbol[] {
  return symbols
    .filter((symbol) => symbol.kind !== "field" || symbol.children.length)
    .map((symbol) => ({ ...symbol, children: withoutFields(symbol.children) }));
}

const tidy = (text: string): string => text.replaceAll("\r\n", "\n").trimEnd();

export function excerptOfLines(lines: Lines, { startLine, endLine }: LineSpan): Excerpt {
  const source = tidy(lines.slice(startLine, endLine));
  return { name: "", kind: "lines", startLine, endLine, sourceLine: startLine, source };
}

export class Excerpts {
  private constructor(
    readonly index: SymbolIndex<CodeSymbol>,
    readonly isData: boolean,
    private readonly lines: Lines,
    private readonly layout: Layout,
  ) {}

  /** `instead` is the next step where the file has no symbols to read. */
  static async of(path: string, lines: Lines, instead: string): Promise<Excerpts> {
    const entry = fileTypeOf(path, () => lines.text);
    if (!entry || looksBinary(lines.text))
      throw new Failure(`${path}: symbols cannot be read from this kind of file; ${instead}`);
    const { symbols, comments } = await readWholeFile(lines, entry).catch((error) => {
      throw error instanceof ParserGaveUp ? new Failure(`${path}: ${error.message}; ${instead}`) : error;
    });
    const layout = new Layout(lines.text, comments, await entry.outline());
    return new Excerpts(new SymbolIndex(symbols, lines, path), entry.isData === true, lines, layout);
  }

  excerptOf({ symbol, qualified }: Entry<CodeSymbol>): Excerpt {
    const { kind, startLine, endLine, end } = symbol;
    const start = this.layout.docOf(symbol.start)[0]?.start ?? symbol.start;
    const sourceLine = this.lines.lineAt(start);
    const whole = this.lines.slice(sourceLine, endLine);
    const source = whole.length - (end - start) > MAX_SURROUNDING ? this.lines.text.slice(start, end) : whole;
    return { name: qualified, kind, startLine, endLine, sourceLine, source: tidy(source) };
  }

  /**
   * What stands in for a very large source that has members: the outline of `symbol`, or else of the file.
   * `phrases` are for the sanitiser.
   */
  outlineFor({ source }: Excerpt, symbol: CodeSymbol | undefined, phrases: string[]): string | undefined {
    const tokens = estimateFileTokens(source);
    const members = withoutFields(
      symbol?.children ?? this.index.entries.flatMap((entry) => (entry.parent ? [] : entry.symbol)),
    );
    if (tokens < LARGE_TOKENS || members.every(({ landmark }) => landmark)) return undefined;
    const symbols = symbol ? [{ ...symbol, children: members, owner: undefined }] : members;
    const file = {
      doc: [],
      imports: [],
      symbols,
      unparsed: [],
      hasOverloads: this.layout.language.hasOverloads,
    };
    return renderWithin(file, budgetFor(undefined, tokens), phrases).replace(/^## .*\n/, "");
  }
}
