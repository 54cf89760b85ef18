// A number without a suffix takes its type from its uses, and each copy of it has only one of those.

import type * as Lsp from "vscode-languageserver-protocol";
import { refuse } from "../../../base/errors";
import { say } from "../../../base/message";
import type { InlineProject, Variable } from "../../../refactor/inline/rules";
import { isNumber, operatorOf } from "../../../semantics/effects";
import { declarationOf } from "../../../semantics/scopes";
import { has, type Syntax } from "../../../syntax/tree";

export const hasSuffix = ({ text }: Syntax): boolean => /[iu](\d+|size)$|^(?!0x).*f\d\d$/.test(text);

/** Whether the type of a value is a number's that nothing in it settles. */
export function isOpen(node: Syntax): boolean {
  const { children } = node;
  if (isNumber(node)) return !hasSuffix(node);
  if (node.is("identifier")) {
    const holder = declarationOf(node)?.parent;
    const value = holder?.is("let_declaration for_expression") && !holder.get("type") && holder.get("value");
    return value ? isOpen(value) : false;
  }
  if (node.is("binary_expression")) {
    const operator = operatorOf(node);
    if (has("<< >>", operator)) return isOpen(children[0] as Syntax);
    return has("+ - * / % & | ^", operator) && children.every(isOpen);
  }
  if (node.is("tuple_expression")) return children.some(isOpen);
  const results = node.is("if_expression match_block")
    ? children.filter(({ field }) => field !== "condition")
    : node.is("range_expression")
      ? children
      : node.is(`parenthesized_expression unary_expression reference_expression block else_clause match_expression
          match_arm expression_statement`)
        ? children.slice(-1)
        : [];
  return results.length > 0 && results.every(isOpen);
}

export async function inferredType(
  { context }: InlineProject,
  { name, value }: Variable,
  uses: Syntax[],
): Promise<string | undefined> {
  // A cast lends its type to a literal, though not to a variable.
  const isCast = uses.some((use) =>
    use.through("parenthesized_expression unary_expression").standsIn("type_cast_expression"),
  );
  // A copy of another variable keeps all of its uses tied together.
  const isTied = value.bare.is("identifier");
  if (isTied || !isOpen(value) || (uses.length < 2 && !isCast)) return undefined;
  const { path } = name.source;
  const analyzer = await (await import("../analyzer")).analyzerFor(context, name.text, path);
  const hover = await analyzer.ask<Lsp.Hover | null>("hover", context.workspace, {
    path,
    offset: name.start,
  });
  const type = /^let [^:]+: ([^{\n]+)$/m.exec(
    (hover?.contents as Lsp.MarkupContent | undefined)?.value ?? "",
  )?.[1];
  if (!type) refuse(say`the type of ${name.text} at ${name.where} depends on its uses; give it a type first`);
  return !isCast && has("i32 f64", type) ? undefined : type;
}
