// A trait must be in scope for its methods, although no path names it.

import type { Syntax } from "../../../syntax/tree";
import { isWithin, type Module } from "./crates";
import type { ItemMove } from "./item-move";
import { anchorLength, type Names, type Namespace, type Reference, type Step } from "./names";
import { localOf, namesOf, wordsIn } from "./paths";
import type { Item } from "./source-file";

const TRAIT_PLACES =
  "trait_bounds impl_item.trait dynamic_type abstract_type bounded_type higher_ranked_trait_bound qualified_type.alias function_type.trait";

const methodsOf = (trait: Item): string[] =>
  trait.file.items.filter(({ owner }) => owner === trait.name).map(({ name }) => name);

/** Whether an import may be in use without being named: a glob, or a trait for its methods. */
export function mayActUnnamed(leaf: Reference, names: Names): boolean {
  const local = localOf(leaf);
  const item = leaf.isGlob ? undefined : names.follow(leaf, "item")?.item;
  if (item || !/^(\*|_|\p{Lu}.*\p{Ll}.*)$/u.test(local)) return item?.node.is("trait_item") ?? false;
  const mentions = leaf.module.file.root.source.names.get(local) ?? [];
  const isType = (node: Syntax): boolean =>
    node.standsIn("scoped_identifier.path")
      ? !node.closest("use_declaration") &&
        /^(new|\p{Lu}\p{Ll}.*)$/u.test(node.parent?.get("name")?.text ?? "")
      : node.is("type_identifier") &&
        node.field !== "name" &&
        !node.through("generic_type.type").standsIn(TRAIT_PLACES);
  return !mentions.some(isType);
}

/** Gives the moved code the traits whose methods it may call, and the users of a moved trait that trait. */
export function offerTraits(move: ItemMove, globs: Reference[]): void {
  const { rewrite, names, source, dest } = move;
  const code = move.transfer.pieces.map(({ start, end }) => source.file.bare.slice(start, end)).join("\n");
  const words = new Set(wordsIn(code));
  const isCalled = ({ item }: Step): boolean => !item || methodsOf(item).some((name) => words.has(name));
  const isFreeInDest = (name: string, namespace: Namespace = "item"): boolean =>
    !names.lookUp(dest, name, namespace) && !names.usesUnbound(dest, name, namespace);
  const calls = /(\.|::)\s*\w+\s*[(:)]|\bwrite(ln)?!/.test(code);
  // What `use super::*` brings includes the imports of that module.
  const scopes = new Set([source]);
  for (const scope of scopes)
    for (const glob of globs) {
      const target = glob.module === scope && names.targetOf(glob);
      if (target && isWithin(target, source)) scopes.add(target);
    }
  for (const scope of scopes) {
    for (const leaf of names
      .importsOf(scope)
      .filter((each) => !each.use?.isExternCrate && mayActUnnamed(each, names))) {
      const local = localOf(leaf);
      const step = { ...(leaf.isGlob ? {} : names.follow(leaf, "item")), leaf, globs: [] };
      if (leaf.isGlob ? names.targetOf(leaf) === dest : !calls || !isCalled(step)) continue;
      if (scope === source) move.weakened.add(leaf);
      const isThere = names
        .importsOf(dest)
        .some(
          (each) =>
            String(namesOf(each)) === String(namesOf(leaf)) && localOf(each) === local && !anchorLength(each),
        );
      if (
        !isThere &&
        !scopes.has(names.targetOf(leaf) as Module) &&
        isFreeInDest(local === "*" || local === "_" ? "\0" : local)
      )
        move.import(dest, local, step, undefined, true);
    }
    for (const item of [...names.itemsOf(scope).values()].flat()) {
      const step = { item, owner: scope, globs: [] };
      if (item.node.is("trait_item") && !move.items.has(item) && isCalled(step) && isFreeInDest(item.name))
        move.import(dest, item.name, step, undefined, true);
    }
  }
  for (const item of [...move.items].filter(({ node }) => node.is("trait_item")))
    for (const module of new Set([source, ...globs.map((glob) => glob.module)])) {
      const step = names.lookUp(module, item.name, "item");
      if (
        module === dest ||
        step?.item !== item ||
        step.leaf ||
        step.globs.some((glob) => move.offers(glob, item))
      )
        continue;
      if (!methodsOf(item).some((name) => module.file.bare.includes(name))) continue;
      rewrite.access.require(item, rewrite.pathOf(dest), rewrite.pathOf(module));
      move.import(module, item.name, step, undefined, true);
    }
}
