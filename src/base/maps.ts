// What `Map` lacks in Node 20.

interface Cache<K, V> {
  has(key: K): boolean;
  get(key: K): V | undefined;
  set(key: K, value: V): unknown;
}

/** The value in `cache` for `key`, made on first use. */
export function remembered<K, V>(cache: Cache<K, V>, key: K, make: () => NoInfer<V>): V {
  if (!cache.has(key)) cache.set(key, make());
  return cache.get(key) as V;
}

export function append<K, V>(lists: Map<K, V[]>, key: K, item: V): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

export function groupBy<K, V>(items: Iterable<V>, keyOf: (item: V) => K): Map<K, V[]> {
  const groups = new Map<K, V[]>();
  for (const item of items) append(groups, keyOf(item), item);
  return groups;
}
