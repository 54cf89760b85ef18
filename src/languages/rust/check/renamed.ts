// A rename can break a build only where one of its two names is spelt, so other code needs no build of its own.

import { holds, type Range } from "../../../base/lines";
import { type Place, wordOffsets } from "../../../base/places";
import type { Workspace } from "../../../base/workspace";
import { rangeOf } from "../../../syntax/nodes";
import { field } from "../../../syntax/rules";
import { endOfGroup, lex } from "../lexical";
import { nodesAt, withTree } from "../tree";
import { all, conditionsAt } from "./conditions";
import type { Inclusion, Modules } from "./modules";

/** The word as it was spelt before the pending renames. */
export const unrenamed = ({ renames }: Workspace, word: string): string =>
  renames.reduceRight((name, { from, to }) => (name === to ? from : name), word);

/** The formatter may sort imports, and a rename may expand or collapse a shorthand field. */
export function isRespelt(workspace: Workspace, path: string): boolean {
  const wordsIn = (side: Workspace): string =>
    String(
      lex(side.read(path) ?? "")
        .code.replace(/\p{XID_Continue}+/gu, (word) => unrenamed(workspace, word))
        .replace(/\b(\w+): \1\b/g, "$1")
        .match(/\p{XID_Continue}+/gu)
        ?.sort(),
    );
  return !workspace.writtenRanges(path).length && wordsIn(workspace) === wordsIn(workspace.original);
}

/** The function that holds all of these places, if they are of a parameter or a local. */
async function scopeOf(
  modules: Modules,
  places: Place[],
  name: string,
): Promise<(Range & Place) | undefined> {
  const [first] = places;
  if (!first || places.some(({ path }) => path !== first.path)) return undefined;
  return withTree(modules.textOf(first.path), (root) => {
    const owner = nodesAt(root, first.offset).findLast(({ type }) => type === "function_item");
    if (!owner || field(owner, "name")?.text === name) return undefined;
    const range = rangeOf(owner);
    return places.every(({ offset }) => holds(range, offset)) ? { ...first, ...range } : undefined;
  });
}

function isInMacroRules(modules: Modules, { path, offset }: Place): boolean {
  const { bare } = modules.lexedOf(path);
  return [...bare.slice(0, offset).matchAll(/\bmacro_rules!/g)].some(
    ({ index }) => offset < endOfGroup(bare, index),
  );
}

/** When the places that spell a renamed name are compiled. Undefined if the change may reach other code too. */
export async function conditionsOfRenames(
  workspace: Workspace,
  changed: string[],
  modules: Modules,
): Promise<Inclusion[] | undefined> {
  if (!workspace.renames.length) return undefined;
  if (!changed.every((path) => path.endsWith(".rs") && isRespelt(workspace, path))) return undefined;
  const placesOf = (name: string): Place[] =>
    [...modules.sources.keys()]
      .filter((path) => modules.textOf(path).includes(name))
      .flatMap((path) => wordOffsets(modules.lexedOf(path).code, name).map((offset) => ({ path, offset })));
  const places: Place[] = [];
  for (const { from, to } of workspace.renames) {
    const renamed = placesOf(to);
    const scope = await scopeOf(modules, renamed, to);
    const isInScope = ({ path, offset }: Place): boolean =>
      !scope || (path === scope.path && holds(scope, offset));
    places.push(...renamed, ...placesOf(from).filter(isInScope));
  }
  const found: Inclusion[] = [];
  for (const place of places) {
    const inclusion = modules.inclusionOf(place.path);
    // A macro's rules are compiled wherever it is called.
    if (!inclusion || isInMacroRules(modules, place)) return undefined;
    const own = conditionsAt(modules.regionsOf(place.path), place.offset);
    found.push({ owner: inclusion.owner, condition: all(inclusion.condition, ...own) });
  }
  return found;
}
