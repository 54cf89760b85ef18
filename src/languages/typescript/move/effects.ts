// Whether it matters when a top-level statement runs.

import * as ts from "typescript/ast";
import { Refusal } from "../../../base/errors";
import { say } from "../../../base/message";
import { exportsOf } from "./exports";
import { placeOf } from "./location";
import type { Module } from "./modules";
import { isAssigned, isCalled, isDeferred, namesOf, referencesIn, walk } from "./references";

const PURE_CALL =
  /^(require|Symbol(\.for)?|BigInt|Number|String|Boolean|RegExp|Array(\.\w+)?|parse(Int|Float)|(Number|String|JSON|path)\.\w+|Math\.(?!random)\w+|Buffer\.(from|alloc)|Object\.(freeze|create|keys|values|entries|fromEntries|is\w*|get\w+))$/;
const PURE_CLASS =
  /^((Weak)?(Map|Set)|RegExp|\w*Error|\w*Array|ArrayBuffer|DataView|Text(En|De)coder|URL|Proxy|Intl\.\w+)$/;
const PURE_METHOD =
  /\.(bind|toString|to(Lower|Upper)Case|map|filter|reduce|join|concat|slice|split|replace|trim|repeat|includes|indexOf|has)$/;

function rootOf(node: ts.Node): ts.Node {
  return ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node)
    ? rootOf(node.expression)
    : node;
}

/** The parts of a declaration that run when it is called or constructed. */
function bodiesOf(node: ts.Node): ts.Node[] | undefined {
  if (ts.isVariableStatement(node)) {
    const value = node.declarationList.declarations[0]?.initializer;
    return value && bodiesOf(value);
  }
  if (ts.isClassLikeDeclaration(node) && !node.heritageClauses?.length)
    return [...node.members].filter(
      (each) => ts.isConstructorDeclaration(each) || ts.isPropertyDeclaration(each),
    );
  return ts.isFunctionLike(node) ? [node] : undefined;
}

/** It follows calls within the file, and takes any other unknown call to have an effect. */
export function hasEffect(
  module: Module,
  statement: ts.Node,
  code = statement,
  seen = new Set<ts.Node>(),
): boolean {
  const outer = new Set(referencesIn(statement).map(({ node }) => node));
  const isPureCall = (node: ts.CallExpression | ts.NewExpression): boolean => {
    const callee = node.expression.getText();
    if (/[#@]__PURE__/.test(module.file.text.slice(node.pos, node.getStart()))) return true;
    const declarations = outer.has(node.expression) && module.declarations.get(callee);
    if (!declarations)
      return ts.isNewExpression(node)
        ? PURE_CLASS.test(callee)
        : PURE_CALL.test(callee) || PURE_METHOD.test(callee);
    return declarations.every((each) => {
      if (seen.has(each)) return true;
      seen.add(each);
      return bodiesOf(each)?.every((body) => !hasEffect(module, each, body, seen));
    });
  };
  let found = false;
  walk(code, (node) => {
    const isEntered = node === code || (node.parent === code && seen.has(statement));
    if (found || (!isEntered && isDeferred(node))) return false;
    if (ts.isCallExpression(node) || ts.isNewExpression(node)) found = !isPureCall(node);
    else if (ts.isAwaitExpression(node) || ts.isDecorator(node) || ts.isTaggedTemplateExpression(node))
      found = true;
    else if (outer.has(rootOf(node)) && isAssigned(node))
      found = !/^(module|exports)$/.test(rootOf(node).getText());
    return true;
  });
  return found;
}

/** Whether loading it does more than to set up what it declares. */
export function runsCode(module: Module): boolean {
  if (module.loadings.some(({ whole, braces }) => !whole.length && !braces)) return true;
  return module.statements.some((statement) => {
    if (namesOf(statement).length || exportsOf(statement).length) return false;
    const { left } = (ts.isExpressionStatement(statement) ? statement.expression : {}) as { left?: ts.Node };
    return !(left && module.declarations.has(rootOf(left).getText())) && hasEffect(module, statement);
  });
}

/** The variables that running a statement may touch, also through the functions that it calls. */
function touchedBy(module: Module, statement: ts.Node): Set<string> {
  const references = new Set(referencesIn(statement).filter(({ isEager }) => isEager));
  for (const { name, node } of references)
    if (isCalled(node))
      for (const each of module.declarations.get(name)?.flatMap(referencesIn) ?? []) references.add(each);
  const isVariable = (name: string): boolean =>
    module.declarations.get(name)?.some(ts.isVariableStatement) ??
    /^(process|globalThis|global|window)$/.test(name);
  return new Set(
    [...references]
      .filter(({ name, isType }) => !isType && (isVariable(name) || module.imports.has(name)))
      .map(({ name }) => name),
  );
}

/** A statement that stays, and that may change what moves as the file loads. */
export function completerOf(module: Module, moved: ts.Node[]): ts.Node | undefined {
  const names = new Set(moved.flatMap(namesOf));
  const isChanged = (node: ts.Node): boolean =>
    ts.isPropertyAccessExpression(node.parent) || ts.isElementAccessExpression(node.parent)
      ? isAssigned(node.parent) || isChanged(node.parent)
      : ts.isCallExpression(node.parent) && (node.parent.expression !== node || !ts.isIdentifier(node));
  const holdsFunction = (name: string): boolean => module.declarations.get(name)?.some(bodiesOf) === true;
  return module.statements.find(
    (statement) =>
      !moved.includes(statement) &&
      hasEffect(module, statement) &&
      (referencesIn(statement).some(
        ({ name, node, isEager }) => isEager && names.has(name) && isChanged(node),
      ) ||
        [...touchedBy(module, statement)].some((name) => names.has(name) && !holdsFunction(name))),
  );
}

/** The moved statements will run before all that stay, or else after them. */
export function refuseIfReordered(module: Module, moved: ts.Node[], runsFirst: boolean): void {
  const staying = module.statements.filter((each) => !moved.includes(each));
  for (const statement of moved) {
    const [acts, touched] = [hasEffect(module, statement), touchedBy(module, statement)];
    if (!acts && !touched.size) continue;
    const rival = staying
      .filter(({ pos }) => (runsFirst ? pos < statement.pos : pos > statement.pos))
      .find((other) => {
        const shares = [...touchedBy(module, other)].some((name) => touched.has(name));
        return hasEffect(module, other) ? acts || shares : acts && shares;
      });
    if (rival)
      throw new Refusal(
        say`${placeOf(module, statement)} would run ${runsFirst ? "before" : "after"} ${placeOf(module, rival)}, and their side effects may depend on the order; move that work into a function first`,
      );
  }
}
