import type { Lines } from "../base/lines";
import type { Language } from "../languages/language";
import { fileDoc } from "./file-doc";
import { withParser } from "./parser";
import { SymbolReader } from "./reader";
import { parseAroundErrors } from "./recovery";
import type { FileSymbols } from "./symbols";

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
