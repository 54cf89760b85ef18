// Objects and types that nothing ties to a renamed member's type, and that have its shape.

import * as ts from "typescript/ast";
import { type Checker, isUnionType, TypeFlags } from "typescript/async";
import { escapeRegExp } from "../../../base/text";
import { ancestorOf } from "../nodes";
import { type Programs, unitOf } from "../project/programs";
import { holderOf } from "./untyped-members";
import { connected, type Found, memberDeclarations, type Occurrence } from "./uses";

/** A type that has the member. */
export interface Shape {
  keys: Set<string>;
  /** What the member can hold. */
  kinds: number;
}

const PRIMITIVES = [TypeFlags.StringLike, TypeFlags.NumberLike, TypeFlags.BooleanLike, TypeFlags.BigIntLike];
const ANYTHING = TypeFlags.Any | TypeFlags.Unknown | TypeFlags.TypeParameter;

export const checkerAt = (programs: Programs, { path }: Occurrence): Checker =>
  unitOf(programs, path)?.project.checker as Checker;

export function keysOf(holder: ts.Node): string[] {
  const { members, properties } = holder as Partial<ts.ClassDeclaration & ts.ObjectLiteralExpression>;
  return [...(members ?? properties ?? [])].flatMap(
    (each) => (each as Partial<ts.PropertyAssignment>).name?.getText().replace(/["']/g, "") ?? [],
  );
}

/** Types of different programs cannot be compared, but their kinds can. */
async function kindsAt(programs: Programs, use: Occurrence): Promise<number> {
  const type = await checkerAt(programs, use).getTypeAtLocation(use.node);
  const parts = isUnionType(type) ? await type.getTypes() : [type];
  const kindOf = (flags: number): number =>
    flags & ANYTHING ? -1 : (PRIMITIVES.find((kind) => flags & kind) ?? flags);
  return parts.reduce((kinds, { flags }) => kinds | kindOf(flags), 0);
}

export function shapesOf(programs: Programs, members: Occurrence[]): Promise<Shape[]> {
  const declared = members.filter(({ node }) => !ts.isPropertyAccessExpression(node.parent));
  return Promise.all(
    declared.map(async (use) => {
      const { parent } = use.node;
      const holder = ts.isParameterDeclaration(parent) ? parent.parent.parent : parent.parent;
      const checker = checkerAt(programs, use);
      const properties = await checker.getPropertiesOfType(await checker.getTypeAtLocation(holder));
      const keys = new Set([...properties.map(({ name }) => name), ...keysOf(holder)]);
      return { keys, kinds: await kindsAt(programs, use) };
    }),
  );
}

export const shapesWith = (shapes: Shape[], keys: string[]): Shape[] =>
  shapes.filter((shape) => keys.every((key) => shape.keys.has(key)));

/** Whether the object that has `key` fits one of `theirs` at least as well as any of `ours`. */
export async function fitsRival(
  programs: Programs,
  key: Occurrence,
  ours: Shape[],
  theirs: Shape[],
): Promise<boolean> {
  const keys = keysOf(key.node.parent.parent);
  const kinds = await kindsAt(programs, key);
  const score = (shapes: Shape[]): number =>
    Math.max(0, ...shapesWith(shapes, keys).map((shape) => (shape.kinds & kinds ? 2 : 1)));
  return score(theirs) >= score(ours);
}

/** The `X extends Y` of a conditional type, if `node` is in either side. */
function testAround(node: ts.Node): ts.ConditionalTypeNode | undefined {
  const test = ancestorOf(node, ts.isConditionalTypeNode);
  return test && node.end <= test.extendsType.end ? test : undefined;
}

/** Whether it is the `a` of `T extends { a: A } ? … : …`, which fits every type that has an `a`. */
export const isBarePattern = ({ node }: Occurrence): boolean =>
  node.parent.parent === testAround(node)?.extendsType && keysOf(node.parent.parent).length === 1;

/** The type that a conditional type compares with the literal that has this member. */
export function comparedWith(name: ts.Node): ts.Node | undefined {
  let type: ts.Node = name.parent.parent;
  if (!ts.isTypeLiteralNode(type)) return undefined;
  while (
    ts.isUnionTypeNode(type.parent) ||
    ts.isIntersectionTypeNode(type.parent) ||
    ts.isParenthesizedTypeNode(type.parent)
  )
    type = type.parent;
  const test = type.parent;
  if (!ts.isConditionalTypeNode(test)) return undefined;
  return type === test.extendsType ? test.checkType : type === test.checkType ? test.extendsType : undefined;
}

/** Whether the file that declares a member tests for its type, as in `T extends Input ? … : …`. */
function isTestedByName(use: Occurrence): boolean {
  const test = new RegExp(`\\bextends\\s+${escapeRegExp(holderOf(use))}(<[^<>]*>)?\\s*\\?`);
  return test.test(use.node.getSourceFile().text);
}

/** Whether its type literal is given to another type, and not to a value that may be outside data. */
function isOfTypesAlone({ parent }: ts.Node): boolean {
  const literal = parent.parent;
  const place = ts.isIntersectionTypeNode(literal.parent) ? literal.parent.parent : literal.parent;
  return ts.isTypeLiteralNode(literal) && (ts.isTypeReferenceNode(place) || ts.isTypeAliasDeclaration(place));
}

/** The keys of the type that declares a member, or the list of keys in `Omit<T, "a" | "b">` that names it. */
function keysAround({ node, links }: Occurrence): string[] {
  if (ts.isTypeElement(node.parent)) return keysOf(node.parent.parent);
  const list = node.parent.parent;
  const isList = !links.length && ts.isLiteralTypeNode(node.parent) && ts.isUnionTypeNode(list);
  return isList ? [...list.types].map((each) => each.getText().slice(1, -1)) : [];
}

/**
 * A conditional type matches by shape, and a mismatch is no error there. So where one tests for the member, the types
 * of that shape may have to follow. Each group is one such member, which comes first, with its uses.
 */
export async function matchedTypes(programs: Programs, { uses, others }: Found): Promise<Occurrence[][]> {
  const isDeclared = ({ node }: Occurrence): boolean => ts.isTypeElement(node.parent);
  const isPattern = (use: Occurrence): boolean => isDeclared(use) && Boolean(testAround(use.node));
  const own = memberDeclarations(uses).filter(isDeclared);
  const isTested = own.some(isTestedByName);
  if (!isTested && ![...own, ...others].some(isPattern)) return [];
  const shapes = await shapesOf(programs, own);
  const fits = (use: Occurrence): boolean => shapesWith(shapes, keysAround(use)).length > 0;
  const patterns = own.filter(isPattern).map(keysAround);
  if (!isTested && !patterns.length && !others.some((use) => isPattern(use) && fits(use))) return [];

  const isMatched = (use: Occurrence): boolean => {
    const keys = keysAround(use);
    if (!keys.length) return false;
    if (patterns.some((pattern) => pattern.length > 1 && pattern.every((key) => keys.includes(key))))
      return true;
    return (keys.length > 1 || isPattern(use) || isOfTypesAlone(use.node)) && fits(use);
  };
  const known = new Set([...uses, ...others].map(({ node }) => node.getSourceFile().path));
  const isOurs = ({ isForeign, declarations }: Occurrence): boolean =>
    !isForeign && declarations.every(({ path }) => known.has(path));
  const taken = new Set<Occurrence>();
  const groups: Occurrence[][] = [];
  for (const use of others.filter(isMatched)) {
    if (taken.has(use)) continue;
    const group = new Set([use, ...connected(others, [use])]);
    for (const each of group) taken.add(each);
    if ([...group].every(isOurs)) groups.push([...group]);
  }
  return groups;
}
