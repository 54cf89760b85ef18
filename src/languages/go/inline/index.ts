import { ATOM, type Dialect, divides, operatorOf, type Piece } from "../../../refactor/inline/rules";
import { declarationOf } from "../../../semantics/scopes";
import { has, refuse, type Syntax } from "../../../syntax/tree";
import { isFieldKey } from "../literal-keys";

const FUNCTIONS = "function_declaration method_declaration func_literal";
const NUMBERS = ["int", "rune", "float64", "complex128"];
const LITERALS = ["int_literal", "rune_literal", "float_literal", "imaginary_literal"];
const CONVERSIONS = /^(u?int(8|16|32|64)?|uintptr|float(32|64)|byte|rune|bool)$/;
export const PREDECLARED =
  /^(u?int\d*|uintptr|float\d+|complex\d*|byte|rune|bool|string|error|any|len|cap|min|max)$/;

const isUnary = (node: Syntax, operator: string): boolean =>
  node.is("unary_expression") && operatorOf(node) === operator;
const calls = (node: Syntax, names: RegExp): boolean =>
  node.is("call_expression") && names.test(node.get("function")?.text ?? "");

const conversion = (piece: Piece, to: string): Piece => ({
  ...piece,
  text: `${/^(\*|<-|func\b)/.test(to) ? `(${to})` : to}(${piece.text})`,
  rank: ATOM,
});

/** The default type of an untyped number; "?" for what may be one; undefined for all else. */
function untypedKind(given: Syntax): string | undefined {
  const node = given.bare;
  if (LITERALS.includes(node.type)) return NUMBERS[LITERALS.indexOf(node.type)];
  if (node.is("iota")) return "int";
  if (node.is("selector_expression"))
    return declarationOf(node.get("operand") as Syntax)?.closest("import_spec") ? "?" : undefined;
  if (node.is("identifier")) {
    const spec = declarationOf(node)?.parent;
    if (spec && (!spec.is("const_spec") || spec.get("type"))) return undefined;
    const values = spec?.get("value")?.children;
    return values?.length === 1 ? untypedKind(values[0] as Syntax) : "?";
  }
  if (!node.is("binary_expression unary_expression") || /^([=!<>]=|[<>!]|&&|\|\|)$/.test(operatorOf(node)))
    return undefined;
  const kinds = (has("<< >>", operatorOf(node)) ? node.children.slice(0, 1) : node.children).map(untypedKind);
  if (kinds.includes(undefined)) return undefined;
  return kinds.includes("?") ? "?" : NUMBERS.findLast((kind) => kinds.includes(kind));
}

/** Whether a variable is known to be a pointer, or another type whose copies share all. */
function isShared(name: Syntax): boolean {
  const holder = declarationOf(name)?.through("expression_list").parent;
  const origin = holder?.get("type") ?? holder?.get("right") ?? holder?.get("value");
  return (
    holder?.is("import_spec") || /^([*&"`]|\[\]|map\[|(make|new)\(|(string|error)$)/.test(origin?.text ?? "")
  );
}

/** A `goto` that makes a loop of statements below `name`. */
function jumpBackAfter(name: Syntax): Syntax | undefined {
  const inScope = name.closest("block")?.all() ?? [];
  const labels = inScope.filter((node) => node.is("labeled_statement") && node.start > name.start);
  return inScope.find(
    (jump) =>
      jump.is("goto_statement") &&
      labels.some((label) => label.start < jump.start && label.children[0]?.text === jump.children[0]?.text),
  );
}

export const go: Dialect = {
  name: "go",
  impliedNames: (node) =>
    node.is("import_spec")
      ? [
          node.get("name")?.text ??
            node.text
              .slice(1, -1)
              .replace(/[/.]v\d+$/, "")
              .replace(/.*\//, ""),
        ]
      : [],
  names: "identifier",
  isLabel: isFieldKey,
  binders: `var_spec.name const_spec.name short_var_declaration.left parameter_declaration.name type_spec.name
    variadic_parameter_declaration.name function_declaration.name type_switch_statement.alias import_spec.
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
  copies: true,
  lends(use) {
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
  hasLooseOrder: true,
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

  precedence: ["", "||", "&&", "== != < <= > >=", "+ - | ^", "* / % << >> & &^", "unary_expression"],
  binary: "binary_expression",
  unchained: "",
  operands: "unary_expression",
  atoms: `selector_expression.operand index_expression.operand slice_expression.operand call_expression.function
    type_assertion_expression.operand type_switch_statement.value`,
  needsParentheses({ node }, at) {
    const around =
      at.parent?.closest(`if_statement for_statement expression_switch_statement type_switch_statement block
      expression_case default_case type_case argument_list parenthesized_expression literal_value`);
    return (
      /_statement$/.test(around?.type ?? "") &&
      node.all("argument_list").some((each) => each.is("composite_literal"))
    );
  },

  variableOf(name) {
    const holder = name.through("expression_list").parent as Syntax;
    if (!holder.is("var_spec const_spec short_var_declaration")) return undefined;
    if ((holder.get("left") ?? holder).children.filter((each) => each.is("identifier")).length > 1)
      refuse(`${name.text} is declared in one piece with other names; split the declaration first`);
    const value = (holder.get("value") ?? holder.get("right"))?.children[0];
    const group = holder.parent?.children ?? [];
    const isConstant = holder.is("const_spec");
    if (
      isConstant &&
      group.slice(group.indexOf(holder)).some((spec) => /\biota\b/.test(spec.get("value")?.text ?? "iota"))
    )
      refuse(`${name.text} or a constant after it takes its value from its place in the group`);
    const jump = !isConstant && jumpBackAfter(name);
    if (jump) refuse(`${jump.brief} at ${jump.where} may run the uses of ${name.text} again; use edit`);
    const statement =
      group.length > 1 ? holder : holder.through("var_spec_list var_declaration const_declaration");
    return value && { name, value, type: holder.get("type"), statement, isConstant };
  },
  typed(piece, { name, value, type, isConstant }, at) {
    const converted = (to: string): Piece => conversion(piece, to);
    if (type)
      return value.get("type")?.text === type.text ||
        (type.text === "string" && /string_literal$/.test(value.type))
        ? piece
        : converted(type.text);
    const kind = isConstant ? undefined : untypedKind(value);
    // Elsewhere the constant gets the variable's type again, from its place or by default.
    const operand = at.through("parenthesized_expression unary_expression");
    const parent = operand.parent as Syntax;
    const other = parent.children.find((each) => each !== operand) as Syntax;
    const isExact =
      parent.is("binary_expression") &&
      (untypedKind(other) ||
        other.text.includes(name.text) ||
        (has("<< >>", operatorOf(parent)) && operand.field === "left"));
    if (!kind || !isExact) return piece;
    if (kind === "?")
      refuse(
        `${value.brief} may be an untyped constant, which would change the arithmetic at ${at.where}; give ${name.text} a type first`,
      );
    return kind === "int" &&
      untypedKind(other) === "int" &&
      !parent.standsIn("binary_expression parenthesized_expression") &&
      !has("<< >>", operatorOf(parent))
      ? piece
      : converted(kind);
  },
  server: async () => (await import("./calls")).inlineCalls,
  converted(piece, type, at) {
    const { node } = piece;
    const origin = declarationOf(node.get("function") ?? node)?.parent;
    const stated = node.get("type") ?? origin?.get(node.is("call_expression") ? "result" : "type");
    const isHandedOn =
      at.is("identifier") && at.standsIn("argument_list") && !node.is("nil") && !untypedKind(node);
    return stated?.text === type.text || isHandedOn ? piece : conversion(piece, type.text);
  },
  simpleFunction(node, name) {
    const body = node.get("body");
    const [only, second] =
      (body?.children[0]?.is("statement_list") ? body.children[0] : body)?.children ?? [];
    const [result, more] = only?.is("return_statement") && !second ? (only.children[0]?.children ?? []) : [];
    const list = node.get("parameters")?.children ?? [];
    const resultType = node.get("result");
    const isPlain =
      node.is("function_declaration") &&
      !node.get("type_parameters") &&
      list.every((each) => each.is("parameter_declaration") && each.get("name"));
    if (!result || more || !isPlain || resultType?.is("parameter_list") || /\brecover\(/.test(result.text))
      refuse(`${name.text} is not a plain function with one result; use edit`);
    const parameters = list.flatMap((each) =>
      each.children
        .filter(({ field }) => field === "name")
        .map((one) => ({ name: one, type: each.get("type") })),
    );
    return { node, statement: node, parameters, result, resultType };
  },
  functionAt: (name) =>
    name.standsIn("function_declaration.name method_declaration.name") ? name.parent : undefined,
};
