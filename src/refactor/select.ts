// Selectors, applied to a file of a workspace.

import { Failure, ParserGaveUp } from "../base/errors";
import { formatSpan, Lines } from "../base/lines";
import type { Wording } from "../base/message";
import { pathText, say } from "../base/message";
import type { Workspace } from "../base/workspace";
import type { OutlineRules } from "../syntax/outline-rules";
import type { ParsedFile } from "../syntax/read-symbols";
import { withParsedFile } from "../syntax/read-symbols";
import { SymbolIndex } from "../syntax/selector";
import type { CodeSymbol } from "../syntax/symbols";

export interface SelectedSymbol {
  symbol: CodeSymbol;
  /** Such as `method Ledger.post (src/a.ts L58–131)`. */
  description: Wording;
  /** The symbol and its neighbours. */
  siblings: CodeSymbol[];
}

/** The nodes are freed when `work` returns. */
export function withFileIn<T>(
  language: OutlineRules,
  workspace: Workspace,
  path: string,
  work: (file: ParsedFile) => T,
): Promise<T> {
  return withParsedFile(new Lines(workspace.text(path)), language, work).catch((error) => {
    throw error instanceof ParserGaveUp
      ? new Failure(say`${pathText(path)}: ${error.message}; use edit`)
      : error;
  });
}

export function selectIn(file: ParsedFile, path: string, selector: string): SelectedSymbol {
  const index = new SymbolIndex(file.symbols, file.lines, path);
  if (file.unparsed.length && !index.fits(selector).length) {
    const spans = file.unparsed.slice(0, 5).map(formatSpan).join(", ");
    throw new Failure(`${index.unknown(selector).message}; ${spans} could not be parsed, so use edit there`);
  }
  const entry = index.select(selector);
  return {
    symbol: entry.symbol,
    description: index.describe(entry),
    siblings: entry.parent?.symbol.children ?? file.symbols,
  };
}
