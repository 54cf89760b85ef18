import { createHash } from "node:crypto";

const SEED = process.env.BENCH_SEED ?? "1";

/**
 * A seeded shuffle. Ranking by a hash of each item's key means that a new release of a corpus changes the
 * order only by the files that it adds or removes.
 */
export function shuffled<T>(items: readonly T[], key: (item: T) => string): T[] {
  const rank = (item: T) =>
    createHash("sha256")
      .update(`${SEED}:${key(item)}`)
      .digest()
      .readUIntBE(0, 6);
  return items
    .map((item) => ({ item, rank: rank(item) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}
