// Parts of commits: the half-finished changes that a gate exists to stop.
import { shuffled } from "../lib/sample";
import { type Change, isCode, isManifest } from "./clone";

/** Each file of code or manifest alone, and all of those but one, in a seeded order. */
function partsOf(change: Change): Change[] {
  const files = change.files.filter((paths) => isCode(paths) || isManifest(paths));
  if (files.length < 2) return [];
  const parts = files.flatMap((file) => [
    { ...change, id: `${change.id} only ${file.at(-1)}`, files: [file] },
    ...(files.length > 2
      ? [{ ...change, id: `${change.id} without ${file.at(-1)}`, files: files.filter((f) => f !== file) }]
      : []),
  ]);
  return shuffled(parts, ({ id }) => id);
}

/** Every commit gives one part before any gives a second. They stay in the commits' order. */
export function drawParts(commits: Change[], count: number): Change[] {
  const ranked = shuffled(commits, ({ id }) => id).flatMap((commit) =>
    partsOf(commit).map((part, round) => ({ part, round, position: commits.indexOf(commit) })),
  );
  return ranked
    .sort((a, b) => a.round - b.round)
    .slice(0, count)
    .sort((a, b) => a.position - b.position)
    .map(({ part }) => part);
}
