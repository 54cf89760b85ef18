// Modules that load one another. A module is a file, or in Go a package.
import { posix } from "node:path";
import stronglyConnected from "strongly-connected-components";
import { remembered } from "../../base/maps";
import type { IndexedFile } from "../tree-index";
import { familyOf } from "../uses";
import { type Load, submodule } from "./links";
import type { Project } from "./project";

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

function targetsOf(
  { resolver, facts }: Project,
  file: IndexedFile,
  [specifier, , names]: Load,
): IndexedFile[] {
  const family = familyOf(file.language);
  const found = resolver.resolve(file, specifier);
  if (family === "go") return file.path.endsWith("_test.go") ? [] : found.slice(0, 1);
  if (family === "ecma")
    return found
      .filter(({ path }) => !/\.d\.[cm]?ts$/.test(path))
      .filter((target) => !names?.every((name) => facts.get(target)?.types.includes(name)))
      .slice(0, 1);
  // The resolver also guesses, which is good enough for ranking but not for this.
  const exactly = (name: string): IndexedFile[] =>
    resolver.resolve(file, name).filter(({ path }) => {
      const stem = posix.basename(path.replace(/(\/(__init__|init))?\.\w+$/, ""));
      const last = name.split(/[./\\:]/).at(-1);
      return (
        !path.endsWith(".pyi") && (!last || last === stem || posix.basename(name) === posix.basename(path))
      );
    });
  // `require "digest/md5"` starts at a folder on the load path.
  if (file.language === "ruby" && specifier[0] !== ".")
    return found.filter(({ path }) =>
      [`/${specifier}.rb`, `/lib/${specifier}.rb`].includes(`/${path}`.replace(/^.*(?=\/lib\/)/, "")),
    );
  if (family === "python" && names)
    return names.flatMap((name) => exactly(submodule(specifier, name))[0] ?? exactly(specifier));
  return family === "python" || found.length === 1 ? exactly(specifier) : [];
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
  const idOf = ({ path, language }: IndexedFile): number => {
    const module = language === "go" ? posix.dirname(path) : path;
    return remembered(ids, module, () => graph.push(new Map()) - 1);
  };
  const inside = new Set([...project.facts.keys()].filter(project.isInside).map(idOf));
  for (const [file, { loads }] of project.facts) {
    const edges = graph[idOf(file)] as Map<number, Step>;
    for (const load of file.path.endsWith(".pyi") ? [] : loads)
      for (const to of targetsOf(project, file, load).map(idOf))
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
