// The statements to extract from a script, and how control enters and leaves them.
import ts from "typescript6";
import { Refusal } from "../../../base/errors";
import type { Range } from "../../../base/lines";

export interface Run extends Range {
  statements: ts.Statement[];
  /** From the block that holds the statements to the file. */
  ancestors: ts.Node[];
  /** The function, static block, namespace or file in which they run. */
  container: ts.Node;
  nodes: ts.Node[];
  isAsync: boolean;
  /** The range is all that is left of its function, so the call is returned. */
  returns: boolean;
  isInTry: boolean;
  usesThis: boolean;
  /** It uses `super`, or a private member. */
  needsClass: boolean;
  /** It uses `arguments` or `new.target`. */
  needsFrame: boolean;
}

export const isContainer = (node: ts.Node): boolean =>
  ts.isFunctionLike(node) ||
  ts.isClassStaticBlockDeclaration(node) ||
  ts.isPropertyDeclaration(node) ||
  ts.isModuleBlock(node) ||
  ts.isSourceFile(node);
export const bindsThis = (node: ts.Node): boolean => isContainer(node) && !ts.isArrowFunction(node);
export const containerOf = (node: ts.Node): ts.Node => ts.findAncestor(node.parent, isContainer) as ts.Node;
export const holds = (outer: ts.Node, inner: ts.Node): boolean =>
  !!ts.findAncestor(inner, (node) => node === outer);
export const lineOf = (node: ts.Node): string =>
  `L${node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1}`;

export function descendantsOf(roots: readonly ts.Node[]): ts.Node[] {
  const found: ts.Node[] = [];
  const visit = (node: ts.Node): void => {
    found.push(node);
    node.forEachChild(visit);
  };
  roots.forEach(visit);
  return found;
}

export function isStrict(node: ts.Node): boolean {
  const opensStrictly = (one: ts.Node): boolean =>
    (ts.isBlock(one) || ts.isSourceFile(one)) &&
    /^["']use strict["']/.test(one.statements[0]?.getText() ?? "");
  const isModule = (one: ts.Node): boolean =>
    ts.isSourceFile(one) && (ts.isExternalModule(one) || one.fileName.endsWith(".mjs"));
  return !!ts.findAncestor(node, (one) => ts.isClassLike(one) || opensStrictly(one) || isModule(one));
}

function targetOf(jump: ts.BreakOrContinueStatement): ts.Node | undefined {
  return ts.findAncestor(jump, (node) =>
    jump.label
      ? ts.isLabeledStatement(node) && node.label.text === jump.label.text
      : ts.isIterationStatement(node, false) || (ts.isBreakStatement(jump) && ts.isSwitchStatement(node)),
  );
}

/** Whether no path reaches the end of a statement. */
function leaves(node: ts.Node | undefined): boolean {
  if (!node) return false;
  const isBroken = (): boolean =>
    descendantsOf([node]).some((one) => ts.isBreakStatement(one) && holds(targetOf(one) ?? node, node));
  if (ts.isBlock(node)) return node.statements.some(leaves);
  if (ts.isIfStatement(node)) return leaves(node.thenStatement) && leaves(node.elseStatement);
  if (ts.isTryStatement(node))
    return (
      leaves(node.finallyBlock) || (leaves(node.tryBlock) && leaves(node.catchClause?.block ?? node.tryBlock))
    );
  if (ts.isSwitchStatement(node)) {
    const { clauses } = node.caseBlock;
    return clauses.some(ts.isDefaultClause) && !!clauses.at(-1)?.statements.some(leaves) && !isBroken();
  }
  if (ts.isWhileStatement(node)) return node.expression.kind === ts.SyntaxKind.TrueKeyword && !isBroken();
  if (ts.isForStatement(node)) return !node.condition && !isBroken();
  return ts.isReturnStatement(node) || ts.isThrowStatement(node);
}

function isTail(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isBlock(parent)) return parent.statements.at(-1) === node && isTail(parent);
  return ts.isFunctionLike(parent) || (ts.isIfStatement(parent) && isTail(parent));
}

function refuse(node: ts.Node | undefined, why: string): void {
  if (node)
    throw new Refusal(`${node.getText().split(/[;\r\n]/)[0]} at ${lineOf(node)} ${why}; change the range`);
}

const callIn = (nodes: ts.Node[], callee: string): ts.Node | undefined =>
  nodes.find((node) => ts.isCallExpression(node) && node.expression.getText() === callee);
const isUsing = (node: ts.Node): boolean =>
  ts.isVariableDeclarationList(node) && !!(node.flags & ts.NodeFlags.Using);

/** `own` are the nodes that run in the statements' function, and `lexical` those that share its `this`. */
function refuseIfBoundToPlace(statements: ts.Statement[], own: ts.Node[], lexical: ts.Node[]): void {
  const first = statements[0] as ts.Statement;
  const container = containerOf(first);
  refuse(own.find(ts.isYieldExpression), "would make the new function a generator");
  refuse(
    own.filter(ts.isBreakOrContinueStatement).find((jump) => (targetOf(jump)?.pos ?? 0) < first.pos),
    "leaves the range",
  );
  refuse(callIn(lexical, "super"), "must stay in the constructor");
  refuse(
    callIn(descendantsOf(ts.isSourceFile(container) ? statements : [container]), "eval"),
    "can reach any variable",
  );
  refuse(ts.findAncestor(first.parent, ts.isWithStatement), "hides what the names mean");
  refuse(
    statements.find((one) => /^(import\s|export\b|declare\s|namespace\s)/.test(one.getText())),
    "must stay at the top level",
  );
  if ((first.parent as ts.Block).statements.at(-1) !== statements.at(-1))
    refuse(
      own.find((node) => isUsing(node) && node.parent.parent === first.parent),
      "would be disposed of earlier",
    );

  // Outside strict mode, a function that is declared in a block is visible after it too.
  const leaks = (node: ts.Node): boolean =>
    ts.isFunctionDeclaration(node) &&
    node.parent !== container &&
    node.parent.parent !== container &&
    !isStrict(node) &&
    descendantsOf([container]).some(
      (one) => ts.isIdentifier(one) && one.text === node.name?.text && !holds(node.parent, one),
    );
  refuse(own.find(leaks), "is hoisted out of its block");
}

export function runAt(file: ts.SourceFile, range: Range): Run {
  const first = descendantsOf([file]).find(
    (node) => node !== file && ts.isStatement(node) && node.getStart() === range.start,
  ) as ts.Statement;
  const siblings = (first.parent as ts.Block).statements;
  const statements = siblings.filter((one) => one.pos >= first.pos && one.getStart() < range.end);
  const last = statements.at(-1) as ts.Statement;
  const ancestors: ts.Node[] = [];
  for (let node = first.parent; node; node = node.parent) ancestors.push(node);
  const container = containerOf(first);
  const nodes = descendantsOf(statements);
  const own = nodes.filter((node) => containerOf(node) === container);
  const owner = ancestors.find(bindsThis);
  const lexical = nodes.filter((node) => ts.findAncestor(node.parent, bindsThis) === owner);
  refuseIfBoundToPlace(statements, own, lexical);

  const exit = own.find(ts.isReturnStatement);
  const isFinal = statements.some(leaves);
  if (!isFinal && !isTail(last)) refuse(exit, "ends only some paths of the range");
  const isAsync = own.some(
    (node) =>
      ts.isAwaitExpression(node) ||
      (ts.isForOfStatement(node) && node.awaitModifier) ||
      (isUsing(node) && node.flags & ts.NodeFlags.Const),
  );
  const isInTry = ancestors.slice(0, ancestors.indexOf(container)).some(ts.isTryStatement);
  const unawaited = own.find(
    (node) =>
      ts.isReturnStatement(node) &&
      node.expression &&
      !ts.isAwaitExpression(node.expression) &&
      !ts.isLiteralExpression(node.expression),
  );
  if (isAsync && isInTry) refuse(unawaited, "would be awaited inside the try statement");
  const usesSuper = lexical.some(({ kind }) => kind === ts.SyntaxKind.SuperKeyword);
  return {
    start: range.start,
    end: last.end,
    statements,
    ancestors,
    container,
    nodes,
    isAsync,
    isInTry,
    returns:
      !!exit ||
      (isFinal &&
        (ts.isFunctionDeclaration(container) ||
          ts.isMethodDeclaration(container) ||
          ts.isArrowFunction(container))),
    usesThis: usesSuper || lexical.some(({ kind }) => kind === ts.SyntaxKind.ThisKeyword),
    needsClass: usesSuper || nodes.some(ts.isPrivateIdentifier),
    needsFrame: lexical.some((node) =>
      ts.isIdentifier(node)
        ? node.text === "arguments"
        : ts.isMetaProperty(node) && node.name.text === "target",
    ),
  };
}
