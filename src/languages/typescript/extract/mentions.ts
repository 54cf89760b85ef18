// Where a script's names are visible, mentioned and written.
import ts from "typescript6";
import { append } from "../../../base/maps";
import { containerOf, descendantsOf, isContainer } from "./range";
import type { Service } from "./service";

export const isVar = (node: ts.Node): boolean => {
  const root = ts.isBindingElement(node) ? ts.walkUpBindingElementsAndPatterns(node) : node;
  return ts.isVariableDeclarationList(root.parent) && !(root.parent.flags & ts.NodeFlags.BlockScoped);
};

export function scopeOf(declaration: ts.Node): ts.Node {
  if (ts.isFunctionExpression(declaration) || ts.isClassExpression(declaration)) return declaration;
  if (ts.isTypeParameterDeclaration(declaration)) return declaration.parent;
  if (isVar(declaration)) return containerOf(declaration);
  return ts.findAncestor(
    declaration.parent,
    (node) =>
      isContainer(node) ||
      ts.isBlock(node) ||
      ts.isCaseBlock(node) ||
      ts.isCatchClause(node) ||
      ts.isIterationStatement(node, false),
  ) as ts.Node;
}

/** Whether a mention gives the variable a value, other than the first one of a `let`, `const` or parameter. */
export function isWrite(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isBinaryExpression(parent)) {
    const { kind } = parent.operatorToken;
    return (
      parent.left === node && kind >= ts.SyntaxKind.FirstAssignment && kind <= ts.SyntaxKind.LastAssignment
    );
  }
  if (ts.isPrefixUnaryExpression(parent) || ts.isPostfixUnaryExpression(parent))
    return (
      parent.operator === ts.SyntaxKind.PlusPlusToken || parent.operator === ts.SyntaxKind.MinusMinusToken
    );
  if (ts.isForInStatement(parent) || ts.isForOfStatement(parent)) return parent.initializer === node;
  if (ts.isVariableDeclaration(parent) || ts.isBindingElement(parent))
    return parent.name === node && isVar(parent);
  const isPart =
    (ts.isPropertyAssignment(parent) && parent.initializer === node) ||
    (ts.isShorthandPropertyAssignment(parent) && parent.name === node) ||
    [
      ts.isArrayLiteralExpression,
      ts.isObjectLiteralExpression,
      ts.isSpreadElement,
      ts.isSpreadAssignment,
    ].some((is) => is(parent)) ||
    [ts.isParenthesizedExpression, ts.isNonNullExpression, ts.isAssertionExpression].some((is) => is(parent));
  return isPart && isWrite(parent);
}

/** The mentions of each variable, function and type of the file, by its first declaration. */
export type Mentions = Map<ts.Declaration, ts.Identifier[]>;

export function mentionsOf({ file, checker }: Service): Mentions {
  const found: Mentions = new Map();
  const {
    Variable,
    Function: Callable,
    Class,
    Enum,
    Interface,
    TypeAlias,
    TypeParameter,
    Alias,
  } = ts.SymbolFlags;
  const named = Variable | Callable | Class | Enum | Interface | TypeAlias | TypeParameter | Alias;
  for (const node of descendantsOf([file]).filter(ts.isIdentifier)) {
    const { parent } = node;
    const isKey =
      (ts.isPropertyAccessExpression(parent) ||
        ts.isPropertyAssignment(parent) ||
        ts.isJsxAttribute(parent)) &&
      parent.name === node;
    if (isKey || (ts.isBindingElement(parent) && parent.propertyName === node)) continue;
    const symbol =
      ts.isShorthandPropertyAssignment(parent) && parent.name === node
        ? checker.getShorthandAssignmentValueSymbol(parent)
        : ts.isExportSpecifier(parent)
          ? checker.getExportSpecifierLocalTargetSymbol(parent)
          : checker.getSymbolAtLocation(node);
    const declaration = symbol?.valueDeclaration ?? symbol?.declarations?.[0];
    if (!symbol || !(symbol.flags & named) || declaration?.getSourceFile() !== file) continue;
    append(found, declaration, node);
  }
  return found;
}
