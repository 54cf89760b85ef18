// Which symbols call which, going by names. It asks no compiler, so where a name fits several it says how sure it is.
import { posix } from "node:path";
import { append, groupBy, remembered } from "../../base/maps";
import { familyOf, languageOf } from "../../languages/registry";
import { preferring } from "../../syntax/selector";
import type { Statement } from "../../syntax/statements";
import { listenerKey, type Mention, mentionsIn } from "../search/mentions";
import { type Catalogue, isFunction, isValue, type Unit } from "./catalogue";
import { ASSIGNED } from "./worth";

export interface Link {
  from: Unit;
  to: Unit;
  /** Where `from` has it. */
  statement: Statement;
  /** `value` is a constant that it reads. The last three are handoffs, where other code makes the call. */
  kind: "call" | "value" | "callback" | "interface" | "event";
  /** From 0 to 1. */
  certainty: number;
}

type Placed = [Statement, Mention];
type Target = Pick<Link, "to" | "kind" | "certainty">;

const SELF = /^(this|self|Self|cls|static)$/;
/** A name with more declarations or users than this says nothing of a path through the code. */
const MAX_IMPLEMENTATIONS = 6;
const MAX_USERS = 30;
const MAX_USERS_WITH_TESTS = 300;

const moduleOf = ({ path }: Unit): string[] => {
  const { name, dir } = posix.parse(path);
  return [name, posix.basename(dir)];
};
const callName = (unit: Unit): string => (unit.kind === "constructor" ? unit.owner : unit.ownName);
const families = new Map<string, string | undefined>();
const familyAt = ({ path }: Unit): string | undefined =>
  remembered(families, path.slice(path.lastIndexOf(".")), () => familyOf(languageOf(path)));

export class Links {
  private readonly declared = new Map<string, Unit[]>();
  private readonly mentions = new Map<Unit, Placed[]>();
  private readonly outgoing = new Map<Unit, Link[]>();
  private readonly vocabularies = new Map<string, Set<string>>();

  constructor(private readonly catalogue: Catalogue) {}

  /** In the order of the lines, and one for each pair of symbols. */
  from(units: Unit[]): Link[] {
    this.lookUp(units.flatMap((unit) => this.mentionsOf(unit)));
    return units.flatMap((unit) =>
      remembered(this.outgoing, unit, () => this.linksOf(unit, this.mentionsOf(unit))),
    );
  }

  /** Those of `from(units)` that lead to one of `targets`. It reads only the lines that may name one. */
  between(units: Unit[], targets: Unit[]): Link[] {
    const names = targets.map(callName);
    const listens = targets.some((unit) => this.eventsOf(unit).length);
    const mayName = ({ text }: Statement): boolean => listens || names.some((name) => text.includes(name));
    const mentions = units.map((unit) =>
      this.mentionsAmong(unit, mayName).filter(
        ([, { name, role }]) => role === "emit" || names.includes(name),
      ),
    );
    this.lookUp(mentions.flat());
    return units
      .flatMap((unit, i) => this.linksOf(unit, mentions[i] ?? []))
      .filter(({ to }) => targets.includes(to));
  }

  into(unit: Unit): Link[] {
    const all = this.catalogue.that(
      "uses",
      [callName(unit), ...this.eventsOf(unit)],
      MAX_USERS_WITH_TESTS + 1,
    );
    if (all.length > MAX_USERS_WITH_TESTS) return [];
    const users = all.filter((user) => user !== unit && (unit.isTest || !user.isTest));
    return users.length > MAX_USERS ? [] : this.between(users, [unit]);
  }

  /** One query finds the declarations of all new names. */
  private lookUp(mentions: Placed[]): void {
    const unknown = new Set(mentions.map(([, { name }]) => name).filter((name) => !this.declared.has(name)));
    const found = groupBy(this.catalogue.that("declares", unknown), callName);
    for (const name of unknown) this.declared.set(name, found.get(name) ?? []);
  }

  private eventsOf(unit: Unit): string[] {
    return this.mentionsOf(unit).flatMap(([, { name, role }]) => (role === "listen" ? name : []));
  }

  private mentionsOf(unit: Unit): Placed[] {
    return remembered(this.mentions, unit, () => this.mentionsAmong(unit, () => true));
  }

  private mentionsAmong(unit: Unit, isWanted: (statement: Statement) => boolean): Placed[] {
    return (isFunction(unit) || isValue(unit) ? this.catalogue.statementsOf(unit) : [])
      .filter((statement) => !statement.isComment && isWanted(statement))
      .flatMap((statement) => mentionsIn(statement.text).map((one): Placed => [statement, one]))
      .filter(([{ startLine }, { name }]) => startLine > unit.startLine || name !== unit.ownName);
  }

  private linksOf(from: Unit, mentions: Placed[]): Link[] {
    if (!mentions.length) return [];
    const links = new Map<Unit, Link[]>();
    const assigned = this.catalogue.statementsOf(from).map(({ text }) => ASSIGNED.exec(text)?.[1]);
    const locals = new Set(isFunction(from) ? [...from.parameters, ...assigned] : []);
    const isLocal = ({ name, qualifier }: Mention, { to }: Target): boolean =>
      qualifier === undefined && locals.has(name) && isFunction(to);
    for (const [statement, mention] of mentions)
      for (const target of this.targetsOf(mention, from))
        if (target.to !== from && !isLocal(mention, target))
          append(links, target.to, { from, statement, ...target });
    return [...links.values()].map((all) => preferring(all, ({ kind }) => kind === "call")[0] as Link);
  }

  private targetsOf(mention: Mention, from: Unit): Target[] {
    const { name, role } = mention;
    if (role === "listen") return [];
    const isReachable = (unit: Unit): boolean =>
      (from.isTest || !unit.isTest) && (unit.path === from.path || familyAt(unit) === familyAt(from));
    if (role === "emit")
      return this.catalogue
        .that("uses", [listenerKey(name)])
        .filter(isReachable)
        .slice(0, MAX_IMPLEMENTATIONS)
        .map((to) => ({ to, kind: "event", certainty: 0.7 }));
    const fits = (this.declared.get(name) ?? []).filter(
      (unit) =>
        isReachable(unit) &&
        (role === "operand"
          ? isValue(unit) || unit.kind === "getter"
          : isValue(unit) || (isFunction(unit) && unit.kind !== "setter")),
    );
    if (!fits.length) return [];
    const sure = this.resolve(mention, from, fits);
    if (sure.length)
      return sure.map((to) => ({
        to,
        kind: role === "call" || to.kind === "getter" ? "call" : isFunction(to) ? "callback" : "value",
        certainty: 1 / sure.length,
      }));
    const methods = fits.filter(({ owner }) => owner);
    if (role !== "call" || mention.qualifier === undefined) return [];
    const isShared = new Set(methods.map(({ owner }) => owner)).size > 1;
    // A short, plain name such as `get` is more often a library's.
    const isTelling =
      /\p{Ll}\p{Lu}|[^_]_/u.test(name) || methods.some((unit) => this.knows(from, unit.owner));
    if (!isTelling || methods.length > MAX_IMPLEMENTATIONS) return [];
    return methods.map((to) => ({
      to,
      kind: isShared ? "interface" : "call",
      certainty: 0.8 / methods.length,
    }));
  }

  /** Those of `fits` that the way of writing the name points to. */
  private resolve({ qualifier, role }: Mention, from: Unit, fits: Unit[]): Unit[] {
    const isOwn = (unit: Unit): boolean => !!from.owner && unit.owner === from.owner;
    const isFree = (unit: Unit): boolean =>
      !unit.owner || unit.kind === "constructor" || unit.kind === "function";
    const isInFolder = ({ path }: Unit): boolean => posix.dirname(path) === posix.dirname(from.path);
    const nearest = (units: Unit[]): Unit[] =>
      preferring(
        preferring(units, ({ path }) => path === from.path),
        isInFolder,
      );
    if (qualifier === undefined) {
      // A bare word that is passed on is most often a variable.
      const visible = fits.filter((unit) =>
        role === "call" ? isFree(unit) || isOwn(unit) : isFree(unit) || (isValue(unit) && isOwn(unit)),
      );
      const isKnown = (unit: Unit): boolean => moduleOf(unit).some((word) => this.knows(from, word));
      const isPlain = !/\p{Lu}|_/u.test(fits[0]?.ownName ?? "");
      if (isPlain && role !== "call")
        return visible.filter((unit) => unit.path === from.path && isFunction(unit));
      return nearest(
        visible.filter((unit) => isInFolder(unit) || isKnown(unit) || (visible.length === 1 && !isPlain)),
      );
    }
    const receiver = /^func \((\w+) /.exec(from.signature)?.[1];
    if (SELF.test(qualifier) || qualifier === receiver) return nearest(fits.filter(isOwn));
    const word = qualifier.replace(/^[#_]+|_/g, "").toLowerCase();
    const isQualified = (unit: Unit): boolean =>
      // A field may have a method's name, so a variable's member is a method only where it is called.
      (role === "call" ? unit.owner.toLowerCase() === word : unit.owner === qualifier) ||
      (isFree(unit) && moduleOf(unit).includes(qualifier));
    return nearest(fits.filter(isQualified));
  }

  /** Whether the symbol's file has the word anywhere. */
  private knows({ path }: Unit, word: string): boolean {
    const read = (): Set<string> => new Set(this.catalogue.linesOf(path).text.match(/[\w$]+/g));
    return remembered(this.vocabularies, path, read).has(word);
  }
}
