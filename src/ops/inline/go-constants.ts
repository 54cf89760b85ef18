// gopls puts a constant in place of a parameter as it is, so that `half(3)` becomes the whole number `3 / 2`.
import { posix } from "node:path";
import type { TextEdit } from "../../base/edits";
import { Refusal } from "../../base/errors";
import type { Node } from "../../languages/language";
import { codeIn, declaredBy, Scopes } from "../../toolchains/go/tree";
import { enclosing } from "../statement-run";

/** For each parameter, its type if the body computes with it and it could be a number. */
export function operandTypes(callee: Node): (string | undefined)[] {
  const operands = callee
    .descendantsOfType(["binary_expression", "unary_expression", "parenthesized_expression"])
    .flatMap((node) => codeIn(node).map(({ text }) => text));
  const generics = codeIn(callee.childForFieldName("type_parameters")).flatMap((each) =>
    codeIn(each).map(({ text }) => text),
  );
  return codeIn(callee.childForFieldName("parameters")).flatMap((parameter) => {
    const type = parameter.childForFieldName("type")?.text as string;
    const isNumeric =
      parameter.type === "parameter_declaration" &&
      /^[\p{L}\d_.]+$/u.test(type) &&
      !/^(string|bool|any|error)$/.test(type) &&
      !generics.includes(type);
    return declaredBy(parameter).map(({ text }) => (isNumeric && operands.includes(text) ? type : undefined));
  });
}

function mayBeConstant(node: Node, scopes: Scopes): boolean {
  if (node.type === "identifier")
    return node.text !== "nil" && (scopes.declarationOf(node)?.parent?.type ?? "const_spec") === "const_spec";
  if (node.type === "selector_expression") return mayBeConstant(node.firstChild as Node, scopes);
  if (/^(binary|unary|parenthesized)_expression$/.test(node.type))
    return codeIn(node).every((part) => mayBeConstant(part, scopes));
  return /^(int|float|imaginary|rune)_literal$/.test(node.type);
}

/** Edits that give the constant arguments of the call at `offset` their parameters' types. */
export function conversions(
  root: Node,
  offset: number,
  types: (string | undefined)[],
  paths: { caller: string; callee: string },
): TextEdit[] {
  const call = enclosing(root.descendantForIndex(offset) as Node, ["call_expression"]);
  const scopes = new Scopes();
  const qualifier = call?.firstChild?.childForFieldName("operand");
  const given = codeIn(call?.childForFieldName("arguments"));
  // `T.method(receiver, …)` has one more.
  return given.slice(Math.max(0, given.length - types.length)).flatMap((argument, i) => {
    let type = types[i];
    if (!type || !mayBeConstant(argument, scopes)) return [];
    if (type === "int" && !argument.descendantsOfType(["float_literal", "rune_literal"]).length) return [];
    const isBuiltIn = /^(u?int\d*|uintptr|float\d+|complex\d+|byte|rune)$/.test(type);
    if (!isBuiltIn && !type.includes(".") && posix.dirname(paths.caller) !== posix.dirname(paths.callee))
      type = `${qualifier?.text}.${type}`;
    const [owner, member] = type.split(".");
    const imports = root.descendantsOfType("import_spec").map(({ text }) => text);
    if (member && !imports.some((spec) => spec.split(/[^\p{L}\d_]+/u).includes(owner as string)))
      throw new Refusal(
        `${paths.caller}:${argument.startPosition.row + 1}: ${argument.text} would lose the type ${types[i]}; convert it first`,
      );
    return { start: argument.startIndex, end: argument.endIndex, text: `${type}(${argument.text})` };
  });
}
