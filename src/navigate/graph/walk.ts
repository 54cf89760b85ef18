// A bounded breadth-first walk, which meets each symbol once and by a shortest way.
import type { Edge } from "./graph";
import type { Definition } from "./source";

export interface Step extends Edge {
  depth: number;
  /** Undefined at depth 1. */
  from?: Step;
  /** Its neighbours that an earlier step has met. */
  repeats: Definition[];
}

export interface Bounds {
  depth: number;
  /** The most symbols whose edges are asked for. */
  maxSymbols: number;
}

interface Walk {
  steps: Step[];
  /** The bound that left symbols unexplored. */
  stoppedAt?: keyof Bounds;
  goal?: Step;
}

interface Ends {
  isGoal?(definition: Definition): boolean;
  /** It is known to have no edges. */
  isLeaf?(definition: Definition): Promise<boolean>;
}

export async function walk(
  start: Definition,
  edgesOf: (definition: Definition) => Promise<Edge[]>,
  bounds: Bounds,
  { isGoal, isLeaf }: Ends = {},
): Promise<Walk> {
  const steps: Step[] = [];
  const met = new Set<Definition>();
  const queue: (Step | undefined)[] = [undefined];
  for (const [asked, from] of queue.entries()) {
    const depth = (from?.depth ?? 0) + 1;
    if (depth > bounds.depth) return { steps, stoppedAt: "depth" };
    if (asked >= bounds.maxSymbols) return { steps, stoppedAt: "maxSymbols" };
    for (const edge of await edgesOf(from?.to ?? start)) {
      if (met.has(edge.to)) {
        from?.repeats.push(edge.to);
        continue;
      }
      met.add(edge.to);
      const step: Step = { ...edge, depth, from, repeats: [] };
      steps.push(step);
      if (isGoal?.(edge.to)) return { steps, goal: step };
      if (edge.to !== start && edge.to.identifier && !(await isLeaf?.(edge.to))) queue.push(step);
    }
  }
  return { steps };
}

/** From depth 1 to `step`. */
export function wayTo(step: Step | undefined): Step[] {
  return step ? [...wayTo(step.from), step] : [];
}
