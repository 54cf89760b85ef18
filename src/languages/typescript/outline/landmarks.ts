import type { Declaration, Node, Rule, Scope } from "../../../syntax/outline-rules";
import { block, field, inner, isLarge, largeBlocks, sameRule, unquote } from "../../../syntax/rules";
import { FUNCTION_VALUES, parameterNames } from "./values";

const REACT_HOOK = /^(?:React\.)?(use(?:Layout|Insertion)?Effect|useMemo|useCallback)$/;
const TEST_CALL = /^(?:[xf]?(describe|suite|context)|[xf]?it|test)\b(\.describe\b)?/;

function callback(node: Node, call: Node): Declaration | undefined {
  const callee = field(call, "function")?.text ?? "";
  const first = node.parent?.firstNamedChild;
  const literal = first?.type === "string" || first?.type === "template_string" ? first : undefined;
  const test = TEST_CALL.exec(callee);
  if (test && literal) {
    const title = unquote(literal);
    return {
      kind: test[1] || test[2] ? "suite" : "test",
      name: title,
      node: call,
      signature: [`${test[0]} "${title}"`],
    };
  }
  const hook = REACT_HOOK.exec(callee)?.[1];
  if (hook) return block(call, hook);
  if (!isLarge(node)) return undefined;
  // A chain's earlier calls are code, and span other lines: only its last name is used.
  if (!/^[\w$.]+$/.test(callee))
    return block(node, `${field(field(call, "function"), "property")?.text ?? "function"}(…)`);
  return { ...block(call, callee), signature: [`${callee}(`, literal ?? "…", ")"] };
}

const isCallable = (found: Declaration): boolean => found.parameters !== undefined;

function functionValue(node: Node, scope: Scope): Declaration | Declaration[] | undefined {
  const holder = node.parent as Node;
  if (holder.type === "arguments") return callback(node, holder.parent as Node);
  if (holder.type === "pair") return scope.read(holder).filter(isCallable);
  if (holder.type === "variable_declarator") {
    const name = field(holder, "name") as Node;
    const signature: Declaration["signature"] = [[holder, field(node, "body")]];
    const isAlone = holder.parent?.namedChild(1) === null;
    return {
      kind: "function",
      name,
      node: isAlone ? (holder.parent as Node) : holder,
      signature,
      parameters: parameterNames(node),
    };
  }
  const name = field(node, "name") ?? field(field(holder, "left"), "property");
  if (name)
    return {
      kind: "function",
      name,
      node,
      signature: [name, field(node, "parameters") ?? "(…)"],
      parameters: parameterNames(node),
    };
  return isLarge(node) ? block(node, "function") : undefined;
}

const jsxTree: Rule = (node) =>
  isLarge(node) && node.parent?.type !== "jsx_element"
    ? block(node, `JSX <${field(field(node, "open_tag") ?? node, "name")?.text ?? ""}>`)
    : undefined;

export const landmarks: Record<string, Rule> = {
  ...largeBlocks({
    if_statement: "if",
    for_statement: "for",
    for_in_statement: "for",
    while_statement: "while",
    do_statement: "do/while",
    switch_statement: "switch",
  }),
  ...sameRule(FUNCTION_VALUES.join(" "), functionValue),
  try_statement: (node) => block(node, field(node, "handler") ? "try/catch" : "try/finally"),
  jsx_element: jsxTree,
  function_declaration: inner,
  generator_function_declaration: inner,
  class_declaration: inner,
  method_definition: inner,
};
