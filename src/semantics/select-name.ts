// Finds the identifier that a selector means: a symbol's, a local's or a parameter's.

import { Failure } from "../base/errors";
import type { Wording } from "../base/message";
import { pathText, say } from "../base/message";
import { printable } from "../base/text";
import type { ParsedFile } from "../syntax/read-symbols";
import {
  type Entry,
  endsWithName,
  linkName,
  parseSelector,
  preferring,
  type Selector,
  SymbolIndex,
} from "../syntax/selector";
import { type CodeSymbol, isPrototype } from "../syntax/symbols";
import type { Syntax } from "../syntax/tree";
import { copyTree } from "../syntax/tree";
import type { Model } from "./model";
import { modelledFrom } from "./model";
import { declarationOf, isBinder, isImported, isParameter, scopeOf } from "./scopes";

export interface SelectedName {
  /** Where the identifier starts. */
  offset: number;
  name: string;
  /** Such as `method Ledger.post (src/a.ts L58–131)`. */
  description: Wording;
  /** Only its function, and the calls of that, can name it. */
  isParameter?: boolean;
}

interface Occurrence {
  node: Syntax;
  /** Unset where the name is only used. */
  kind?: "parameter" | "variable" | "field";
  /** The names of the symbols around it, then its own. */
  names: string[];
  holder?: Entry<CodeSymbol>;
}

const HOLDS_NO_LOCALS = /^(constant|variable|field)$/;

function bindingKind(name: Syntax, model: Model): Occurrence["kind"] {
  if (name.standsIn(model.jumpLabels ?? "")) return "variable";
  // An import without an alias only repeats a name that is declared elsewhere.
  const isRepeated = isImported(name) && model.importOf(name).names.some(({ alias }) => !alias);
  if (!isBinder(name) || isRepeated) return undefined;
  return isParameter(name) ? "parameter" : "variable";
}

class NameFinder {
  private readonly index: SymbolIndex<CodeSymbol>;
  private readonly selector: Selector;
  private readonly name: string;

  constructor(
    private readonly file: ParsedFile,
    private readonly model: Model | undefined,
    path: string,
    private readonly text: string,
  ) {
    this.index = new SymbolIndex(file.symbols, file.lines, path);
    this.selector = parseSelector(text);
    this.name = this.selector.name.split(".").at(-1) as string;
  }

  find(): SelectedName {
    const { line } = this.selector;
    const declared = this.index.fits(this.text);
    const isOne = new Set(declared.map(linkName)).size === 1;
    // A prototype gives way to its definition.
    const fits = preferring(declared, ({ symbol }) => !isOne || !isPrototype(symbol, this.file.lines.text));
    const isSymbol = fits.some(({ symbol }) => line === undefined || this.index.isDeclaredOn(symbol, line));
    const all = isSymbol ? [] : this.occurrences();
    const found = line === undefined ? this.bindings(all) : this.onLine(all);
    if (found.length > 1) throw this.index.ambiguous(this.text, found, (one) => this.choiceOf(one, all));
    if (found[0]) return this.ofOccurrence(found[0]);
    if (fits.length) return this.ofSymbol(fits.length === 1 || this.isOneName(fits) ? fits[0] : undefined);
    const use = all.find(({ names }) => endsWithName(names, this.selector.name));
    if (!use) throw this.index.unknown(this.text);
    const hint = `name it where it is declared, or by a use: ${this.name}@${this.lineOf(use)}`;
    throw new Failure(
      say`${pathText(this.index.path)} declares no ${printable(this.text)}; ${printable(hint)}`,
    );
  }

  /** A getter and its setter share their name, and so may the assignments to a variable. */
  private isOneName(fits: Entry<CodeSymbol>[]): boolean {
    const isRebound = this.model?.redeclaring === "assigns";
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
    if (nameOffset === undefined)
      throw new Failure(say`${description} is not named by an identifier; use edit`);
    return { offset: nameOffset, name, description };
  }

  private ofOccurrence(found: Occurrence): SelectedName {
    const what = found.kind ? `${found.kind} ${found.names.join(".")}` : `name ${this.name}`;
    const description = say`${printable(what)} (${pathText(this.index.path)} L${this.lineOf(found)})`;
    return {
      offset: found.node.start,
      name: this.name,
      description,
      isParameter: found.kind === "parameter",
    };
  }

  /** One occurrence for each variable that the selector fits. */
  private bindings(all: Occurrence[]): Occurrence[] {
    const { model } = this;
    const fits = all.filter(({ kind, names }) => (kind || !model) && endsWithName(names, this.selector.name));
    const variables = new Map<unknown, Occurrence>();
    for (const found of preferring(fits, ({ names }) => names.join(".") === this.selector.name)) {
      const isShared = found.kind === "field" || !model || model.redeclaring === "assigns";
      const key = isShared ? found.holder : (declarationOf(found.node) ?? found);
      // A function's own variable is meant before that of a comprehension in it.
      const known = variables.get(key);
      const isOuter =
        known?.kind === "variable" &&
        !scopeOf(known.node).contains(scopeOf(found.node)) &&
        scopeOf(found.node).contains(known.node);
      if (!known || isOuter) variables.set(key, found);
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
        (column === undefined || lines.positionOf(found.node.start).column === column),
    );
    const isPlain = ({ node }: Occurrence): boolean =>
      node.type === here[0]?.node.type &&
      !/\.\s*$/.test(lines.text.slice(Math.max(0, node.start - 2), node.start)) &&
      node.sibling(1)?.type !== (node.parent?.type === "keyword_argument" ? "=" : "");
    const declared = here.filter(({ kind }) => kind);
    // In `const rest = this.rest`, the variable is meant.
    if (declared.length === 1 && declared[0]?.kind === "variable") return declared;
    const isOne = here.every(isPlain) && declared.length <= 1;
    return isOne ? preferring(here, ({ kind }) => kind !== undefined).slice(0, 1) : here;
  }

  private choiceOf(found: Occurrence, all: Occurrence[]): string {
    const { line, column } = this.file.lines.positionOf(found.node.start);
    const needsColumn = this.onLine(all, { name: this.name, line }).length > 1;
    const where = found.holder ? ` in ${found.holder.qualified}` : "";
    return `${this.name}@${line}${needsColumn ? `:${column}` : ""} (${found.kind ?? "use"}${where})`;
  }

  private occurrences(): Occurrence[] {
    const { file, model } = this;
    const { path } = this.index;
    const { names } = model
      ? modelledFrom(file, path, model)
      : copyTree(path, file.lines, file.language, file.nodes);
    return (names.get(this.name) ?? [])
      .filter((node) => !node.impliedName && /identifier|name$/.test(node.type))
      .map((node) => this.occurrence(node));
  }

  private occurrence(node: Syntax): Occurrence {
    const { model } = this;
    const around = this.index.entries.filter(
      ({ symbol }) =>
        symbol.start <= node.start && node.start < symbol.end && !HOLDS_NO_LOCALS.test(symbol.kind),
    );
    const owner = model?.isAttribute?.(node) && around.findLast(({ symbol }) => symbol.kind === "class");
    const holder = owner || around.at(-1);
    const kind = owner ? "field" : model && bindingKind(node, model);
    return { node, kind, holder, names: [...(holder?.names ?? []), this.name] };
  }

  private lineOf({ node }: Occurrence): number {
    return this.file.lines.lineAt(node.start);
  }
}

/** It throws unless exactly one name fits. `path` is for messages. */
export function findName(
  file: ParsedFile,
  model: Model | undefined,
  path: string,
  selector: string,
): SelectedName {
  return new NameFinder(file, model, path, selector).find();
}
