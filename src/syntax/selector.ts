// Selectors: `name`, `Outer.name`, and either with `@LINE` or `@LINE:COLUMN`.

import { distance } from "fastest-levenshtein";
import { Failure } from "../base/errors";
import { BARE_CR, endsLinesInCr, formatSpan, type LineSpan, type Lines, type Range } from "../base/lines";
import type { Wording } from "../base/message";
import { pathText, say } from "../base/message";
import { printable } from "../base/text";

const MAX_CHOICES = 12;
const MAX_SUGGESTIONS = 3;

/** Anything in a tree of names: a symbol, a heading, a key. */
interface Selectable<S> extends LineSpan, Range {
  name: string;
  kind: string;
  children: S[];
  owner?: string;
  nameOffset?: number;
  /** Other names, which select it but are never shown. */
  aliases?: string[];
}

export interface Entry<S> {
  symbol: S;
  parent?: Entry<S>;
  /** The names from the outermost inward. */
  names: string[];
  /** `names`, joined by dots. */
  qualified: string;
}

export interface Selector {
  name: string;
  line?: number;
  column?: number;
}

export function parseSelector(text: string): Selector {
  const [, name = text, line, column] = /^(.+)@L?(\d+)(?::(\d+))?$/s.exec(text) ?? [];
  return {
    // `Type::method`, `Type:method` and `(*Type).method` are other spellings of `Type.method`.
    name: name.replace(/^\(\*?([^()]+)\)\./, "$1.").replace(/::|(?<=\w):(?=\w+$)/g, "."),
    line: line ? Number(line) : undefined,
    column: column ? Number(column) : undefined,
  };
}

/** Those of `items` that pass `test`, or all of them if none does. */
export function preferring<T>(items: T[], test: (item: T) => boolean): T[] {
  return items.some(test) ? items.filter(test) : items;
}

export function endsWithName(names: string[], name: string): boolean {
  if (!name.endsWith(names.at(-1)?.replaceAll("::", ".") ?? "")) return false;
  return names.some((_, i) => names.slice(i).join(".").replaceAll("::", ".") === name);
}

/** What a prototype and its definition share, whichever namespaces each of them spells out. */
export const linkName = ({ qualified }: Entry<unknown>): string =>
  qualified.split(/\.|::/).slice(-2).join(".");

/** Whether `path` ends at the entry, with an alias in place of any of its names. */
function isAliasPath<S extends Selectable<S>>({ symbol, parent }: Entry<S>, path: string): boolean {
  return [...new Set([symbol.name, ...(symbol.aliases ?? [])])].some(
    (name) =>
      path === name ||
      (parent && path.endsWith(`.${name}`) && isAliasPath(parent, path.slice(0, -name.length - 1))),
  );
}

/** Finds the symbols of one file. `path` is for messages. */
export class SymbolIndex<S extends Selectable<S>> {
  readonly entries: Entry<S>[] = [];
  private readonly hasBareCr: boolean;

  constructor(
    symbols: S[],
    private readonly lines: Lines,
    readonly path: string,
  ) {
    this.hasBareCr = endsLinesInCr(lines);
    this.add(symbols, undefined);
  }

  /** It throws unless exactly one symbol fits. */
  select(selector: string): Entry<S> {
    const fits = this.fits(selector);
    if (fits.length > 1) throw this.ambiguous(selector, fits, (fit) => this.choiceOf(fit));
    if (!fits[0]) throw this.unknown(selector);
    return fits[0];
  }

  fits(text: string): Entry<S>[] {
    if (this.hasBareCr) throw new Failure(say`${pathText(this.path)}: ${BARE_CR}`);
    // A name may itself look like `name@LINE`.
    const literal = this.fitting({ name: text });
    return literal.length ? literal : this.fitting(parseSelector(text));
  }

  describe({ symbol, qualified }: Entry<S>): Wording {
    return say`${symbol.kind} ${printable(qualified)} (${pathText(this.path)} ${formatSpan(symbol)})`;
  }

  /** Whether the symbol starts, or has its name, on that line. */
  isDeclaredOn(symbol: S, line: number | undefined): boolean {
    return symbol.startLine === line || this.placeOf(symbol).line === line;
  }

  /** The shortest selector that fits only this symbol, and its kind. */
  choiceOf(entry: Entry<S>): string {
    const { line, column } = this.placeOf(entry.symbol);
    const atLine = `${entry.qualified}@${line}`;
    const unique = [entry.qualified, atLine].find((selector) => {
      const fits = this.fits(selector);
      return fits.length === 1 && fits[0] === entry;
    });
    return `${unique ?? `${atLine}:${column}`} (${entry.symbol.kind})`;
  }

  ambiguous<T>(selector: string, fits: T[], choiceOf: (fit: T) => string): Failure {
    const choices = fits.slice(0, MAX_CHOICES).map(choiceOf).join(", ");
    const more = fits.length > MAX_CHOICES ? `, and ${fits.length - MAX_CHOICES} more` : "";
    return new Failure(
      say`${printable(selector)} is ambiguous in ${pathText(this.path)}; use one of: ${printable(choices)}${more}`,
    );
  }

  unknown(selector: string): Failure {
    const wanted = parseSelector(selector).name;
    const named = this.fitting({ name: wanted }).slice(0, MAX_CHOICES);
    const nearest = named.length ? named.map((entry) => this.choiceOf(entry)) : this.nearestNames(wanted);
    const hint = nearest.length ? `the nearest: ${nearest.join(", ")}` : "it declares none, so use edit";
    return new Failure(say`no symbol ${printable(selector)} in ${pathText(this.path)}; ${printable(hint)}`);
  }

  private nearestNames(name: string): string[] {
    const wanted = name.toLowerCase();
    const ranked = this.entries
      .map(({ names, qualified }) => {
        const tail = names.slice(-wanted.split(".").length).join(".");
        return { qualified, far: distance(wanted, tail.toLowerCase()) };
      })
      .sort((a, b) => a.far - b.far);
    return [...new Set(ranked.map(({ qualified }) => qualified))].slice(0, MAX_SUGGESTIONS);
  }

  private fitting({ name, line, column }: Selector): Entry<S>[] {
    let fits = this.entries.filter(({ names }) => endsWithName(names, name));
    if (!fits.length) fits = this.entries.filter((entry) => isAliasPath(entry, name));
    if (line !== undefined) {
      fits = fits.filter(({ symbol }) => symbol.startLine <= line && line <= symbol.endLine);
      fits = preferring(fits, ({ symbol }) => this.isDeclaredOn(symbol, line));
      if (column !== undefined) fits = fits.filter(({ symbol }) => this.placeOf(symbol).column === column);
    }
    fits = preferring(fits, ({ qualified }) => qualified === name);
    return preferring(fits, ({ symbol }) => symbol.kind !== "impl");
  }

  private placeOf(symbol: S): { line: number; column: number } {
    return this.lines.positionOf(symbol.nameOffset ?? symbol.start);
  }

  private add(symbols: S[], parent: Entry<S> | undefined): void {
    for (const symbol of symbols) {
      const names = [...(parent?.names ?? []), ...(symbol.owner ? [symbol.owner] : []), symbol.name];
      const entry =
        symbol.kind === "block" ? undefined : { symbol, parent, names, qualified: names.join(".") };
      if (entry) this.entries.push(entry);
      this.add(symbol.children, entry ?? parent);
    }
  }
}
