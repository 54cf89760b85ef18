// Questions about Rust source that its syntax tree answers.
import type { Node } from "../../languages/language";
import { rust } from "../../languages/rust";
import { withParser } from "../../syntax/parser";

export function withTree<T>(text: string, work: (root: Node) => T): Promise<T> {
  return withParser(rust.grammar, (parse) => work(parse(rust.mask?.(text) ?? text)));
}

/** The nodes that hold `offset`, innermost first. */
export function nodesAt(root: Node, offset: number): Node[] {
  const nodes: Node[] = [];
  for (let node = root.descendantForIndex(offset, offset + 1); node; node = node.parent) nodes.push(node);
  return nodes;
}

/** The text of the attributes above a node. */
export function attributesOf(node: Node): string {
  let text = "";
  for (let before = node.previousNamedSibling; before; before = before.previousNamedSibling) {
    if (before.type === "attribute_item") text += before.text;
    else if (!rust.comments.includes(before.type)) break;
  }
  return text;
}

/** `word` is an identifier. */
export function wordOffsets(text: string, word: string): number[] {
  const pattern = new RegExp(`(?<!\\p{XID_Continue})${word}(?!\\p{XID_Continue})`, "gu");
  return [...text.matchAll(pattern)].map(({ index }) => index);
}
