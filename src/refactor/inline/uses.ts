// The uses of a declaration in the whole project. The compiler is asked only where the scopes cannot tell.

import { refuse } from "../../base/errors";
import { say } from "../../base/message";
import { compareText } from "../../base/text";
import { isCallee } from "../../semantics/effects";
import { declarationOf, isBinder, isImported, mentionsOf, scopeOf } from "../../semantics/scopes";
import type { Syntax } from "../../syntax/tree";
import type { Project } from "./project";
import { rulesOf } from "./rules";

export interface FoundUses {
  /** Each is a whole expression: a name, or a path or member that ends in it. */
  values: Syntax[];
  /** The names that imports give it. */
  imports: Syntax[];
  /** A mention that needs the declaration to stay. */
  pin?: Pick<Syntax, "where">;
}

function wholeOf(name: Syntax): Syntax {
  const [type, , field] = rulesOf(name).member;
  return name.standsIn(`${type}.${field} scoped_identifier.name`) ? (name.parent as Syntax) : name;
}

/** Whether code that the scopes do not cover could name it. */
async function mayBeUsedAfar(project: Project, name: Syntax): Promise<boolean> {
  const { source, text } = name;
  const rules = rulesOf(name);
  if (rules.isMethod(name)) return true;
  if (scopeOf(name).closest(rules.functions)) return false;
  const here = source.names.get(text) ?? [];
  if (
    here.some((each) => each.standsIn("scoped_identifier") || isImported(each)) ||
    (scopeOf(name).parent && here.some((each) => wholeOf(each) !== each))
  )
    return true;
  if (rules.isClosed?.(name) && !rules.isPublic(name)) return false;
  return (await project.filesWith(text, source)).length > 0;
}

function refuseIfReachedByName(name: Syntax): void {
  const { source } = name;
  const rules = rulesOf(name);
  const scope = scopeOf(name);
  if (!scope.parent) return;
  const call = (rules.reflection ?? [])
    .flatMap((word) => source.names.get(word) ?? [])
    .find((each) => scope.contains(each) && isCallee(each) && !declarationOf(each));
  if (call) refuse(say`${call.brief} at ${call.where} can reach ${name.text} by its name`);
}

export async function usesOf(project: Project, name: Syntax): Promise<FoundUses> {
  const { source, text } = name;
  const rules = rulesOf(name);
  const found = new Set(rules.isMethod(name) ? [] : mentionsOf(name));
  if (await mayBeUsedAfar(project, name)) for (const node of await project.references(name)) found.add(node);
  found.delete(name);
  const uses: FoundUses = { values: [], imports: [] };
  for (const node of found) {
    if (node.closest("ERROR"))
      refuse(say`a syntax error at ${node.where} hides how ${text} is used; fix it first`);
    const isAfar = node.source !== source;
    if (isImported(node)) {
      const local = isBinder(node)
        ? node
        : node.closest("import_specifier aliased_import use_as_clause")?.get("alias");
      if (!local || local.text === "_") continue;
      if (rules.isReexported?.(node)) uses.pin ??= node;
      uses.imports.push(local);
      for (const mention of mentionsOf(local)) found.add(mention);
    } else if (
      (isAfar && node.closest("variable_declarator")?.get("name")?.contains(node)) ||
      node.standsIn(rules.exports ?? "") ||
      node.type.startsWith("string")
    )
      uses.pin ??= node;
    else if (!(isAfar && rules.isRequired?.(node))) uses.values.push(wholeOf(node));
  }
  uses.pin ??= await rules.unseenUse?.(project, name);
  refuseIfReachedByName(name);
  uses.values.sort((a, b) => compareText(a.source.path, b.source.path) || a.start - b.start);
  return uses;
}
