// Symbols for the parts that a language finds without a grammar.
import { messageOf, ParserGaveUp } from "../base/errors";
import { type LineSpan, type Lines, mergeSpans, type Range } from "../base/lines";
import type { Part, Scanned } from "./parts";
import type { CodeSymbol, FileSymbols } from "./symbols";

function spanOf(lines: Lines, { start, end }: Range): LineSpan {
  const lineAt = (offset: number): number => Math.min(lines.lineAt(offset), lines.count);
  return { startLine: lineAt(start), endLine: lineAt(Math.max(start, end - 1)) };
}

/** Only a detailed reading keeps minor parts, and the `part` itself with its aliases. */
export function symbolsOfParts(parts: Part[], lines: Lines, isDetailed: boolean): CodeSymbol[] {
  return parts
    .filter(({ isMinor }) => isDetailed || !isMinor)
    .map((part) => {
      const { name, kind, signature = name, start, end } = part;
      const { startLine, endLine } = spanOf(lines, part);
      const children = symbolsOfParts(part.children, lines, isDetailed);
      const symbol = { name, kind, signature, start, end, startLine, endLine, public: true, children };
      return isDetailed ? Object.assign(symbol, { part, aliases: part.aliases }) : symbol;
    });
}

export function scanFile(lines: Lines, scan: (lines: Lines) => Scanned, isDetailed: boolean): FileSymbols {
  try {
    const { parts, broken = [], doc = [], imports = [] } = scan(lines);
    const unparsed = mergeSpans(broken.map((range) => spanOf(lines, range)));
    return { doc, imports, symbols: symbolsOfParts(parts, lines, isDetailed), unparsed };
  } catch (error) {
    throw new ParserGaveUp(`the parser gave up (${messageOf(error)})`, { cause: error });
  }
}
