import { availableParallelism } from "node:os";

/** Maps in order, with one item at a time on each core. After a failure it starts no more, and waits for the rest. */
export async function inParallel<T, R>(
  items: readonly T[],
  work: (item: T) => Promise<R>,
  limit: number = Infinity,
): Promise<R[]> {
  const results: R[] = [];
  const failures: unknown[] = [];
  const queue = items.entries();
  const worker = async (): Promise<void> => {
    for (const [index, item] of queue) if (!failures.length) results[index] = await work(item);
  };
  const count = Math.min(availableParallelism(), limit);
  await Promise.all(Array.from({ length: count }, () => worker().catch((error) => failures.push(error))));
  if (failures.length) throw failures[0];
  return results;
}
