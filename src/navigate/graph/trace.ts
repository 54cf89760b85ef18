// The shortest call path between two symbols, and the detours from it.

import { holds } from "../../base/lines";
import { groupBy } from "../../base/maps";
import { isTestPath } from "../left-out";
import { isInImport } from "./calls";
import type { Edge, Graph } from "./graph";
import { type Definition, isConstructor } from "./source";
import { type Bounds, walk, wayTo } from "./walk";

/** How many calls longer than the shortest path another may be. */
const SLACK = 2;

export interface Call extends Edge {
  from: Definition;
}

/** `limit` is how many paths are wanted. */
type PathBounds = Bounds & { limit: number };

interface Trace {
  /** The shortest first. Each later one has a call that no earlier one has. */
  paths: Call[][];
  /** The bound that kept the search from ruling out a path, or a further one. */
  stoppedAt?: keyof Bounds;
}

const isWithin = (outer: Definition) => (inner: Definition) =>
  inner.path === outer.path && holds(outer, inner.start);

/** For each symbol, the first call of a shortest way from it to a goal. */
function waysOn(calls: Call[], isGoal: (symbol: Definition) => boolean): Map<Definition, Call> {
  const callers = groupBy(calls, ({ to }) => to);
  const next = new Map<Definition, Call>();
  const reached = new Set([...callers.keys()].filter(isGoal));
  for (const symbol of reached)
    for (const call of callers.get(symbol) ?? [])
      if (!reached.has(call.from)) {
        reached.add(call.from);
        next.set(call.from, call);
      }
  return next;
}

/** All paths may be exponentially many, so each call that lies on one is shown once, on its shortest. */
async function search(
  start: Definition,
  isGoal: (symbol: Definition) => boolean,
  edgesOf: (symbol: Definition) => Promise<Edge[]>,
  bounds: PathBounds,
  mayCallGoal?: (symbol: Definition) => Promise<boolean>,
): Promise<Trace> {
  const slack = bounds.limit > 1 ? SLACK : 0;
  const calls: Call[] = [];
  const recorded = async (from: Definition): Promise<Edge[]> => {
    const edges = await edgesOf(from);
    calls.push(...edges.map((edge) => ({ ...edge, from })));
    return edges;
  };
  // The last level is the widest, and most of it can be ruled out without the compiler.
  const isLeaf = async (symbol: Definition, isLast: boolean): Promise<boolean> =>
    isLast && (await mayCallGoal?.(symbol)) === false;
  const { steps, goal, stoppedAt } = await walk(start, recorded, bounds, { isGoal, isLeaf, slack });
  if (!goal) return { paths: [], stoppedAt };

  const firstInto = new Map(calls.toReversed().map((call) => [call.to, call]));
  const before = new Map(
    steps.map((step) => [step.to, wayTo(step).map(({ to }) => firstInto.get(to) as Call)]),
  );
  const shortest = before.get(goal.to) as Call[];
  before.set(start, []);
  const next = waysOn(calls, isGoal);
  for (const call of shortest) next.set(call.from, call);
  const after = (symbol: Definition): Call[] | undefined => {
    if (isGoal(symbol)) return [];
    const call = next.get(symbol);
    return call && [call, ...(after(call.to) as Call[])];
  };
  const longest = Math.min(shortest.length + slack, bounds.depth);
  const candidates = calls
    .flatMap((call) => {
      const rest = after(call.to);
      return rest ? [[...(before.get(call.from) as Call[]), call, ...rest]] : [];
    })
    .filter((path) => path.length <= longest && new Set(path.map(({ from }) => from)).size === path.length)
    .sort((a, b) => a.length - b.length);
  const shown = new Set<Call>();
  const paths: Call[][] = [];
  for (const path of [shortest, ...candidates]) {
    if (path.every((call) => shown.has(call))) continue;
    paths.push(path);
    for (const call of path) shown.add(call);
  }
  return { paths, stoppedAt: stoppedAt === "depth" ? undefined : stoppedAt };
}

/** Whether `symbol` spells a name by which something in `goal` is called, or its file imports one. */
async function spellsName(graph: Graph, symbol: Definition, goal: Definition): Promise<boolean> {
  const source = await graph.sources.get(symbol.path);
  return (await graph.sources.get(goal.path)).definitions
    .filter(isWithin(goal))
    .flatMap((each) => source.named((isConstructor(each) ? each.parent : each)?.identifier?.text ?? ""))
    .some((name) => holds(symbol, name.start) || isInImport(name));
}

export async function trace(
  graph: Graph,
  from: Definition,
  to: Definition,
  bounds: PathBounds,
): Promise<Trace> {
  // A mock, or a namesake in a test, is on no path between two pieces of real code.
  const takesTests = isTestPath(from.path) || isTestPath(to.path);
  const runs = async (symbol: Definition): Promise<Edge[]> =>
    (await graph.mayRun(symbol)).filter((edge) => takesTests || !isTestPath(edge.to.path));
  const forward = await search(from, isWithin(to), runs, bounds, (symbol) => spellsName(graph, symbol, to));
  if (forward.paths.length) return forward;
  // Callers are often fewer than callees, and by name they take in what is ambiguous as a callee.
  const backward = await search(to, isWithin(from), (symbol) => graph.callers(symbol), bounds);
  const paths = backward.paths.map((path) =>
    path.map((call) => ({ ...call, from: call.to, to: call.from })).reverse(),
  );
  return { paths, stoppedAt: backward.stoppedAt ?? (paths.length ? undefined : forward.stoppedAt) };
}
