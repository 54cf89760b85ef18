// Members that the compiler cannot follow, because they belong to a constructor function or an untyped value.

import * as ts from "typescript/ast";
import { ancestorOf, isCommonJsExport, isMemberDeclaration, isNameOfParent } from "../nodes";
import type { Occurrence } from "./uses";

const PROTOTYPE = /^([\p{ID_Continue}$]+)\.prototype(\.[\p{ID_Continue}$]+|\[[^\]]+\])?$/u;

/** The `value.name` or `value["name"]` whose name `node` is. */
export function accessAt(
  node: ts.Node,
): ts.PropertyAccessExpression | ts.ElementAccessExpression | undefined {
  const { parent } = node;
  if (ts.isPropertyAccessExpression(parent)) return parent.name === node ? parent : undefined;
  const isKey = ts.isElementAccessExpression(parent) && parent.argumentExpression === node;
  return isKey && !ts.isIdentifier(node) ? parent : undefined;
}

export function isCalled(node: ts.Node): boolean {
  const access = accessAt(node);
  return Boolean(access && ts.isCallExpression(access.parent) && access.parent.expression === access);
}

function assignmentTo(target: ts.Node | undefined): ts.BinaryExpression | undefined {
  const parent = target?.parent;
  if (!parent || !ts.isBinaryExpression(parent) || parent.left !== target) return undefined;
  return /^(\|\||\?\?)?=$/.test(parent.operatorToken.getText()) ? parent : undefined;
}

/** Whether this spelling gives some object, or a module, a member. */
export function declaresMember(node: ts.Node): boolean {
  const { parent } = node;
  if (accessAt(node)) return Boolean(assignmentTo(parent));
  if (ts.isCallExpression(parent))
    return parent.arguments[1] === node && /\.defineProperty$/.test(parent.expression.getText());
  if (!isNameOfParent(node)) return false;
  const statement = ts.isVariableDeclaration(parent) ? parent.parent.parent : parent;
  const isExported = ts.isExportSpecifier(parent) || /^export\s/.test(statement.getText());
  return isExported || isMemberDeclaration(parent) || isCommonJsExport(parent);
}

/** The name of the class or constructor function that a function, or a member's declaration, is part of. */
function ownerOfPart(part: ts.Node): string | undefined {
  const { parent } = part;
  if (ts.isFunctionDeclaration(part)) return part.name?.text;
  if (ts.isClassDeclaration(parent) || ts.isClassExpression(parent)) return parent.name?.text;
  if (ts.isVariableDeclaration(parent))
    return ts.isFunctionExpression(part) ? parent.name.getText() : undefined;
  if (ts.isPropertyAssignment(parent)) return ownerOfPart(parent);
  const assignment = ts.isObjectLiteralExpression(parent) ? parent.parent : parent;
  return ts.isBinaryExpression(assignment) ? PROTOTYPE.exec(assignment.left.getText())?.[1] : undefined;
}

/** The class or constructor function whose member this is, where the syntax alone shows it. */
export function ownerOf(node: ts.Node): string | undefined {
  const receiver = accessAt(node)?.expression;
  if (!receiver) return isMemberDeclaration(node.parent) ? ownerOfPart(node.parent) : undefined;
  if (receiver.kind !== ts.SyntaxKind.ThisKeyword) {
    const [, owner, member] = PROTOTYPE.exec(receiver.getText()) ?? [];
    return member ? undefined : owner;
  }
  const bindsThis = (each: ts.Node): each is ts.Node =>
    ts.isFunctionDeclaration(each) || ts.isFunctionExpression(each) || ts.isClassElement(each);
  const part = ancestorOf(node, bindsThis);
  return part && ownerOfPart(part);
}

export function declaresMethod(node: ts.Node): boolean {
  const { parent } = node;
  const value = assignmentTo(parent)?.right ?? (parent as Partial<ts.PropertyAssignment>).initializer;
  const isFunction = value && (ts.isFunctionExpression(value) || ts.isArrowFunction(value));
  return Boolean(isFunction) || ts.isMethodDeclaration(parent);
}

export function isMemberUse({ node, side }: Occurrence): boolean {
  const isPatternKey = ts.isBindingElement(node.parent) && node.parent.propertyName === node;
  return (
    side !== "value" && (side === "key" || isPatternKey || Boolean(accessAt(node)) || declaresMember(node))
  );
}

/** The name of the class, the type or the variable that has a member. */
export function holderOf({ node }: Occurrence): string {
  const owner = ownerOf(node);
  if (owner) return owner;
  const isNamed = (each: ts.Node): each is ts.ClassDeclaration => "name" in each && Boolean(each.name);
  return ancestorOf(node.parent.parent, isNamed)?.name?.getText() ?? "";
}
