// The members that a method must match, as far as only the compiler's types can tell.

import * as ts from "typescript/ast";
import { relativeWithin } from "../../../base/project";
import type { SignatureProject } from "../../../refactor/signature/project";
import type { Declaration, Mention } from "../../../refactor/signature/rules";
import { isName, mentionsOf } from "../../../semantics/scopes";
import type { Syntax } from "../../../syntax/tree";
import { openFile, programsOf } from "../project/programs";
import { spellingAt } from "../resolver/names";
import { accessOf, constructorsOf, declarationsAt } from "./declarations";

export const CLASSES = "class class_declaration abstract_class_declaration";

/** The name of the class, interface or object that has a member. */
export function ownerName({ name }: Declaration): Syntax | undefined {
  const members = name.parent?.parent;
  if (!members?.is("class_body interface_body object_type object")) return undefined;
  const owner = members.parent as Syntax;
  return owner.get("name") ?? (owner.is("class") ? owner.parent?.get("name") : undefined);
}

async function opened({ context }: SignatureProject, { source, start }: Syntax) {
  const found = await openFile(await programsOf(context, [source.path]), source.path);
  return found && { project: found.project, node: ts.getTouchingPropertyName(found.file, start) };
}

/** Whether it overrides or implements a member of a library. */
export async function servesLibrary(project: SignatureProject, { name }: Declaration): Promise<boolean> {
  const found = isName(name) ? undefined : await opened(project, name);
  if (!found) return false;
  const place = { node: found.node, offset: name.start };
  const { serves } = await spellingAt(found.project.checker, name.source.path, place, name.text);
  const root = project.context.workspace.root.toLowerCase();
  return serves.some(
    ({ path }) => path.includes("/node_modules/") || !relativeWithin(root, path.toLowerCase()),
  );
}

/** The members of the types that the method's object is passed as, without saying that it implements them. */
async function expectedOf(project: SignatureProject, declaration: Declaration): Promise<Syntax[]> {
  const owner = declaration.body && ownerName(declaration);
  if (!owner) return [];
  const uses = (await project.usesOf(owner)).map(({ name }) => accessOf(name));
  const values =
    owner.standsIn("variable_declarator") && !owner.parent?.get("value")?.is("class")
      ? uses
      : uses.filter((use) => use.standsIn("new_expression.constructor")).map((use) => use.parent as Syntax);
  const variables = values.flatMap(
    (value) => (value.standsIn("variable_declarator.value") && value.parent?.get("name")) || [],
  );
  const expected: Syntax[] = [];
  for (const value of [...values, ...variables.flatMap(mentionsOf)]) {
    const found = value.standsIn("member_expression variable_declarator.name")
      ? undefined
      : await opened(project, value);
    if (!found) continue;
    let { node } = found;
    while (node.parent && (node.end < value.end || node.kind === ts.SyntaxKind.NewKeyword))
      node = node.parent;
    const { checker } = found.project;
    const type =
      ts.isNewExpression(node) || ts.isIdentifier(node) ? await checker.getContextualType(node) : undefined;
    const member =
      type &&
      (await checker.getPropertyOfType(
        (await checker.getNonNullableType(type)) ?? type,
        declaration.name.text,
      ));
    for (const handle of member?.declarations ?? []) {
      const target = (await handle.resolve(found.project)) as (ts.Node & { name?: ts.Node }) | undefined;
      const path =
        target?.name && relativeWithin(project.context.workspace.root, target.getSourceFile().fileName);
      const name =
        path &&
        !path.includes("node_modules/") &&
        (await project.nodeAt({ path, offset: (target.name as ts.Node).getStart() }));
      if (name) expected.push(name);
    }
  }
  return expected;
}

export async function mentions(project: SignatureProject, declaration: Declaration): Promise<Mention[]> {
  const { name } = declaration;
  if (name.text === "constructor") {
    const owner = ownerName(declaration);
    const overloads = owner ? constructorsOf(owner) : [name];
    return [...overloads.map((each) => ({ name: each })), ...(await project.usesOf(name))];
  }
  // Two objects that only fill in a library's type have nothing to do with each other.
  if (name.parent?.standsIn("object") && (await servesLibrary(project, declaration)))
    return project.usesOf(name);
  const found = await project.relatedTo(declaration);
  if (isName(name)) return found;
  const known = new Set(found.filter(({ isUnknown }) => !isUnknown).map((mention) => mention.name));
  const namesakes = (await project.everywhere(name.text))
    .filter((each) => !isName(each))
    .flatMap(declarationsAt);
  if (namesakes.every((each) => known.has(each.name))) return found;

  const links: [Syntax, Syntax][] = [];
  for (const each of namesakes)
    for (const other of await expectedOf(project, each)) links.push([each.name, other]);
  const isHalfKnown = ([a, b]: [Syntax, Syntax]): boolean => known.has(a) !== known.has(b);
  for (let link = links.find(isHalfKnown); link; link = links.find(isHalfKnown)) {
    const other = link.find((each) => !known.has(each)) as Syntax;
    const more = await project.relatedTo({ ...declaration, name: other });
    for (const mention of more) if (!mention.isUnknown) known.add(mention.name);
    found.push(...more);
  }
  return found;
}
