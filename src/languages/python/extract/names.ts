// What a piece of Python does to the names of its scope, in the order of evaluation.

import type { Node } from "../../../syntax/outline-rules";
import { field } from "../../../syntax/rules";
import { codeIn } from "../../../syntax/nodes";

export interface Use {
  name: string;
  node: Node;
  /** `declare` is an annotation with no value, which only makes the name local. */
  kind: "read" | "write" | "delete" | "declare";
  /** In a closure, which may run at any later time. */
  isDeferred?: boolean;
  /** A write that may be skipped. */
  isOptional?: boolean;
}

const COMPREHENSION = /_comprehension$|^generator_expression$/;
const TARGET_GROUP = /^(pattern_list|expression_list|tuple|list|(tuple|list|list_splat)_pattern|list_splat)$/;
const CONSUMERS = /^(sum|any|all|list|tuple|set|frozenset|dict|sorted|min|max)$|["']\.join$/;
export const SCOPES = ["function_definition", "lambda", "class_definition"];

const use = (node: Node, kind: Use["kind"]): Use => ({ name: node.text, node, kind });
const all = (nodes: (Node | null | undefined)[]): Use[] => nodes.flatMap(usesIn);
const optional = (uses: Use[]): Use[] => uses.map((one) => ({ ...one, isOptional: true }));
const deferred = (uses: Use[]): Use[] => uses.map((one) => ({ ...one, isDeferred: true }));

/** The nodes of some types that run in the scope of `roots`. */
export function ownNodes(roots: Node[], types: string[]): Node[] {
  return roots.flatMap((node) => [
    ...(types.includes(node.type) ? [node] : []),
    ...ownNodes(
      node.children.filter(({ id }) => !SCOPES.includes(node.type) || id !== field(node, "body")?.id),
      types,
    ),
  ]);
}

export function declaredAs(keyword: "global" | "nonlocal", roots: Node[]): string[] {
  return ownNodes(roots, [`${keyword}_statement`]).flatMap(({ namedChildren }) =>
    namedChildren.filter(({ type }) => type === "identifier").map(({ text }) => text),
  );
}

export function targetsIn(node: Node | null, kind: Use["kind"] = "write"): Use[] {
  if (node?.type === "identifier") return [use(node, kind)];
  return node && (TARGET_GROUP.test(node.type) || /^(as_pattern_target|parenthesized_)/.test(node.type))
    ? node.namedChildren.flatMap((child) => targetsIn(child, kind))
    : usesIn(node);
}

export function parametersOf(definition: Node): Node[] {
  const nameOf = (node: Node | null): Node[] =>
    !node ? [] : node.type === "identifier" ? [node] : nameOf(node.firstNamedChild);
  return field(definition, "parameters")?.namedChildren.flatMap(nameOf) ?? [];
}

/** The names that a function or class binds for itself. */
export function localsOf(definition: Node, uses: Use[]): Set<string> {
  const body = [field(definition, "body") as Node];
  const foreign = [...declaredAs("global", body), ...declaredAs("nonlocal", body)];
  const bound = uses.filter(({ kind, isDeferred }) => kind !== "read" && !isDeferred).map(({ name }) => name);
  return new Set(
    [...parametersOf(definition).map(({ text }) => text), ...bound].filter((name) => !foreign.includes(name)),
  );
}

function definitionUses(node: Node): Use[] {
  const [body, name] = [field(node, "body") as Node, field(node, "name")];
  const inner = usesIn(body);
  const hidden = new Set([...localsOf(node, inner), ...declaredAs("global", [body])]);
  const parameters = field(node, "parameters")?.namedChildren ?? [];
  const header = all([
    ...parameters.flatMap((one) => [field(one, "value"), field(one, "type")]),
    ...[field(node, "return_type"), field(node, "superclasses")],
  ]);
  // Methods do not see the names of their class.
  const free =
    node.type === "class_definition"
      ? inner.filter((one) => one.isDeferred || !hidden.has(one.name))
      : deferred(inner.filter((one) => !hidden.has(one.name)));
  return [...header, ...free, ...(name ? [use(name, "write")] : [])];
}

function comprehensionUses(node: Node): Use[] {
  const loops = node.namedChildren.filter(({ type }) => type === "for_in_clause");
  const own = loops.flatMap((loop) => targetsIn(field(loop, "left"))).filter(({ kind }) => kind === "write");
  const first = all(loops[0]?.childrenForFieldName("right") ?? []);
  const rest = all([...node.namedChildren.slice(1), node.firstNamedChild]).filter(
    (one) => !own.some(({ name }) => name === one.name) && !first.some(({ node }) => node.id === one.node.id),
  );
  const isLazy =
    node.type === "generator_expression" &&
    !CONSUMERS.test(field(node.parent as Node, "function")?.text ?? "");
  const bound = optional(rest.filter(({ kind }) => kind === "write"));
  return [...first, ...(isLazy ? [...bound, ...deferred(rest)] : optional(rest))];
}

function patternUses(node: Node): Use[] {
  if (node.type === "identifier") return [use(node, "write")];
  const [head, ...rest] = node.namedChildren;
  if (node.type === "dotted_name")
    return [use(head as Node, rest.length || node.parent?.type === "class_pattern" ? "read" : "write")];
  return (node.type === "keyword_pattern" ? rest : node.namedChildren).flatMap(patternUses);
}

function assignmentUses(node: Node): Use[] {
  const targets: (Node | null)[] = [];
  let value: Node | null = node;
  for (; value?.type === "assignment"; value = field(value, "right")) targets.push(field(value, "left"));
  const bound = targets.flatMap((target) => targetsIn(target, value ? "write" : "declare"));
  return [...all([value, field(node, "type")]), ...bound];
}

export function usesIn(node: Node | null | undefined): Use[] {
  if (!node) return [];
  if (SCOPES.includes(node.type)) return node.isNamed ? definitionUses(node) : [];
  if (COMPREHENSION.test(node.type)) return comprehensionUses(node);
  const children = codeIn(node);
  const [left, right] = [field(node, "left"), field(node, "right")];
  switch (node.type) {
    case "identifier":
      return [use(node, "read")];
    case "attribute":
    case "member_type":
      return usesIn(children[0]);
    case "keyword_argument":
      return usesIn(field(node, "value"));
    case "assignment":
      return assignmentUses(node);
    case "augmented_assignment":
      return [...all([left, right]), ...(left?.type === "identifier" ? targetsIn(left) : [])];
    case "named_expression":
      return [...usesIn(field(node, "value")), ...targetsIn(field(node, "name"))];
    case "for_statement":
      return [
        ...usesIn(right),
        ...targetsIn(left),
        ...all([field(node, "body"), field(node, "alternative")]),
      ];
    case "as_pattern_target":
      return children.length ? targetsIn(node) : [use(node, "write")];
    case "delete_statement":
      return children.flatMap((child) => targetsIn(child, "delete"));
    case "type_alias_statement":
      return [
        ...deferred(usesIn(right)),
        ...usesIn(left)
          .slice(0, 1)
          .map(({ node }) => use(node, "write")),
      ];
    case "import_statement":
    case "import_from_statement":
      return node
        .childrenForFieldName("name")
        .flatMap((name) => targetsIn(field(name, "alias") ?? name.firstNamedChild));
    case "global_statement":
    case "nonlocal_statement":
      return [];
    case "case_pattern":
      return patternUses(node);
    case "boolean_operator":
      return [...usesIn(left), ...optional(usesIn(right))];
    case "conditional_expression":
      return [...usesIn(children[1]), ...optional(all([children[0], children[2]]))];
    case "comparison_operator":
      return [...all(children.slice(0, 2)), ...optional(all(children.slice(2)))];
    case "assert_statement":
      return [...usesIn(children[0]), ...optional(usesIn(children[1]))];
    default:
      return all(children);
  }
}
