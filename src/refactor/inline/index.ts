// Inlines a variable or a function, in any language that has rules for it.

import { Failure, refuse } from "../../base/errors";
import type { Wording } from "../../base/message";
import { say } from "../../base/message";
import { fileOf } from "../../semantics/model";
import {
  bindersOf,
  declarationOf,
  isBinder,
  isImported,
  isName,
  scopeOf,
  topLevelBinders,
} from "../../semantics/scopes";
import type { SelectedName } from "../../semantics/select-name";
import type { Syntax } from "../../syntax/tree";
import type { Changes } from "../changes";
import { inlineFunction } from "./function";
import type { Project } from "./project";
import { Rewrite } from "./rewrite";
import { rulesOf } from "./rules";
import { usesOf } from "./uses";
import { inlineVariable } from "./variable";

async function declarationFor(project: Project, selected: Syntax): Promise<Syntax> {
  const rules = rulesOf(selected);
  const near = isName(selected) ? declarationOf(selected) : undefined;
  if (near && !isImported(near)) return near;
  if (selected.field === "name" && !near && !selected.standsIn("scoped_identifier")) return selected;
  const all = await project.references(selected);
  const found = all.find((name) => rules.functionAt(name) || (isBinder(name) && !isImported(name)));
  if (!found) refuse(`${selected.text} is not declared as a variable or a function in this project`);
  await project.joinPackage(found.source);
  return found;
}

/** Another declaration of the same item, which a different build takes. */
function variantOf(name: Syntax): Syntax | undefined {
  const { text } = name;
  const rules = rulesOf(name);
  const [file, scope] = [fileOf(name), scopeOf(name)];
  if (!rules.hasBuildVariants || !isBinder(name) || scope.closest(rules.functions)) return undefined;
  const all = scope.parent
    ? bindersOf(file, text).get(scope)
    : topLevelBinders([file, ...file.siblings], text);
  return all?.find((each) => each !== name && each.parent?.type === name.parent?.type);
}

/** With `isByLine`, a selected call is inlined alone. */
export async function inline(
  project: Project,
  file: string,
  { offset, name: text, description: target }: SelectedName,
  isByLine: boolean,
): Promise<Changes> {
  const rules = project.language.rules;
  const selected = await project.nameAt(file, offset, text);
  if (!selected) throw new Failure(say`${target} is not a variable or a function; use edit`);
  await project.joinPackage(selected.source);
  const name = await declarationFor(project, selected);
  const broken = (name.closest(rules.functions) ?? (name.parent as Syntax))
    .all()
    .find((node) => node.is("ERROR"));
  if (broken) refuse(say`a syntax error at ${broken.where} hides how ${text} is used; fix it first`);

  const variant = variantOf(name);
  if (variant) refuse(say`${text} is also declared at ${variant.where}, for another build`);

  const callee = rules.functionAt(name);
  const variable = callee ? undefined : rules.variableOf(name);
  if (!callee && !variable)
    refuse(
      say`${text} at ${name.where} is neither a function nor a variable that is declared by itself with a value`,
    );
  const uses = await usesOf(project, name);
  const rewrite = new Rewrite(project, uses.imports);
  const isOneCall = selected !== name && isByLine;
  let stays: Wording | undefined = uses.pin && say`${uses.pin.where} exports it or names it`;
  let statement = variable?.statement;
  if (variable) await inlineVariable(project, variable, uses, rewrite);
  else {
    const outcome = await inlineFunction(project, name, uses, rewrite, isOneCall ? selected : undefined);
    stays = outcome.stays ?? stays;
    statement = outcome.statement;
  }
  const warnings: Wording[] = stays ? [say`the declaration of ${text} stays: ${stays}`] : [];
  if (!stays) await rewrite.remove(statement as Syntax);
  if (!stays && rules.isPublic(name))
    warnings.push(`${text} was public; code outside this project may use it`);
  const files = await rewrite.finish(stays ? [] : uses.imports, name.source);
  return { files, warnings };
}
