// The scopes, imports and effects of TypeScript and JavaScript.

import { holdsMutable, operatorOf } from "../../semantics/effects";
import type { Model } from "../../semantics/model";
import { fileOf } from "../../semantics/model";
import { declarationOf } from "../../semantics/scopes";
import type { Syntax } from "../../syntax/tree";
import { has } from "../../syntax/tree";

const OWN_THIS = `function_declaration function_expression generator_function generator_function_declaration
  method_definition class_static_block public_field_definition field_definition`;

export const FUNCTIONS = `${OWN_THIS} arrow_function`;

export const LOGICAL = "&& || ??";

export const CASTS = "as_expression satisfies_expression";

/** What gives `this` its meaning at a node. */
export const ownerOfThis = (node: Syntax): Syntax | undefined => node.parent?.closest(OWN_THIS);

const isVar = (holder: Syntax): boolean =>
  holder.standsIn("variable_declaration") || holder.tokens.includes("var");

/** `o.x`, `o["x"]` or `{ x } = o`. */
function runsGetter(node: Syntax): boolean {
  const name = node.is("shorthand_property_identifier_pattern")
    ? node
    : node.is("member_expression subscript_expression pair_pattern")
      ? (node.get("property") ?? node.get("key") ?? node.get("index")?.children[0])
      : undefined;
  return name !== undefined && fileOf(node).getters.has(name.text);
}

/** `"" + list` and `+date` look at an object's contents. */
function isCoerced(name: Syntax): boolean {
  const operand = name.through(`parenthesized_expression non_null_expression ${CASTS}`);
  const operator = operatorOf(operand.parent as Syntax);
  if (!operand.standsIn("binary_expression unary_expression")) return false;
  if (has("=== !== ! typeof void instanceof", operator)) return false;
  const holder = declarationOf(name)?.parent;
  const type = holder?.get("type")?.text;
  if (/^:\s*(string|number|bigint|boolean)$/.test(type ?? "")) return false;
  return (
    (operator === "+" && operand.standsIn("unary_expression")) ||
    holder?.get("value")?.is("array object new_expression") ||
    /\b(Date|URL\w*|Array)\b|\[\]/.test(type ?? "") ||
    holdsMutable(name)
  );
}

export const model: Model = {
  names: "identifier shorthand_property_identifier shorthand_property_identifier_pattern",
  otherNames: "type_identifier",
  isLabel: (name) =>
    (name.standsIn("import_specifier.name") && name.parent?.get("alias") !== undefined) ||
    name.standsIn(
      "export_specifier.alias namespace_export required_parameter.name optional_parameter.name",
    ) ||
    (name.standsIn("export_specifier") && name.closest("export_statement")?.get("source") !== undefined) ||
    (name.field === "name" && /^jsx_/.test(name.parent?.type ?? "") && /^[a-z]/.test(name.text)),
  binders: `variable_declarator.name formal_parameters arrow_function.parameter catch_clause.parameter
    import_specifier import_clause namespace_import import_require_clause function_declaration.name
    generator_function_declaration.name function_expression.name generator_function.name class.name
    class_declaration.name abstract_class_declaration.name enum_declaration.name function_signature.name
    internal_module.name type_parameter.name type_alias_declaration.name interface_declaration.name
    mapped_type_clause.name index_signature.name`,
  typeBinders: "type_parameter type_alias_declaration interface_declaration mapped_type_clause infer_type",
  jumpLabels: "labeled_statement.label",
  isAttribute(name) {
    const parent = name.parent as Syntax;
    if (name.field === "pattern")
      return parent.parts.some((part) => part.is("accessibility_modifier readonly"));
    return (
      name.field === "property" &&
      parent.get("object")?.is("this") === true &&
      parent.standsIn("assignment_expression.left")
    );
  },
  holdsMembers: (scope) => scope.standsIn("internal_module module ambient_declaration"),
  patterns: `required_parameter.pattern optional_parameter.pattern object_pattern array_pattern rest_pattern
    pair_pattern.value assignment_pattern.left object_assignment_pattern.left parenthesized_expression
    non_null_expression type_assertion ${CASTS}`,
  binds: (name, pattern) =>
    name.standsIn("infer_type import_alias")
      ? name.parent?.children[0] === name
      : pattern.standsIn("for_in_statement.left")
        ? pattern.parent?.tokens.some((token) => has("const let var", token))
        : undefined,
  scopes: `${FUNCTIONS} program statement_block for_statement for_in_statement catch_clause switch_body class
    class_declaration function_signature method_signature abstract_method_signature function_type
    constructor_type call_signature construct_signature type_alias_declaration interface_declaration
    abstract_class_declaration index_signature conditional_type`,
  scopeOf(name, nearest) {
    if (isVar(name.through(this.patterns).parent as Syntax))
      return nearest.closest(`${FUNCTIONS} program`) as Syntax;
    // `infer T` stands in the test of a conditional type, perhaps inside a function's type.
    if (name.standsIn("infer_type"))
      return name.path().find((node) => node.standsIn("conditional_type.right"))?.parent ?? nearest;
    const isOwn =
      nearest === name.parent && name.field === "name" && /_(declaration|signature)$/.test(nearest.type);
    return isOwn ? (nearest.parent?.closest(this.scopes) as Syntax) : nearest;
  },
  // The defaults of parameters do not see the body's variables.
  isVisible: (name, scope, at) =>
    !(scope.is(FUNCTIONS) && scope.get("parameters")?.contains(at) && scope.get("body")?.contains(name)),
  writes:
    "assignment_expression.left augmented_assignment_expression.left update_expression for_in_statement.left",
  imports: "import_statement",
  modulesAreValues: true,
  importOf(name) {
    const module = name.closest("import_statement")?.get("source")?.text.slice(1, -1) ?? "";
    if (name.standsIn("namespace_import")) return { module, names: [], alias: name.text };
    if (!name.standsIn("import_specifier")) return { module, names: [], defaultName: name.text };
    return {
      module,
      names: [{ name: name.parent?.get("name")?.text ?? "", alias: name.parent?.get("alias")?.text }],
    };
  },
  exports: "export_specifier export_statement.value",
  isPublic(name) {
    const holder = name.parent as Syntax;
    if (holder.is("method_definition")) return !/^(private\s|(static\s+)?#)/.test(holder.text);
    return (holder.is("variable_declarator") ? (holder.parent as Syntax) : holder).standsIn(
      "export_statement",
    );
  },

  functions: FUNCTIONS,
  eagerParts(node) {
    const isStatic = /field_definition$|_block$/.test(node.type) && node.tokens.includes("static");
    return node.children.filter((part) => isStatic || part.is("computed_property_name decorator"));
  },
  repeated: `for_statement.condition for_statement.increment for_statement.body for_in_statement.body
    while_statement do_statement`,
  isSharedByRounds(name) {
    return isVar(name.through(this.patterns).parent as Syntax);
  },
  isConditional(node) {
    const parent = node.parent as Syntax;
    if (node.field === "right")
      return has(`${LOGICAL} &&= ||= ??=`, operatorOf(parent)) || /pattern$/.test(parent.type);
    if (has("arguments index", node.field))
      return parent.all("arguments").some((part) => part.is("optional_chain") || part.tokens.includes("?."));
    return has("consequence alternative", node.field) || node.is("switch_body catch_clause");
  },
  guarded: "try_statement",
  call: "call_expression",
  member: ["member_expression", "object", "property"],
  objects: "member_expression.object subscript_expression.object",
  getters: {
    word: "get",
    names:
      /(?<=\bget\s+["']?)[#$\p{ID_Continue}]+(?=["']?\s*\()|(?<=\bdefineProperty\([^,]+,\s*["'])[^"']+(?=["'],\s*\{[^}]*\bget\b)/gu,
  },
  hasEffect: (node) =>
    node.is(`call_expression new_expression await_expression yield_expression assignment_expression class
      augmented_assignment_expression update_expression for_in_statement`) ||
    operatorOf(node) === "delete" ||
    runsGetter(node),
  allocates: (node) =>
    node.is(
      "object array regex arrow_function function_expression generator_function jsx_element jsx_self_closing_element",
    ),
  reads: (node) =>
    node.is("subscript_expression spread_element object_pattern array_pattern") || operatorOf(node) === "in",
  inspects: (node, name) => node.is("template_substitution") || (node === name && isCoerced(name)),
  exits: "return_statement throw_statement break_statement continue_statement",
};
