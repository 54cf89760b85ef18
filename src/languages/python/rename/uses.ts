// All the uses of a symbol: basedpyright's references, and those that it does not link.

import type { Context } from "../../../base/context";
import type { Place } from "../../../base/places";
import { keyOf } from "../../../base/places";
import type { Syntax } from "../../../syntax/tree";
import { Navigator, type Occurrence } from "../server/navigator";
import { Hierarchy, type PythonClass } from "./hierarchy";

export interface SymbolUses {
  /** Those in the project, by `keyOf`. */
  places: Map<string, Place>;
  /** What the syntax says of them. It knows nothing of those in strings. */
  names: Occurrence[];
  /** For a member, the classes that have it and all that they inherit from. */
  family: PythonClass[];
}

export const CONSTRUCTOR = /^__(init|new|init_subclass)__$/;

/** A symbol whose other mentions are being sorted. */
export interface Subject extends SymbolUses {
  navigator: Navigator;
  hierarchy: Hierarchy;
  word: string;
}

/** The files in which it is a global. */
export const homesOf = ({ names }: SymbolUses): Set<string> =>
  new Set(names.filter(({ binds, scope }) => binds && scope < 0).map(({ path }) => path));

export const placeOf = ({ source, start }: Syntax): Place => ({ path: source.path, offset: start });

export class UseFinder {
  readonly hierarchy: Hierarchy;

  constructor(readonly navigator: Navigator) {
    this.hierarchy = new Hierarchy(navigator);
  }

  /** The parameters of the same name in overloads and overrides, and the keywords passed to any of them. */
  private async linkedToParameter(parameter: Occurrence, others: Occurrence[]): Promise<Place[]> {
    const owner = await this.navigator.definitionAt({ path: parameter.path, offset: parameter.scope });
    if (!owner || !others.some(({ role }) => role === "parameter" || role === "keyword")) return [];
    const { places } = await this.find([owner], owner.text);
    return others.filter(({ path, role, scope, callee = -1 }) =>
      places.has(keyOf({ path, offset: role === "parameter" ? scope : callee })),
    );
  }

  /** The same declaration in a module's stub, or in a stub's module. */
  private async linkedToStub(name: Occurrence, all: Occurrence[]): Promise<Place[]> {
    const other = name.path.endsWith("i") ? name.path.slice(0, -1) : `${name.path}i`;
    const ownerOf = async ({ path, scope, memberOf = scope }: Occurrence): Promise<string | undefined> =>
      memberOf < 0 ? "" : (await this.navigator.definitionAt({ path, offset: memberOf }))?.text;
    const declares = ({ binds, scope, memberOf }: Occurrence): boolean =>
      memberOf !== undefined || (binds && scope < 0);
    const linked: Place[] = [];
    for (const candidate of declares(name) ? all.filter((item) => item.path === other && declares(item)) : [])
      if ((await ownerOf(candidate)) === (await ownerOf(name))) linked.push(candidate);
    return linked;
  }

  async find(starts: Place[], word: string): Promise<SymbolUses> {
    const { navigator, hierarchy } = this;
    const everywhere = await navigator.everywhere(word);
    const all = [...everywhere.values()];
    const places = new Map<string, Place>();
    const family = new Set<PythonClass>();
    const members = all.filter(({ memberOf }) => memberOf !== undefined);
    const hasSeveralOwners = new Set(members.map(({ path, memberOf }) => `${memberOf} ${path}`)).size > 1;
    const add = async (seeds: Place[], isFollowed: boolean = true): Promise<void> => {
      for (const seed of seeds) {
        if (places.has(keyOf(seed)) || !navigator.isOwn(seed)) continue;
        const isName = everywhere.get(keyOf(seed))?.role !== "slot";
        const found = isFollowed && isName ? await navigator.ask("references", seed) : [];
        for (const use of [seed, ...found])
          if (navigator.isOwn(use) && navigator.spells(use, word)) places.set(keyOf(use), use);
      }
    };
    await add(starts);
    const followedParameters = new Set<string>();
    for (const key of places.keys()) {
      const name = everywhere.get(key);
      if (!name) continue;
      const { path, otherHalf, memberOf, role, scope } = name;
      if (otherHalf !== undefined) await add([{ path, offset: otherHalf }]);
      if (name.binds || memberOf !== undefined) await add(await this.linkedToStub(name, all));
      // One name in one scope is one variable, even where its bindings are imports of different things.
      if (name.binds)
        await add(all.filter((other) => other.binds && other.path === path && other.scope === scope));
      // On a value of type `A | B`, one name reads a member of each.
      if (role === "attribute" && hasSeveralOwners) {
        const definitions = await navigator.ask("definition", name);
        await add(definitions.filter((each) => everywhere.get(keyOf(each))?.memberOf !== undefined));
      }
      if (role === "parameter" && !followedParameters.has(key)) {
        const others = all.filter((other) => !places.has(keyOf(other)));
        const linked = await this.linkedToParameter(name, others);
        for (const other of linked) followedParameters.add(keyOf(other));
        await add(linked.filter((other) => everywhere.get(keyOf(other))?.role === "parameter"));
        await add(linked, false);
      }
      const owner = memberOf === undefined ? undefined : await hierarchy.classAt({ path, offset: memberOf });
      if (!owner || family.has(owner) || CONSTRUCTOR.test(word)) continue;
      for (const relative of await hierarchy.familyOf(owner, word)) family.add(relative);
      const owners = new Set([...family].map((relative) => keyOf(relative.name)));
      await add(all.filter((other) => owners.has(keyOf({ path: other.path, offset: other.memberOf ?? -1 }))));
    }
    return { places, names: all.filter((name) => places.has(keyOf(name))), family: [...family] };
  }
}

export async function references(context: Context, place: Place, name: string): Promise<Place[]> {
  const finder = new UseFinder(await Navigator.open(context, place.path));
  return [...(await finder.find([place], name)).places.values()];
}
