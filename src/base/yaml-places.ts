import { type Document, isMap, isNode, isScalar, isSeq } from "yaml";

export type KeyPath = unknown[];

/** Where the last of the keys that exists is written. */
export function offsetOf(document: Document, keys: KeyPath): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const key of keys) {
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && item.key.value === key)
      : undefined;
    node = isSeq(node) ? node.items[key as number] : pair?.value;
    const written = pair?.key ?? node;
    if (isNode(written)) offset = written.range?.[0] ?? offset;
  }
  return offset;
}
