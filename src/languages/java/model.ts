// Java's scopes, imports and effects.

import { divides, operatorOf } from "../../semantics/effects";
import type { Model } from "../../semantics/model";
import { has, type Syntax } from "../../syntax/tree";

const FUNCTIONS =
  "method_declaration constructor_declaration compact_constructor_declaration lambda_expression";
const TYPES =
  "class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration";
const TYPE_NAMES = TYPES.replace(/\S+/g, "$&.name");
const BODIES = "class_body interface_body enum_body annotation_type_body";
const LABELS = `method_invocation.name field_access.field method_declaration.name constructor_declaration.name
  compact_constructor_declaration.name annotation_type_element_declaration.name element_value_pair.key
  labeled_statement break_statement continue_statement`;
const PATTERN_NAMES = "instanceof_expression.name type_pattern record_pattern_component";

/** The `C` of `import a.b.C;`. */
const isImportedName = (name: Syntax): boolean =>
  name.standsIn("scoped_identifier.name") &&
  name.parent?.standsIn("import_declaration") === true &&
  !name.parent.parent?.children.some((each) => each.is("asterisk"));

export const model: Model = {
  names: "identifier",
  otherNames: "type_identifier",
  isLabel: (name) =>
    name.standsIn(LABELS) ||
    (name.standsIn("method_reference") && name.sibling(1) === undefined) ||
    (name.closest("package_declaration import_declaration") !== undefined && !isImportedName(name)),
  jumpLabels: "labeled_statement",
  binders: `variable_declarator.name formal_parameter.name catch_formal_parameter.name enhanced_for_statement.name
    resource.name inferred_parameters lambda_expression.parameters enum_constant.name type_parameter ${TYPE_NAMES}`,
  patterns: "parenthesized_expression",
  binds: (name) => (name.standsIn(PATTERN_NAMES) ? name.is("identifier") : isImportedName(name) || undefined),
  scopes: `program ${FUNCTIONS} ${TYPES} ${BODIES} block constructor_body switch_block switch_rule for_statement
    enhanced_for_statement catch_clause try_with_resources_statement`,
  holdsMembers: (scope) => scope.is(`${BODIES} record_declaration`),
  scopeOf(name, nearest) {
    if (name.standsIn(TYPE_NAMES)) return nearest.parent?.closest(this.scopes) ?? nearest;
    return nearest.standsIn(FUNCTIONS) ? (nearest.parent as Syntax) : nearest;
  },
  isVisible: (name, scope, at) =>
    !scope.parent || scope.is(`${BODIES} ${TYPES}`) || at.start >= name.start || name.is("type_identifier"),
  // One block may bind a name in several patterns.
  redeclaring: "shadows",
  writes: "assignment_expression.left update_expression",
  impliesThis: true,
  imports: "import_declaration",
  importOf: (name) => ({ module: name.parent?.get("scope")?.text ?? "", names: [{ name: name.text }] }),
  isPublic: (name) =>
    /\bpublic\b/.test(name.parent?.children.find((each) => each.is("modifiers"))?.text ?? ""),

  functions: FUNCTIONS,
  repeated: `for_statement.condition for_statement.update for_statement.body enhanced_for_statement.body
    while_statement do_statement`,
  isConditional: (node) =>
    has("consequence alternative", node.field) ||
    node.is("switch_rule switch_block_statement_group catch_clause") ||
    node.standsIn("assert_statement") ||
    (node.field === "right" && has("&& ||", operatorOf(node.parent as Syntax))),
  guarded: "try_statement.body try_with_resources_statement.body",
  call: "method_invocation",
  member: ["field_access", "object", "field"],
  objects: "field_access.object array_access.array",
  hasEffect: (node) =>
    node.is("method_invocation object_creation_expression assignment_expression update_expression"),
  allocates: (node) => node.is("array_creation_expression array_initializer lambda_expression"),
  reads: (node) => node.is("array_access"),
  canFail: (node) =>
    node.is("array_access cast_expression") || (node.is("binary_expression") && divides(node)),
  exits: "return_statement break_statement continue_statement throw_statement yield_statement",
};
