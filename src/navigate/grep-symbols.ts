// The innermost function, or else the innermost declaration, around a line.
import { join } from "node:path";
import { attempt } from "../base/errors";
import { decode, readUserFile } from "../base/files";
import { type LineSpan, Lines } from "../base/lines";
import { fileTypeOf } from "../languages/registry";
import { reasonToSkip } from "../outline/skip";
import { readWholeFile } from "../outline/whole-file";
import type { CodeSymbol } from "../syntax/symbols";
import { isGeneratedText } from "./left-out";

export interface Enclosing extends LineSpan {
  /** Qualified, as `show` takes it. */
  name: string;
  kind: string;
}

export interface Label {
  symbol: Enclosing;
  /** The last parts of its name, which are enough to tell it by. */
  names: string[];
  /** The line that has its name. */
  declaredOn: number;
}

/** These are named by a sentence, which says enough without the ones around it. */
const TITLED = ["suite", "test", "heading"];

/** From the outermost inward. `symbols` are in the file's order. */
function symbolsAround(symbols: CodeSymbol[], line: number): CodeSymbol[] {
  let [low, high] = [0, symbols.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((symbols[middle] as CodeSymbol).endLine < line) low = middle + 1;
    else high = middle;
  }
  const symbol = symbols[low];
  if (!symbol || symbol.startLine > line) return [];
  // A line that several members share, or that opens their parent, belongs to the parent.
  const isOwn = line === symbol.startLine && symbol.kind !== "block";
  return [symbol, ...(isOwn ? [] : symbolsAround(symbol.children, line))];
}

function labelOf(around: CodeSymbol[], lines: Lines): Label | undefined {
  const named = around.filter(
    ({ kind, startLine, endLine }) => kind !== "block" && (kind !== "field" || endLine > startLine),
  );
  const chain = named.length ? named : around.slice(0, 1);
  const inner = chain.at(-1);
  if (!inner) return undefined;
  const namesOf = (symbols: CodeSymbol[]): string[] =>
    symbols.flatMap(({ name, owner }, at) => (owner && !at ? [owner, name] : name));
  const titled = chain.findLastIndex(({ kind }) => TITLED.includes(kind));
  const { kind, startLine, endLine, nameOffset, start } = inner;
  return {
    symbol: { name: namesOf(chain).join("."), kind, startLine, endLine },
    names: namesOf(chain.slice(Math.min(titled + 1, chain.length - 1))),
    declaredOn: lines.lineAt(nameOffset ?? start),
  };
}

/** A file that cannot be parsed has no labels, and still has its matches. */
export async function labeller(root: string, path: string): Promise<(line: number) => Label | undefined> {
  const read = (): string => attempt(() => decode(readUserFile(join(root, path)))) ?? "";
  const type = fileTypeOf(path, read);
  const lines = new Lines(type ? read() : "");
  if (!type || isGeneratedText(lines.text) || reasonToSkip(lines, 0)) return () => undefined;
  const { symbols } = await readWholeFile(lines, type).catch(() => ({ symbols: [] }));
  return (line) => labelOf(symbolsAround(symbols, line), lines);
}
