// The shortest call path between two symbols.

import { holds } from "../../base/lines";
import type { Graph } from "./graph";
import type { Definition } from "./source";
import { type Bounds, walk, wayTo } from "./walk";

interface Hop {
  symbol: Definition;
  /** Where it calls the next. */
  lines: number[];
}

interface Trace {
  hops: Hop[];
  /** Without hops: the bound that kept the search from ruling a path out. */
  stoppedAt?: keyof Bounds;
}

const isWithin = (outer: Definition) => (inner: Definition) =>
  inner.path === outer.path && holds(outer, inner.start);

export async function trace(graph: Graph, from: Definition, to: Definition, bounds: Bounds): Promise<Trace> {
  const forward = await walk(from, (symbol) => graph.callees(symbol), bounds, { isGoal: isWithin(to) });
  if (forward.goal) {
    const steps = wayTo(forward.goal);
    const symbols = [from, ...steps.map((step) => step.to)];
    return { hops: symbols.map((symbol, index) => ({ symbol, lines: steps[index]?.lines ?? [] })) };
  }
  // Callees end at an interface's method. A toolchain's references go on from the method that implements it.
  const backward = await walk(to, (symbol) => graph.callers(symbol), bounds, { isGoal: isWithin(from) });
  if (!backward.goal) return { hops: [], stoppedAt: backward.stoppedAt ?? forward.stoppedAt };
  const hops = wayTo(backward.goal).map(({ to: symbol, lines }) => ({ symbol, lines }));
  return { hops: [...hops.reverse(), { symbol: to, lines: [] }] };
}
