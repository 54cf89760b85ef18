// Ways around a parser's tree that hold for every language.

import type { Range } from "../base/lines";
import type { Node } from "./outline-rules";

export const rangeOf = (node: Node): Range => ({ start: node.startIndex, end: node.endIndex });

/** Innermost first. */
export function ancestorsOf(node: Node): Node[] {
  const nodes: Node[] = [];
  for (let outer = node.parent; outer; outer = outer.parent) nodes.push(outer);
  return nodes;
}

export const enclosing = (node: Node, types: string[]): Node | undefined =>
  ancestorsOf(node).find(({ type }) => types.includes(type));

export const codeIn = (node: Node | null | undefined): Node[] =>
  (node?.namedChildren ?? []).filter(({ type }) => !type.endsWith("comment"));
