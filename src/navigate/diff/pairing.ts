// Finds the old declaration of each new one: in its place, in another, or under another name.
import { groupBy } from "../../base/maps";
import { type Declared, HAS_MEMBERS, isOpen, type Sides, signatureOf } from "./contents";
import { allCode, isAlike, isTelling, likeness, namelessCode, wordOf } from "./likeness";

/** The likeness from which on a declaration with another name and other code is still the same one. */
const RENAMED = 0.7;
/** Comparing more pairs than this in one file would take seconds. */
const MAX_COMPARISONS = 50_000;

/** Overloads share a name, so the closest likeness is tried first. */
const IN_PLACE: ((one: Declared) => string)[] = [
  (one) => one.code,
  signatureOf,
  (one) => one.symbol.kind,
  (one) => `${isOpen(one.symbol)}`,
];

interface Position {
  siblings: Declared[];
  at: number;
  parent?: Declared;
  file: Sides;
}

const kindOf = ({ symbol }: Declared): string => (symbol.kind === "method" ? "function" : symbol.kind);

/** What follows the name of `outer` in its own. A constructor may repeat that name. */
function nameWithin(outer: Declared, one: Declared): string | undefined {
  if (!`${one.name}.`.startsWith(`${outer.name}.`)) return undefined;
  const rest = one.name.slice(outer.name.length);
  return wordOf(one) === wordOf(outer) ? rest.replace(wordOf(one), "\0") : rest;
}

export class Pairing {
  /** The old declaration of each new one. */
  readonly olds = new Map<Declared, Declared>();
  readonly taken = new Set<Declared>();
  /** The new declarations that have a name or a holder of their own that the old one had not. */
  readonly renamed = new Set<Declared>();
  private readonly positions = new Map<Declared, Position>();

  /** `files` are all the changed files: a declaration may have moved from any to any other. */
  constructor(private readonly files: Sides[]) {
    for (const file of files) for (const side of file) this.place(side, file);
    for (const sides of files) this.pairInPlace(sides, (one) => one.name);
    const all: Sides = [files.flatMap(([before]) => before), files.flatMap(([, after]) => after)];
    this.pair(all, (one) => `${one.name} ${allCode(one)}`);
    this.pair(all, (one) => `${one.name} ${one.symbol.kind}`, isAlike);
    // Types come first, since their members follow them.
    this.pairRenamed((one) => HAS_MEMBERS.test(one.symbol.kind));
    this.pairRenamed((one) => !/^(impl|block)$/.test(one.symbol.kind));
  }

  /** Whether it is in another file now, and did not just go with its type. */
  hasMoved(old: Declared, one: Declared): boolean {
    const [was, is] = [this.positionOf(old), this.positionOf(one)];
    return was.file !== is.file && !(is.parent && this.olds.get(is.parent) === was.parent && was.parent);
  }

  private place(siblings: Declared[], file: Sides, parent?: Declared): void {
    for (const [at, one] of siblings.entries()) {
      this.positions.set(one, { siblings, at, parent, file });
      this.place(one.members, file, one);
    }
  }

  private positionOf(one: Declared): Position {
    return this.positions.get(one) as Position;
  }

  private isFree = (one: Declared): boolean => !this.taken.has(one) && !this.olds.has(one);

  private link(old: Declared, one: Declared): void {
    this.olds.set(one, old);
    this.taken.add(old);
    this.pairInPlace(
      [old.members, one.members],
      (member) => nameWithin(this.positionOf(member).parent as Declared, member) ?? member.name,
    );
  }

  private pairInPlace(sides: Sides, nameOf: (one: Declared) => string): void {
    for (const key of IN_PLACE) this.pair(sides, (one) => `${nameOf(one)} ${key(one)}`);
  }

  private pair([before, after]: Sides, keyOf: (one: Declared) => string, fits?: typeof isAlike): void {
    const waiting = groupBy(before.filter(this.isFree), keyOf);
    for (const one of after.filter(this.isFree)) {
      const candidates = waiting.get(keyOf(one)) ?? [];
      const at = candidates.findIndex((old) => fits?.(old, one) ?? true);
      if (at >= 0) this.link(candidates.splice(at, 1)[0] as Declared, one);
    }
  }

  private freeAmong(siblings: Declared[]): Declared[] {
    return siblings.flatMap((one) => [...(this.isFree(one) ? [one] : []), ...this.freeAmong(one.members)]);
  }

  private free(files: Sides[], isWanted: (one: Declared) => boolean): Sides {
    const side = (at: 0 | 1): Declared[] =>
      files.flatMap((file) => this.freeAmong(file[at])).filter(isWanted);
    return [side(0), side(1)];
  }

  /** Whether both have the same holder, and the same neighbour above. */
  private isInPlace(old: Declared, one: Declared): boolean {
    const [was, is] = [this.positionOf(old), this.positionOf(one)];
    const isSame = (before?: Declared, after?: Declared): boolean =>
      before && after ? this.olds.get(after) === before : before === after;
    return (
      was.file === is.file &&
      isSame(was.parent, is.parent) &&
      (!!is.parent || old.prefix === one.prefix) &&
      isSame(was.siblings[was.at - 1], is.siblings[is.at - 1])
    );
  }

  private pairRenamed(isWanted: (one: Declared) => boolean): void {
    const [before, after] = this.free(this.files, isWanted);
    const keyOf = (one: Declared): string => `${kindOf(one)} ${namelessCode(one)}`;
    const [olds, news] = [groupBy(before, keyOf), groupBy(after, keyOf)];
    for (const one of after) {
      const same = (olds.get(keyOf(one)) ?? []).filter(this.isFree);
      const isSure = same.length === 1 && news.get(keyOf(one))?.length === 1 && isTelling(one);
      const old = isSure ? same[0] : same.find((each) => this.isInPlace(each, one));
      if (old) this.rename(old, one);
    }
    for (const file of this.files) {
      const [gone, added] = this.free([file], (one) => isWanted(one) && isTelling(one));
      if (gone.length * added.length > MAX_COMPARISONS) continue;
      const pairs = gone.flatMap((old) =>
        added.flatMap((one) => (kindOf(old) === kindOf(one) ? { old, one, score: likeness(old, one) } : [])),
      );
      for (const { old, one } of pairs
        .filter(({ score }) => score >= RENAMED)
        .sort((a, b) => b.score - a.score))
        this.rename(old, one);
    }
  }

  private rename(old: Declared, one: Declared): void {
    if (!this.isFree(old) || !this.isFree(one)) return;
    this.link(old, one);
    if (old.name === one.name) return;
    this.renamed.add(one);
    if (!HAS_MEMBERS.test(one.symbol.kind)) return;
    // Methods may be declared outside their type.
    const outside = (type: Declared, at: 0 | 1): [Declared, string][] =>
      this.files
        .flatMap((file) => file[at])
        .flatMap((each) => {
          const name = this.isFree(each) ? nameWithin(type, each) : undefined;
          return name === undefined ? [] : [[each, name]];
        });
    const [olds, news] = [new Map(outside(old, 0)), new Map(outside(one, 1))];
    this.pairInPlace(
      [[...olds.keys()], [...news.keys()]],
      (each) => (olds.get(each) ?? news.get(each)) as string,
    );
  }
}
