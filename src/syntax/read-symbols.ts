import type { LineSpan, Lines } from "../base/lines";
import { fileDoc } from "./file-doc";
import type { Declaration, Node, OutlineRules } from "./outline-rules";
import type { Parse } from "./parser";
import { grammarOf, withParser } from "./parser";
import { SymbolReader } from "./reader";
import { parseAroundErrors } from "./recovery";
import { scanFile, symbolsOfParts } from "./scan";
import type { CodeSymbol, FileSymbols } from "./symbols";

interface ReadOptions {
  /** Asked once the declarations are known. */
  wantsLandmarks?(file: FileSymbols): boolean;
  deadline?: number;
}

function withRegions(
  symbols: CodeSymbol[],
  lines: Lines,
  language: OutlineRules,
  isDetailed: boolean,
): CodeSymbol[] {
  if (!language.regions) return symbols;
  const regions = symbolsOfParts(language.regions(lines.text), lines, isDetailed);
  return [...symbols, ...regions].sort((a, b) => a.start - b.start);
}

/** The symbols of a text. Syntax errors show in `unparsed`; only `ParserGaveUp` is thrown. */
export async function readSymbols(
  lines: Lines,
  language: OutlineRules,
  options: ReadOptions = {},
): Promise<FileSymbols> {
  if (language.scan) return scanFile(lines, language.scan, false);
  return withParser(
    grammarOf(language, lines.text),
    (parse) => {
      const { nodes, unparsed } = parseAroundErrors(parse, lines, language);
      const reader = new SymbolReader(lines, language, parse);
      const symbols = withRegions(reader.readFile(nodes), lines, language, false);
      const doc = fileDoc(nodes, symbols[0]?.startLine, lines, language);
      const file = { doc, imports: [...new Set(reader.facts.imports)], symbols, unparsed };
      if (options.wantsLandmarks?.(file)) reader.addLandmarks();
      return file;
    },
    options.deadline,
  );
}

/** A text with all of its symbols, fields and inner functions among them, and its syntax nodes. */
export interface ParsedFile {
  lines: Lines;
  language: OutlineRules;
  nodes: Node[];
  symbols: CodeSymbol[];
  unparsed: LineSpan[];
  /** Parses another text with the same grammar. A language without a grammar has none. */
  parse?: Parse;
  /** A symbol that has a `part` has none. */
  declarationOf(symbol: CodeSymbol): Declaration;
}

/** The nodes are freed when `work` returns. It may throw a `Failure`. */
export async function withParsedFile<T>(
  lines: Lines,
  language: OutlineRules,
  work: (file: ParsedFile) => T,
): Promise<T> {
  if (language.scan) {
    const declarationOf = (): Declaration => undefined as never;
    return work({ ...scanFile(lines, language.scan, true), lines, language, nodes: [], declarationOf });
  }
  return withParser(grammarOf(language, lines.text), (parse) => {
    const { nodes, unparsed } = parseAroundErrors(parse, lines, language);
    const reader = new SymbolReader(lines, language, parse, true);
    const symbols = withRegions(reader.readFile(nodes), lines, language, true);
    reader.addLandmarks();
    const declarationOf = (symbol: CodeSymbol): Declaration => reader.declarations.get(symbol) as Declaration;
    return work({ lines, language, nodes, symbols, unparsed, parse, declarationOf });
  });
}
