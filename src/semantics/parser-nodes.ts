// The model's answers for code that edits by the parser's own nodes, which keep comments and punctuation.

import { Lines } from "../base/lines";
import type { Node, OutlineRules } from "../syntax/outline-rules";
import { withParser } from "../syntax/parser";
import type { Syntax } from "../syntax/tree";
import type { Model, ModelledFile } from "./model";
import { parseModelled } from "./model";
import { declarationOf, isBinder, isLocal, lookUp, scopeOf } from "./scopes";

const files = new WeakMap<Node["tree"], () => ModelledFile>();

/** Parses `text`. The functions below work on its nodes until `work` returns. */
export function withModelledTree<T>(
  text: string,
  language: OutlineRules,
  model: Model,
  work: (root: Node) => T,
): Promise<T> {
  return withParser(language.grammar, (parse) => {
    const root = parse(language.mask?.(text) ?? text);
    let file: ModelledFile | undefined;
    files.set(root.tree, () => (file ??= parseModelled(parse, "", new Lines(text), language, model)));
    return work(root);
  });
}

const fileHolding = (node: Node): ModelledFile => (files.get(node.tree) as () => ModelledFile)();

const nodeOf = ({ start, end }: Syntax, { tree }: Node): Node =>
  tree.rootNode.descendantForIndex(start, end) as Node;

/** The declaration of the local variable or parameter that `text` means at `node`. */
export function localAt(node: Node, text: string = node.text): Node | undefined {
  const at = fileHolding(node).root.at(node.startIndex);
  const found = at.text === text ? declarationOf(at) : lookUp(text, at);
  return found && isLocal(found) ? nodeOf(found, node) : undefined;
}

/** The names that a statement, a clause or a parameter declares for the code after it. */
export function declaredBy(node: Node | null | undefined): Node[] {
  if (!node) return [];
  const isInside = ({ start, end }: Syntax): boolean => start >= node.startIndex && end <= node.endIndex;
  const outer = fileHolding(node)
    .root.at(node.startIndex)
    .path()
    .find(({ end }) => end >= node.endIndex) as Syntax;
  const names = outer.all().filter((name) => isInside(name) && isBinder(name) && !isInside(scopeOf(name)));
  return names.map((name) => nodeOf(name, node));
}
