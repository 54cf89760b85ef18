// The spellings that only their name ties to a symbol. Where nothing else has that name, they are its uses.

import { posix } from "node:path";
import * as ts from "typescript/ast";
import { isUnionType, SignatureKind, TypeFlags } from "typescript/async";
import { groupBy } from "../../../base/maps";
import { linesOf } from "../../../base/places";
import { escapeRegExp } from "../../../base/text";
import { isUnlikely } from "../../../refactor/likelihood";
import type { UnsureRename } from "../../../refactor/renaming";
import { JAVASCRIPT, stemOf, TEST_FILE } from "../file-names";
import { ancestorOf, isCommonJsExport } from "../nodes";
import type { Programs } from "../project/programs";
import { receiverOf } from "./implied-uses";
import { isLibraryName } from "./library-names";
import {
  ANY_KIND,
  checkerAt,
  fitsBest,
  keysOf,
  kindsAt,
  matchedTypes,
  type Shape,
  shapesOf,
  shapesWith,
} from "./look-alikes";
import { printedKeys } from "./printed-objects";
import { respellAll } from "./respell";
import { declaresMember, declaresMethod, holderOf, isCalled, ownerOf } from "./untyped-members";
import { type Found, memberDeclarations, type Occurrence } from "./uses";

const OPEN = TypeFlags.Any | TypeFlags.Unknown | TypeFlags.NonPrimitive | TypeFlags.TypeParameter;

export interface UntypedUses {
  certain: Occurrence[];
  unsure: UnsureRename[];
}

class UntypedSorter {
  private readonly members: Occurrence[];
  private readonly rivals: Occurrence[];

  constructor(
    private readonly programs: Programs,
    private readonly found: Found,
    private readonly name: string,
    isMember: boolean,
  ) {
    const { uses, others } = found;
    // The key of a mock's factory does not make an export a member.
    this.members = isMember ? memberDeclarations(uses) : [];
    this.rivals = others.filter(
      (use) =>
        use.side !== "value" &&
        declaresMember(use.node) &&
        !this.isOwn(use) &&
        (use.links.length > 0 || Boolean(ownerOf(use.node))),
    );
  }

  /** The compiler does not link the members of a constructor function. */
  private isOwn({ node, path, links }: Occurrence): boolean {
    const owner = links.length ? undefined : ownerOf(node);
    return (
      owner !== undefined && this.members.some((each) => each.path === path && ownerOf(each.node) === owner)
    );
  }

  /** Whether the symbol's values can get to a file: it is in a package that uses it, or imports such a package. */
  private isInReach(path: string): boolean {
    const { packages, workspace } = this.programs;
    const { text } = linesOf(workspace, path);
    const homes = [...new Set(this.found.uses.map((use) => use.path))];
    const names = (word: string | undefined): boolean =>
      word !== undefined && new RegExp(`["'\`/]${escapeRegExp(word)}["'\`/.?]`).test(text);
    const moduleNameOf = (home: string): string => posix.basename(stemOf(home).replace(/\/index$/, ""));
    return homes.some((home) =>
      packages.folderOf(home) === packages.folderOf(path)
        ? this.members.length > 0 || names(moduleNameOf(home))
        : names(packages.manifestOf(home).name as string | undefined),
    );
  }

  /** Whether the value's type leaves its members open. That of a dictionary has none of the symbol's kind. */
  private async isOpen(use: Occurrence, receiver: ts.Node): Promise<boolean> {
    if (JAVASCRIPT.test(use.path)) return true;
    const { flags } = await checkerAt(this.programs, use).getTypeAtLocation(receiver);
    return Boolean(flags & OPEN);
  }

  private async isCallable(): Promise<boolean> {
    const answers = this.members.map(async (use) => {
      const checker = checkerAt(this.programs, use);
      const type = await checker.getNonNullableType(await checker.getTypeAtLocation(use.node));
      const parts = isUnionType(type) ? await type.getTypes() : [type];
      const signatures = await Promise.all(
        parts.map((part) => checker.getSignaturesOfType(part, SignatureKind.Call)),
      );
      const isOpen = JAVASCRIPT.test(use.path) || Boolean(type.flags & OPEN);
      return isOpen || signatures.flat().length > 0 || /\bFunction\b/.test(use.node.parent.getText());
    });
    return !answers.length || (await Promise.all(answers)).includes(true);
  }

  /** Whether the other members that the code nearby reads from the same value fit one of `shapes`. */
  private fits(receiver: ts.Node, shapes: Shape[]): boolean | undefined {
    const around = (ancestorOf(receiver, ts.isBlock) ?? receiver.parent).getText();
    const pattern = new RegExp(`(?<![\\w$.])${escapeRegExp(receiver.getText())}\\??\\.([\\w$]+)`, "g");
    const read = Array.from(around.matchAll(pattern), ([, name]) => name as string).filter(
      (name) => name !== this.name,
    );
    return read.length && shapes.length ? shapesWith(shapes, read).length > 0 : undefined;
  }

  /** The keys of objects that go where no type is expected, and that have nothing but the members of `shapes`. */
  private async lookAlikes(shapes: Shape[]): Promise<Occurrence[]> {
    const byLink = groupBy(
      this.found.others.flatMap(({ links }) => links),
      (link) => link,
    );
    const found: Occurrence[] = [];
    for (const use of memberDeclarations(this.rivals)) {
      const literal = use.node.parent.parent;
      if (!ts.isObjectLiteralExpression(literal) || new Set(use.links).size > 1 || !this.isInReach(use.path))
        continue;
      const keys = keysOf(literal);
      const isAlone = this.rivals.every(({ node }) => ts.isObjectLiteralExpression(node.parent.parent));
      const isRead = (byLink.get(use.links[0] ?? "")?.length ?? 0) > 1;
      if (!shapesWith(shapes, keys).length || (keys.length < 2 && !isAlone)) continue;
      const type = await checkerAt(this.programs, use).getContextualType(literal);
      const isFree = !type || Boolean(type.flags & (TypeFlags.Any | TypeFlags.Unknown));
      if (!isRead && (isFree || TEST_FILE.test(use.path))) found.push(use);
    }
    return found;
  }

  async sort(to: string): Promise<UntypedUses> {
    const { programs, found, name, members } = this;
    const certain = found.others.filter((use) => this.isOwn(use));
    const open: [Occurrence, ts.Node][] = [];
    const isCallable = await this.isCallable();
    for (const use of found.others) {
      if (!isCallable && isCalled(use.node)) continue;
      const receiver = use.links.length || this.isOwn(use) || ownerOf(use.node) ? undefined : receiverOf(use);
      if (receiver && this.isInReach(use.path) && (await this.isOpen(use, receiver)))
        open.push([use, receiver]);
    }
    const isMethod = members.every(
      ({ node }) => declaresMethod(node) || ts.isMethodSignatureDeclaration(node.parent),
    );
    const printed = isMethod ? [] : await printedKeys(programs, name);
    const shapes =
      open.length || this.rivals.length || printed.length ? await shapesOf(programs, members) : [];
    const matched = members.length ? await matchedTypes(programs, found) : [];
    const inMatched = new Set(matched.flat());
    const alike = (await this.lookAlikes(shapes)).filter((use) => !inMatched.has(use));
    const isInLibrary = open.length + alike.length > 0 && (await isLibraryName(programs, name));
    const namesakes = {
      owners: members.map(holderOf),
      rivals: [...new Set(this.rivals.map(holderOf))],
      isInLibrary,
    };
    const isUnique = !this.rivals.length && !isInLibrary;
    const unsure: UnsureRename[] = [];
    const doubt = (uses: Occurrence[], reason: string, isUnlikely: boolean): void => {
      const [{ path, offset }] = uses as [Occurrence];
      unsure.push({ path, offset, reason, isUnlikely, edits: respellAll(uses, name, to) });
    };
    for (const [use, receiver] of open) {
      // Options and parsed data have keys that no code declares, as in `this.port = options.port`.
      const isData = !isMethod && !name.startsWith("_") && !isCalled(use.node);
      const evidence = {
        receiver: receiver.getText(),
        text: use.node.getSourceFile().text,
        fits: this.fits(receiver, shapes),
      };
      if (isUnique && !isData) certain.push(use);
      else
        doubt(
          [use],
          isUnique ? "it may be a key of outside data" : "a member of an untyped value",
          isUnlikely(namesakes, evidence),
        );
    }
    for (const group of matched) doubt(group, "a conditional type may match this type by its shape", false);
    const typed = memberDeclarations(this.rivals).filter(
      (use) => !ts.isObjectLiteralExpression(use.node.parent.parent) && !inMatched.has(use),
    );
    const rivalShapes = alike.length || printed.length ? await shapesOf(programs, typed) : [];
    const isLikely = async (keys: string[], kinds: number, isCopy: boolean = false): Promise<boolean> => {
      const areCommon = await Promise.all(keys.map((key) => isLibraryName(programs, key)));
      const isTelling = keys.length > 2 || areCommon.includes(false) || isCopy;
      return isTelling && fitsBest(keys, kinds, shapes, rivalShapes);
    };
    for (const use of alike) {
      const isNear = found.uses.some(({ path }) => path === use.path) || TEST_FILE.test(use.path);
      const { parent } = use.node;
      const keys = keysOf(parent.parent);
      // As in `{ kind, items: list.items.filter(…) }`: a whole value of the type, made from another.
      const isCopy =
        shapesWith(shapes, keys).some(
          ({ required }) => required.length > 1 && required.every((key) => keys.includes(key)),
        ) &&
        found.uses.some(
          ({ path, offset }) => path === use.path && offset > parent.pos && offset < parent.end,
        );
      const fits = isNear && (await isLikely(keys, await kindsAt(programs, use), isCopy));
      doubt([use], "a key of an untyped object with the same shape", !fits);
    }
    for (const { path, offset, keys } of printed)
      if (keys.length > 1 && shapesWith(shapes, keys).length && this.isInReach(path)) {
        const reason = "a key of an object with the same shape, in a test's string";
        unsure.push({ path, offset, reason, isUnlikely: !(await isLikely(keys, ANY_KIND)) });
      }
    return { certain, unsure };
  }
}

export async function untypedUses(
  programs: Programs,
  found: Found,
  from: string,
  to: string,
  isMember: boolean,
): Promise<UntypedUses> {
  const isReachable =
    found.uses.some(({ node, side }) => side !== "value" && declaresMember(node)) ||
    found.uses.some(({ node }) => isCommonJsExport(node.parent));
  return isReachable
    ? new UntypedSorter(programs, found, from, isMember).sort(to)
    : { certain: [], unsure: [] };
}
