// Questions about Go source that its syntax tree answers.

import { withModelledTree } from "../../semantics/parser-nodes";
import type { Node } from "../../syntax/outline-rules";
import { model } from "./model";
import { outline } from "./outline";

export const FUNCTIONS = ["function_declaration", "method_declaration", "func_literal"];

export function withTree<T>(text: string, work: (root: Node) => T): Promise<T> {
  return withModelledTree(text, outline, model, work);
}

export const codeIn = (node: Node | null | undefined): Node[] =>
  (node?.namedChildren ?? [])
    .flatMap((child) => (child.type === "statement_list" ? child.namedChildren : child))
    .filter(({ type }) => type !== "comment");

export const isExported = (name: string): boolean => /^\p{Lu}/u.test(name);
