import type { LineSpan } from "../base/lines";
import type { CodeSymbol, FileSymbols } from "../syntax/symbols";
import { clean, flag } from "./sanitise";

interface SymbolJson extends LineSpan {
  name: string;
  kind: string;
  signature: string;
  public: boolean;
  children: SymbolJson[];
}

interface FileJson {
  doc: string;
  imports: string[];
  symbols: SymbolJson[];
  unparsed: LineSpan[];
}

export function toJson(file: FileSymbols, phrases: readonly string[]): FileJson {
  const safe = (text: string): string => flag(clean(text), phrases);
  const convert = (symbol: CodeSymbol): SymbolJson => ({
    name: safe(symbol.name),
    kind: symbol.kind,
    signature: safe(symbol.signature),
    startLine: symbol.startLine,
    endLine: symbol.endLine,
    public: symbol.public,
    children: symbol.children.map(convert),
  });
  return {
    doc: file.doc.map(safe).join("\n"),
    imports: file.imports.map(safe),
    symbols: file.symbols.map(convert),
    unparsed: file.unparsed,
  };
}
