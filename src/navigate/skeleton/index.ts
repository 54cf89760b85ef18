// A skeleton is a text without its function bodies and comments, in which every declaration keeps its lines.
// It has the same symbols, and parses in a fraction of the time.
import { goSkeleton, rustSkeleton } from "../../syntax/brace-skeleton";
import { ecmaSkeleton } from "../../languages/typescript/outline/skeleton";
import { pythonSkeleton } from "../../languages/python/skeleton";

/** By grammar. A scan gives undefined where it has lost track of the text. */
const SCANS: Record<string, (text: string, isForNames: boolean) => string | undefined> = {
  go: goSkeleton,
  rust: rustSkeleton,
  javascript: ecmaSkeleton,
  typescript: ecmaSkeleton,
  tsx: ecmaSkeleton,
  python: pythonSkeleton,
};

/** One that `isForNames` may lose parts of its signatures too, and what is in its tests. */
export function skeletonOf(text: string, grammar: string, isForNames: boolean = false): string | undefined {
  return SCANS[grammar]?.(text, isForNames);
}
