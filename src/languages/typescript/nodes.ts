// Shapes in TypeScript's syntax tree.
import * as ts from "typescript/ast";
import { escapeRegExp } from "../../base/text";

/** The nearest of `node` and its ancestors that passes `test`. */
export function ancestorOf<T extends ts.Node>(
  node: ts.Node,
  test: (each: ts.Node) => each is T,
): T | undefined {
  for (let each: ts.Node | undefined = node; each; each = each.parent) if (test(each)) return each;
  return undefined;
}

export function isRequireCall(node: ts.Node | undefined): node is ts.CallExpression {
  return Boolean(node && ts.isCallExpression(node) && node.expression.getText() === "require");
}

/** Whether `node` is the name that its parent declares or accesses. */
export function isNameOfParent(node: ts.Node): boolean {
  return (node.parent as { name?: ts.Node }).name === node;
}

/** Whether `node` is a property of `module.exports = { … }`, or the left side of `exports.name = …`. */
export function isCommonJsExport(node: ts.Node): boolean {
  const isAccess = ts.isPropertyAccessExpression(node);
  const assignment = isAccess ? node.parent : ts.isObjectLiteralExpression(node.parent) && node.parent.parent;
  if (!assignment || !ts.isBinaryExpression(assignment) || (isAccess && assignment.left !== node))
    return false;
  return /^(module\.)?exports$/.test((isAccess ? node.expression : assignment.left).getText());
}

export function isMemberDeclaration(node: ts.Node): boolean {
  const isThisField =
    ts.isPropertyAccessExpression(node) && ts.isBinaryExpression(node.parent) && node.parent.left === node;
  const isListed =
    ts.isClassElement(node) || ts.isTypeElement(node) || ts.isObjectLiteralExpression(node.parent);
  return (isThisField || isListed || isParameterProperty(node)) && !isCommonJsExport(node);
}

export function isParameterProperty(node: ts.Node): boolean {
  return ts.isParameterDeclaration(node) && Boolean(node.modifiers?.some((each) => !ts.isDecorator(each)));
}

/** The identifiers, and the strings, that spell `name`, each with the offset of the name itself. */
export function spellingsOf(file: ts.SourceFile, name: string): { node: ts.Node; offset: number }[] {
  const word = new RegExp(`(?<![\\p{ID_Continue}$#])${escapeRegExp(name)}(?![\\p{ID_Continue}$])`, "gu");
  return [...file.text.matchAll(word)].flatMap(({ index: offset }) => {
    const node = ts.getTouchingPropertyName(file, offset);
    const isString = ts.isStringLiteral(node) || ts.isNoSubstitutionTemplateLiteral(node);
    if (!isString && !ts.isIdentifier(node) && !ts.isPrivateIdentifier(node)) return [];
    return node.text === name && node.end === offset + name.length + Number(isString) ? { node, offset } : [];
  });
}

/** Whether the file allows for a member being absent: `typeof a.b`, `if (a.b)`, `a.b && …` or `a.b?.()`. */
export function isTestedFor(name: ts.Node): boolean {
  const member = `\\.${name.getText().replace(/[^\p{ID_Continue}]/gu, (each) => `\\u{${each.codePointAt(0)?.toString(16)}}`)}`;
  const tests = `typeof [\\w$.]+${member}\\b|(if \\(|&& )!?[\\w$.]+${member}\\)|${member}\\s*(&&|\\?)`;
  return new RegExp(tests, "u").test(name.getSourceFile().text);
}
