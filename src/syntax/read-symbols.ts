import type { Lines } from "../base/lines";
import type { Language } from "../languages/language";
import { fileDoc } from "./file-doc";
import { withParser } from "./parser";
import { type ReadOptions, SymbolReader } from "./reader";
import { parseAroundErrors } from "./recovery";
import type { FileSymbols } from "./symbols";

/** The symbols of a text. Syntax errors show in `unparsed`; only `ParserGaveUp` is thrown. */
export function readSymbols(
  lines: Lines,
  language: Language,
  options: ReadOptions & { deadline?: number },
): Promise<FileSymbols> {
  return withParser(
    language.grammar,
    (parse) => {
      const { nodes, unparsed } = parseAroundErrors(parse, lines, language);
      const reader = new SymbolReader(lines, language, options);
      const symbols = reader.readFile(nodes);
      return {
        doc: fileDoc(nodes, symbols[0]?.startLine, lines, language),
        imports: [...new Set(reader.facts.imports)],
        symbols,
        unparsed,
      };
    },
    options.deadline,
  );
}
