import type { LineSpan, Range } from "../base/lines";
import type { Kind } from "./outline-rules";
import type { Part } from "./parts";

export interface CodeSymbol extends LineSpan, Range {
  name: string;
  kind: Kind;
  signature: string;
  public: boolean;
  children: CodeSymbol[];
  parameters?: string[];
  /** The type of a method that is declared outside it. */
  owner?: string;
  /** It stands inside a body, and is there to find one's way. */
  landmark?: boolean;
  /** Where the name stands. Only a detailed reading has it. */
  nameOffset?: number;
  /** What it was read from, if not from a node. Only a detailed reading has it, and the aliases. */
  part?: Part;
  aliases?: string[];
}

export interface FileSymbols {
  doc: string[];
  imports: string[];
  symbols: CodeSymbol[];
  unparsed: LineSpan[];
  /** As in `Language`. */
  hasOverloads?: boolean;
}

export function flatten(symbols: readonly CodeSymbol[]): CodeSymbol[] {
  return symbols.flatMap((symbol) => [symbol, ...flatten(symbol.children)]);
}

/** A function that is declared here without a body. `text` is its file's. */
export function isPrototype({ kind, end, signature }: CodeSymbol, text: string): boolean {
  return (
    /^(function|method|constructor)$/.test(kind) &&
    /[^}];$/.test(text.slice(end - 2, end)) &&
    !signature.includes("=>")
  );
}

export function isDeclaration(symbol: CodeSymbol): boolean {
  return !symbol.landmark && symbol.kind !== "block";
}
