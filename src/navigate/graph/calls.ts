// Tells a call from any other use of a name, by the syntax. The grammars share most of their node types.
import type { Syntax } from "../../syntax/tree";

/** The last name in one of these is what it means. */
const MEMBER =
  /^((member|field|selector|navigation|(dot|method)_index|conditional_access|member_(access|binding))_expression|attribute|navigation_suffix|field_access|scope_resolution|(scoped|scoped_type|qualified|nested)_identifier|qualified_(name|type))$/;
/** The first child of one of these is what it means. */
const WRAPPER =
  /^(generic_(function|name|type)|template_(function|method|type)|(parenthesized|non_null|instantiation)_expression|expression|command_name|type_name|user_(defined_)?type)$/;
/** `await f<T>(x)` is parsed as a call of `await f`. */
const AWAITED = "await_expression";
const CALLEES = `call_expression.function call.function call.method invocation_expression.function function_call.name
  function_call_expression.function member_call_expression.name nullsafe_member_call_expression.name
  scoped_call_expression.name method_invocation.name command.name macro_invocation.macro emit_statement.name
  new_expression.constructor new_expression.type new_expression.name object_creation_expression.type
  jsx_opening_element.name jsx_self_closing_element.name type_conversion_expression.type`;
/** The callee is their first named child, in no field. */
const CALLS_FIRST =
  /^(call_expression|decorator|modifier_invocation|object_creation_expression|instance_expression|constructor_(invocation|expression))$/;
const IMPORT =
  /^(import(_(statement|from_statement|declaration|header))?|(namespace_)?use_declaration|using_directive)$/;
const ACCESS = /^(\.|\?\.|&\.|->|\?->|::)$/;

export interface Call {
  node: Syntax;
  /** The name with its qualifiers and type arguments. */
  callee: Syntax;
  /** It is `name[x](…)`, which calls the name only if that is a generic function. */
  isIndexed?: boolean;
}

/** The `m` of `x["m"]`. */
export function isQuotedKey({ type, start, end, parent }: Syntax): boolean {
  const isWhole = type === "string_fragment" && parent?.start === start - 1 && parent.end === end + 1;
  return isWhole && parent.standsIn("subscript_expression.index");
}

function isLastOfMember(node: Syntax): boolean {
  const { parent } = node;
  return !!parent && MEMBER.test(parent.type) && parent.parts.length > 1 && parent.parts.at(-1) === node;
}

/** A macro's arguments are bare tokens: `name(…)`, `name::<T>(…)` or `name!(…)`. */
function callInTokens(name: Syntax, text: string): Call | undefined {
  const tokens = (name.parent as Syntax).parts;
  let at = tokens.indexOf(name) + 1;
  if (tokens[at - 2]?.type === "fn" || name.parent?.closest(/^(inner_)?attribute_item$/)) return undefined;
  const isMacro = tokens[at]?.type === "!";
  if (isMacro) at++;
  else if (text.startsWith("::<", name.end))
    for (let depth = 0, first = at; tokens[at] && (depth > 0 || at < first + 2); at++) {
      const { type } = tokens[at] as Syntax;
      if (/^(<+|>+)$/.test(type)) depth += type[0] === "<" ? type.length : -type.length;
    }
  const list = tokens[at];
  const isCall = list?.type === "token_tree" && (isMacro || text[list.start] === "(");
  return isCall ? { node: list, callee: name } : undefined;
}

/** The call that `name` is the callee of. */
export function callOf(name: Syntax, text: string): Call | undefined {
  if (name.parent?.type === "token_tree") return callInTokens(name, text);
  let callee = isQuotedKey(name) ? (name.parent?.parent as Syntax) : name;
  let isIndexed = false;
  for (let { parent } = callee; parent; { parent } = callee) {
    const isGeneric = parent.type === "index_expression" && callee.field === "operand";
    const isWrapped = (WRAPPER.test(parent.type) || parent.type === AWAITED) && parent.children[0] === callee;
    if (!isLastOfMember(callee) && !isWrapped && !isGeneric) break;
    isIndexed ||= isGeneric;
    callee = parent;
  }
  const node = callee.parent;
  if (!node) return undefined;
  const isCall =
    callee.standsIn(CALLEES) ||
    (CALLS_FIRST.test(node.type) && node.children[0] === callee) ||
    // Ruby's `Ledger.new`.
    (callee.standsIn("call.receiver") && /^\.new\b/.test(text.slice(callee.end, callee.end + 5)));
  return isCall ? { node, callee, isIndexed } : undefined;
}

/** Whether the name follows `.`, `->` or `::`, or is quoted in brackets. */
export function isMember(name: Syntax): boolean {
  return isLastOfMember(name) || isQuotedKey(name) || ACCESS.test(name.sibling(-1)?.type ?? "");
}

/** The word before the `.`, `->`, `::` or `["` of a member. */
export function qualifierOf(name: Syntax, text: string): string | undefined {
  return /([\p{L}\p{N}_]+)\s*(?:[?&]?\.|->|::?|(?:\?\.)?\[["'`])\s*$/u.exec(
    text.slice(Math.max(0, name.start - 80), name.start),
  )?.[1];
}

/** The `key` of `f(key=1)`, `f(key: 1)` or `{key: 1}`. */
export function isLabel(name: Syntax): boolean {
  return (
    /^(property|field)_identifier$/.test(name.type) ||
    name.standsIn("keyword_argument.name argument.name value_argument_label") ||
    (name.parent ?? name).standsIn("keyed_element.key") ||
    (name.parent?.type === "value_argument" && name.sibling(1)?.type === "=")
  );
}

export function isInImport(name: Syntax): boolean {
  return name.parent?.type === "export_specifier" || name.parent?.closest(IMPORT) !== undefined;
}
