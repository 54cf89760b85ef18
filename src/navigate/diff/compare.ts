// Pairs the declarations of two revisions, and says how each pair differs.
import type { LineSpan } from "../../base/lines";
import { groupBy, remembered } from "../../base/maps";
import { type Declared, isOpen } from "./contents";
import { ALIKE } from "./renames";
import { withoutSpace } from "./tokens";

export interface Change extends LineSpan {
  change: "removed" | "signature" | "visibility" | "moved" | "added" | "body" | "comments";
  /** It is in the public API, or was. */
  public: boolean;
  /** Where it is now, or where it was if it is removed. */
  path: string;
  name: string;
  kind: string;
  /** Signatures. */
  before?: string;
  after?: string;
  /** For a change of visibility: whether it is public now. */
  nowPublic?: boolean;
  /** The file that it moved from. */
  from?: string;
}

/** The declarations of a file or a type, before and after. */
export type Sides = [before: Declared[], after: Declared[]];

const signatureOf = ({ symbol }: Declared): string => withoutSpace(symbol.signature);
const allCode = ({ code, members }: Declared): string => [code, ...members.map(allCode)].join(" ");

/** Overloads share a name, so the closest likeness is tried first. */
const IN_PLACE: ((one: Declared) => string)[] = [
  (one) => `${one.name} ${one.code}`,
  (one) => `${one.name} ${signatureOf(one)}`,
  (one) => `${one.name} ${one.symbol.kind}`,
  (one) => `${one.name} ${isOpen(one.symbol)}`,
];

const words = new WeakMap<Declared, Set<string>>();
const wordsOf = (one: Declared): Set<string> =>
  remembered(words, one, () => new Set(allCode(one).match(/(?<![\0\p{L}\p{N}_])[\p{L}\p{N}_]+/gu)));

function isAlike(before: Declared, after: Declared): boolean {
  const [old, now] = [wordsOf(before), wordsOf(after)];
  return [...old].filter((word) => now.has(word)).length >= ALIKE * Math.max(old.size, now.size);
}

export class Comparison {
  readonly changes: Change[] = [];
  /** The old declaration of each new one. */
  private readonly olds = new Map<Declared, Declared>();
  private readonly taken = new Set<Declared>();

  /** `files` are all the changed files: a declaration may have moved from any to any other. */
  constructor(files: Sides[]) {
    for (const sides of files) for (const key of IN_PLACE) this.pair(sides, key);
    const stayed = new Set(this.olds.keys());
    const all: Sides = [files.flatMap(([before]) => before), files.flatMap(([, after]) => after)];
    this.pair(all, (one) => `${one.name} ${allCode(one)}`);
    this.pair(all, (one) => `${one.name} ${one.symbol.kind}`, isAlike);
    this.describe(all, (one) => !stayed.has(one));
  }

  /** Whether the declarations that are on both sides stand in another order. */
  isReordered([before, after]: Sides): boolean {
    const places = new Map(before.map((one, at) => [one, at]));
    const order = after.flatMap((one) => places.get(this.olds.get(one) as Declared) ?? []);
    return order.some((place, at) => place < (order[at - 1] ?? 0));
  }

  private pair([before, after]: Sides, keyOf: (one: Declared) => string, fits?: typeof isAlike): void {
    const waiting = groupBy(
      before.filter((one) => !this.taken.has(one)),
      keyOf,
    );
    for (const one of after.filter((now) => !this.olds.has(now))) {
      const candidates = waiting.get(keyOf(one)) ?? [];
      const at = candidates.findIndex((old) => fits?.(old, one) ?? true);
      if (at < 0) continue;
      const old = candidates.splice(at, 1)[0] as Declared;
      this.olds.set(one, old);
      this.taken.add(old);
    }
  }

  private add(
    change: Change["change"],
    { path, name, symbol, isApi }: Declared,
    more: Partial<Change>,
  ): void {
    const { kind, startLine, endLine } = symbol;
    this.changes.push({ change, public: isApi, path, name, kind, startLine, endLine, ...more });
  }

  private describe([before, after]: Sides, hasMoved: (one: Declared) => boolean = () => false): void {
    for (const old of before)
      if (!this.taken.has(old)) this.add("removed", old, { before: old.symbol.signature });
    for (const one of after) {
      const old = this.olds.get(one);
      if (old) this.describePair(old, one, hasMoved(one));
      else this.add("added", one, { after: one.symbol.signature });
    }
  }

  private describePair(old: Declared, one: Declared, hasMoved: boolean): void {
    const members: Sides = [old.members, one.members];
    for (const key of IN_PLACE) this.pair(members, key);
    const shared = { public: old.isApi || one.isApi, ...(hasMoved && { from: old.path }) };
    const signatures = { ...shared, before: old.symbol.signature, after: one.symbol.signature };
    // Members are private with their type, which says so for all of them.
    const isInherited = old.isParentPublic !== one.isParentPublic;
    if (old.symbol.public !== one.symbol.public && !isInherited)
      this.add("visibility", one, { ...signatures, nowPublic: one.symbol.public });
    else if (signatureOf(old) !== signatureOf(one)) this.add("signature", one, signatures);
    else if (withoutSpace(old.head) !== withoutSpace(one.head))
      this.add("signature", one, { ...shared, before: old.head, after: one.head });
    else if (old.code !== one.code || this.isReordered(members)) this.add("body", one, shared);
    else if (hasMoved) this.add("moved", one, shared);
    else if (old.comments !== one.comments) this.add("comments", one, shared);
    this.describe(members);
  }
}
