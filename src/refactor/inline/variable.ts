// Replaces the uses of a variable or a constant with its value.

import { refuse } from "../../base/errors";
import { say } from "../../base/message";
import { effectsOf, isTimeless } from "../../semantics/effects";
import { changes, freeNames, isAssigned, isName } from "../../semantics/scopes";
import type { Syntax } from "../../syntax/tree";
import { refuseIfUnmovable } from "./motion";
import { pieceOf, placed, reindented } from "./placement";
import type { Project } from "./project";
import type { Rewrite } from "./rewrite";
import { type Route, routeTo } from "./route";
import type { Variable } from "./rules";
import { rulesOf } from "./rules";
import type { FoundUses } from "./uses";

function refuseIfChanged({ name, value, isConstant }: Variable, uses: Syntax[]): void {
  // A copy of another variable has an address of its own; a temporary does not compile where it needs one.
  const isCopy =
    value.bare.is("identifier selector_expression index_expression unary_expression field_expression") &&
    !value.text.startsWith("&");
  for (const use of uses) {
    const change = isName(use) ? changes(use) : isAssigned(use);
    if (change === true || (change === "maybe" && isCopy && !isConstant))
      refuse(
        say`${name.text} ${change === true ? "is" : "may be"} changed at ${use.where}, so it has no one value`,
      );
  }
}

function refuseIfUnset({ name, value, statement, isConstant }: Variable, uses: Syntax[]): void {
  const block = statement.through(
    "lexical_declaration variable_declaration export_statement var_spec_list var_declaration",
  ).parent as Syntax;
  for (const use of uses) {
    if (value.contains(use)) refuse(`${name.text} is used in its own value`);
    if (use.source !== name.source || isConstant) continue;
    const runsLater = use.start >= value.end || rulesOf(name).copies || routeTo(use, statement).closure;
    if (!runsLater || (block.parent && !block.contains(use)))
      refuse(say`${name.text} may not have its value yet at ${use.where}`);
  }
}

export async function inlineVariable(
  project: Project,
  variable: Variable,
  { values, pin }: FoundUses,
  rewrite: Rewrite,
): Promise<void> {
  const { name, value, type, statement, isConstant } = variable;
  const rules = rulesOf(name);
  if (statement.through("lexical_declaration variable_declaration").standsIn("for_statement for_clause"))
    refuse(`${name.text} is declared in the head of a loop; move it out first`);
  refuseIfChanged(variable, values);
  refuseIfUnset(variable, values);
  const effects = effectsOf(value);
  if (!pin && rules.hidesIdentity?.(value, values)) effects.identity = undefined;
  if (pin && (effects.effect ?? effects.identity))
    refuse(say`${value.brief} would be evaluated twice, as ${pin.where} needs ${name.text} to stay`);
  // A route is as long as the code that it passes, so they are found only where they matter.
  const routes = (): Route[] => values.map((use) => routeTo(use, statement));
  if (!isConstant && !isTimeless(effects)) refuseIfUnmovable(effects, routes(), name.text);
  await rules.refuseVariable?.(project, variable, values);

  const inferred = type ? undefined : await rules.inferredType?.(project, variable, values);
  for (const use of values) {
    const plain = pieceOf(value);
    const piece = rules.typed?.(plain, { ...variable, inferred }, use) ?? plain;
    const typeNames = type && piece.text.includes(type.text) ? freeNames(type) : [];
    rewrite.carry([...freeNames(value), ...typeNames], value, use, name);
    for (const edit of placed(reindented(piece, value, use), use)) rewrite.add(use.source, edit);
  }
}
