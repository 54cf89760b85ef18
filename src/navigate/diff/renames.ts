// Joins a deleted file and an added one that are much the same. Git cannot, where the new one is untracked.

import { append } from "../../base/maps";
import type { FilePair, Version } from "./changed-files";

/** A line that more files than this have says nothing, and would make the work quadratic. */
const COMMON = 20;

/** The share of the larger side that two sides have in common, from which on they are the same thing. */
export const ALIKE = 0.5;

function featuresOf({ bytes, id }: Version): Set<string> {
  if (!bytes || bytes.includes(0)) return new Set(id ? [id] : []);
  const lines = bytes
    .toString("latin1")
    .replace(/[ \t\r]+/g, "")
    .split("\n");
  return new Set(lines.filter((line) => /[\w\x80-\xff]/.test(line)));
}

export function joinRenames(pairs: FilePair[]): FilePair[] {
  const deleted = pairs.filter(({ after }) => !after);
  const sizes = new Map<FilePair, number>();
  const holders = new Map<string, FilePair[]>();
  for (const pair of deleted) {
    const features = featuresOf(pair.before as Version);
    sizes.set(pair, features.size);
    for (const feature of features) append(holders, feature, pair);
  }
  const candidates: { gone: FilePair; added: FilePair; score: number }[] = [];
  for (const added of pairs.filter(({ before }) => !before)) {
    const features = featuresOf(added.after as Version);
    const shared = new Map<FilePair, number>();
    let common = 0;
    for (const feature of features) {
      const files = holders.get(feature) ?? [];
      if (files.length > COMMON) common++;
      else for (const gone of files) shared.set(gone, (shared.get(gone) ?? 0) + 1);
    }
    for (const [gone, count] of shared) {
      const score = count / (Math.max(features.size, sizes.get(gone) as number) - common);
      if (score >= ALIKE) candidates.push({ gone, added, score });
    }
  }
  const joined = new Set<FilePair>();
  for (const { gone, added } of candidates.sort((a, b) => b.score - a.score)) {
    if (joined.has(gone) || added.before) continue;
    joined.add(gone);
    added.before = gone.before;
  }
  return pairs.filter((pair) => !joined.has(pair));
}
