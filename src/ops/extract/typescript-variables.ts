// Which variables go into the new function of a script, which come out, and which cannot be copied at all.
import ts from "typescript6";
import { Refusal } from "../../base/errors";
import { containerOf, descendantsOf, holds, isContainer, lineOf, type Run } from "./typescript-range";
import type { Service } from "./typescript-service";

export interface Variable {
  name: string;
  declaration: ts.Declaration;
  /** The node in which the name is visible. */
  scope: ts.Node;
  /** Its mentions in the range. */
  inside: ts.Identifier[];
  isWritten: boolean;
  /** How the new function gets it: as a parameter, by closing over it, by a new `let`, or as the range declares it. */
  comes: "passed" | "shared" | "fresh" | "declared";
  isOutput: boolean;
  /** Set if its declaration moves, so that the caller needs another. */
  keyword?: "const" | "let" | "var";
}

const isVar = (node: ts.Node): boolean => {
  const root = ts.isBindingElement(node) ? ts.walkUpBindingElementsAndPatterns(node) : node;
  return ts.isVariableDeclarationList(root.parent) && !(root.parent.flags & ts.NodeFlags.BlockScoped);
};

function scopeOf(declaration: ts.Node): ts.Node {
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
function mentionsOf({ file, checker }: Service): Map<ts.Declaration, ts.Identifier[]> {
  const found = new Map<ts.Declaration, ts.Identifier[]>();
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
    if (!found.has(declaration)) found.set(declaration, []);
    found.get(declaration)?.push(node);
  }
  return found;
}

/** Whether the first mention sets the variable before any other can run, and does so for certain. */
function startsBySetting([first, ...rest]: ts.Identifier[], run: Run, isNeededAfter: boolean): boolean {
  const setter = first?.parent as ts.Node;
  const isAssignment =
    ts.isBinaryExpression(setter) &&
    setter.left === first &&
    setter.operatorToken.kind === ts.SyntaxKind.EqualsToken;
  if (!isAssignment && !(ts.isVariableDeclaration(setter) && setter.name === first && setter.initializer))
    return false;
  const statement = isAssignment ? setter.parent : setter.parent.parent;
  const isSimple = ts.isExpressionStatement(statement) || ts.isVariableStatement(statement);
  if (!isSimple && !(ts.isForStatement(statement) && !isAssignment)) return false;
  if (rest.some((one) => holds(setter, one))) return false;
  if (run.statements.includes(statement as ts.Statement)) return true;
  return !isNeededAfter && ts.isBlock(statement.parent) && rest.every((one) => holds(statement.parent, one));
}

export function variablesOf(service: Service, run: Run): Variable[] {
  const mentions = mentionsOf(service);
  const isInside = (node: ts.Node): boolean => node.getStart() >= run.start && node.end <= run.end;
  /** Whether it may run before the range ends. A function declaration may, wherever it stands. */
  const isEarly = (node: ts.Node, seen = new Set<ts.Node>()): boolean => {
    if (node.getStart() < run.end) return true;
    const hoisted = ts.findAncestor(
      node,
      (one) => ts.isFunctionDeclaration(one) && run.ancestors.includes(one.parent) && one.pos >= run.end,
    );
    if (!hoisted || seen.has(hoisted)) return false;
    seen.add(hoisted);
    return !!mentions.get(hoisted as ts.Declaration)?.some((one) => isEarly(one, seen));
  };
  const usesArguments = descendantsOf([run.container]).some(
    (one) => ts.isIdentifier(one) && one.text === "arguments",
  );

  return [...mentions].flatMap(([declaration, all]): Variable[] => {
    const inside = all.filter(isInside);
    const scope = scopeOf(declaration);
    if (!inside[0] || !run.ancestors.includes(scope)) return [];
    const name = inside[0].text;
    const outside = all.filter((one) => !isInside(one));
    const home = isContainer(scope) ? scope : containerOf(scope);
    const inClosure = (node: ts.Node): boolean =>
      containerOf(ts.isFunctionDeclaration(node.parent) ? node.parent : node) !== home;
    const isWritten = inside.some(isWrite);
    const variable = { name, declaration, scope, inside, isWritten, isOutput: false };
    const refuse = (why: string): never => {
      throw new Refusal(`${name} is declared in the range and ${why}; widen the range`);
    };
    const isType = [
      ts.isInterfaceDeclaration,
      ts.isTypeAliasDeclaration,
      ts.isEnumDeclaration,
      ts.isClassLike,
    ].some((is) => is(declaration));

    if (isInside(declaration) && !isVar(declaration)) {
      if (!outside[0]) return [];
      const early = outside.find((one) => isEarly(one));
      if (early) refuse(`may be used at ${lineOf(early)} before the call returns`);
      if ((isType && service.isTyped) || run.returns) refuse(`is needed at ${lineOf(outside[0])}`);
      if (inside.some((one) => inClosure(one) && (isWrite(one) || outside.some(isWrite))))
        refuse("shared with a closure there, which would see another variable");
      return [
        { ...variable, comes: "declared", isOutput: true, keyword: outside.some(isWrite) ? "let" : "const" },
      ];
    }

    const redeclares = inside.some(
      ({ parent }) =>
        (ts.isVariableDeclaration(parent) || ts.isBindingElement(parent)) &&
        isVar(parent) &&
        parent.name.getText() === name &&
        containerOf(parent) === home,
    );
    if (!redeclares && ts.isSourceFile(scope)) return [];
    if (ts.isTypeParameterDeclaration(declaration)) return [];
    const inScope = run.ancestors.slice(0, run.ancestors.indexOf(scope) + 1);
    const repeats = inScope.some((node) => ts.isIterationStatement(node, false));
    const writes = all.filter(isWrite);
    const isHoisted = ts.isFunctionDeclaration(declaration) || ts.isFunctionExpression(declaration);
    const isReady =
      isHoisted ||
      isVar(declaration) ||
      (declaration.end <= run.start &&
        (!ts.isCaseBlock(scope) ||
          run.ancestors.some((one) => one.parent === scope && holds(one, declaration))) &&
        (ts.isParameter(declaration) ||
          !inScope.some((one) => one !== scope && ts.isFunctionDeclaration(one))));
    const isAliased = ts.isParameter(declaration) && usesArguments && isWritten;
    const mayChange =
      writes.length > 0 &&
      (home !== run.container ||
        writes.some(inClosure) ||
        (inside.some(inClosure) && (repeats || writes.some((one) => one.pos >= run.end))) ||
        (isWritten && (outside.some(inClosure) || (run.isInTry && outside.length > 0))));
    if (mayChange || isAliased || !isReady || ts.isModuleBlock(scope) || (isType && service.isTyped)) {
      if (redeclares) refuse("shared with a closure or a handler, which would see another variable");
      return [{ ...variable, comes: "shared" }];
    }

    const isUsedAfter = outside.some((one) => repeats || one.pos >= run.end);
    const isUnset =
      !repeats &&
      !writes.some(
        (one) =>
          one.end <= run.start &&
          !(one.parent === declaration && !(declaration as ts.VariableDeclaration).initializer),
      ) &&
      (isInside(declaration) ||
        (ts.isVariableDeclaration(declaration) &&
          !declaration.initializer &&
          ts.isVariableStatement(declaration.parent.parent)));
    const isFresh = isWritten && (isUnset || startsBySetting(inside, run, isUsedAfter));
    const isOutput = isWritten && !run.returns && (isUsedAfter || (repeats && !isFresh));
    const comes = !isFresh ? "passed" : redeclares ? "declared" : "fresh";
    const needsVar = isInside(declaration) && (outside.length > 0 || !isFresh);
    if (needsVar && run.returns) refuse("hoisted out of it");
    return [{ ...variable, comes, isOutput: isOutput || needsVar, keyword: needsVar ? "var" : undefined }];
  });
}
