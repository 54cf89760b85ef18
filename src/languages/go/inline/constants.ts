// gopls puts a constant in place of a parameter as it is, so that `half(3)` becomes the whole number `3 / 2`.

import { posix } from "node:path";
import type { TextEdit } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import { pathText, say } from "../../../base/message";
import { declaredBy, localAt } from "../../../semantics/parser-nodes";
import { enclosing } from "../../../syntax/nodes";
import type { Node } from "../../../syntax/outline-rules";
import { resultsOf } from "../extract/exits";
import { codeIn } from "../tree";

const NUMERIC = /^(?!(string|bool|any|error)$)[\p{L}\d_.]+$/u;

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
      parameter.type === "parameter_declaration" && NUMERIC.test(type) && !generics.includes(type);
    return declaredBy(parameter).map(({ text }) => (isNumeric && operands.includes(text) ? type : undefined));
  });
}

/** The result type, if what the function returns could take another type from its new surroundings. */
export function untypedResult(callee: Node): string | undefined {
  const type = resultsOf(callee)
    .map((each) => each.type)
    .join();
  const value = codeIn(codeIn(codeIn(callee.childForFieldName("body")).at(-1))[0])[0];
  if (!value || !NUMERIC.test(type) || callee.childForFieldName("type_parameters")) return undefined;
  if (type === "int" && !value.descendantsOfType(["float_literal", "rune_literal"]).length) return undefined;
  return value.type === "identifier" || /<<|>>/.test(value.text) || mayBeConstant(value) ? type : undefined;
}

function mayBeConstant(node: Node): boolean {
  if (node.type === "identifier")
    return node.text !== "nil" && (localAt(node)?.parent?.type ?? "const_spec") === "const_spec";
  if (node.type === "selector_expression") return mayBeConstant(node.firstChild as Node);
  if (/^(binary|unary|parenthesized)_expression$/.test(node.type))
    return codeIn(node).every((part) => mayBeConstant(part));
  return /^(int|float|imaginary|rune)_literal$/.test(node.type);
}

/** Edits that give the call at `offset`, and its constant arguments, their declared types. */
export function conversions(
  root: Node,
  offset: number,
  path: string,
  callee: { path: string; types: (string | undefined)[]; result?: string },
): TextEdit[] {
  const call = enclosing(root.descendantForIndex(offset) as Node, ["call_expression"]);
  if (!call) return [];
  const convert = (node: Node, declared: string): TextEdit[] => {
    const isBuiltIn = /^(u?int\d*|uintptr|float\d+|complex\d+|byte|rune)$/.test(declared);
    const isVisible =
      isBuiltIn || declared.includes(".") || posix.dirname(path) === posix.dirname(callee.path);
    const type = isVisible ? declared : `${call.firstChild?.childForFieldName("operand")?.text}.${declared}`;
    const [owner, member] = type.split(".");
    const imported = root.descendantsOfType("import_spec").flatMap(({ text }) => text.split(/[^\p{L}\d_]+/u));
    if (member && !imported.includes(owner as string))
      throw new Refusal(
        say`${pathText(path)}:${node.startPosition.row + 1}: ${node.text} would lose the type ${declared}; use edit`,
      );
    return [
      { start: node.startIndex, end: node.startIndex, text: `${type}(` },
      { start: node.endIndex, end: node.endIndex, text: ")" },
    ];
  };
  const given = codeIn(call.childForFieldName("arguments"));
  // `T.method(receiver, …)` has one more.
  const edits = given.slice(Math.max(0, given.length - callee.types.length)).flatMap((argument, i) => {
    const type = callee.types[i];
    if (!type || !mayBeConstant(argument)) return [];
    if (type === "int" && !argument.descendantsOfType(["float_literal", "rune_literal"]).length) return [];
    return convert(argument, type);
  });
  const isValue = !/^(expression|defer|go)_statement$/.test(call.parent?.type ?? "");
  return callee.result && isValue ? [...edits, ...convert(call, callee.result)] : edits;
}
