// Which variables go into the new function of a script, which come out, and which cannot be copied at all.
import ts from "typescript6";
import { Refusal } from "../../../base/errors";
import { isVar, isWrite, type Mentions, mentionsOf, scopeOf } from "./mentions";
import { containerOf, descendantsOf, holds, isContainer, lineOf, type Run } from "./range";
import type { Service } from "./service";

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

const isIn = (run: Run, node: ts.Node): boolean => node.getStart() >= run.start && node.end <= run.end;

/** Whether it may run before the range ends. A function declaration may, wherever it stands. */
function isEarly(node: ts.Node, run: Run, mentions: Mentions, seen = new Set<ts.Node>()): boolean {
  if (node.getStart() < run.end) return true;
  const hoisted = ts.findAncestor(
    node,
    (one) => ts.isFunctionDeclaration(one) && run.ancestors.includes(one.parent) && one.pos >= run.end,
  );
  if (!hoisted || seen.has(hoisted)) return false;
  seen.add(hoisted);
  return !!mentions.get(hoisted as ts.Declaration)?.some((one) => isEarly(one, run, mentions, seen));
}

/** A name that the range mentions, and that is visible around the range. */
class Candidate {
  private readonly name: string;
  private readonly outside: ts.Identifier[];
  private readonly writes: ts.Identifier[];
  private readonly isWritten: boolean;
  /** The function or file that it belongs to. */
  private readonly home: ts.Node;
  /** The nodes around the range, up to its scope. */
  private readonly inScope: ts.Node[];
  /** A loop may run the range again with the same variable. */
  private readonly repeats: boolean;

  constructor(
    private readonly run: Run,
    private readonly declaration: ts.Declaration,
    private readonly scope: ts.Node,
    private readonly inside: ts.Identifier[],
    all: ts.Identifier[],
  ) {
    this.name = (inside[0] as ts.Identifier).text;
    this.outside = all.filter((one) => !isIn(run, one));
    this.writes = all.filter(isWrite);
    this.isWritten = inside.some(isWrite);
    this.home = isContainer(scope) ? scope : containerOf(scope);
    this.inScope = run.ancestors.slice(0, run.ancestors.indexOf(scope) + 1);
    this.repeats = this.inScope.some((node) => ts.isIterationStatement(node, false));
  }

  /** For a block-scoped declaration in the range: it comes out if later code needs it. */
  declaredInside(mentions: Mentions, isType: boolean): Variable[] {
    const { run, inside, outside } = this;
    if (!outside[0]) return [];
    const early = outside.find((one) => isEarly(one, run, mentions));
    if (early) this.refuse(`may be used at ${lineOf(early)} before the call returns`);
    if (isType || run.returns) this.refuse(`is needed at ${lineOf(outside[0])}`);
    if (inside.some((one) => this.inClosure(one) && (isWrite(one) || outside.some(isWrite))))
      this.refuse("shared with a closure there, which would see another variable");
    return [this.variable("declared", true, outside.some(isWrite) ? "let" : "const")];
  }

  /** For any other: it is copied where a copy would do, and shared otherwise. */
  declaredAround(usesArguments: boolean, isType: boolean): Variable[] {
    const { declaration, scope } = this;
    const redeclares = this.isRedeclared();
    if (!redeclares && ts.isSourceFile(scope)) return [];
    if (ts.isTypeParameterDeclaration(declaration)) return [];
    const isAliased = ts.isParameter(declaration) && usesArguments && this.isWritten;
    if (this.mayChange() || isAliased || !this.isReady() || ts.isModuleBlock(scope) || isType) {
      if (redeclares) this.refuse("shared with a closure or a handler, which would see another variable");
      return [this.variable("shared", false)];
    }
    return [this.copied(redeclares)];
  }

  private copied(redeclares: boolean): Variable {
    const { run, outside, repeats, isWritten } = this;
    const isUsedAfter = outside.some((one) => repeats || one.pos >= run.end);
    const isFresh = isWritten && (this.isUnset() || startsBySetting(this.inside, run, isUsedAfter));
    const isOutput = isWritten && !run.returns && (isUsedAfter || (repeats && !isFresh));
    const comes = !isFresh ? "passed" : redeclares ? "declared" : "fresh";
    const needsVar = isIn(run, this.declaration) && (outside.length > 0 || !isFresh);
    if (needsVar && run.returns) this.refuse("hoisted out of it");
    return this.variable(comes, isOutput || needsVar, needsVar ? "var" : undefined);
  }

  /** Whether the range has a `var` for it. */
  private isRedeclared(): boolean {
    return this.inside.some(
      ({ parent }) =>
        (ts.isVariableDeclaration(parent) || ts.isBindingElement(parent)) &&
        isVar(parent) &&
        parent.name.getText() === this.name &&
        containerOf(parent) === this.home,
    );
  }

  /** Whether it can be read where the call will stand. */
  private isReady(): boolean {
    const { run, declaration, scope } = this;
    if (ts.isFunctionDeclaration(declaration) || ts.isFunctionExpression(declaration) || isVar(declaration))
      return true;
    const mayBeSkipped =
      ts.isCaseBlock(scope) && !run.ancestors.some((one) => one.parent === scope && holds(one, declaration));
    const mayRunFirst =
      !ts.isParameter(declaration) &&
      this.inScope.some((one) => one !== scope && ts.isFunctionDeclaration(one));
    return declaration.end <= run.start && !mayBeSkipped && !mayRunFirst;
  }

  /** Whether a closure or a handler could tell a copy from the variable. */
  private mayChange(): boolean {
    const { run, writes, inside, outside, inClosure } = this;
    return (
      writes.length > 0 &&
      (this.home !== run.container ||
        writes.some(inClosure) ||
        (inside.some(inClosure) && (this.repeats || writes.some((one) => one.pos >= run.end))) ||
        (this.isWritten && (outside.some(inClosure) || (run.isInTry && outside.length > 0))))
    );
  }

  /** Whether it has no value yet when the range starts. */
  private isUnset(): boolean {
    const { run, declaration } = this;
    const isBare = (write: ts.Node): boolean =>
      write.parent === declaration && !(declaration as ts.VariableDeclaration).initializer;
    if (this.repeats || this.writes.some((one) => one.end <= run.start && !isBare(one))) return false;
    return (
      isIn(run, declaration) ||
      (ts.isVariableDeclaration(declaration) &&
        !declaration.initializer &&
        ts.isVariableStatement(declaration.parent.parent))
    );
  }

  private readonly inClosure = (node: ts.Node): boolean =>
    containerOf(ts.isFunctionDeclaration(node.parent) ? node.parent : node) !== this.home;

  private variable(comes: Variable["comes"], isOutput: boolean, keyword?: Variable["keyword"]): Variable {
    const { name, declaration, scope, inside, isWritten } = this;
    return { name, declaration, scope, inside, isWritten, comes, isOutput, keyword };
  }

  private refuse(why: string): never {
    throw new Refusal(`${this.name} is declared in the range and ${why}; widen the range`);
  }
}

const TYPES = [ts.isInterfaceDeclaration, ts.isTypeAliasDeclaration, ts.isEnumDeclaration, ts.isClassLike];

export function variablesOf(service: Service, run: Run): Variable[] {
  const mentions = mentionsOf(service);
  const usesArguments = descendantsOf([run.container]).some(
    (one) => ts.isIdentifier(one) && one.text === "arguments",
  );
  return [...mentions].flatMap(([declaration, all]) => {
    const inside = all.filter((one) => isIn(run, one));
    const scope = scopeOf(declaration);
    if (!inside.length || !run.ancestors.includes(scope)) return [];
    const candidate = new Candidate(run, declaration, scope, inside, all);
    const isType = service.isTyped && TYPES.some((is) => is(declaration));
    return isIn(run, declaration) && !isVar(declaration)
      ? candidate.declaredInside(mentions, isType)
      : candidate.declaredAround(usesArguments, isType);
  });
}
