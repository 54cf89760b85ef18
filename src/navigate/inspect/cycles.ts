// Modules that load one another. A module is a file, unless its language loads whole packages.

import { posix } from "node:path";
import stronglyConnected from "strongly-connected-components";
import { remembered } from "../../base/maps";
import type { Load } from "../../semantics/inspection";
import type { IndexedFile } from "../tree-index";
import type { Project } from "./project";
import { rulesFor } from "./project";

/** The import that leads to the next step's module. */
export interface Step {
  file: IndexedFile;
  line: number;
}

interface Cycle {
  /** How many modules can all reach one another. */
  modules: number;
  steps: Step[];
}

type Graph = Map<number, Step>[];

/** The searches in one component look at about this many imports, so that time stays linear. */
const MAX_STEPS = 2_000_000;

/** The default resolver guesses, which is good enough for ranking. A cycle needs the one file that is named. */
function namedExactly(specifier: string, found: string[]): string[] {
  const last = specifier.split(/[./\\:]/).at(-1);
  const isNamed = (path: string): boolean =>
    !last ||
    last === posix.basename(path.replace(/(\/init)?\.\w+$/, "")) ||
    posix.basename(specifier) === posix.basename(path);
  return found.length === 1 ? found.filter(isNamed) : [];
}

function targetsOf(
  project: Project,
  byPath: Map<string, IndexedFile>,
  file: IndexedFile,
  load: Load,
): IndexedFile[] {
  const resolve = (specifier: string): string[] =>
    project.resolver.resolve(file, specifier).map(({ path }) => path);
  const typesOf = (path: string): string[] => project.facts.get(byPath.get(path) as IndexedFile)?.types ?? [];
  const paths =
    rulesFor(project, file).loadedBy?.(file.path, load, resolve, typesOf) ??
    namedExactly(load[0], resolve(load[0]));
  return paths.map((path) => byPath.get(path) as IndexedFile);
}

/** Breadth first, among `members`. */
function shortestFrom(graph: Graph, start: number, members: Set<number>): Step[] {
  const cameFrom = new Map([[start, start]]);
  for (const at of cameFrom.keys())
    for (const next of graph[at]?.keys() ?? []) {
      if (next !== start) {
        if (members.has(next) && !cameFrom.has(next)) cameFrom.set(next, at);
        continue;
      }
      const steps = [graph[at]?.get(start) as Step];
      for (let to = at; to !== start; to = cameFrom.get(to) as number)
        steps.push(graph[cameFrom.get(to) as number]?.get(to) as Step);
      return steps.reverse();
    }
  return [];
}

/** One for each component that reaches into the folder. The largest first. */
export function findCycles(project: Project): Cycle[] {
  const ids = new Map<string, number>();
  const graph: Graph = [];
  const byPath = new Map(project.tree.files.map((file) => [file.path, file]));
  const idOf = (file: IndexedFile): number => {
    const module = rulesFor(project, file).moduleOf?.(file.path) ?? file.path;
    return remembered(ids, module, () => graph.push(new Map()) - 1);
  };
  const inside = new Set([...project.facts.keys()].filter(project.isInside).map(idOf));
  for (const [file, { loads }] of project.facts) {
    const edges = graph[idOf(file)] as Map<number, Step>;
    for (const load of loads)
      for (const to of targetsOf(project, byPath, file, load).map(idOf))
        if (to !== idOf(file) && !edges.has(to)) edges.set(to, { file, line: load[1] });
  }
  return stronglyConnected(graph.map((edges) => [...edges.keys()]))
    .components.filter((members) => members.length > 1 && members.some((id) => inside.has(id)))
    .map((component) => {
      const members = new Set(component);
      const imports = component.reduce((sum, id) => sum + (graph[id]?.size ?? 0), 0);
      const starts = component.filter((id) => inside.has(id)).sort((a, b) => a - b);
      const inPair = starts.find((id) => [...(graph[id]?.keys() ?? [])].some((to) => graph[to]?.has(id)));
      const steps = (inPair === undefined ? starts.slice(0, Math.ceil(MAX_STEPS / imports)) : [inPair])
        .map((start) => shortestFrom(graph, start, members))
        .reduce((best, other) => (other.length < best.length ? other : best));
      return { modules: members.size, steps };
    })
    .sort((a, b) => b.modules - a.modules);
}
