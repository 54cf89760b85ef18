// Says how each declaration differs from its old self.
import type { LineSpan } from "../../base/lines";
import { type Declared, HAS_MEMBERS, type Sides, signatureOf } from "./contents";
import { replacedWords, wordOf } from "./likeness";
import { Pairing } from "./pairing";
import { withoutSpace } from "./tokens";

export interface Change extends LineSpan {
  change: "removed" | "signature" | "visibility" | "moved" | "renamed" | "added" | "body" | "comments";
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
  /** Its qualified name before a rename, or before a move to another type or namespace. */
  oldName?: string;
  /** With `oldName`: its code differs in more than names. */
  edited?: boolean;
  /** It differs only in that it spells new names. This is the first of them. */
  follows?: string;
}

export class Comparison {
  readonly changes: Change[] = [];
  private readonly pairing: Pairing;
  /** The renamed declarations, by the old word and the new one. */
  private readonly renames = new Map<string, Declared>();

  constructor(files: Sides[]) {
    this.pairing = new Pairing(files);
    for (const one of this.pairing.renamed)
      this.renames.set(`${wordOf(this.pairing.olds.get(one) as Declared)} ${wordOf(one)}`, one);
    this.describe([files.flatMap(([before]) => before), files.flatMap(([, after]) => after)]);
  }

  /** Whether the declarations that are on both sides stand in another order. */
  isReordered([before, after]: Sides): boolean {
    const places = new Map(before.map((one, at) => [one, at]));
    const order = after.flatMap((one) => places.get(this.pairing.olds.get(one) as Declared) ?? []);
    return order.some((place, at) => place < (order[at - 1] ?? 0));
  }

  /** If renames explain all that differs between two texts, the first of them. */
  renameBehind(
    before: string,
    after: string,
    counts: (one: Declared) => boolean = () => true,
  ): string | undefined {
    const replaced = this.renames.size ? replacedWords(before, after) : undefined;
    const renamed = replaced?.map((words) => this.renames.get(words.join(" ")));
    return renamed?.every((one) => one && counts(one)) ? renamed[0]?.name : undefined;
  }

  private add(
    change: Change["change"],
    { path, name, symbol, isApi }: Declared,
    more: Partial<Change>,
  ): void {
    const { kind, startLine, endLine } = symbol;
    this.changes.push({ change, public: isApi, path, name, kind, startLine, endLine, ...more });
  }

  private describe([before, after]: Sides): void {
    for (const old of before)
      if (!this.pairing.taken.has(old)) this.add("removed", old, { before: old.symbol.signature });
    for (const one of after) {
      if (!this.pairing.olds.has(one)) this.add("added", one, { after: one.symbol.signature });
      this.describeKept(one);
    }
  }

  /** A new type may hold members that came from elsewhere. */
  private describeKept(one: Declared): void {
    const old = this.pairing.olds.get(one);
    if (!old) for (const member of one.members) this.describeKept(member);
    else {
      this.describePair(old, one);
      this.describe([old.members, one.members]);
    }
  }

  private describePair(old: Declared, one: Declared): void {
    const hasMoved = this.pairing.hasMoved(old, one);
    const isReordered = this.isReordered([old.members, one.members]);
    const shared: Partial<Change> = { public: old.isApi || one.isApi, ...(hasMoved && { from: old.path }) };
    const signatures = { before: old.symbol.signature, after: one.symbol.signature };
    // Members are private with their type, which says so for all of them.
    const isInherited = old.isParentPublic !== one.isParentPublic;
    const visibility = old.symbol.public !== one.symbol.public &&
      !isInherited && { nowPublic: one.symbol.public };
    if (this.pairing.renamed.has(one)) {
      const differs = (before: string, after: string): boolean =>
        before !== after && !this.renameBehind(before, after);
      this.add(old.symbol.name === one.symbol.name ? "moved" : "renamed", one, {
        ...shared,
        ...visibility,
        ...(differs(signatureOf(old), signatureOf(one)) && signatures),
        ...((isReordered || differs(old.code, one.code)) && { edited: true }),
        oldName: old.name,
      });
      return;
    }
    // A new word in a signature may also be a parameter's, which no other row would tell of.
    const isType = ({ symbol, isApi }: Declared): boolean =>
      HAS_MEMBERS.test(symbol.kind) && (isApi || !shared.public);
    const keepsSignature =
      signatureOf(old) === signatureOf(one) || this.renameBehind(signatureOf(old), signatureOf(one), isType);
    if (keepsSignature && !hasMoved && !isReordered && !visibility)
      shared.follows = this.renameBehind(`${old.code}\n${old.comments}`, `${one.code}\n${one.comments}`);
    if (visibility) this.add("visibility", one, { ...shared, ...signatures, ...visibility });
    else if (signatureOf(old) !== signatureOf(one)) this.add("signature", one, { ...shared, ...signatures });
    else if (withoutSpace(old.head) !== withoutSpace(one.head))
      this.add("signature", one, { ...shared, before: old.head, after: one.head });
    else if (old.code !== one.code || isReordered) this.add("body", one, shared);
    else if (hasMoved) this.add("moved", one, shared);
    else if (old.comments !== one.comments) this.add("comments", one, shared);
  }
}
