// Building blocks for the rules of every language.
import type { Declaration, Kind, Node, Rule, Scope } from "./outline-rules";

const LARGE_BLOCK_LINES = 10;

export function field(node: Node | null | undefined, name: string): Node | null {
  return node?.childForFieldName(name) ?? null;
}

export function childOfType(node: Node | null | undefined, ...types: string[]): Node | undefined {
  return node?.namedChildren.find((child) => types.includes(child.type));
}

export function childrenOfType(node: Node | null | undefined, ...types: string[]): Node[] {
  return node?.namedChildren.filter((child) => types.includes(child.type)) ?? [];
}

export function unquote(literal: Node): string {
  return literal.text.replace(/^\w*("""|'''|["'`])(.*)\1$/s, "$2");
}

export function isLarge(node: Node): boolean {
  return node.endPosition.row - node.startPosition.row + 1 >= LARGE_BLOCK_LINES;
}

/** A declaration named by the node's `name` field, which half-written code may lack. */
export function named(node: Node, kind: Kind, rest: Partial<Declaration> = {}): Declaration | undefined {
  const name = field(node, "name");
  return name ? { kind, name, node, ...rest } : undefined;
}

/** Extends the declarations that fill `inner` to the wrapper around it. */
export function wrapped(
  declarations: Declaration[],
  inner: Node | null | undefined,
  wrapper: Node,
): Declaration[] {
  return declarations.map((found) =>
    (found.extent ?? found.node).id === inner?.id ? { ...found, extent: wrapper } : found,
  );
}

export function block(node: Node, label: string): Declaration {
  return { kind: "block", name: label, node, signature: [label] };
}

/** Landmark rules for blocks that count only when they are large, from node type to label. */
export function largeBlocks(labels: Record<string, string>): Record<string, Rule> {
  const continuesChain = (node: Node): boolean =>
    /^(else|else_clause)$/.test(node.previousSibling?.type ?? "");
  return Object.fromEntries(
    Object.entries(labels).map(([type, label]): [string, Rule] => [
      type,
      (node) => (isLarge(node) && !continuesChain(node) ? block(node, label) : undefined),
    ]),
  );
}

/** The landmark rule for an inner function or class: the same as its declaration. */
export const inner: Rule = (node, scope) => scope.read(node);

/** The rule for a node that only wraps declarations, as a condition does. */
export const readChildren = (node: Node, scope: Scope): Declaration[] =>
  node.namedChildren.flatMap(scope.read);

/** One rule for several node types, given with spaces between them. */
export function sameRule(types: string, rule: Rule): Record<string, Rule> {
  return Object.fromEntries(types.split(" ").map((type) => [type, rule]));
}

/** State that the statements of one body share, such as a `private` section. */
export function perScope<T>(initial: () => T): (scope: Scope) => T {
  const states = new WeakMap<Scope, T>();
  return (scope) => {
    if (!states.has(scope)) states.set(scope, initial());
    return states.get(scope) as T;
  };
}

/** A child of one of these types, keywords and punctuation included. */
export function tokenOf(node: Node, ...types: string[]): Node | undefined {
  return node.children.find((child) => types.includes(child.type));
}

type Name = Declaration["name"] | null | undefined;

/** Makes declarations whose visibility `isPublic` gives. A name may be missing, or stand in backticks. */
export function declaring(
  isPublic: (node: Node) => boolean,
): (node: Node, kind: Kind, name: Name, rest?: Partial<Declaration>) => Declaration[] {
  return (node, kind, name, rest) => {
    if (!name) return [];
    const bare = typeof name !== "string" && name.text.startsWith("`") ? unquote(name) : name;
    return [{ kind, name: bare, node, public: isPublic(node), ...rest }];
  };
}

/** A large closure, labelled by the name that `call` calls. */
export function trailingClosure(call: Node | null, closure: Node): Declaration | undefined {
  if (!isLarge(closure)) return undefined;
  let callee = call?.firstNamedChild;
  while (callee?.type === "call_expression") callee = callee.firstNamedChild;
  while (callee?.type.startsWith("navigation_")) callee = callee.lastNamedChild;
  return block(closure, callee?.type.endsWith("identifier") ? callee.text : "closure");
}

/** For a `mask`: spaces in place of all but the line breaks. */
export const blank = (text: string): string => text.replace(/[^\r\n]/g, " ");
