import { refuse } from "../../../base/errors";
import { say } from "../../../base/message";
import type { InlineRules } from "../../../refactor/inline/rules";
import { ATOM, type Piece } from "../../../refactor/inline/rules";
import { operatorOf } from "../../../semantics/effects";
import { fileOf } from "../../../semantics/model";
import { declarationOf } from "../../../semantics/scopes";
import { has, type Syntax } from "../../../syntax/tree";
import { model } from "../model";

const NUMBERS = ["int", "rune", "float64", "complex128"];
const LITERALS = ["int_literal", "rune_literal", "float_literal", "imaginary_literal"];
const PREDECLARED =
  /^(u?int\d*|uintptr|float\d+|complex\d*|byte|rune|bool|string|error|any|len|cap|min|max)$/;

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

function mayBeGeneric(callee: Syntax | undefined): boolean {
  if (!callee?.is("identifier")) return !/^(fmt|log)\./.test(callee?.text ?? "");
  return has("min max", callee.text) || declarationOf(callee)?.parent?.get("type_parameters") !== undefined;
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

export const inlining: InlineRules = {
  ...model,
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
    if (jump) refuse(say`${jump.brief} at ${jump.where} may run the uses of ${name.text} again; use edit`);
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
    // `max`, or a generic function, takes its type from the widest of its constants.
    const isWidened =
      parent.is("argument_list") &&
      mayBeGeneric(parent.parent?.get("function")) &&
      parent.children.some((each) => NUMBERS.indexOf(untypedKind(each) ?? "") > NUMBERS.indexOf(kind ?? ""));
    if (kind && kind !== "?" && isWidened) return converted(kind);
    if (!kind || !isExact) return piece;
    if (kind === "?")
      refuse(
        say`${value.brief} may be an untyped constant, which would change the arithmetic at ${at.where}; give ${name.text} a type first`,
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

  hasBuildVariants: true,
  isMethod: (name) => name.standsIn("method_declaration"),
  isClosed: (name) => fileOf(name).siblings.length > 0,
  isUniversal: (name) => PREDECLARED.test(name),
  rebased: (module) => (module.startsWith(".") ? undefined : module),
};
