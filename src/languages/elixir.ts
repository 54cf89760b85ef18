// In Elixir's grammar every definition is a call, such as `def`, and every attribute is the operator `@`.

import { codeIn } from "../syntax/nodes";
import type { Declaration, Kind, Node, OutlineRules, Rule } from "../syntax/outline-rules";
import { block, childOfType, field, isLarge, unquote } from "../syntax/rules";

const MODULES: Record<string, Kind> = { defmodule: "class", defprotocol: "interface", defimpl: "impl" };
const FUNCTION = /^def(macro|guard|n)?p?$|^defdelegate$/;
const IMPORT = /^(alias|import|require|use)$/;
const BRANCH = /^(if|unless|case|cond|with|for|try|receive|quote)$/;
/** The attributes that describe the definition below them. */
const ANNOTATION = /^(doc|typedoc|spec|impl|deprecated|since|tag|dialyzer)$/;
/** The attributes that set something of the module, and are no constants. */
const SETTING =
  /^(moduledoc|moduletag|describetag|behaviour|compile|derive|enforce_keys|optional_callbacks|external_resource|(before|after)_compile|on_\w+)$/;

const keywordOf = (call: Node | null | undefined): string => field(call, "target")?.text ?? "";
const argumentsOf = (call: Node | null | undefined): Node[] => codeIn(childOfType(call, "arguments"));
const attributeOf = (node: Node | null): Node | null =>
  node?.type === "unary_operator" && node.text[0] === "@" ? field(node, "operand") : null;
/** The left side of `a when b` or `a :: b`. */
const withoutSuffix = (node: Node | undefined): Node | undefined =>
  /^(when|::)$/.test(field(node, "operator")?.text ?? "")
    ? withoutSuffix(field(node, "left") ?? undefined)
    : node;

function firstAnnotation(node: Node): Node | undefined {
  let first: Node | undefined;
  for (let above = node.previousNamedSibling; above; above = above.previousNamedSibling) {
    if (ANNOTATION.test(keywordOf(attributeOf(above)))) first = above;
    else if (above.type !== "comment") break;
  }
  return first;
}

/** The name and the parameters in a head such as `add(a, b) when a > 0`, or `a <> b`. */
function headOf(call: Node | null | undefined): { name: Node; parameters: Node[] } | undefined {
  const head = withoutSuffix(argumentsOf(call)[0]);
  if (!head) return undefined;
  const operator = field(head, "operator");
  return operator
    ? { name: operator, parameters: codeIn(head) }
    : { name: field(head, "target") ?? head, parameters: argumentsOf(head) };
}

function definition(node: Node): Declaration | undefined {
  const head = headOf(node);
  if (!head) return undefined;
  let next = node.nextNamedSibling;
  while (next?.type === "comment" || ANNOTATION.test(keywordOf(attributeOf(next))))
    next = next?.nextNamedSibling ?? null;
  return {
    kind: "function",
    name: head.name,
    node,
    first: firstAnnotation(node),
    public: !keywordOf(node).endsWith("p"),
    signature: [keywordOf(node), " ", argumentsOf(node)[0] as Node],
    parameters: head.parameters.map(
      (parameter) =>
        (field(parameter, "operator")?.text === "\\\\" ? (field(parameter, "left") as Node) : parameter).text,
    ),
    body: childOfType(node, "do_block"),
    // The clauses of one function are one symbol.
    overload: FUNCTION.test(keywordOf(next)) && headOf(next)?.parameters.length === head.parameters.length,
  };
}

const call: Rule = (node, scope) => {
  const [keyword, [first], body] = [keywordOf(node), argumentsOf(node), childOfType(node, "do_block")];
  const kind = Object.hasOwn(MODULES, keyword) ? MODULES[keyword] : undefined;
  if (kind && first) return { kind, name: first, node, members: body };
  if (FUNCTION.test(keyword)) return definition(node);
  if (IMPORT.test(keyword) && first) {
    const listed = codeIn(field(first, "right")).map(({ text }) => `${field(first, "left")?.text}.${text}`);
    scope.file.imports.push(...(listed.length ? listed : [first.text]));
  }
  if (/^def(struct|exception)$/.test(keyword))
    return { kind: "type", name: keyword, node, signature: [keyword] };
  if (first?.type === "string" && /^(test|property|describe)$/.test(keyword)) {
    const common = {
      name: unquote(first),
      node,
      first: firstAnnotation(node),
      signature: [`${keyword} ${first.text}`],
    };
    return keyword === "describe" ? { ...common, kind: "suite", members: body } : { ...common, kind: "test" };
  }
  // Definitions may stand under a condition, or be made in a loop.
  const inner = codeIn(body).flatMap((each) => (each.type === "else_block" ? codeIn(each) : each));
  return BRANCH.test(keyword) ? inner.flatMap(scope.read) : undefined;
};

const attribute: Rule = (node) => {
  const operand = attributeOf(node);
  const [keyword, head] = [keywordOf(operand), headOf(operand)];
  if (!head || ANNOTATION.test(keyword) || SETTING.test(keyword)) return undefined;
  const common = { name: head.name, node, first: firstAnnotation(node) };
  if (/^(typep?|opaque)$/.test(keyword))
    return {
      ...common,
      kind: "type",
      public: keyword !== "typep",
      signature: [`@${keyword} `, withoutSuffix(argumentsOf(operand)[0]) as Node],
    };
  if (/^(macro)?callback$/.test(keyword)) return { ...common, kind: "function" };
  return {
    kind: "constant",
    name: field(operand, "target") as Node,
    node,
    public: false,
    signature: [`@${keyword}`],
  };
};

export const outline: OutlineRules = {
  grammar: "elixir",
  publicMeans: "not defined with `defp` or its like",
  hasOverloads: true,
  closer: "end",
  returnsLastValue: true,
  comments: ["comment"],
  opaque: ["string", "charlist", "sigil", "anonymous_function"],
  strings: ["string", "charlist", "sigil"],
  editing: { indent: "  " },
  declarations: { call, unary_operator: attribute },
  landmarks: {
    call(node) {
      const keyword = keywordOf(node);
      if (FUNCTION.test(keyword)) return definition(node);
      return BRANCH.test(keyword) && isLarge(node) ? block(node, keyword) : undefined;
    },
  },
};
