// Selectors, applied to the files of a workspace.
import { Failure, ParserGaveUp } from "../base/errors";
import { formatSpan, Lines } from "../base/lines";
import type { Workspace } from "../base/workspace";
import type { Language } from "../syntax/outline-rules";
import { languageOf } from "../languages/registry";
import { findName, type SelectedName } from "../syntax/names";
import { type ParsedFile, withParsedFile } from "../syntax/read-symbols";
import { SymbolIndex } from "../syntax/selector";
import type { CodeSymbol } from "../syntax/symbols";

export interface SelectedSymbol {
  symbol: CodeSymbol;
  /** Such as `method Ledger.post (src/a.ts L58–131)`. */
  description: string;
  /** The symbol and its neighbours. */
  siblings: CodeSymbol[];
}

export async function languageFor(workspace: Workspace, path: string): Promise<Language> {
  const language = await languageOf(path, () => workspace.read(path))?.load();
  if (!language) throw new Failure(`${path}: symbols cannot be read from this kind of file; use edit`);
  return language;
}

export async function withFile<T>(
  workspace: Workspace,
  path: string,
  work: (file: ParsedFile) => T,
): Promise<T> {
  const text = workspace.text(path);
  const language = await languageFor(workspace, path);
  return withParsedFile(new Lines(text), language, work).catch((error) => {
    throw error instanceof ParserGaveUp ? new Failure(`${path}: ${error.message}; use edit`) : error;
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

export function selectSymbol(workspace: Workspace, path: string, selector: string): Promise<SelectedSymbol> {
  return withFile(workspace, path, (file) => selectIn(file, path, selector));
}

/** Unlike `selectSymbol`, it also finds locals and parameters. */
export function selectName(workspace: Workspace, path: string, selector: string): Promise<SelectedName> {
  return withFile(workspace, path, (file) => findName(file, path, selector));
}
