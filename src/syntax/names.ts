// Finds the identifier that a selector means: a symbol's, a local's or a parameter's.
import { Failure } from "../base/errors";
import { printable } from "../base/text";
import type { Locals, Node } from "./outline-rules";
import type { ParsedFile } from "./read-symbols";
import { type Entry, endsWithName, parseSelector, preferring, type Selector, SymbolIndex } from "./selector";
import type { CodeSymbol } from "./symbols";

export interface SelectedName {
  /** Where the identifier starts. */
  offset: number;
  name: string;
  /** Such as `method Ledger.post (src/a.ts L58–131)`. */
  description: string;
}

interface Occurrence {
  node: Node;
  /** Unset where the name is only used. */
  kind?: "parameter" | "variable" | "field";
  /** The names of the symbols around it, then its own. */
  names: string[];
  holder?: Entry<CodeSymbol>;
}

const IDENTIFIER = /identifier|^(label_)?name$/;
const HOLDS_NO_LOCALS = /^(constant|variable|field)$/;

function standsIn(node: Node, places: string[]): boolean {
  const { parent } = node;
  return places.some((place) => {
    const [type, field] = place.split(".");
    if (!parent || parent.type !== type) return false;
    return !field || parent.childrenForFieldName(field).some(({ id }) => id === node.id);
  });
}

function bindingKind(name: Node, { binders, patterns }: Locals): Occurrence["kind"] {
  let node = name;
  while (standsIn(node, patterns)) node = node.parent as Node;
  if (!standsIn(node, binders)) return undefined;
  return /parameter|arrow/.test(node.parent?.type ?? "") ? "parameter" : "variable";
}

class NameFinder {
  private readonly index: SymbolIndex<CodeSymbol>;
  private readonly selector: Selector;
  private readonly name: string;

  constructor(
    private readonly file: ParsedFile,
    path: string,
    private readonly text: string,
  ) {
    this.index = new SymbolIndex(file.symbols, file.lines, path);
    this.selector = parseSelector(text);
    this.name = this.selector.name.split(".").at(-1) as string;
  }

  find(): SelectedName {
    const { line } = this.selector;
    const fits = this.index.fits(this.text);
    const isSymbol = fits.some(({ symbol }) => line === undefined || this.index.isDeclaredOn(symbol, line));
    const all = isSymbol ? [] : this.occurrences();
    const found = line === undefined ? this.bindings(all) : this.onLine(all);
    if (found.length > 1) throw this.index.ambiguous(this.text, found, (one) => this.choiceOf(one, all));
    if (found[0]) return this.ofOccurrence(found[0]);
    if (fits.length) return this.ofSymbol(this.isOneName(fits) ? fits[0] : undefined);
    const use = all.find(({ names }) => endsWithName(names, this.selector.name));
    if (!use) throw this.index.unknown(this.text);
    const hint = `name it where it is declared, or by a use: ${this.name}@${this.lineOf(use)}`;
    throw new Failure(printable(`${this.index.path} declares no ${this.text}; ${hint}`));
  }

  /** A getter and its setter share their name, and so may the assignments to a variable. */
  private isOneName(fits: Entry<CodeSymbol>[]): boolean {
    const isRebound = this.file.language.locals?.isFunctionScoped;
    return fits.every(
      ({ symbol, qualified, parent }) =>
        qualified === fits[0]?.qualified &&
        parent === fits[0].parent &&
        (isRebound || /^[gs]etter$/.test(symbol.kind)),
    );
  }

  private ofSymbol(entry: Entry<CodeSymbol> = this.index.select(this.text)): SelectedName {
    const { name, nameOffset } = entry.symbol;
    const description = this.index.describe(entry);
    if (nameOffset === undefined) throw new Failure(`${description} is not named by an identifier; use edit`);
    return { offset: nameOffset, name, description };
  }

  private ofOccurrence(found: Occurrence): SelectedName {
    const what = found.kind ? `${found.kind} ${found.names.join(".")}` : `name ${this.name}`;
    const description = printable(`${what} (${this.index.path} L${this.lineOf(found)})`);
    return { offset: found.node.startIndex, name: this.name, description };
  }

  /** One occurrence for each variable that the selector fits. */
  private bindings(all: Occurrence[]): Occurrence[] {
    const { locals } = this.file.language;
    const fits = all.filter(
      ({ kind, names }) => (kind || !locals) && endsWithName(names, this.selector.name),
    );
    const variables = new Map<unknown, Occurrence>();
    for (const found of preferring(fits, ({ names }) => names.join(".") === this.selector.name)) {
      const isShared = found.kind === "field" || !locals || locals.isFunctionScoped;
      const key = isShared ? found.holder : found;
      if (!variables.has(key)) variables.set(key, found);
    }
    return [...variables.values()];
  }

  /** In `x = x + 1` the occurrences are one variable; in `this.x = x` they are not. */
  private onLine(all: Occurrence[], { name, line, column }: Selector = this.selector): Occurrence[] {
    const { lines } = this.file;
    const here = all.filter(
      (found) =>
        this.lineOf(found) === line &&
        endsWithName(found.names, name) &&
        (column === undefined || lines.positionOf(found.node.startIndex).column === column),
    );
    const isPlain = ({ node }: Occurrence): boolean =>
      node.type === here[0]?.node.type &&
      !/\.\s*$/.test(lines.text.slice(Math.max(0, node.startIndex - 2), node.startIndex)) &&
      node.nextSibling?.type !== (node.parent?.type === "keyword_argument" ? "=" : "");
    const declared = here.filter(({ kind }) => kind);
    // In `const rest = this.rest`, the variable is meant.
    if (declared.length === 1 && declared[0]?.kind === "variable") return declared;
    const isOne = here.every(isPlain) && declared.length <= 1;
    return isOne ? preferring(here, ({ kind }) => kind !== undefined).slice(0, 1) : here;
  }

  private choiceOf(found: Occurrence, all: Occurrence[]): string {
    const { line, column } = this.file.lines.positionOf(found.node.startIndex);
    const needsColumn = this.onLine(all, { name: this.name, line }).length > 1;
    const where = found.holder ? ` in ${found.holder.qualified}` : "";
    return `${this.name}@${line}${needsColumn ? `:${column}` : ""} (${found.kind ?? "use"}${where})`;
  }

  private occurrences(): Occurrence[] {
    const { lines, nodes } = this.file;
    const found: Occurrence[] = [];
    let next = 0;
    for (
      let at = this.name ? lines.text.indexOf(this.name) : -1;
      at >= 0;
      at = lines.text.indexOf(this.name, at + 1)
    ) {
      while ((nodes[next]?.endIndex ?? Infinity) <= at) next++;
      const end = at + this.name.length;
      const node = nodes[next]?.descendantForIndex(at, end);
      if (node?.startIndex === at && node.endIndex === end && IDENTIFIER.test(node.type))
        found.push(this.occurrence(node));
    }
    return found;
  }

  private occurrence(node: Node): Occurrence {
    const { locals } = this.file.language;
    const around = this.index.entries.filter(
      ({ symbol }) =>
        symbol.start <= node.startIndex && node.startIndex < symbol.end && !HOLDS_NO_LOCALS.test(symbol.kind),
    );
    const owner = locals?.isAttribute?.(node) && around.findLast(({ symbol }) => symbol.kind === "class");
    const holder = owner || around.at(-1);
    const kind = owner ? "field" : locals && bindingKind(node, locals);
    return { node, kind, holder, names: [...(holder?.names ?? []), this.name] };
  }

  private lineOf({ node }: Occurrence): number {
    return this.file.lines.lineAt(node.startIndex);
  }
}

/** It throws unless exactly one name fits. `path` is for messages. */
export function findName(file: ParsedFile, path: string, selector: string): SelectedName {
  return new NameFinder(file, path, selector).find();
}
