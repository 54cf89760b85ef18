// What a piece of Python does to variables, in the order of evaluation.

import { bindersOf, declarationOf, isBinder, isName, scopeOf } from "../../../semantics/scopes";
import type { Syntax } from "../../../syntax/tree";
import { COMPREHENSIONS, DEFINITIONS, isFirstIterable, model, scopeAround, statementAbout } from "../model";

export interface Access {
  name: string;
  node: Syntax;
  /** `declare` is an annotation with no value, which only makes the name local. */
  kind: "read" | "write" | "delete" | "declare";
  /** In a closure, which may run at any later time. */
  isDeferred?: boolean;
  /** A write that may be skipped. */
  isOptional?: boolean;
}

/** These use a generator up at once. */
const CONSUMERS = /^(sum|any|all|list|tuple|set|frozenset|dict|sorted|min|max)$|["']\.join$/;

const all = (nodes: (Syntax | undefined)[]): Access[] => nodes.flatMap((node) => (node ? inOrder(node) : []));
const optional = (accesses: Access[]): Access[] => accesses.map((one) => ({ ...one, isOptional: true }));
const deferred = (accesses: Access[]): Access[] => accesses.map((one) => ({ ...one, isDeferred: true }));

/** The nodes and keywords of some types that run in the scope of `roots`. */
export function ownNodes(roots: Syntax[], types: string): Syntax[] {
  return roots.flatMap((node) => [
    ...(node.is(types) ? [node] : []),
    ...ownNodes(
      node.parts.filter(({ field }) => field !== "body" || !node.is(DEFINITIONS)),
      types,
    ),
  ]);
}

export function declaredAs(keyword: "global" | "nonlocal", roots: Syntax[]): string[] {
  return ownNodes(roots, `${keyword}_statement`).flatMap(({ children }) => children.map(({ text }) => text));
}

export const parametersOf = (definition: Syntax): Syntax[] =>
  (definition.get("parameters")?.all() ?? []).filter(
    (name) => isBinder(name) && scopeOf(name) === definition,
  );

export const declares = (scope: Syntax, name: string): boolean => bindersOf(scope.source, name).has(scope);

function kindOf(name: Syntax): Access["kind"] {
  if (!isBinder(name)) return "read";
  const holder = name.through(model.patterns).parent as Syntax;
  if (holder.is("delete_statement")) return "delete";
  return holder.is("assignment") && !holder.get("right") ? "declare" : "write";
}

function inComprehension(node: Syntax): Access[] {
  const first = node.children[1]?.children.filter(isFirstIterable) ?? [];
  const [element, loop, ...clauses] = node.children;
  const rest = all([loop?.get("left"), ...clauses, element]);
  const isLazy = node.is("generator_expression") && !CONSUMERS.test(node.parent?.get("function")?.text ?? "");
  const bound = optional(rest.filter(({ kind }) => kind === "write"));
  return [...all(first), ...(isLazy ? [...bound, ...deferred(rest)] : optional(rest))];
}

function inOrder(node: Syntax): Access[] {
  const { children } = node;
  if (isName(node))
    return node.standsIn(model.exports ?? "") ? [] : [{ name: node.text, node, kind: kindOf(node) }];
  if (node.is(COMPREHENSIONS)) return inComprehension(node);
  const fields = (names: string): Access[] => all(names.split(" ").flatMap((name) => node.getAll(name)));
  switch (node.type) {
    case "function_definition":
    case "lambda":
      return [...fields("parameters return_type"), ...deferred(fields("body")), ...fields("name")];
    case "class_definition":
      return fields("superclasses body name");
    case "assignment": {
      const chain = [node];
      for (let right = node.get("right"); right?.is("assignment"); right = right.get("right"))
        chain.push(right);
      return all([chain.at(-1)?.get("right"), node.get("type"), ...chain.map((each) => each.get("left"))]);
    }
    case "augmented_assignment": {
      const target = fields("left");
      const reads = target.map((one): Access => ({ ...one, kind: "read" }));
      return [...reads, ...fields("right"), ...target.filter(({ kind }) => kind === "write")];
    }
    case "named_expression":
      return fields("value name");
    case "for_statement":
      return fields("right left body alternative");
    case "type_alias_statement":
      return [...deferred(fields("right")), ...fields("left")];
    case "boolean_operator":
    case "assert_statement":
      return [...all(children.slice(0, 1)), ...optional(all(children.slice(1)))];
    case "conditional_expression":
      return [...all([children[1]]), ...optional(all([children[0], children[2]]))];
    case "comparison_operator":
      return [...all(children.slice(0, 2)), ...optional(all(children.slice(2)))];
    default:
      return all(children);
  }
}

/** Those of the scope that `node` runs in, and of the scopes around it. Inner scopes' own variables are left out. */
export function accessesIn(node: Syntax | undefined): Access[] {
  if (!node) return [];
  const home = scopeAround(node);
  return inOrder(node).filter(({ node: name }) => {
    const [declaration, around] = [declarationOf(name), scopeAround(name)];
    if (around !== home && statementAbout(name, around)?.is("global_statement")) return false;
    return !declaration || scopeOf(declaration).contains(home);
  });
}
