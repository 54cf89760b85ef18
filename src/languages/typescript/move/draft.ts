// The changes to one file, gathered against its original text and written in its own style.

import * as ts from "typescript/ast";
import type { Range } from "../../../base/lines";
import { groupBy } from "../../../base/maps";
import type { Order } from "../../../refactor/import-edits";
import {
  replaced,
  withItems,
  withLines,
  withoutItems,
  withoutStatement,
} from "../../../refactor/import-edits";
import { JAVASCRIPT } from "../file-names";
import { type Binding, type Loading, rangeOf } from "../imports/bound-names";
import { bindingsIn, without } from "../imports/edit-imports";
import { newBlock } from "../imports/new-imports";
import { CONTINUES_LINE } from "../outline/editing";
import { runsCode } from "./effects";
import type { Export } from "./exports";
import { nameOrderOf } from "./import-order";
import type { Module, Modules } from "./modules";
import { phaseOf } from "./modules";

export interface Wanted extends Pick<Binding, "imported" | "local" | "isType"> {
  specifier: string;
  /** Such as ` with { type: "json" }`. */
  attributes?: string;
  /** The `defer` of `import defer`. */
  phase?: string;
  /** Its `type` stands in the braces. */
  isInline?: boolean;
}

const isTypeOnly = ({ isType, isInline }: Wanted): boolean => Boolean(isType && !isInline);

export class Style {
  readonly semicolon: string;
  private readonly quote: string;
  private readonly space: string;

  /** A file that imports nothing takes the habits of one of its `peers`. */
  constructor(
    readonly module: Module,
    peers: Module[] = [],
    /** That of the names in braces, where the project keeps one. */
    readonly order?: Order<string>,
  ) {
    const model = [module, ...peers].find(({ links }) => links.length) ?? module;
    const { text } = model.file;
    const [link] = model.links;
    const sample = model.statements.find(
      (each) => ts.isImportDeclaration(each) || ts.isExportDeclaration(each) || ts.isVariableStatement(each),
    );
    this.quote =
      (link ? text.charAt(link.end) : text.replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, "")).match(/["']/)?.[0] ?? '"';
    this.semicolon = (sample ? text[rangeOf(sample).end - 1] === ";" : /;\s*(\}|$)/m.test(text)) ? ";" : "";
    this.space = /^(import|export|const) (type )?\{\S/m.test(text) ? "" : " ";
  }

  quoted(specifier: string): string {
    return this.quote + specifier.replaceAll(this.quote, `\\${this.quote}`) + this.quote;
  }

  braced(items: string[]): string {
    return `{${this.space}${items.join(", ")}${this.space}}`;
  }

  item({ imported, local, isInline }: Wanted): string {
    const name = imported === local ? local : `${imported}${this.module.isCommonJs ? ":" : " as"} ${local}`;
    return isInline ? `type ${name}` : name;
  }

  isListed({ imported }: Wanted): boolean {
    return imported !== "*" && (this.module.isCommonJs || imported !== "default");
  }

  bareImport(specifier: string): string {
    const module = this.quoted(specifier);
    return (this.module.isCommonJs ? `require(${module})` : `import ${module}`) + this.semicolon;
  }

  /** One line for each module and kind. */
  lines(keyword: "import" | "export", wanted: Wanted[]): string[] {
    const isListed = (each: Wanted): boolean => keyword === "export" || this.isListed(each);
    const groups = groupBy(wanted, (each) =>
      JSON.stringify([each.specifier, !isTypeOnly(each), isListed(each) || each.local]),
    );
    return [...groups.values()].map((group) => {
      const [first] = group as [Wanted];
      const { specifier, imported, local, attributes = "" } = first;
      const modifier = isTypeOnly(first) ? "type" : first.phase;
      group.sort((a, b) => this.order?.(a.local, b.local) ?? 0);
      const names = isListed(first) ? this.braced(group.map((each) => this.item(each))) : local;
      const line = this.module.isCommonJs
        ? `const ${names} = require(${this.quoted(specifier)})`
        : `${keyword} ${modifier ? `${modifier} ` : ""}${imported === "*" ? "* as " : ""}${names} from ${this.quoted(specifier)}${attributes}`;
      return line + this.semicolon;
    });
  }
}

export class Draft {
  readonly style: Style;
  readonly wanted: Wanted[] = [];
  readonly bareImports: string[] = [];
  readonly dropped = new Set<Binding>();
  /** Each changes the text from `at` on, so they are applied from the last to the first. */
  private readonly steps: { at: number; apply(text: string): string }[] = [];

  constructor(
    readonly module: Module,
    private readonly modules: Modules,
  ) {
    this.style = new Style(module, [...modules.loaded.values()], nameOrderOf(module, modules));
  }

  step(at: number, apply: (text: string) => string): void {
    this.steps.push({ at, apply });
  }

  replace(range: Range, by: string): void {
    this.step(range.start, (text) => replaced(text, range, by));
  }

  insert(at: number, piece: string): void {
    this.step(at - 0.05, (text) => replaced(text, { start: at, end: at }, piece));
  }

  remove(range: Range): void {
    this.step(range.start, (text) => withoutStatement(text, range));
  }

  /** `gone` are of one statement. `lines` follow it, or replace it if it exports nothing else. */
  unexport(gone: Export[], lines: string[] = []): void {
    const { statement } = gone[0] as Export;
    const all = this.module.exports.filter((each) => each.statement === statement);
    const range = rangeOf(statement);
    if (all.length > gone.length) {
      const items = all.map((each) => ({ ...rangeOf(each.item as ts.Node), goes: gone.includes(each) }));
      this.addBelow(statement, lines);
      this.step(range.start, (text) => withoutItems(text, items, ({ goes }) => goes));
    } else if (lines.length) this.replace(range, lines.join("\n"));
    else this.remove(range);
  }

  addBelow(statement: ts.Node, lines: string[]): void {
    const { end } = rangeOf(statement);
    const rest = /^[ \t]*(\/\/.*)?/.exec(this.module.file.text.slice(end))?.[0] ?? "";
    if (lines.length) this.insert(end + rest.length, `\n${lines.join("\n")}`);
  }

  render(): string {
    const { file, loadings } = this.module;
    let wanted = this.wanted;
    const removed: Loading[] = [];
    for (const loading of loadings) {
      const isGone = (binding: Binding): boolean => this.dropped.has(binding);
      if (bindingsIn(loading).some(isGone)) {
        this.step(loading.start, (text) => this.without(text, loading, removed));
        continue;
      }
      const fitting = wanted.filter(
        (each) =>
          each.specifier === loading.module &&
          this.style.isListed(each) &&
          isTypeOnly(each) === Boolean(loading.isType),
      );
      if (!fitting.length || !loading.listed.length) continue;
      wanted = wanted.filter((each) => !fitting.includes(each));
      const items = fitting.map((each) => this.style.item(each));
      this.step(loading.start, (text) => withItems(text, loading.listed, items, this.style.order));
    }
    const lines = [
      ...this.style.lines("import", wanted),
      ...this.bareImports.map((each) => this.style.bareImport(each)),
    ];
    if (lines.length) {
      const { start } = newBlock(file);
      const followsImport = loadings.some(({ end }) => end <= start);
      const followsDirective = !followsImport && /["'];?\r?\n$/.test(file.text.slice(0, start));
      this.step(start - 0.1, (text) => {
        const gap = followsImport || /^(\r?\n|$)/.test(text.slice(start)) ? "" : "\n";
        return withLines(
          text,
          Math.min(start, text.length),
          `${followsDirective ? "\n" : ""}${lines.join("\n")}\n${gap}`,
        );
      });
    }
    this.guardStatements();
    return this.steps.toSorted((a, b) => b.at - a.at).reduce((text, { apply }) => apply(text), file.text);
  }

  /** A statement that starts with a bracket must not go on from what now stands above it. */
  private guardStatements(): void {
    const { file, statements } = this.module;
    const changes = this.steps.map(({ at }) => at);
    let mayBeOpen = !this.style.semicolon;
    for (const [i, statement] of statements.entries()) {
      const [above, start] = [statements[i - 1]?.pos ?? 0, statement.getStart()];
      const isBare = CONTINUES_LINE.test(file.text.charAt(start)) && file.text[start - 1] !== ";";
      if (mayBeOpen && isBare && changes.some((at) => at > above - 1 && at <= start))
        this.replace({ start, end: start }, ";");
      mayBeOpen ||=
        file.text[statement.end - 1] !== ";" &&
        (ts.isVariableStatement(statement) || ts.isExpressionStatement(statement));
    }
  }

  private without(text: string, loading: Loading, removed: Loading[]): string {
    const isGone = (binding: Binding): boolean => this.dropped.has(binding);
    if (!bindingsIn(loading).every(isGone)) return without(text, loading, isGone);
    const siblings = loading.siblings?.filter(({ start }) => !removed.some((each) => each.start === start));
    removed.push(loading);
    const isAlone = (siblings?.length ?? 1) === 1;
    const end = isAlone && loading.siblings?.[1] ? loading.end : loading.statement.end;
    const statement = { start: loading.statement.start, end };
    const target = this.modules.behind(this.module, loading.module);
    const isErased = !JAVASCRIPT.test(this.module.path) && bindingsIn(loading).every(({ isType }) => isType);
    if (isAlone && !isErased && !phaseOf(this.module, loading) && target && runsCode(target))
      return replaced(text, statement, this.style.bareImport(loading.module));
    return without(text, { ...loading, siblings, statement }, isGone);
  }
}
