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
const PRIVATE = "private: ";

const isBlock = ({ kind }: CodeSymbol): boolean => kind === "block" || kind === "suite" || kind === "test";

const isVisible = (symbol: CodeSymbol): boolean => symbol.public || isBlock(symbol);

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

/** Symbols that are down to a name, on one line. */
class Run implements Item {
  private readonly entries: string[] = [];
  private readonly places = new Map<string, number>();

  /** Where `hasOverloads`, a text is written once, with all of its spans after it. */
  constructor(private readonly hasOverloads: boolean) {}

  add(text: string, span: string): void {
    const place = this.places.get(text);
    if (place !== undefined) this.entries[place] += ` ${span}`;
    else {
      if (this.hasOverloads) this.places.set(text, this.entries.length);
      this.entries.push(`${text} ${span}`);
    }
  }

  get text(): string {
    return this.entries.join(", ");
  }
}

class ListWriter {
  constructor(
    private readonly detail: Detail,
    private readonly hasOverloads: boolean,
  ) {}

  /** Symbols that are down to a name share a line, and private ones come last. */
  items(symbols: CodeSymbol[], label: string = PRIVATE): Item[] {
    const items: Item[] = [];
    const hidden = new Run(this.hasOverloads);
    let counted = 0;
    for (const symbol of symbols) {
      const children = this.shownChildren(symbol);
      if (this.detail.counted?.has(symbol)) counted += 1 + children.length;
      else if (symbol.startLine === 0)
        items.push(withMembers(`methods of ${inline(symbol.name)}`, this.items(children)));
      else if (!this.isShort(symbol)) items.push({ text: this.full(symbol), children: this.items(children) });
      else if (children.length) items.push(this.shortParent(symbol, children, label));
      else (isVisible(symbol) ? this.lastRun(items) : hidden).add(this.short(symbol), formatSpan(symbol));
    }
    const names = hidden.text;
    const rest = counted ? (names ? `, ${counted} more` : `${counted} not shown`) : "";
    if (names || rest) items.push({ text: label + names + rest });
    return items;
  }

  private lastRun(items: Item[]): Run {
    const last = items.at(-1);
    if (last instanceof Run) return last;
    const run = new Run(this.hasOverloads);
    items.push(run);
    return run;
  }

  /** A private symbol's label stands for its members too, unless some of them are public. */
  private shortParent(symbol: CodeSymbol, children: CodeSymbol[], label: string): Item {
    const text = `${this.short(symbol)} ${formatSpan(symbol)}`;
    return isVisible(symbol)
      ? withMembers(text, this.items(children))
      : withMembers(label + text, this.items(children, children.some(isVisible) ? PRIVATE : ""));
  }

  private isShort(symbol: CodeSymbol): boolean {
    return this.detail.shed >= (isVisible(symbol) ? Shed.publicSignatures : Shed.privateSignatures);
  }

  private shownChildren(symbol: CodeSymbol): CodeSymbol[] {
    const limit = isVisible(symbol) || symbol.landmark ? Shed.publicLandmarks : Shed.privateLandmarks;
    return this.detail.shed < limit ? symbol.children : symbol.children.filter((child) => !child.landmark);
  }

  private full(symbol: CodeSymbol): string {
    // Cutting a long signature could take the name or the parameters with it.
    const signature = symbol.signature.length > MAX_ITEM_LENGTH ? shortSignature(symbol) : symbol.signature;
    return `${symbol.kind === "block" ? inline(signature) : codeSpan(signature)} (${formatSpan(symbol)})`;
  }

  private short(symbol: CodeSymbol): string {
    const hasParameters = symbol.public && !this.detail.nameOnly?.has(symbol);
    return inline(
      symbol.kind === "block" ? symbol.signature : hasParameters ? shortSignature(symbol) : symbol.name,
    );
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
    const lines = listLines(new ListWriter(detail, file.hasOverloads ?? false).items(symbols), "", phrases);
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
