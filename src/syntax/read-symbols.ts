import type { LineSpan, Lines } from "../base/lines";
import type { Declaration, Language, Node } from "../languages/language";
import { fileDoc } from "./file-doc";
import { withParser } from "./parser";
import { SymbolReader } from "./reader";
import { parseAroundErrors } from "./recovery";
import type { CodeSymbol, FileSymbols } from "./symbols";

export interface ReadOptions {
  /** Asked once the declarations are known. */
  wantsLandmarks?(file: FileSymbols): boolean;
  deadline?: number;
}

/** The symbols of a text. Syntax errors show in `unparsed`; only `ParserGaveUp` is thrown. */
export function readSymbols(
  lines: Lines,
  language: Language,
  options: ReadOptions = {},
): Promise<FileSymbols> {
  return withParser(
    language.grammar,
    (parse) => {
      const { nodes, unparsed } = parseAroundErrors(parse, lines, language);
      const reader = new SymbolReader(lines, language);
      const symbols = reader.readFile(nodes);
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
  language: Language;
  nodes: Node[];
  symbols: CodeSymbol[];
  unparsed: LineSpan[];
  declarationOf(symbol: CodeSymbol): Declaration;
}

/** The nodes are freed when `work` returns. It may throw a `Failure`. */
export function withParsedFile<T>(
  lines: Lines,
  language: Language,
  work: (file: ParsedFile) => T,
): Promise<T> {
  return withParser(language.grammar, (parse) => {
    const { nodes, unparsed } = parseAroundErrors(parse, lines, language);
    const reader = new SymbolReader(lines, language, true);
    const symbols = reader.readFile(nodes);
    reader.addLandmarks();
    const declarationOf = (symbol: CodeSymbol): Declaration => reader.declarations.get(symbol) as Declaration;
    return work({ lines, language, nodes, symbols, unparsed, declarationOf });
  });
}
