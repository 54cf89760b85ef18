// Privacy goes by module, so code that changes its module can lose sight of items, fields and methods.

import { groupBy } from "../../../base/maps";
import { wordsIn } from "./paths";
import { type Declared, type Item, TYPES } from "./source-file";

/** A module, as its names from the crate's root. */
export type ModulePath = string[];

/** Where something is before the move and after it. */
export interface Whereabouts {
  before: ModulePath;
  after: ModulePath;
}

/** Some code of one module. */
export interface Region extends Whereabouts {
  /** Without comments and strings. */
  text(): string;
  /** The names in its paths, without those of locals. */
  names(): string[];
}

export const startsWith = (path: ModulePath, head: ModulePath): boolean =>
  head.every((name, i) => path[i] === name);

/** The module in which something of `home` with this visibility can be seen. */
function scopeOf(visibility: string, home: ModulePath): ModulePath {
  const inner = /\(\s*(?:in\s+)?(.*?)\s*\)/.exec(visibility)?.[1] ?? (visibility ? "crate" : "self");
  const path = [...home];
  for (const name of inner.split("::"))
    if (name === "crate") path.length = 0;
    else if (name === "super") path.pop();
    else if (name !== "self") path.push(name);
  return path;
}

function signatureOf({ node, file }: Item): string {
  const hidden = node.is("enum_item") ? undefined : node.get("body value");
  return file.bare.slice(node.start, hidden?.start ?? node.end);
}

/** Without types, a member counts as used if its name is, and its type is named or is in a signature that is used. */
function usedBy(region: Region, byName: Map<string, Item[]>): Set<Item> {
  const text = region.text();
  const members = new Set(text.match(/(?<=(?<!\.)\.\s*|::)(r#)?\p{XID_Continue}+/gu));
  const built = new Set(
    text.match(
      /(?<!(?:->|\bimpl|\bfor|\bstruct|\benum|[&>]|&mut)\s*)\b\p{Lu}\p{XID_Continue}*(?=\s*[{(]|\))/gu,
    ),
  );
  if (built.has("Self"))
    for (const head of text.match(/\bimpl\b[^{]*/g) ?? []) for (const word of wordsIn(head)) built.add(word);
  const isField = ({ node }: Item): boolean => /field_declaration_list$/.test(node.parent?.type ?? "");
  const isUsed = (item: Item): boolean =>
    !item.owner ||
    members.has(item.name) ||
    item.node.is("type_item") ||
    (isField(item) && built.has(item.owner));
  const names = new Set(region.names());
  const used = new Set<Item>();
  for (const name of names)
    for (const item of (byName.get(name) ?? []).filter(isUsed)) {
      used.add(item);
      for (const word of wordsIn(signatureOf(item)))
        if (byName.get(word)?.some(({ node }) => node.is(TYPES))) names.add(word);
    }
  return used;
}

export class Access {
  readonly widened = new Map<Declared, string>();

  visibilityOf(declared: Declared): string {
    return this.widened.get(declared) ?? declared.visibility;
  }

  /** Makes something of `home` visible in `user`, which is undefined for another crate. */
  require(declared: Declared, home: ModulePath, user: ModulePath | undefined): void {
    const visibility = this.visibilityOf(declared);
    if (visibility === "pub" || (user && startsWith(user, scopeOf(visibility, home)))) return;
    const isNear = user && home.length > 1 && !visibility && startsWith(user, home.slice(0, -1));
    this.widened.set(declared, isNear ? "pub(super)" : user ? "pub(crate)" : "pub");
  }

  /** Keeps visible to each region what it uses of the crate's items. */
  keep(items: Map<Item, Whereabouts>, regions: Region[]): void {
    const byName = groupBy(items.keys(), ({ owner, name }) => owner ?? name);
    const moves = ({ before, after }: Whereabouts): boolean => String(before) !== String(after);
    const restricted = [...items].filter(([{ visibility }]) => !/^pub(\(crate\))?$/.test(visibility));
    const moved = restricted.filter(([, home]) => moves(home));
    for (const region of regions) {
      const lost = (moves(region) ? restricted : moved).filter(
        ([{ visibility }, { before, after }]) =>
          startsWith(region.before, scopeOf(visibility, before)) &&
          !startsWith(region.after, scopeOf(visibility, after)),
      );
      const used = lost.length ? usedBy(region, byName) : undefined;
      for (const [item, { after }] of lost) if (used?.has(item)) this.require(item, after, region.after);
    }
  }
}
