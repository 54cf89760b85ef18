// The edges of the call graph, from a toolchain's resolver or else by name.

import type { Context } from "../../base/context";
import { Inconclusive } from "../../base/errors";
import { holds } from "../../base/lines";
import { remembered } from "../../base/maps";
import { compareText } from "../../base/text";
import { fileTypeOf, languageOf, userServerAt } from "../../languages/registry";
import { inline } from "../../outline/sanitise";
import type { Resolver } from "../../semantics/resolver";
import type { Syntax } from "../../syntax/tree";
import { isTestPath } from "../left-out";
import { ByName } from "./by-name";
import { callOf, qualifierOf } from "./calls";
import { isType } from "./heirs";
import { type Definition, isConstructor, runsCode, type Source, Sources } from "./source";
import { listOf } from "./text";

export interface Reference {
  path: string;
  line: number;
  column: number;
  role: "import" | "call" | "use";
  in: Definition;
  text: string;
}

export interface Edge {
  to: Definition;
  /** Where the calls or uses stand. */
  lines: number[];
  /** The method that the call names, where `to` overrides or implements it. */
  through?: Definition;
}

const SUPER = /\b(super(\([^()]*\))?|base|parent)\s*(\.|::)\s*$/;

const testsLast = (a: { path: string }, b: { path: string }): number =>
  Number(isTestPath(a.path)) - Number(isTestPath(b.path)) || compareText(a.path, b.path);

/** `super.m()` and `Base::m()` run the method that they name, and no override. */
function isStaticCall(name: Syntax, { text }: Source, { parent }: Definition): boolean {
  const isOnClass = parent?.kind === "class" && qualifierOf(name, text) === parent.symbol?.name;
  return isOnClass || SUPER.test(text.slice(Math.max(0, name.start - 80), name.start));
}

/** A constructor that has its class's name, where a compiler can tell its calls from those of the others. */
const isOverloadable = ({ identifier, parent, path }: Definition): boolean =>
  identifier?.text === parent?.identifier?.text && languageOf(path)?.resolver !== undefined;

function edgesOf(pairs: [to: Definition, line: number][]): Edge[] {
  const lines = new Map<Definition, Set<number>>();
  for (const [to, line] of pairs) lines.set(to, (lines.get(to) ?? new Set<number>()).add(line));
  return [...lines].map(([to, found]) => ({ to, lines: [...found] }));
}

/** The function that holds an inner one, which may be run without being named. */
function outermost(definition: Definition): Definition {
  let outer = definition;
  while (outer.symbol?.landmark && outer.identifier && outer.parent && outer.parent.kind !== "suite")
    outer = outer.parent;
  return outer;
}

export class Graph {
  readonly sources: Sources;
  private readonly byName: ByName;
  /** Why answers went by name, for each language. */
  private readonly inexact = new Map<string | undefined, string>();
  /** Where a name that was asked about stands, with a meaning that the compiler cannot tell. */
  private readonly unknown = new Set<string>();
  private readonly known = new Map<Definition, Promise<Reference[]>>();
  private readonly heirs = new Map<Definition, Promise<Definition[]>>();

  constructor(private readonly context: Context) {
    this.sources = new Sources(context.workspace);
    this.byName = new ByName(this.sources);
  }

  mayQuote(path: string): boolean {
    return this.context.workspace.mayQuote(path);
  }

  /** Whether every answer so far came from a toolchain. */
  get isExact(): boolean {
    return this.inexact.size === 0;
  }

  /** What the reader must know about the answers so far. */
  get notes(): string[] {
    const note = (title: string, items: Set<string>): string[] =>
      items.size ? [`${title}: ${listOf([...items].map(inline), ", ")}.`] : [];
    return [
      ...new Set(this.inexact.values()),
      ...note("Left out, as several symbols have the name", this.byName.ambiguous),
      ...note("Left out, as the compiler cannot tell what the name means there", this.unknown),
      ...note("Not parsed, and may hold more", this.byName.unparsed),
    ];
  }

  /** Without declarations. Those in tests come last. */
  references(subject: Definition): Promise<Reference[]> {
    return remembered(this.known, subject, () => this.findReferences(subject));
  }

  /** The types below a type, or the members that override or implement a member. Those in tests come last. */
  implementations(subject: Definition): Promise<Definition[]> {
    return remembered(this.heirs, subject, () => this.findImplementations(subject));
  }

  async callers(subject: Definition): Promise<Edge[]> {
    const calls = (await this.references(subject)).filter(({ role }) => role === "call");
    return edgesOf(calls.map((call) => [call.in, call.line]));
  }

  /** The symbols that name it in any way. */
  async dependents(subject: Definition): Promise<Edge[]> {
    const uses = (await this.references(subject)).filter(({ role }) => role !== "import");
    return edgesOf(uses.map((use) => [outermost(use.in), use.line]));
  }

  /** Only those in the project. The calls of its inner functions count as its own. */
  async callees(subject: Definition): Promise<Edge[]> {
    return edgesOf((await this.callsIn(subject)).map(({ target, line }) => [target, line]));
  }

  /** Its callees, and what may run in their place. */
  async mayRun(subject: Definition): Promise<Edge[]> {
    const source = await this.sources.get(subject.path);
    const calls = await this.callsIn(subject);
    const edges = edgesOf(calls.map(({ target, line }) => [target, line]));
    const virtual = calls.filter(({ name, target }) => !isStaticCall(name, source, target));
    for (const { to: through, lines } of edgesOf(virtual.map(({ target, line }) => [target, line]))) {
      // One search for subclasses spares one for each method.
      const { parent } = through;
      if (isType(through) || (parent?.kind === "class" && !(await this.implementations(parent)).length))
        continue;
      for (const to of await this.implementations(through))
        if (!edges.some((edge) => edge.to === to)) edges.push({ to, lines, through });
    }
    return edges;
  }

  /** What each of these called names runs: for a class, its constructor. */
  async targetsOf(source: Source, names: Syntax[]): Promise<(Definition | undefined)[]> {
    const offsets = names.map(({ start }) => start);
    const places = await this.ask(source.path, (resolver) =>
      resolver.declarationsOf(this.context, source.path, offsets),
    );
    const targets: (Definition | undefined)[] = [];
    for (const [index, place] of places.entries()) {
      // A script may import JSON.
      const home = place && !fileTypeOf(place.path)?.isData ? await this.sources.get(place.path) : undefined;
      const found = place && home?.declaredAt(place.offset);
      const isConversion = /^(type|interface)$/.test(found?.kind ?? "");
      const isElement = found && !runsCode(found) && callOf(names[index] as Syntax, source.text)?.isIndexed;
      const builder =
        found && home?.definitions.find((member) => member.parent === found && isConstructor(member));
      targets.push(isConversion || isElement ? undefined : (builder ?? found));
    }
    return targets;
  }

  private async findReferences(subject: Definition): Promise<Reference[]> {
    // A constructor is called by the name of its class.
    const isBuilder = isConstructor(subject);
    const { identifier } = isBuilder && !isOverloadable(subject) ? (subject.parent as Definition) : subject;
    if (!identifier) return [];
    const usesOf = ({ offset, text }: typeof identifier): ReturnType<Resolver["usesOf"]> =>
      this.ask(subject.path, (resolver) =>
        resolver.usesOf(this.context, { path: subject.path, offset }, text),
      );
    const isNamed = isBuilder && /^(__init__|constructor)$/.test(subject.identifier?.text ?? "");
    const uses = [
      ...(await usesOf(identifier)),
      ...(isNamed && subject.identifier ? await usesOf(subject.identifier) : []),
    ];
    const references = new Map<string, Reference>();
    for (const { path, offset, role, isUnknown } of uses) {
      if (role === "declaration") continue;
      const source = await this.sources.get(path);
      if (isUnknown) {
        this.unknown.add(`${path}:${source.lines.lineAt(offset)}`);
        continue;
      }
      const name = source.nameAt(offset);
      if (name?.parent?.type === "jsx_closing_element") continue;
      const call = name && callOf(name, source.text);
      const isCall =
        (call && (!call.isIndexed || runsCode(subject))) ||
        (isBuilder && /^(this|super)$/.test(name?.text ?? ""));
      if (isBuilder && !isCall) continue;
      references.set(`${offset} ${path}`, {
        path,
        ...source.lines.positionOf(offset),
        role: isCall ? "call" : role,
        in: source.enclosing(offset),
        text: this.mayQuote(source.path) ? source.lineAround(offset) : "…",
      });
    }
    return [...references.values()].sort((a, b) => testsLast(a, b) || a.line - b.line || a.column - b.column);
  }

  private async findImplementations(subject: Definition): Promise<Definition[]> {
    const { path, identifier, parent, symbol, kind } = subject;
    const isMember = parent ? !runsCode(parent) : symbol?.owner !== undefined;
    const mayHaveSome = isType(subject) || kind === "namespace" || (isMember && !isConstructor(subject));
    if (!identifier || !mayHaveSome) return [];
    const places = await this.ask(path, (resolver) =>
      resolver.implementationsOf(this.context, { path, offset: identifier.offset }, identifier.text),
    );
    const found = new Set<Definition>();
    for (const place of places) {
      const source = await this.sources.get(place.path);
      // An `impl` block has no name of its own.
      const inner = source.definitions.findLast((each) => holds(each, place.offset));
      found.add(inner?.kind === "impl" ? inner : source.declaredAt(place.offset));
    }
    found.delete(subject);
    return [...found].sort((a, b) => testsLast(a, b) || a.start - b.start);
  }

  private async callsIn(subject: Definition): Promise<{ name: Syntax; target: Definition; line: number }[]> {
    const source = await this.sources.get(subject.path);
    const names = source.names.filter((name) => holds(subject, name.start) && callOf(name, source.text));
    const targets = await this.targetsOf(source, names);
    return names.flatMap((name, index) => {
      const target = targets[index];
      const isInner = target !== subject && target?.path === subject.path && holds(subject, target.start);
      return target && !isInner ? { name, target, line: source.lines.lineAt(name.start) } : [];
    });
  }

  private async ask<T>(path: string, question: (resolver: Resolver) => Promise<T>): Promise<T> {
    const language = languageOf(path);
    const isBuiltIn = language?.resolver && language.sources?.test(path);
    if (!this.inexact.has(language?.name ?? ""))
      try {
        const resolver = isBuiltIn
          ? await language.resolver?.()
          : (await userServerAt(this.context.workspace, path))?.resolver;
        if (resolver) return await question(resolver);
        this.inexact.set(undefined, "By name, not exact: namesakes may be mixed in.");
      } catch (error) {
        if (!(error instanceof Inconclusive)) throw error;
        this.inexact.set(language?.name ?? "", `By name, not exact: ${error.message}.`);
      }
    return question(this.byName);
  }
}
