// What an import sets off as a program loads, and so whether it can move or go.

import stronglyConnected from "strongly-connected-components";

/** A module of the project. */
export interface Loaded {
  /** The modules that it loads, by their keys in the graph. */
  needs: string[];
  /** Loading it does more than to declare things. */
  acts: boolean;
  /** Its place among others of this kind matters, as a style sheet's does. */
  ranks?: boolean;
}

/** The modules that one import loads, as far as their order matters. */
export interface Load {
  acting: string[];
  /** Those in a cycle, where it matters which of them is entered first, and those that rank. */
  ordered: Set<string>;
  /** It neither has an effect nor sees one, as with an import of types. */
  isInert?: boolean;
}

export const INERT: Load = { acting: [], ordered: new Set(), isInert: true };
const RANKED = "\0ranked";

/** Gives the load of an import from the modules that it names. `loading` are those that are under way already. */
export function loadsIn(graph: Map<string, Loaded>, loading: string[]): (targets: string[]) => Load {
  const keys = [...graph.keys()];
  const numbers = new Map(keys.map((key, i) => [key, i]));
  const edges = [...graph.values()].map(({ needs }) => needs.flatMap((key) => numbers.get(key) ?? []));
  const cycles = stronglyConnected(edges).components.filter(({ length }) => length > 1);
  const inCycle = new Set(cycles.flat().map((i) => keys[i]));
  return (targets) => {
    const load: Load = { acting: [], ordered: new Set() };
    const reached = new Set(targets);
    for (const key of reached) {
      if (inCycle.has(key)) load.ordered.add(key);
      const module = loading.includes(key) ? undefined : graph.get(key);
      if (module?.acts) load.acting.push(key);
      if (module?.ranks) load.ordered.add(RANKED);
      for (const next of module?.needs ?? []) reached.add(next);
    }
    return load;
  };
}

/** Any module may read, as it loads, what another has set. */
export function canSwap(a: Load, b: Load): boolean {
  if (a.isInert || b.isInert) return true;
  return !a.acting.length && !b.acting.length && ![...a.ordered].some((key) => b.ordered.has(key));
}

/** A module that would not load, or would load at another time that matters, without this import. */
export function neededFor({ acting, ordered }: Load, earlier: Load[], later: Load[]): string | undefined {
  return (
    acting.find((key) => !earlier.some((each) => each.acting.includes(key))) ??
    [...ordered].find(
      (key) =>
        key !== RANKED &&
        !earlier.some((each) => each.ordered.has(key)) &&
        later.some((each) => each.ordered.has(key)),
    )
  );
}
