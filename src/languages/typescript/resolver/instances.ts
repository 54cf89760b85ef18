// The compiler knows nothing of constructor functions, so their instances are followed here, by assignment.
import * as ts from "typescript/ast";
import { JAVASCRIPT } from "../file-names";
import { accessAt, declaresMember, ownerOf } from "../rename/untyped-members";
import type { Lookup, Spelling } from "./names";

interface Owner {
  path: string;
  name: string;
}

/** Values can be assigned in a circle. */
const MAX_STEPS = 8;

export const isUntyped = ({ path, node, means }: Spelling): boolean =>
  !means.length && JAVASCRIPT.test(path) && Boolean(accessAt(node));

async function declarationAt(lookup: Lookup, path: string, value: ts.Node): Promise<Spelling | undefined> {
  const name = ts.isPropertyAccessExpression(value) ? value.name : value;
  const [use] = ts.isIdentifier(name) ? await lookup.spellingsAt(path, [name.getStart()]) : [];
  if (use && isUntyped(use)) return undefined;
  const place = use && (await lookup.declarationOf(use));
  return place && (await lookup.spellingsAt(place.path, [place.offset]))[0];
}

/** The class or constructor function that made a value. */
async function makerOf(
  lookup: Lookup,
  path: string,
  value: ts.Node,
  steps: number,
): Promise<Owner | undefined> {
  if (steps > MAX_STEPS) return undefined;
  // A constructor function often works without `new`. Only one that has members can ever match.
  if (ts.isNewExpression(value) || ts.isCallExpression(value))
    return declarationAt(lookup, path, value.expression);
  const declaration = ts.isPropertyAccessExpression(value)
    ? await memberAt(lookup, path, value.name, steps + 1)
    : await declarationAt(lookup, path, value);
  const parent = declaration?.node.parent;
  if (!declaration || !parent) return undefined;
  const assigned =
    (parent as Partial<ts.VariableDeclaration>).initializer ??
    (parent.parent as Partial<ts.BinaryExpression>).right;
  return assigned && makerOf(lookup, declaration.path, assigned, steps + 1);
}

/** The declaration of the member that `value.name` reads. */
export async function memberAt(
  lookup: Lookup,
  path: string,
  name: ts.Node,
  steps: number = 0,
): Promise<Spelling | undefined> {
  const receiver = accessAt(name)?.expression;
  const own = ownerOf(name);
  const owner = own ? { path, name: own } : receiver && (await makerOf(lookup, path, receiver, steps));
  const all = owner ? await lookup.spellingsIn(owner.path, (name as ts.Identifier).text) : [];
  const members = all.filter(({ node }) => declaresMember(node) && ownerOf(node) === owner?.name);
  // The method, rather than `this.run = this.run.bind(this)`.
  return members.find(({ node }) => accessAt(node)?.expression.getText() !== "this") ?? members[0];
}
