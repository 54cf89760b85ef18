// An outline's Markdown at a given level of detail.
import { formatSpan } from "../base/lines";
import { plural } from "../base/text";
import type { CodeSymbol, FileSymbols } from "../syntax/symbols";
import { codeSpan, flag, inline, MAX_ITEM_LENGTH, prose } from "./sanitise";
import { treeLines } from "./tree";

/** Each step sheds what it names, and all that the steps before it do. */
export const Shed = {
  nothing: 0,
  privateLandmarks: 1,
  publicLandmarks: 2,
  privateSignatures: 3,
  docAndImports: 4,
  publicSignatures: 5,
} as const;

export interface Detail {
  shed: number;
  /** Public symbols that are down to their name. */
  nameOnly?: ReadonlySet<CodeSymbol>;
  /** Private symbols that are only counted. */
  counted?: ReadonlySet<CodeSymbol>;
  /** The headings, elements and keys that are listed, if not all. */
  listed?: ReadonlySet<CodeSymbol>;
}

const SECTION_OF: Record<string, string> = {
  constructor: "Functions",
  class: "Types",
  interface: "Types",
  struct: "Types",
  enum: "Types",
  type: "Types",
  namespace: "Types",
  impl: "Types",
  constant: "Values",
  variable: "Values",
  heading: "Structure",
  element: "Structure",
  key: "Structure",
  item: "Structure",
  document: "Structure",
};
const MAX_UNPARSED_SHOWN = 20;

const isBlock = ({ kind }: CodeSymbol): boolean => kind === "block" || kind === "suite" || kind === "test";

export const isStructure = ({ kind }: CodeSymbol): boolean => SECTION_OF[kind] === "Structure";

export function shortSignature({ name, parameters, kind }: CodeSymbol): string {
  return parameters && kind !== "getter" ? `${name}(${parameters.join(", ")})` : name;
}

/** Puts each method that is declared outside its type under that type, or under a heading for it. */
export function groupByOwner(symbols: CodeSymbol[]): CodeSymbol[] {
  const copies = symbols.map((symbol) => ({
    ...symbol,
    children: symbol.kind === "namespace" ? groupByOwner(symbol.children) : [...symbol.children],
  }));
  const owners = new Map(copies.filter((symbol) => !symbol.owner).map((symbol) => [symbol.name, symbol]));
  return copies.flatMap((symbol) => {
    if (!symbol.owner) return symbol;
    const owner = owners.get(symbol.owner);
    if (owner) {
      owner.children.push(symbol);
      return [];
    }
    const heading = { ...symbol, name: symbol.owner, startLine: 0, public: true, children: [symbol] };
    owners.set(symbol.owner, heading);
    return heading;
  });
}

/** A list item. One without `children` is a run of names. */
interface Item {
  text: string;
  children?: Item[];
}

function withMembers(text: string, members: Item[]): Item {
  return members.some((member) => member.children)
    ? { text, children: members }
    : { text: `${text}: ${members.map((member) => member.text).join("; ")}`, children: [] };
}

function listLines(items: Item[], indent: string, phrases: readonly string[]): string[] {
  return items.flatMap(({ text, children = [] }) => [
    `${indent}- ${flag(text, phrases)}`,
    ...listLines(children, `${indent}  `, phrases),
  ]);
}

class ListWriter {
  constructor(private readonly detail: Detail) {}

  /** Symbols that are down to a name share a line, and private ones come last. */
  items(symbols: CodeSymbol[]): Item[] {
    const items: Item[] = [];
    const hidden: string[] = [];
    let counted = 0;
    for (const symbol of symbols) {
      const isShown = symbol.public || isBlock(symbol);
      const children = this.shownChildren(symbol);
      const last = items.at(-1);
      if (this.detail.counted?.has(symbol)) counted += 1 + children.length;
      else if (!this.isShort(symbol)) items.push({ text: this.full(symbol), children: this.items(children) });
      else if (children.length)
        items.push(withMembers((isShown ? "" : "private: ") + this.short(symbol), this.items(children)));
      else if (!isShown) hidden.push(this.short(symbol));
      else if (last && !last.children) last.text += `, ${this.short(symbol)}`;
      else items.push({ text: this.short(symbol) });
    }
    if (counted) hidden.push(hidden.length ? `${counted} more` : `${counted} not shown`);
    if (hidden.length) items.push({ text: `private: ${hidden.join(", ")}` });
    return items;
  }

  private isShort(symbol: CodeSymbol): boolean {
    if (symbol.startLine === 0) return false;
    return (
      this.detail.shed >= (symbol.public || isBlock(symbol) ? Shed.publicSignatures : Shed.privateSignatures)
    );
  }

  private shownChildren(symbol: CodeSymbol): CodeSymbol[] {
    const limit =
      symbol.public || symbol.landmark || isBlock(symbol) ? Shed.publicLandmarks : Shed.privateLandmarks;
    return this.detail.shed < limit ? symbol.children : symbol.children.filter((child) => !child.landmark);
  }

  private full(symbol: CodeSymbol): string {
    if (symbol.startLine === 0) return `methods of ${inline(symbol.name)}`;
    // Cutting a long signature could take the name or the parameters with it.
    const signature = symbol.signature.length > MAX_ITEM_LENGTH ? shortSignature(symbol) : symbol.signature;
    return `${symbol.kind === "block" ? inline(signature) : codeSpan(signature)} (${formatSpan(symbol)})`;
  }

  private short(symbol: CodeSymbol): string {
    const hasParameters = symbol.public && !this.detail.nameOnly?.has(symbol);
    const text =
      symbol.kind === "block" ? symbol.signature : hasParameters ? shortSignature(symbol) : symbol.name;
    return `${inline(text)} ${formatSpan(symbol)}`;
  }
}

/** Everything below the title. `file.symbols` are already grouped by owner. */
export function renderBody(file: FileSymbols, detail: Detail, phrases: readonly string[]): string {
  const isBrief = detail.shed >= Shed.docAndImports;
  const blocks: string[] = [];
  if (file.doc.length)
    blocks.push(
      file.doc
        .slice(0, isBrief ? 1 : undefined)
        .map((line) => `> ${flag(prose(line), phrases)}`)
        .join("\n"),
    );
  if (file.imports.length) {
    const list = isBrief ? plural(file.imports.length, "module") : file.imports.map(inline).join(", ");
    blocks.push(`## Imports\n${flag(list, phrases)}`);
  }
  for (const section of ["Types", "Functions", "Values"]) {
    const symbols = file.symbols.filter(({ kind }) => (SECTION_OF[kind] ?? "Functions") === section);
    const lines = listLines(new ListWriter(detail).items(symbols), "", phrases);
    if (lines.length) blocks.push(`## ${section}\n${lines.join("\n")}`);
  }
  const tree = treeLines(
    file.symbols.filter(isStructure),
    (symbol) => detail.listed?.has(symbol) ?? true,
    phrases,
  );
  if (tree.length) blocks.push(`## Structure\n${tree.join("\n")}`);
  if (file.unparsed.length) {
    const spans = file.unparsed.slice(0, MAX_UNPARSED_SHOWN).map((span) => ({ ...span }));
    // The last span stands for all the rest, so no unread line goes unnamed.
    Object.assign(spans.at(-1) ?? {}, { endLine: file.unparsed.at(-1)?.endLine });
    blocks.push(`Unparsed (syntax not understood): ${spans.map(formatSpan).join(", ")}`);
  }
  return `${blocks.join("\n\n")}\n`;
}
