// Questions about Rust source that its syntax tree answers.

import { withModelledTree } from "../../semantics/parser-nodes";
import { ancestorsOf } from "../../syntax/nodes";
import type { Node } from "../../syntax/outline-rules";
import { field } from "../../syntax/rules";
import { model } from "./model";
import { outline } from "./outline";

export function withTree<T>(text: string, work: (root: Node) => T): Promise<T> {
  return withModelledTree(text, outline, model, work);
}

/** The nodes that hold `offset`, innermost first. */
export function nodesAt(root: Node, offset: number): Node[] {
  const node = root.descendantForIndex(offset, offset + 1);
  return node ? [node, ...ancestorsOf(node)] : [];
}

/** The text of the attributes above a node. */
export function attributesOf(node: Node): string {
  let text = "";
  for (let before = node.previousNamedSibling; before; before = before.previousNamedSibling) {
    if (before.type === "attribute_item") text += before.text;
    else if (!outline.comments.includes(before.type)) break;
  }
  return text;
}

/** For `nodesAt` a name: whether it is that of an item, a field or a variant. */
export function isDeclared([name, parent]: Node[]): boolean {
  return (
    /_(item|declaration|variant|definition)$/.test(parent?.type ?? "") &&
    field(parent, "name")?.id === name?.id
  );
}

/** For `nodesAt` a declared name: what it is a member of. */
export const holderOf = (nodes: Node[]): Node | undefined =>
  nodes.slice(2).find(({ type }) => /^(impl|trait|struct|enum)_item$/.test(type));
