// One file as the call graph sees it: its names, and the symbols around them.

import { Failure, ParserGaveUp } from "../../base/errors";
import { holds, type LineSpan, Lines, type Range } from "../../base/lines";
import { append, remembered } from "../../base/maps";
import type { Workspace } from "../../base/workspace";
import { fileTypeOf, languageWith } from "../../languages/registry";
import type { Model, ModelledFile } from "../../semantics/model";
import { modelledFrom } from "../../semantics/model";
import { localOf, nameAt } from "../../semantics/scopes";
import { findName } from "../../semantics/select-name";
import type { OutlineRules } from "../../syntax/outline-rules";
import { type ParsedFile, withParsedFile } from "../../syntax/read-symbols";
import { type Entry, SymbolIndex } from "../../syntax/selector";
import type { CodeSymbol } from "../../syntax/symbols";
import type { SourceFile } from "../../syntax/tree";
import { copyTree, Syntax } from "../../syntax/tree";
import { isQuotedKey } from "./calls";

export const TOP_LEVEL = "(top level)";
const RUNS_CODE = /^(function|method|constructor|[gs]etter|test|suite)$/;
const CONSTRUCTOR = /^(__init__|initialize)$/;
const WORD = /^[#$]?[\p{ID_Continue}$]+/u;
const MAX_TEXT = 120;

/** A symbol, a test, or a file's top-level code. There is one object for each. */
export interface Definition extends LineSpan, Range {
  path: string;
  /** Such as `Ledger.post`, or `ledger > posts twice`. */
  name: string;
  kind: string;
  /** Its name in the code. Tests and top-level code have none. */
  identifier?: { offset: number; text: string };
  symbol?: CodeSymbol;
  parent?: Definition;
}

export function runsCode({ kind }: Definition): boolean {
  return RUNS_CODE.test(kind);
}

export function isConstructor({ kind, symbol, parent }: Definition): boolean {
  return !!parent && (kind === "constructor" || CONSTRUCTOR.test(symbol?.name ?? ""));
}

function namesIn(tree: SourceFile): Syntax[] {
  const words = tree.language.words?.(tree.text).map(({ start, end, isCalled }) => {
    const call = isCalled ? new Syntax(tree, "call_expression", start, end) : undefined;
    return new Syntax(tree, "identifier", start, end, call);
  });
  if (words) return words;
  const keys = /\[["'`]/.test(tree.text) ? tree.root.all().filter(isQuotedKey) : [];
  const names = [...tree.names.values()].flat().filter((name) => !name.is("self label_name"));
  return [...names, ...keys].sort((a, b) => a.start - b.start);
}

export class Source {
  readonly lines: Lines;
  readonly language: OutlineRules;
  readonly unparsed: LineSpan[];
  /** Every identifier, in order. */
  readonly names: Syntax[];
  readonly definitions: Definition[];
  /** Another tree than that of `names`, where the model has a mask. */
  private readonly modelled: ModelledFile | undefined;
  private readonly topLevel: Definition;
  private readonly byText = new Map<string, Syntax[]>();
  private readonly byOffset = new Map<number, Syntax>();
  private readonly others = new Map<number, Definition>();

  constructor(
    readonly path: string,
    file: ParsedFile,
    readonly model: Model | undefined,
  ) {
    ({ lines: this.lines, language: this.language, unparsed: this.unparsed } = file);
    const tree = copyTree(path, file.lines, file.language, file.language.words ? [] : file.nodes);
    this.names = namesIn(tree);
    this.modelled = model && modelledFrom(file, path, model, tree);
    for (const name of this.names) {
      const text = this.textOf(name);
      append(this.byText, text, name);
      this.byOffset.set(name.start, name);
    }
    const made = new Map<Entry<CodeSymbol> | undefined, Definition>();
    for (const entry of new SymbolIndex(file.symbols, file.lines, path).entries)
      made.set(entry, this.define(entry, made.get(entry.parent)));
    this.definitions = [...made.values()];
    const whole = { startLine: 1, endLine: this.lines.count, start: 0, end: this.text.length };
    this.topLevel = { path, name: TOP_LEVEL, kind: "file", ...whole };
  }

  get text(): string {
    return this.lines.text;
  }

  textOf({ start, end }: Range): string {
    return this.text.slice(start, end);
  }

  named(text: string): Syntax[] {
    return this.byText.get(text) ?? [];
  }

  nameAt(offset: number): Syntax | undefined {
    return this.byOffset.get(offset);
  }

  /** Where the local variable or the parameter that `name` means is first declared. */
  localOf(name: Syntax): Syntax | undefined {
    const same = this.modelled && nameAt(this.modelled, name.start);
    const declaration = same && localOf(same);
    return declaration && this.nameAt(declaration.start);
  }

  /** The innermost function or test, or else the innermost symbol. */
  enclosing(offset: number): Definition {
    const outer = this.definitions.filter((definition) => holds(definition, offset));
    return outer.findLast(runsCode) ?? outer.at(-1) ?? this.topLevel;
  }

  /** What is declared by the name at `offset`. For a local or the like, that is only its name. */
  declaredAt(offset: number): Definition {
    const text = WORD.exec(this.text.slice(offset, offset + 200))?.[0] ?? "";
    const outer = this.definitions.filter((definition) => holds(definition, offset));
    const inner = outer.at(-1);
    const isOverload = inner?.identifier?.text === text && offset < inner.identifier.offset;
    const isUnnamed = /^(default|export|function|class|async)$/.test(text);
    const found =
      outer.findLast(({ identifier }) => identifier?.offset === offset) ??
      (isOverload || isUnnamed ? inner : undefined);
    if (found) return found;
    const line = this.lines.lineAt(offset);
    const span = { startLine: line, endLine: line, start: offset, end: offset + text.length };
    return remembered(this.others, offset, () => ({
      path: this.path,
      name: text,
      kind: "name",
      identifier: { offset, text },
      parent: inner,
      ...span,
    }));
  }

  /** The trimmed line, or of a long one the part around `offset`. */
  lineAround(offset: number): string {
    const line = this.lines.lineAt(offset);
    const [first, last] = [this.lines.startOf(line), this.lines.startOf(line + 1)];
    const whole = last - first < 4 * MAX_TEXT ? this.lines.slice(line).trim() : undefined;
    if (whole !== undefined && whole.length <= MAX_TEXT) return whole;
    const start = Math.max(first, offset - MAX_TEXT / 3);
    const end = Math.min(last, start + MAX_TEXT);
    const part = this.text.slice(start, end).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "");
    return `${start > first ? "…" : ""}${part.trim()}${end < last ? "…" : ""}`;
  }

  private define({ symbol, qualified }: Entry<CodeSymbol>, parent: Definition | undefined): Definition {
    const { kind, start, end, startLine, endLine } = symbol;
    const isTitle = /^(test|suite)$/.test(kind) && symbol.nameOffset === undefined;
    const isTitled = isTitle || (parent && /^(test|suite)$/.test(parent.kind));
    const name =
      parent && (isTitled || parent.name.includes(" > ")) ? `${parent.name} > ${symbol.name}` : qualified;
    const identifier = isTitle || kind === "impl" ? undefined : this.identifierOf(symbol);
    return { path: this.path, name, kind, start, end, startLine, endLine, identifier, symbol, parent };
  }

  private identifierOf(symbol: CodeSymbol): Definition["identifier"] {
    const text = symbol.name.split(/\.|::/).at(-1) as string;
    const from = symbol.nameOffset ?? symbol.start;
    if (symbol.nameOffset !== undefined && this.text.startsWith(text, from)) return { offset: from, text };
    const offset =
      this.named(text).find(({ start }) => start >= from)?.start ?? from + this.textOf(symbol).indexOf(text);
    return offset >= from && offset < symbol.end ? { offset, text } : undefined;
  }
}

/** Parses each file once. */
export class Sources {
  private readonly known = new Map<string, Promise<Source>>();

  constructor(private readonly workspace: Workspace) {}

  get(path: string): Promise<Source> {
    return remembered(this.known, path, () =>
      this.parse(path, (file, model) => new Source(path, file, model)),
    );
  }

  /** `shown` is the path for messages. */
  async select(path: string, selector: string, shown: string): Promise<Definition> {
    const chosen = await this.parse(path, (file, model) => {
      if (!this.known.has(path)) this.known.set(path, Promise.resolve(new Source(path, file, model)));
      const index = new SymbolIndex(file.symbols, file.lines, shown);
      const [only, ...more] = index.fits(selector);
      const isUnnamed = only && !more.length && only.symbol.nameOffset === undefined;
      return isUnnamed ? { entry: index.entries.indexOf(only) } : findName(file, model, shown, selector);
    });
    const source = await this.get(path);
    return "entry" in chosen
      ? (source.definitions[chosen.entry] as Definition)
      : source.declaredAt(chosen.offset);
  }

  private async parse<T>(path: string, work: (file: ParsedFile, model: Model | undefined) => T): Promise<T> {
    const text = this.workspace.read(path) ?? "";
    const entry = fileTypeOf(path, () => text);
    const language = entry?.isData ? undefined : await entry?.outline();
    if (!language || language.scan)
      throw new Failure(`${path}: names cannot be followed in this kind of file; search its text instead`);
    const model = await languageWith(entry?.name)?.model?.();
    return withParsedFile(new Lines(text), language, (file) => work(file, model)).catch((error) => {
      throw error instanceof ParserGaveUp
        ? new Failure(`${path}: ${error.message}; search its text instead`)
        : error;
    });
  }
}
