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
  /** The first that was met. */
  goal?: Step;
}

interface Ends {
  /** A goal's own edges are not followed. */
  isGoal?(definition: Definition): boolean;
  /** How many steps deeper than the first goal the walk goes on. */
  slack?: number;
  /** It is known to have no edges that matter. With `isLast`, only one to a goal would. */
  isLeaf?(definition: Definition, isLast: boolean): Promise<boolean>;
}

export async function walk(
  start: Definition,
  edgesOf: (definition: Definition) => Promise<Edge[]>,
  bounds: Bounds,
  { isGoal, isLeaf, slack = 0 }: Ends = {},
): Promise<Walk> {
  const steps: Step[] = [];
  const met = new Set<Definition>();
  const queue: (Step | undefined)[] = [undefined];
  let goal: Step | undefined;
  for (const [asked, from] of queue.entries()) {
    const depth = (from?.depth ?? 0) + 1;
    if (goal && depth > goal.depth + slack) break;
    if (depth > bounds.depth) return { steps, goal, stoppedAt: "depth" };
    if (asked >= bounds.maxSymbols) return { steps, goal, stoppedAt: "maxSymbols" };
    for (const edge of await edgesOf(from?.to ?? start)) {
      if (met.has(edge.to)) {
        from?.repeats.push(edge.to);
        continue;
      }
      met.add(edge.to);
      const step: Step = { ...edge, depth, from, repeats: [] };
      steps.push(step);
      const isLast = !!goal && depth + 1 >= goal.depth + slack;
      if (isGoal?.(edge.to)) goal ??= step;
      else if (edge.to !== start && edge.to.identifier && !(await isLeaf?.(edge.to, isLast)))
        queue.push(step);
    }
  }
  return { steps, goal };
}

/** From depth 1 to `step`. */
export function wayTo(step: Step | undefined): Step[] {
  return step ? [...wayTo(step.from), step] : [];
}
