// Go's scopes, imports and effects.

import { divides, operatorOf } from "../../semantics/effects";
import type { Model } from "../../semantics/model";
import { declarationOf } from "../../semantics/scopes";
import type { Syntax } from "../../syntax/tree";
import { has } from "../../syntax/tree";
import { isFieldKey } from "./literal-keys";

const FUNCTIONS = "function_declaration method_declaration func_literal";

const CONVERSIONS = /^(u?int(8|16|32|64)?|uintptr|float(32|64)|byte|rune|bool)$/;

const isUnary = (node: Syntax, operator: string): boolean =>
  node.is("unary_expression") && operatorOf(node) === operator;

const calls = (node: Syntax, names: RegExp): boolean =>
  node.is("call_expression") && names.test(node.get("function")?.text ?? "");

/** Whether a variable is known to be a pointer, or another type whose copies share all. */
function isShared(name: Syntax): boolean {
  const holder = declarationOf(name)?.through("expression_list").parent;
  const origin = holder?.get("type") ?? holder?.get("right") ?? holder?.get("value");
  return (
    holder?.is("import_spec") || /^([*&"`]|\[\]|map\[|(make|new)\(|(string|error)$)/.test(origin?.text ?? "")
  );
}

export const model: Model = {
  // An import without a name binds the last part of its path.
  impliedNames: (node) =>
    node.is("import_spec") && !node.get("name")
      ? [
          node.text
            .slice(1, -1)
            .replace(/[/.]v\d+$/, "")
            .replace(/.*\//, ""),
        ]
      : [],
  names: "identifier",
  otherNames: "type_identifier package_identifier",
  isLabel: isFieldKey,
  jumpLabels: "labeled_statement.label",
  binders: `var_spec.name const_spec.name short_var_declaration.left parameter_declaration.name type_spec.name
    variadic_parameter_declaration.name function_declaration.name type_switch_statement.alias import_spec
    type_parameter_declaration.name type_alias.name`,
  patterns: "expression_list parenthesized_expression",
  binds: (_, pattern) =>
    pattern.standsIn("range_clause.left receive_statement.left")
      ? pattern.parent?.tokens.includes(":=")
      : undefined,
  scopes: `source_file ${FUNCTIONS} block if_statement for_statement expression_switch_statement type_switch_statement
    expression_case default_case type_case communication_case function_type method_elem`,
  scopeOf(name, nearest) {
    if (name.standsIn("function_declaration.name")) return name.source.root;
    return nearest.standsIn(FUNCTIONS) ? (nearest.parent as Syntax) : nearest;
  },
  isVisible(name, scope, at) {
    const holder = name.through(this.patterns).parent as Syntax;
    return !scope.parent || at.start >= (holder === scope ? (holder.get("value") ?? name) : holder).end;
  },
  writes: "assignment_statement.left inc_statement dec_statement range_clause.left receive_statement.left",
  packageOf: ({ root }) => root.children.find((node) => node.is("package_clause"))?.text,
  copies: true,
  addressesEscape: true,
  variableMembers: /^os\.(Args|Std)/,
  exposes(use) {
    const whole = use.through(`${this.objects} parenthesized_expression`);
    if (isUnary(whole.parent as Syntax, "&")) return true;
    // A method may have a pointer receiver, and a slice may be of an array.
    const mayAddress =
      (whole !== use && whole.standsIn("call_expression.function")) ||
      whole.standsIn("slice_expression.operand");
    return mayAddress && !isShared(use) ? "maybe" : false;
  },
  imports: "import_spec",
  importOf: (name) => ({ module: name.parent?.get("path")?.text.slice(1, -1) ?? "", names: [] }),
  isPublic: (name) => /^\p{Lu}/u.test(name.text) && !name.closest("block"),

  functions: FUNCTIONS,
  repeated: "for_statement.body for_clause.condition for_clause.update",
  isRepeated: (node) => node.standsIn("for_statement") && !node.is("for_clause range_clause"),
  // As it was before Go 1.22.
  isSharedByRounds: (name) => name.through("expression_list").standsIn("range_clause"),
  isConditional: (node) =>
    has("consequence alternative", node.field) ||
    node.is("expression_case default_case type_case communication_case") ||
    (node.field === "right" && has("&& ||", operatorOf(node.parent as Syntax))),
  hasLooseOrder: ({ type }) =>
    !/^(block|statement_list|source_file|(if|for|\w+_switch)_statement|\w+_case|\w+_declaration|var_spec_list)$/.test(
      type,
    ),
  call: "call_expression",
  member: ["selector_expression", "operand", "field"],
  objects: "selector_expression.operand index_expression.operand",
  hasEffect: (node) =>
    (node.is("call_expression") && !calls(node, CONVERSIONS) && !calls(node, /^(len|cap)$/)) ||
    node.is("send_statement select_statement") ||
    isUnary(node, "<-"),
  allocates: (node) => node.is("composite_literal func_literal type_conversion_expression"),
  reads: (node) =>
    node.is("index_expression slice_expression") ||
    (node.is("type_conversion_expression") && !/_literal$/.test(node.get("operand")?.type ?? "")) ||
    isUnary(node, "*") ||
    calls(node, /^(len|cap)$/),
  canFail: (node) =>
    node.is("index_expression slice_expression type_assertion_expression") ||
    (node.is("binary_expression") && divides(node)),
  exits: "return_statement break_statement continue_statement goto_statement labeled_statement",
};
