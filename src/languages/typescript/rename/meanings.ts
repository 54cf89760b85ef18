// What one spelling of a name stands for, as the declarations that must keep the same name as it.
import * as ts from "typescript/ast";
import {
  type Checker,
  isUnionType,
  type NodeHandle,
  SymbolFlags,
  type Symbol as TsSymbol,
  type Type,
} from "typescript/async";
import { isCommonJsExport, isNameOfParent, isParameterProperty, isRequireCall } from "../nodes";

/** In `{ id }` one word is both a key and a value, and a rename may concern only one of them. */
export type Side = "whole" | "key" | "value";

export interface Meaning {
  side: Side;
  symbols: (TsSymbol | undefined)[];
  /** A CommonJS export takes the name of what it exports, as a barrel does. */
  follows?: TsSymbol;
  /** It is imported from a module that could not be read. */
  isForeign?: boolean;
}

export const keyOf = ({ index, path }: NodeHandle): string => `${index} ${path}`;

/** These declare every name at once. */
const WILDCARDS = [ts.SyntaxKind.IndexSignature, ts.SyntaxKind.MappedType];

export function declarationsOf(symbols: (TsSymbol | undefined)[]): NodeHandle[] {
  return symbols
    .flatMap((symbol) => symbol?.declarations ?? [])
    .filter(({ kind }) => !WILDCARDS.includes(kind));
}

export async function propertiesOf(
  checker: Checker,
  type: Type | undefined,
  name: string,
): Promise<TsSymbol[]> {
  if (!type) return [];
  const members = isUnionType(type) ? await type.getTypes() : [type];
  const found = await Promise.all(
    members.map(async (member) => checker.getPropertyOfType(await checker.getApparentType(member), name)),
  );
  return found.filter((symbol) => symbol !== undefined);
}

/** The members that a member overrides or implements. */
async function inherited(checker: Checker, member: ts.Node, name: string): Promise<TsSymbol[]> {
  const owner = isParameterProperty(member) ? member.parent.parent : member.parent;
  const isStatic = member.getModifiers()?.some(({ kind }) => kind === ts.SyntaxKind.StaticKeyword);
  const clauses = (owner as Partial<ts.ClassDeclaration>).heritageClauses ?? [];
  const bases = [...clauses].flatMap((clause) => [...clause.types]);
  const found = await Promise.all(
    bases.map(async (base) => {
      const node = isStatic && ts.isExpressionWithTypeArguments(base) ? base.expression : base;
      return propertiesOf(checker, await checker.getTypeAtLocation(node), name);
    }),
  );
  return found.flat();
}

/** The properties that a key of an object literal or a JSX attribute fills in, or takes apart. */
async function expected(checker: Checker, key: ts.Node, name: string): Promise<(TsSymbol | undefined)[]> {
  const literal = key.parent.parent as ts.Expression;
  if (ts.isBinaryExpression(literal.parent) && literal.parent.left === literal && ts.isIdentifier(key))
    return [await checker.getPropertySymbolOfDestructuringAssignment(key)];
  return propertiesOf(checker, await checker.getContextualType(literal), name);
}

/** The type whose key a string is: in `"key" in value`, `Pick<T, "key">` or an argument of type `keyof T`. */
async function keyedType(checker: Checker, string: ts.Node): Promise<Type | undefined> {
  const { parent } = string;
  if (
    ts.isBinaryExpression(parent) &&
    parent.left === string &&
    parent.operatorToken.kind === ts.SyntaxKind.InKeyword
  )
    return checker.getTypeAtLocation(parent.right);
  if (!ts.isLiteralTypeNode(parent)) return undefined;
  const keys = ts.isUnionTypeNode(parent.parent) ? parent.parent : parent;
  const generic = keys.parent;
  if (!ts.isTypeReferenceNode(generic) && !ts.isExpressionWithTypeArguments(generic)) return undefined;
  const [subject, second] = generic.typeArguments ?? [];
  const takesKeys = subject && second === keys && /^(Pick|Omit)\s*</.test(generic.getText());
  return takesKeys ? checker.getTypeAtLocation(subject) : undefined;
}

async function ofSpecifier(
  checker: Checker,
  node: ts.Node,
  name: ts.Node,
  isAliased: boolean,
): Promise<Meaning[]> {
  const own = await checker.getSymbolAtLocation(name);
  if (isAliased && node === name) return [{ side: "whole", symbols: [own] }];
  const target =
    own && own.flags & SymbolFlags.Alias ? await checker.getImmediateAliasedSymbol(own) : undefined;
  const symbols = isAliased ? [target] : [own, target];
  return [{ side: "whole", symbols, isForeign: !target?.declarations.length }];
}

async function ofBinding(
  checker: Checker,
  node: ts.Node,
  element: ts.BindingElement,
  name: string,
): Promise<Meaning[]> {
  const variable = element.parent.parent;
  const source = ts.isVariableDeclaration(variable) ? variable.initializer : undefined;
  const own = node === element.name ? await checker.getSymbolAtLocation(node) : undefined;
  if (own && element.propertyName) return [{ side: "whole", symbols: [own] }];
  const isImport = isRequireCall(source);
  const keys = await propertiesOf(
    checker,
    await checker.getTypeAtLocation(isImport ? source : element.parent),
    name,
  );
  if (element.propertyName) return [{ side: "whole", symbols: keys }];
  if (isImport) return [{ side: "whole", symbols: [own, ...keys], isForeign: !keys.length }];
  return [
    { side: "value", symbols: [own] },
    { side: "key", symbols: keys },
  ];
}

export async function meaningsOf(checker: Checker, node: ts.Node, name: string): Promise<Meaning[]> {
  const { parent } = node;
  if (ts.isImportSpecifier(parent) || ts.isExportSpecifier(parent))
    return ofSpecifier(checker, node, parent.name, Boolean(parent.propertyName));
  if (ts.isBindingElement(parent) && ts.isObjectBindingPattern(parent.parent))
    if (node !== parent.initializer && !parent.dotDotDotToken) return ofBinding(checker, node, parent, name);

  const own = await checker.getSymbolAtLocation(node);
  if (!isNameOfParent(node)) {
    const keys = ts.isIdentifier(node)
      ? []
      : await propertiesOf(checker, await keyedType(checker, node), name);
    // A module's path is no use of a name, even if it is spelt alike.
    return [{ side: "whole", symbols: [own?.name.startsWith('"') ? undefined : own, ...keys] }];
  }
  const symbols = [own];
  if (ts.isObjectLiteralExpression(parent.parent) || ts.isJsxAttribute(parent))
    symbols.push(...(await expected(checker, node, name)));
  else if (ts.isClassElement(parent) || ts.isTypeElement(parent) || isParameterProperty(parent))
    symbols.push(...(await inherited(checker, parent, name)));

  if (ts.isShorthandPropertyAssignment(parent)) {
    const value = await checker.getShorthandAssignmentValueSymbol(parent);
    return [
      { side: "key", symbols, follows: isCommonJsExport(parent) ? value : undefined },
      { side: "value", symbols: [value] },
    ];
  }
  if (!isCommonJsExport(parent)) return [{ side: "whole", symbols }];
  const value = ts.isPropertyAssignment(parent)
    ? parent.initializer
    : (parent.parent as Partial<ts.BinaryExpression>).right;
  const follows = value?.getText() === name ? await checker.getSymbolAtLocation(value) : undefined;
  return [{ side: "whole", symbols, follows }];
}
