// The names that a piece of code takes from its file's top level or from the globals, and when it reads them.

import * as ts from "typescript/ast";
import type { CompilerOptions } from "typescript/async";
import { Lines } from "../../../base/lines";
import { remembered } from "../../../base/maps";
import type { ModelledFile } from "../../../semantics/model";
import { parseModelled } from "../../../semantics/model";
import { lookUp, scopeOf } from "../../../semantics/scopes";
import { parserFor } from "../../../syntax/parser";
import type { Syntax } from "../../../syntax/tree";
import { namesDeclaredBy } from "../imports/bound-names";
import { model } from "../model";
import { isNameOfParent } from "../nodes";
import { outlineFor } from "../outline";
import { factoriesOf, isJsx } from "./jsx";

export interface Reference {
  name: string;
  node: ts.Node;
  isType: boolean;
  /** It is read as soon as its statement runs. */
  isEager: boolean;
}

type Fields = Partial<Record<"name" | "propertyName" | "label" | "qualifier", ts.Node>>;
const fieldsOf = (node: ts.Node): Fields => node as Fields;

/** It does not go below a node for which `visit` gives false. */
export function walk(node: ts.Node, visit: (node: ts.Node) => unknown): void {
  if (visit(node) !== false) node.forEachChild((child) => void walk(child, visit));
}

export function nodesIn(roots: ts.Node[]): ts.Node[] {
  const found: ts.Node[] = [];
  for (const root of roots) walk(root, (node) => found.push(node));
  return found;
}

export const hasModifier = (node: ts.Node, kind: ts.SyntaxKind): boolean =>
  Boolean(node.getModifiers()?.some((each) => each.kind === kind));

export const isTypeDeclaration = (node: ts.Node): boolean =>
  ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node) || ts.isTypeParameterDeclaration(node);

export const namesOf = (node: ts.Node): string[] => namesDeclaredBy(node).map(({ text }) => text);

function isUse(node: ts.Identifier): boolean {
  const { parent } = node;
  if (ts.isShorthandPropertyAssignment(parent)) return true;
  if (ts.isExportSpecifier(parent))
    return (
      !(parent.parent.parent as ts.ExportDeclaration).moduleSpecifier &&
      (parent.propertyName ?? parent.name) === node
    );
  const { propertyName, label, qualifier } = fieldsOf(parent);
  const isTag = "tagName" in parent && parent.tagName === node && /^[a-z]/.test(node.text);
  const isMember = ts.isQualifiedName(parent) && parent.right === node;
  return !isNameOfParent(node) && ![propertyName, label, qualifier].includes(node) && !isTag && !isMember;
}

/** Whether `node`, or a member of it, is called or is handed to a call. */
export function isCalled(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isPropertyAccessExpression(parent))
    return parent.name.text !== "bind" && parent.expression === node && isCalled(parent);
  if (ts.isParenthesizedExpression(parent) || ts.isNonNullExpression(parent)) return isCalled(parent);
  return [ts.isCallExpression, ts.isNewExpression, ts.isTaggedTemplateExpression, ts.isDecorator].some((is) =>
    is(parent),
  );
}

/** Whether `node` runs later than the code around its parent. */
export function isDeferred(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isDecorator(node) || isNameOfParent(node)) return false;
  if (ts.isPropertyDeclaration(parent)) return !hasModifier(parent, ts.SyntaxKind.StaticKeyword);
  return ts.isFunctionLike(parent) && !isCalled(parent);
}

function isTypeContext(node: ts.Node): boolean {
  if (!ts.isExpressionWithTypeArguments(node)) return ts.isTypeNode(node) || isTypeDeclaration(node);
  return ts.isHeritageClause(node.parent) && node.parent.token === ts.SyntaxKind.ImplementsKeyword;
}

const TYPE_BINDERS = `${model.typeBinders} class class_declaration abstract_class_declaration enum_declaration`;
const models = new WeakMap<ts.SourceFile, () => ModelledFile>();
const factories = new WeakMap<ts.SourceFile, () => ReturnType<typeof factoriesOf>>();

/** Lets `referencesIn` be asked about a file. Few are, so its scopes are read only then. */
export async function prepareScopes(
  path: string,
  file: ts.SourceFile,
  options: CompilerOptions,
): Promise<void> {
  let known: ReturnType<typeof factoriesOf> | undefined;
  factories.set(file, () => (known ??= factoriesOf(file, options)));
  const language = outlineFor(path);
  const withParser = await parserFor(language.grammar);
  let modelled: ModelledFile | undefined;
  models.set(
    file,
    () =>
      (modelled ??= withParser((parse) => parseModelled(parse, path, new Lines(file.text), language, model))),
  );
}

function referenceAt(node: ts.Node, name: string): Reference | undefined {
  const ancestors: ts.Node[] = [];
  for (let each = node; !ts.isSourceFile(each); each = each.parent) ancestors.push(each);
  const isType = ancestors.some(isTypeContext);
  const namesValue = [ts.isTypeQueryNode, ts.isComputedPropertyName, ts.isTypePredicateNode].some((is) =>
    is(ancestors.find((each) => each !== node && !ts.isQualifiedName(each)) as ts.Node),
  );
  const { root } = (models.get(node.getSourceFile()) as () => ModelledFile)();
  const fits = (binder: Syntax): boolean =>
    isType && !namesValue ? binder.standsIn(TYPE_BINDERS) : !binder.standsIn(model.typeBinders ?? "");
  const declaration = lookUp(name, root.at(node.end - 1), fits);
  if (declaration && scopeOf(declaration) !== root) return undefined;
  const isEager = !isType && !ts.isExportSpecifier(node.parent) && !ancestors.some(isDeferred);
  return { name, node, isType, isEager };
}

function referencesOf(node: ts.Node): Reference[] {
  if (ts.isIdentifier(node))
    return (isUse(node) ? [node.text] : []).flatMap((name) => referenceAt(node, name) ?? []);
  const factory = isJsx(node) ? factories.get(node.getSourceFile())?.() : undefined;
  if (!factory) return [];
  const names = ts.isJsxOpeningFragment(node) ? [factory.element, factory.fragment] : [factory.element];
  return names.flatMap((name) => referenceAt(node, name) ?? []);
}

const known = new WeakMap<ts.Node, Reference[]>();

export function referencesIn(statement: ts.Node): Reference[] {
  return remembered(known, statement, () => nodesIn([statement]).flatMap(referencesOf));
}

export function isAssigned(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isBinaryExpression(parent))
    return parent.left === node && ts.isAssignmentOperator(parent.operatorToken.kind);
  if (ts.isPrefixUnaryExpression(parent) || ts.isPostfixUnaryExpression(parent))
    return [ts.SyntaxKind.PlusPlusToken, ts.SyntaxKind.MinusMinusToken].includes(parent.operator);
  if (ts.isForOfStatement(parent) || ts.isForInStatement(parent)) return parent.initializer === node;
  const isPattern = [
    ts.isArrayLiteralExpression,
    ts.isObjectLiteralExpression,
    ts.isShorthandPropertyAssignment,
    ts.isPropertyAssignment,
    ts.isSpreadElement,
    ts.isSpreadAssignment,
    ts.isParenthesizedExpression,
    ts.isNonNullExpression,
    ts.isAsExpression,
  ].some((is) => is(parent));
  return ts.isDeleteExpression(parent) || (isPattern && isAssigned(parent));
}
