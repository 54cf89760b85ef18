// What the code around one read of a variable does with its value.

import { holds } from "../../base/lines";
import type { Syntax } from "../../syntax/tree";
import { callOf } from "./calls";
import type { Source } from "./source";

export interface Argument {
  kind: "passed";
  /** The called name, and that with its qualifiers. */
  name: Syntax;
  callee: Syntax;
  /** Unknown after a spread. */
  position?: number;
  keyword?: string;
}

type Destination =
  | Argument
  | { kind: "aliased"; alias: Syntax; target: Syntax }
  | { kind: "returned" | "stored"; target?: Syntax };

/** Their value is that of their operand. */
const SAME_VALUE =
  /^((parenthesized|non_null|as|satisfies|await|reference|try|type_assertion|type_cast|cast|jsx)_expression|await|expression|variable_name|boolean_operator)$/;
const SPREAD = /^(spread_element|(list|dictionary)_splat|variadic_(argument|unpacking)|splat_argument)$/;
const ARGUMENT = /^((keyword_|value_|call_)?argument|jsx_attribute)$/;
const ARGUMENTS = /^(arguments|argument_list|value_arguments)$/;
const ASSIGNMENT =
  /^(assignment(_expression|_statement)?|(variable|init)_declarator|(short_var|let|property|variable)_declaration|variable_declaration_statement|var_spec|va[lr]_definition|named_expression)$/;
const LIST = /^(expression_list|pattern_list|variable_list)$/;
const LITERAL =
  /^(pair|object|array|list|tuple|set|literal_element|(shorthand_)?field_initializer|(array|tuple)_expression|array_element_initializer)$/;

const AROUND_PARTS =
  /^(dictionary|keyed_element|literal_value|composite_literal|field_initializer_list|struct_expression)$/;

function keepsValue(node: Syntax, parent: Syntax): boolean {
  const operator = parent.parts.find(({ field }) => field === "operator")?.type ?? "";
  if (/^(ternary|conditional)_expression$/.test(parent.type))
    return node.field !== "condition" && node.sibling(-1)?.type !== "if";
  if (parent.type === "binary_expression") return operator === "??" || operator === "||";
  if (/^(unary|pointer)_expression$/.test(parent.type)) return /^[&*]$/.test(parent.parts[0]?.type ?? "");
  return SAME_VALUE.test(parent.type) || SPREAD.test(parent.type);
}

/** The name that `call` calls, which is the last such before `offset`. */
function calleeOf(
  call: Syntax,
  offset: number,
  source: Source,
): Pick<Argument, "name" | "callee"> | undefined {
  const from = call.type === "token_tree" ? (call.parent as Syntax).start : call.start;
  for (const name of source.names.filter(({ start }) => from <= start && start < offset).reverse()) {
    const found = callOf(name, source.text);
    if (found?.node === call) return { name, callee: found.callee };
  }
  return undefined;
}

/** A macro's argument counts if it is the name alone, or a reference to it. */
function inTokens(name: Syntax, list: Syntax, source: Source): Argument | undefined {
  const before = list.parts.slice(0, list.parts.indexOf(name));
  const isAlone =
    /^[,([{]$/.test(before.findLast(({ type }) => !/^(&|mutable_specifier)$/.test(type))?.type ?? "") &&
    /^[,)\]}]$/.test(name.sibling(1)?.type ?? "");
  const call = list.parent?.type === "macro_invocation" ? list.parent : list;
  const called = isAlone ? calleeOf(call, list.start, source) : undefined;
  return called && { kind: "passed", ...called, position: before.filter(({ type }) => type === ",").length };
}

function asArgument(value: Syntax, source: Source): Argument | undefined {
  const parent = value.parent as Syntax;
  // Go's grammar takes `f[T](x)` for a conversion.
  if (value.standsIn("type_conversion_expression.operand")) {
    const called = calleeOf(parent, value.start, source);
    return called && { kind: "passed", ...called, position: 0 };
  }
  const isLabelled =
    /^(pair|assignment_expression)$/.test(parent.type) &&
    /^(value|right)$/.test(value.field ?? "") &&
    (parent.type === "pair" || source.language.assignsArguments);
  const item = ARGUMENT.test(parent.type) || isLabelled ? parent : value;
  const list = item.parent;
  const isBare = /^(call_argument|jsx_attribute)$/.test(item.type);
  if (!list || !(isBare || ARGUMENTS.test(list.type))) return undefined;
  const call = isBare ? list : list.parent?.type === "call_suffix" ? list.parent.parent : list.parent;
  const called = call && calleeOf(call, item.start, source);
  if (!called) return undefined;
  const [label] = item === value ? [] : item.children;
  if (label && label !== value) return { kind: "passed", ...called, keyword: source.textOf(label) };
  const items = list.children.filter(({ type }) => !isBare || type === item.type);
  const position = items.indexOf(item);
  const isKnown = !items
    .slice(0, position + 1)
    .some(({ type }) => SPREAD.test(type) && type !== "variadic_argument");
  return { kind: "passed", ...called, position: isKnown ? position : undefined };
}

function asAssigned(value: Syntax, source: Source): Destination | undefined {
  const side = LIST.test(value.parent?.type ?? "") ? (value.parent as Syntax) : value;
  const statement = side.parent;
  if (!statement || !ASSIGNMENT.test(statement.type) || !/^:?=$/.test(side.sibling(-1)?.type ?? ""))
    return undefined;
  const left = statement.get("left name pattern declarator") ?? (statement.children[0] as Syntax);
  const targets = LIST.test(left.type)
    ? left.children
    : statement.type === "var_spec"
      ? statement.parts.filter(({ field }) => field === "name")
      : [left];
  const position = side === value ? 0 : side.children.indexOf(value);
  const target = targets[position];
  if (!target || source.textOf(target) === "_") return undefined;
  const names = source.names.filter(({ start }) => holds(target, start));
  const isDeclared = /^(variable_declaration|pointer_declarator)$/.test(target.type);
  const alias = isDeclared
    ? (target.get("name") ?? names[0])
    : source.textOf(target).replace(/^\$/, "") === source.textOf(names[0] ?? statement)
      ? names[0]
      : undefined;
  const isLocal = alias && (!source.model || source.localOf(alias));
  if (isLocal) return { kind: "aliased", alias, target: alias };
  // Taking a value apart does not pass it on.
  return /pattern$/.test(target.type) ? undefined : { kind: "stored", target };
}

function isReturned(value: Syntax, source: Source): boolean {
  const node = value.parent?.type === "expression_list" ? value.parent : value;
  const { parent } = node;
  if (!parent) return false;
  if (/^(return|yield)(_statement|_expression)?$/.test(parent.type) || node.sibling(-1)?.type === "return")
    return true;
  if (node.standsIn("arrow_function.body function_body function_definition.body")) return true;
  // The last expression of a body, also through the branches of an `if` or a `match`.
  if (!source.language.returnsLastValue) return false;
  if (node.standsIn("function_item.body method.body")) return true;
  const isTail =
    (/^(block|indented_block|body_statement|else_clause|expression_statement)$/.test(parent.type) &&
      parent.children.at(-1) === node &&
      node.sibling(1)?.type !== ";") ||
    node.standsIn(
      "if_expression.consequence if_expression.alternative match_arm.value match_block match_expression.body",
    );
  return isTail && isReturned(parent, source);
}

/** A value in a literal goes where the literal does. */
function asPart(value: Syntax, source: Source): Destination {
  let whole = value;
  while (
    whole.parent &&
    (LITERAL.test(whole.parent.type) ||
      AROUND_PARTS.test(whole.parent.type) ||
      keepsValue(whole, whole.parent))
  )
    whole = whole.parent;
  return isReturned(whole, source) ? { kind: "returned" } : { kind: "stored" };
}

export function destinationOf(name: Syntax, source: Source): Destination | undefined {
  if (name.parent?.type === "token_tree") return inTokens(name, name.parent, source);
  let value = name;
  while (value.parent && keepsValue(value, value.parent)) value = value.parent;
  if (!value.parent) return undefined;
  if (isReturned(value, source)) return { kind: "returned" };
  if (value.standsIn("send_statement.value")) return { kind: "stored", target: value.parent.get("channel") };
  const isInLiteral = LITERAL.test(value.parent.type) && value.field !== "key";
  return (
    asArgument(value, source) ??
    asAssigned(value, source) ??
    (isInLiteral ? asPart(value, source) : undefined)
  );
}
