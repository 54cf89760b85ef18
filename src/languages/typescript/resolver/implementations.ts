// The classes and interfaces below a type, and the members that override or implement a member.
import * as ts from "typescript/ast";
import type { Place } from "../../../base/places";
import { isNameOfParent, isParameterProperty } from "../nodes";
import { keyOf } from "../rename/meanings";
import { accessOf, type Lookup, type Spelling } from "./names";

const isNamedType = (node: ts.Node): boolean =>
  ts.isClassLikeDeclaration(node) || ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node);

/** The name of a type. A class without one goes by its variable's, or by its first word. */
async function nameOf(names: Lookup, path: string, type: ts.Node): Promise<Spelling | undefined> {
  const holder = ts.isVariableDeclaration(type.parent) ? type.parent : type;
  const [name] = await names.spellingsAt(path, [((holder as { name?: ts.Node }).name ?? type).getStart()]);
  return name;
}

async function subtypesOf(names: Lookup, start: Spelling): Promise<Spelling[]> {
  const found = new Map([[start.node, start]]);
  for (const base of found.values())
    for (const { path, node } of await names.usesOf(base.path, base)) {
      const clause = accessOf(node).parent.parent;
      const heir = clause && ts.isHeritageClause(clause) && (await nameOf(names, path, clause.parent));
      if (heir) found.set(heir.node, heir);
    }
  return [...found.values()].slice(1);
}

/** A key that is given plain data fills a property in, and implements nothing. */
function isImplementation({ node, role }: Spelling): boolean {
  const value = ts.isPropertyAssignment(node.parent) ? node.parent.initializer : undefined;
  return value ? ts.isArrowFunction(value) || ts.isFunctionExpression(value) : role === "declaration";
}

async function overridesOf(names: Lookup, start: Spelling, owner: ts.Node): Promise<Spelling[]> {
  const all = (await names.everywhere(start.name)).filter(isImplementation);
  const own = new Set(start.own.map(keyOf));
  const served = new Set(own);
  // A class may fulfil an interface with a member that it inherits.
  const type = ts.isInterfaceDeclaration(owner) && (await nameOf(names, start.path, owner));
  for (const heir of type ? await subtypesOf(names, type) : [])
    if (ts.isClassLikeDeclaration(heir.node.parent))
      for (const handle of await names.memberOf(heir, start.name)) served.add(keyOf(handle));
  for (const key of served)
    for (const each of all)
      if (each.serves.some((handle) => keyOf(handle) === key))
        for (const handle of each.own) served.add(keyOf(handle));
  return all.filter((each) => each.own.map(keyOf).some((key) => served.has(key) && !own.has(key)));
}

export async function implementationsOf(names: Lookup, start: Spelling): Promise<Place[]> {
  const { parent } = start.node;
  if (!isNameOfParent(start.node)) return [];
  const isMember = ts.isClassElement(parent) || ts.isTypeElement(parent) || isParameterProperty(parent);
  if (isMember) return overridesOf(names, start, parent.parent);
  const value = ts.isVariableDeclaration(parent) ? parent.initializer : parent;
  return value && isNamedType(value) ? subtypesOf(names, start) : [];
}
