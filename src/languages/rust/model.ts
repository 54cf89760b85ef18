// Rust's scopes, imports and effects.
import { divides, operatorOf } from "../../semantics/effects";
import type { Model } from "../../semantics/model";
import { declarationOf } from "../../semantics/scopes";
import type { Syntax } from "../../syntax/tree";
import { has } from "../../syntax/tree";

/** Macros whose arguments are expressions, and which are therefore parsed as calls. */
const CALL_LIKE =
  /\b(e?print(?:ln)?|format(?:_args)?|write(?:ln)?|panic|(?:debug_)?assert(?:_eq|_ne)?|unreachable|todo|unimplemented)!(?=\()/g;

const ITEMS = "function_item const_item static_item struct_item enum_item mod_item type_item trait_item";

const macroOf = (node: Syntax | undefined): string | undefined =>
  node?.is("arguments") ? /^(\w+)!$/.exec(node.parent?.get("function")?.text ?? "")?.[1] : undefined;

const isMutable = (node: Syntax | undefined): boolean =>
  node?.children.some((each) => each.is("mutable_specifier")) === true;

/** The names that a format string takes from its surroundings. */
function captured(list: Syntax): string[] {
  const macro = macroOf(list);
  if (!macro) return [];
  const format = list.children[/_(eq|ne)$/.test(macro) ? 2 : /assert|write/.test(macro) ? 1 : 0];
  if (!format?.is("string_literal raw_string_literal")) return [];
  const holes = format.text.replaceAll("{{", "").match(/(?<!\\u)\{[^{}]*\}/g) ?? [];
  const names = holes.flatMap(
    (hole) => hole.match(/(?<=^\{)[\p{L}_][\p{L}\d_]*|[\p{L}_][\p{L}\d_]*(?=\$)/gu) ?? [],
  );
  const given = list.children.map((each) => each.is("assignment_expression") && each.get("left")?.text);
  return [...new Set(names)].filter((name) => !given.includes(name));
}

export const model: Model = {
  mask: (text) => text.replace(CALL_LIKE, "$1_").replace(/\bvec!(?=\[)/g, "    "),
  impliedNames: captured,
  names: "identifier self",
  otherNames: "type_identifier shorthand_field_identifier",
  isLabel(name) {
    if (name.standsIn("token_tree"))
      return /(?<!\.)\.$|::$/.test(name.source.text.slice(name.start - 2, name.start));
    if (name.standsIn("assignment_expression.left")) return macroOf(name.parent?.parent) !== undefined;
    if (name.closest("use_declaration")) return name.field === "path" || name.parent?.field === "path";
    return name.standsIn("scoped_identifier.name macro_invocation.macro enum_variant.name attribute");
  },
  binders: `let_declaration.pattern let_condition.pattern for_expression.pattern parameter.pattern closure_parameters
    match_pattern. self_parameter function_item.name const_item.name static_item.name struct_item.name enum_item.name
    mod_item.name type_item.name trait_item.name type_parameter.name const_parameter.name`,
  patterns: `tuple_pattern tuple_struct_pattern. struct_pattern. field_pattern slice_pattern reference_pattern ref_pattern
    mut_pattern or_pattern captured_pattern parenthesized_expression tuple_expression array_expression
    struct_expression.body field_initializer_list field_initializer.value shorthand_field_initializer`,
  binds(name, pattern) {
    if (name.closest("use_declaration")) return true;
    return /^\p{Lu}/u.test(name.text) && !pattern.standsIn(ITEMS) ? false : undefined;
  },
  scopes: `source_file declaration_list block function_item function_signature_item closure_expression match_arm
    if_expression while_expression for_expression`,
  scopeOf(name, nearest) {
    return name.standsIn("function_item.name") ? (nearest.parent?.closest(this.scopes) as Syntax) : nearest;
  },
  isVisible(name, scope, at) {
    const holder = name.through(this.patterns).parent as Syntax;
    if (holder.is(ITEMS) || name.closest("use_declaration")) return !scope.standsIn("impl_item trait_item");
    // A function cannot capture the variables around it.
    if (
      at.closest("function_item") !== name.closest("function_item") &&
      name.is(this.names) &&
      !holder.is("const_parameter")
    )
      return false;
    if (scope.is("if_expression") && scope.get("alternative")?.contains(at)) return false;
    return at.start >= (holder.is("let_declaration") ? holder : (holder.get("value") ?? name)).end;
  },
  redeclaring: "shadows",
  holdsMembers: (scope) => scope.is("declaration_list"),
  writes: "assignment_expression.left compound_assignment_expr.left",
  copies: true,
  capturesEagerly: true,
  exposes(use) {
    const whole = use.through(`${this.objects} parenthesized_expression`);
    if (whole.standsIn("reference_expression") && isMutable(whole.parent)) return true;
    const isMatched = whole.standsIn("let_declaration.value let_condition.value match_expression.value");
    if (isMatched && /\bref\s+mut\b/.test(whole.parent?.text ?? "")) return true;
    const mayBorrow =
      (whole !== use && whole.standsIn("call_expression.function")) || use.standsIn("token_tree");
    const holder = declarationOf(use)?.parent;
    return mayBorrow && (isMutable(holder) || isMutable(holder?.get("type"))) ? "maybe" : false;
  },
  imports: "use_declaration",
  importOf(name) {
    const own = name.standsIn("use_as_clause")
      ? (name.parent?.get("path") as Syntax)
      : name.through("scoped_identifier");
    const prefixes = own
      .path()
      .flatMap((each) => (each.is("scoped_use_list") ? (each.get("path")?.text ?? []) : []));
    const parts = [...prefixes.reverse(), own.text].join("::").split("::");
    const last = parts.pop() as string;
    return {
      module: parts.join("::"),
      names: [{ name: last, alias: name.field === "alias" ? name.text : undefined }],
    };
  },
  isReexported: (name) => /^pub\b/.test(name.closest("use_declaration")?.text ?? ""),
  isPublic: (name) => name.parent?.children[0]?.text === "pub",

  functions: "function_item closure_expression async_block",
  repeated: "for_expression.body while_expression loop_expression",
  isConditional(node) {
    const macro = macroOf(node.parent) ?? "";
    const eager = macro.startsWith("debug_")
      ? 0
      : macro === "assert"
        ? 1
        : macro.startsWith("assert")
          ? 2
          : Infinity;
    return (
      (node.parent?.children.indexOf(node) as number) >= eager ||
      has("consequence alternative", node.field) ||
      node.is("match_block") ||
      (node.standsIn("let_chain") && node.parent?.children[0] !== node) ||
      (node.field === "right" && has("&& ||", operatorOf(node.parent as Syntax)))
    );
  },
  rightFirst: "assignment_expression compound_assignment_expr",
  call: "call_expression",
  member: ["field_expression", "value", "field"],
  objects: "field_expression.value index_expression",
  hasEffect: (node) =>
    (node.is("call_expression") && !/^(Some|Ok|Err)$/.test(node.get("function")?.text ?? "")) ||
    node.is(
      "macro_invocation await_expression try_expression unsafe_block loop_expression while_expression for_expression",
    ),
  allocates: (node) =>
    node.is(
      "struct_expression array_expression closure_expression async_block range_expression call_expression",
    ),
  reads: (node) => node.is("index_expression") || (node.is("unary_expression") && operatorOf(node) === "*"),
  canFail: (node) => node.is("index_expression") || (node.is("binary_expression") && divides(node)),
  exits: "return_expression break_expression continue_expression",
};
