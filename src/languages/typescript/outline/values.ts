// What a name is declared to be, going by the expression that it is given.
import type { Declaration, Node, Piece } from "../../../syntax/outline-rules";
import { childOfType, field, tokenOf } from "../../../syntax/rules";

export const FUNCTION_VALUES = ["arrow_function", "function_expression", "generator_function"];
const WRAPPERS = ["parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"];

export function unwrap(value: Node | null | undefined): Node | null | undefined {
  let inner = value;
  while (inner && WRAPPERS.includes(inner.type))
    inner = inner.namedChildren.find((child) => child.type !== "comment");
  return inner;
}

/** The names that a pattern such as `{ a, b: [c = 1] }` binds. */
export function boundNames(pattern: Node | null): Node[] {
  if (!pattern) return [];
  if (/^(identifier|shorthand_property_identifier_pattern|this)$/.test(pattern.type)) return [pattern];
  if (/^(object|array|rest)_pattern$/.test(pattern.type)) return pattern.namedChildren.flatMap(boundNames);
  return boundNames(field(pattern, "pattern") ?? field(pattern, "left") ?? field(pattern, "value"));
}

export function parameterNames(callable: Node): string[] {
  const list = field(callable, "parameters")?.namedChildren ?? [field(callable, "parameter")];
  return list.flatMap((parameter) => {
    const pattern = field(parameter, "pattern") ?? field(parameter, "left") ?? parameter;
    if (pattern?.type === "identifier") return pattern.text;
    const names = boundNames(pattern)
      .map((name) => name.text)
      .join(", ");
    if (pattern?.type === "rest_pattern") return `...${names}`;
    if (pattern?.type === "object_pattern") return `{${names}}`;
    return pattern?.type === "array_pattern" ? `[${names}]` : [];
  });
}

/** The function that `value` is, also behind React's `memo` and `forwardRef`. */
function functionOf(value: Node | null | undefined): Node | undefined {
  if (value && FUNCTION_VALUES.includes(value.type)) return value;
  const isComponent =
    value?.type === "call_expression" &&
    /^(\w+\.)?(memo|forwardRef)$/.test(field(value, "function")?.text ?? "");
  return isComponent ? functionOf(field(value, "arguments")?.firstNamedChild) : undefined;
}

/** Refines `plain`, whose signature stops before the value, for a function, a class or an object. */
export function withValue(
  plain: Declaration & { signature: Piece[] },
  given: Node | null | undefined,
  operator: string = " = ",
): Declaration {
  const value = unwrap(given);
  const callable = functionOf(value);
  if (callable) {
    const body = field(callable, "body");
    const arrow = tokenOf(callable, "=>");
    return {
      ...plain,
      kind: plain.kind === "field" || plain.owner ? "method" : "function",
      signature: [...plain.signature, operator, [callable, arrow ?? body], arrow ? " =>" : ""],
      parameters: parameterNames(callable),
      body,
    };
  }
  if (value?.type === "class") {
    const members = childOfType(value, "class_body");
    return { ...plain, kind: "class", signature: [...plain.signature, operator, [value, members]], members };
  }
  return value?.type === "object" ? { ...plain, members: value } : { ...plain, body: value };
}
