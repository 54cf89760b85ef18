// What each spelling of a name is finally declared as, and the other names that it hands its meaning on to.
import * as ts from "typescript/ast";
import { type Checker, type NodeHandle, SymbolFlags, type Symbol as TsSymbol } from "typescript/async";
import type { Place } from "../../../base/places";
import type { Usage } from "../../../semantics/resolver";
import { isCommonJsExport, isNameOfParent, isRequireCall } from "../nodes";
import { declarationsOf, meaningsOf } from "../rename/meanings";

export interface Spelling extends Usage {
  node: ts.Node;
  /** The declarations that it means. */
  means: NodeHandle[];
  /** Those of `means` that are its own, and not what a key fills in or takes apart. */
  own: NodeHandle[];
  /** The members that it overrides, implements or fills in, where it declares one. */
  serves: NodeHandle[];
}

export interface Lookup {
  spellingsIn(path: string, name: string): Promise<Spelling[]>;
  spellingsAt(path: string, offsets: number[]): Promise<(Spelling | undefined)[]>;
  everywhere(name: string): Promise<Spelling[]>;
  /** The declarations of the member that a type has or inherits. */
  memberOf(type: Spelling, name: string): Promise<NodeHandle[]>;
  declarationOf(use: Spelling): Promise<Place | undefined>;
  usesOf(path: string, start: Spelling): Promise<Spelling[]>;
}

/** What a symbol finally stands for comes first, then the alias itself. */
export async function handlesOf(checker: Checker, symbols: (TsSymbol | undefined)[]): Promise<NodeHandle[]> {
  const found = symbols.map(async (symbol) => {
    const target = symbol && symbol.flags & SymbolFlags.Alias && (await checker.getAliasedSymbol(symbol));
    return declarationsOf([target || undefined, symbol]);
  });
  return (await Promise.all(found)).flat();
}

/** `require("a")`, `await import("a")`, or a member of either. */
function isModule(node: ts.Node | undefined): boolean {
  if (!node) return false;
  if (ts.isAwaitExpression(node) || ts.isParenthesizedExpression(node) || ts.isPropertyAccessExpression(node))
    return isModule(node.expression);
  return isRequireCall(node) || (ts.isCallExpression(node) && node.expression.getText() === "import");
}

/** The `a.b` of which `node` is the `b`, or else `node`. */
export function accessOf(node: ts.Node): ts.Node {
  const { parent } = node;
  if (ts.isQualifiedName(parent) && parent.right === node) return parent;
  return ts.isPropertyAccessExpression(parent) && parent.name === node ? parent : node;
}

export function isWholeExport(node: ts.Node): boolean {
  if (ts.isExportAssignment(node)) return true;
  return ts.isBinaryExpression(node) && /^(exports\s*=\s*)?module\.exports\s*=[^=]/.test(node.getText());
}

/** Where `node` is imported or exported: the name that it gets there, or the statement that gives it none. */
export function forwardedAs(node: ts.Node): ts.Node | undefined {
  const value = accessOf(node);
  const { parent } = value;
  if (ts.isImportSpecifier(parent) || ts.isExportSpecifier(parent) || ts.isImportEqualsDeclaration(parent))
    return parent.name;
  if (ts.isImportClause(parent) || ts.isNamespaceImport(parent) || ts.isNamespaceExport(parent)) return node;
  if (ts.isBindingElement(parent) && parent.initializer !== value) {
    const variable = parent.parent.parent;
    return ts.isVariableDeclaration(variable) && isModule(variable.initializer) ? parent.name : undefined;
  }
  if (ts.isVariableDeclaration(parent)) return isModule(parent.initializer) ? parent.name : undefined;
  if (ts.isShorthandPropertyAssignment(parent)) return isCommonJsExport(parent) ? node : undefined;
  if (ts.isPropertyAssignment(parent))
    return isCommonJsExport(parent) && isReference(parent.initializer) ? parent.name : undefined;
  if (isWholeExport(parent)) return parent;
  if (!ts.isBinaryExpression(parent) || !ts.isPropertyAccessExpression(parent.left)) return undefined;
  return isCommonJsExport(parent.left) && isReference(parent.right) ? parent.left.name : undefined;
}

const isReference = (node: ts.Node): boolean => ts.isIdentifier(node) || ts.isPropertyAccessExpression(node);

/** Whether `node` is the name of something that is declared there. */
function declares(node: ts.Node): boolean {
  const { parent } = node;
  if (!isNameOfParent(node)) return false;
  if (ts.isPropertyAccessExpression(parent)) return isCommonJsExport(parent);
  const isKey = ts.isPropertyAssignment(parent) || ts.isShorthandPropertyAssignment(parent);
  return !isKey && !ts.isJsxAttribute(parent) && !ts.isBindingElement(parent);
}

export async function spellingAt(
  checker: Checker,
  path: string,
  { node, offset }: { node: ts.Node; offset: number },
  name: string,
): Promise<Spelling> {
  // The compiler has no node for a keyword such as `constructor`.
  const isKeyword = /^(?!This|Super)\w+Keyword$/.test(ts.SyntaxKind[node.kind]);
  const meanings = isKeyword ? [] : await meaningsOf(checker, node, name);
  // In `{ id }`, the value comes first: that is what a reader looks for.
  const symbols = meanings.toReversed().flatMap((meaning) => [meaning.follows, ...meaning.symbols]);
  const role = forwardedAs(node) ? "import" : declares(node) ? "declaration" : "use";
  const [first, ...served] = meanings[0]?.symbols ?? [];
  const [own, all, serves] = await Promise.all([
    handlesOf(checker, [first]),
    handlesOf(checker, symbols),
    handlesOf(checker, isNameOfParent(node) && meanings[0]?.side !== "value" ? served : []),
  ]);
  return { path, offset, name, role, node, own, means: role === "declaration" ? own : all, serves };
}

export function isInComment(node: ts.Node): boolean {
  for (let each: ts.Node | undefined = node; each; each = each.parent)
    if (/^JSDoc(Link\w*|SeeTag|ParameterTag|NameReference)$/.test(ts.SyntaxKind[each.kind]))
      return each.kind !== ts.SyntaxKind.JSDocParameterTag || node.parent === each;
  return false;
}
