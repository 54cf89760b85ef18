// The uses of a declaration in the whole project. The toolchain is asked only where the scopes cannot tell.
import { compareText } from "../../base/text";
import { COMPONENT } from "../../languages/typescript/file-names";
import type { Project } from "./project";
import { declarationOf, isBinder, isImported, isName, mentionsOf, scopeOf } from "../../semantics/scopes";
import { isCallee } from "../../semantics/effects";
import { refuse, type Syntax } from "../../syntax/tree";

export interface Uses {
  /** Each is a whole expression: a name, or a path or member that ends in it. */
  values: Syntax[];
  /** The names that imports give it. */
  imports: Syntax[];
  /** A mention that needs the declaration to stay. */
  pin?: Pick<Syntax, "where">;
}

export const isMethod = (name: Syntax): boolean =>
  name.standsIn("method_definition method_declaration") ||
  scopeOf(name).is("class_definition") ||
  scopeOf(name).standsIn("impl_item trait_item");

function wholeOf(name: Syntax): Syntax {
  const [type, , field] = name.dialect.member;
  return name.standsIn(`${type}.${field} scoped_identifier.name`) ? (name.parent as Syntax) : name;
}

/** Whether code that the scopes do not cover could name it. */
async function mayBeUsedAfar(project: Project, name: Syntax): Promise<boolean> {
  const { source, dialect, text } = name;
  if (isMethod(name)) return true;
  if (scopeOf(name).closest(dialect.functions)) return false;
  const here = source.names.get(text) ?? [];
  if (
    here.some((each) => each.standsIn("scoped_identifier") || isImported(each)) ||
    (scopeOf(name).parent && here.some((each) => wholeOf(each) !== each))
  )
    return true;
  const isClosed = name.isIn("typescript")
    ? /^\s*(import|export)\b|\brequire\(|\bexports\b/m.test(source.text) &&
      !here.some((each) => each.standsIn(dialect.exports ?? ""))
    : source.siblings.length > 0;
  if (isClosed && !dialect.isPublic(name)) return false;
  return (await project.filesWith(text, source)).length > 0;
}

/** Whether an import also passes its names on to other files. */
export const isPassedOn = (imported: Syntax): boolean =>
  imported.source.path.endsWith("__init__.py") ||
  /^pub\b/.test(imported.closest(imported.dialect.imports)?.text ?? "");

/** What names it without a mention that the toolchain gives: `__all__`, or a component. */
async function unseenPin({ context }: Project, name: Syntax): Promise<Uses["pin"]> {
  const { source, dialect, text } = name;
  if (name.isIn("typescript") && dialect.isPublic(name)) {
    const component = (await context.workspace.filesContaining(text)).find((path) => COMPONENT.test(path));
    return component ? { where: component } : undefined;
  }
  const listsIt = (statement: Syntax): boolean =>
    /^__all__\b/.test(statement.text) &&
    statement.all().some((part) => part.is("string_content") && part.text === text);
  return scopeOf(name).parent ? undefined : source.root.children.find(listsIt);
}

function refuseIfReachedByName(name: Syntax): void {
  const { source, dialect } = name;
  const scope = scopeOf(name);
  if (!scope.parent || dialect.copies) return;
  const call = ["eval", "exec", "locals"]
    .flatMap((word) => source.names.get(word) ?? [])
    .find((each) => scope.contains(each) && isCallee(each) && !declarationOf(each));
  if (call) refuse(`${call.brief} at ${call.where} can reach ${name.text} by its name`);
}

const isRequired = (node: Syntax): boolean =>
  isName(node) && declarationOf(node)?.closest("variable_declarator")?.text.includes("require(") === true;

export async function usesOf(project: Project, name: Syntax): Promise<Uses> {
  const { source, dialect, text } = name;
  const found = new Set(isMethod(name) ? [] : mentionsOf(name));
  if (await mayBeUsedAfar(project, name)) for (const node of await project.references(name)) found.add(node);
  found.delete(name);
  const uses: Uses = { values: [], imports: [] };
  for (const node of found) {
    if (node.closest("ERROR"))
      refuse(`a syntax error at ${node.where} hides how ${text} is used; fix it first`);
    const isAfar = node.source !== source;
    if (isImported(node)) {
      const local = isBinder(node)
        ? node
        : node.closest("import_specifier aliased_import use_as_clause")?.get("alias");
      if (!local || local.text === "_") continue;
      if (isPassedOn(node)) uses.pin ??= node;
      uses.imports.push(local);
      for (const mention of mentionsOf(local)) found.add(mention);
    } else if (
      (isAfar && node.closest("variable_declarator")?.get("name")?.contains(node)) ||
      node.standsIn(`${dialect.exports} global_statement nonlocal_statement`) ||
      node.type.startsWith("string")
    )
      uses.pin ??= node;
    else if (!(isAfar && isRequired(node))) uses.values.push(wholeOf(node));
  }
  uses.pin ??= await unseenPin(project, name);
  refuseIfReachedByName(name);
  uses.values.sort((a, b) => compareText(a.source.path, b.source.path) || a.start - b.start);
  return uses;
}
