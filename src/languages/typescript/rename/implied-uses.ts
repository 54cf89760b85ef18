// Spellings that the compiler ties to no declaration, although the code around them shows one: behind a cast, in
// a mock's factory, in a test's expectation, in a conditional type, or as the name in `spyOn(value, "name")`.

import { posix } from "node:path";
import * as ts from "typescript/ast";
import { type Checker, IndexKind, type Symbol as TsSymbol, type Type } from "typescript/async";
import type { Modules } from "../../../semantics/modules";
import { stemOf } from "../file-names";
import { modulesOf } from "../modules";
import { ancestorOf, isMemberDeclaration, isNameOfParent, spellingsOf } from "../nodes";
import { openFile, type Programs, unitOf } from "../project/programs";
import { comparedWith } from "./look-alikes";
import { declarationsOf, keyOf, propertiesOf } from "./meanings";
import { accessAt, declaresMember } from "./untyped-members";
import { type Found, type Occurrence, withSeeds } from "./uses";

const MOCKS_MODULE = /\b(vi|jest)\.(mock|doMock|setMock|unstable_mockModule)$|\bmock\.module$/;
/** These take an object, then the name of its member. */
const BY_NAME =
  /\b(spyOn|stub|spy|replaceProperty|mock\.(method|getter|setter)|Reflect\.\w+|defineProperty|hasOwn|getOwnPropertyDescriptor|hasOwnProperty\.call)$/;
const MATCHER =
  /\.(to(Strict)?Equal|toMatchObject|toContainEqual|toHaveProperty|eql|equals?|includes?|contains?|property)$/;
const FINDS_ELEMENT = /\.(toContainEqual|includes?|contains?)$/;
const COMPARES = /\b(deep(Strict)?Equal|Object\.assign)$/;
const PASSES_ON = /\b(Object\.freeze|(object|array)Containing|structuredClone)$/;
const OPEN_TYPE = /^(any|unknown|object|\{\}|Record<string, (any|unknown)>)?$/;
const MAX_DEPTH = 6;

const isWrapper = (node: ts.Node): node is ts.AsExpression =>
  ts.isParenthesizedExpression(node) ||
  ts.isAsExpression(node) ||
  ts.isSatisfiesExpression(node) ||
  ts.isNonNullExpression(node) ||
  node.kind === ts.SyntaxKind.TypeAssertionExpression;

const inner = (node: ts.Node): ts.Node => (isWrapper(node) ? inner(node.expression) : node);
const outer = (node: ts.Node): ts.Node => (isWrapper(node.parent) ? outer(node.parent) : node);

function callTaking(argument: ts.Node): ts.CallExpression | undefined {
  const { parent } = argument;
  return ts.isCallExpression(parent) && parent.expression !== argument ? parent : undefined;
}

/** The `value` of `expect(value).not.toEqual(…)`. */
export function testedBy(matcher: ts.CallExpression): ts.Node | undefined {
  let callee: ts.Node = matcher.expression;
  if (!MATCHER.test(callee.getText())) return undefined;
  while (ts.isPropertyAccessExpression(callee)) callee = callee.expression;
  const isAssertion = ts.isCallExpression(callee) && /\b(expect|should)/.test(matcher.expression.getText());
  return isAssertion ? (callee as ts.CallExpression).arguments[0] : undefined;
}

/** The value from which a spelling reads a member, by any means. */
export function receiverOf({ node, side }: Pick<Occurrence, "node" | "side">): ts.Node | undefined {
  const { parent } = node;
  if (ts.isBindingElement(parent) && (side === "key" || parent.propertyName === node)) {
    const holder = parent.parent.parent;
    return (ts.isVariableDeclaration(holder) && holder.initializer) || parent.parent;
  }
  if (accessAt(node) || ts.isIdentifier(node)) return accessAt(node)?.expression;
  if (ts.isBinaryExpression(parent) && parent.operatorToken.kind === ts.SyntaxKind.InKeyword)
    return parent.right;
  const call = callTaking(outer(node));
  const callee = call?.expression;
  if (!call || !callee) return undefined;
  if (call.arguments[1] === outer(node))
    return BY_NAME.test(callee.getText()) ? call.arguments[0] : undefined;
  if (!ts.isPropertyAccessExpression(callee)) return undefined;
  if (/^(toHaveProperty|property)$/.test(callee.name.text)) return testedBy(call);
  return callee.name.text === "hasOwnProperty" ? callee.expression : undefined;
}

type StoredByKey = ts.Node & { parent: { left: { expression: ts.Identifier } } };

function isStoredByKey(value: ts.Node): value is StoredByKey {
  const { parent } = value;
  if (!ts.isBinaryExpression(parent) || parent.right !== value || parent.operatorToken.getText() !== "=")
    return false;
  return ts.isElementAccessExpression(parent.left) && ts.isIdentifier(parent.left.expression);
}

/** The places that hand on the whole value of a variable or a parameter. */
async function readsOf(checker: Checker, name: ts.Identifier): Promise<ts.Node[]> {
  const variable = await checker.getSymbolAtLocation(name);
  const reads: ts.Node[] = [];
  for (const { node } of spellingsOf(name.getSourceFile(), name.text)) {
    const isShorthand = ts.isShorthandPropertyAssignment(node.parent);
    if (
      !ts.isIdentifier(node) ||
      ts.isPropertyAccessExpression(node.parent) ||
      (isNameOfParent(node) && !isShorthand)
    )
      continue;
    const meant = await (isShorthand
      ? checker.getShorthandAssignmentValueSymbol(node.parent)
      : checker.getSymbolAtLocation(node));
    if (meant === variable) reads.push(node);
  }
  return reads;
}

class Implications {
  constructor(
    private readonly programs: Programs,
    private readonly modules: Modules,
    private readonly name: string,
  ) {}

  /** The type of the module that a file's specifier means. */
  private async exportsOf(path: string, specifier: string): Promise<[Checker, Type][]> {
    const [target] = this.modules.resolve(path, specifier);
    const opened = target && (await openFile(this.programs, target));
    const symbol = opened && (await opened.project.checker.getSymbolAtLocation(opened.file));
    return symbol ? [[opened.project.checker, await opened.project.checker.getTypeOfSymbol(symbol)]] : [];
  }

  /** The module that a mock's factory stands in for, if `value` is what the factory returns. */
  private mockedBy(value: ts.Node): string | undefined {
    const isFunction = (node: ts.Node): node is ts.Node =>
      ts.isArrowFunction(node) ||
      ts.isFunctionExpression(node) ||
      ts.isMethodDeclaration(node) ||
      ts.isFunctionDeclaration(node);
    const isResult = ts.isReturnStatement(value.parent) || ts.isArrowFunction(value.parent);
    const call = callTaking((isResult && ancestorOf(value.parent, isFunction)) || value);
    const isMock = call && MOCKS_MODULE.test(call.expression.getText());
    return isMock ? /["'`](.+)["'`]/.exec(call.arguments[0]?.getText() ?? "")?.[1] : undefined;
  }

  /** The parameter that takes an argument, if it says nothing of its type and is in the same file. */
  private async openParameter(
    path: string,
    call: ts.CallExpression,
    argument: ts.Node,
  ): Promise<ts.Identifier | undefined> {
    const project = unitOf(this.programs, path)?.project;
    if (!project || !ts.isIdentifier(call.expression)) return undefined;
    const [handle] = declarationsOf([await project.checker.getSymbolAtLocation(call.expression)]);
    const callee = handle?.path === call.getSourceFile().path ? await handle.resolve(project) : undefined;
    const value = callee && ts.isVariableDeclaration(callee) ? callee.initializer : callee;
    const index = call.arguments.indexOf(argument as ts.Expression);
    const parameter = (value as Partial<ts.FunctionDeclaration> | undefined)?.parameters?.[index];
    const isOpen = parameter && !parameter.dotDotDotToken && OPEN_TYPE.test(parameter.type?.getText() ?? "");
    return isOpen && ts.isIdentifier(parameter.name) ? parameter.name : undefined;
  }

  /** The types that a value stands for, by where it goes. */
  private async destinations(
    checker: Checker,
    path: string,
    start: ts.Node,
    depth: number,
  ): Promise<[Checker, Type][]> {
    if (depth > MAX_DEPTH) return [];
    const value = outer(start);
    const { parent } = value;
    const mocked = this.mockedBy(value);
    if (mocked) return this.exportsOf(path, mocked);
    const further = (node: ts.Node): Promise<[Checker, Type][]> =>
      this.destinations(checker, path, node, depth + 1);
    const within = async (
      node: ts.Node,
      part: (by: Checker, type: Type) => Promise<Type | undefined>,
    ): Promise<[Checker, Type][]> => {
      const parts = (await further(node)).map(async ([by, type]): Promise<[Checker, Type][]> => {
        const found = await part(by, await by.getNonNullableType(type));
        return found ? [[by, found]] : [];
      });
      return (await Promise.all(parts)).flat();
    };
    const own = [await checker.getContextualType(value as ts.Expression)];
    if (value !== start) own.push(await checker.getTypeAtLocation(value));
    const call = callTaking(value);
    const callee = call?.expression.getText() ?? "";
    const compared = call && (COMPARES.test(callee) ? call.arguments[0] : testedBy(call));
    if (compared && compared !== value) {
      const type = await checker.getAwaitedType(await checker.getTypeAtLocation(inner(compared)));
      const element =
        type && FINDS_ELEMENT.test(callee)
          ? await checker.getIndexTypeOfType(type, IndexKind.Number)
          : undefined;
      own.push(element ?? type);
    }
    const found = own.flatMap((type): [Checker, Type][] => (type ? [[checker, type]] : []));
    if (call && PASSES_ON.test(callee)) found.push(...(await further(call)));
    else if (ts.isSpreadAssignment(parent)) found.push(...(await further(parent.parent)));
    else if (ts.isArrayLiteralExpression(parent))
      found.push(...(await within(parent, (by, type) => by.getIndexTypeOfType(type, IndexKind.Number))));
    else if (ts.isPropertyAssignment(parent) || ts.isShorthandPropertyAssignment(parent)) {
      const key = (parent.name as ts.Identifier).text ?? "";
      found.push(...(await within(parent.parent, (by, type) => by.getTypeOfPropertyOfType(type, key))));
    } else if (
      ts.isVariableDeclaration(parent) &&
      parent.initializer === value &&
      !parent.type &&
      ts.isIdentifier(parent.name)
    ) {
      for (const use of await readsOf(checker, parent.name)) found.push(...(await further(use)));
    } else if (isStoredByKey(value)) {
      // As in `const byName = Object.create(null); byName[name] = value; return byName`.
      for (const use of await readsOf(checker, value.parent.left.expression))
        found.push(...(await within(use, (by, type) => by.getIndexTypeOfType(type, IndexKind.String))));
    } else if (call) {
      const parameter = await this.openParameter(path, call, value);
      for (const use of parameter ? await readsOf(checker, parameter) : [])
        found.push(...(await further(use)));
    }
    return found;
  }

  /** The module that a spelling imports from, or whose file in `__mocks__` exports it. */
  private moduleOf({ node, path, isForeign }: Occurrence): string | undefined {
    if (isForeign)
      return (ancestorOf(node, ts.isImportDeclaration)?.moduleSpecifier as ts.StringLiteral | undefined)
        ?.text;
    const isMock = posix.basename(posix.dirname(path)) === "__mocks__" && declaresMember(node);
    return isMock && !isMemberDeclaration(node.parent) ? `../${posix.basename(stemOf(path))}` : undefined;
  }

  async of(use: Occurrence): Promise<TsSymbol[]> {
    const { node, path, side, links } = use;
    const checker = unitOf(this.programs, path)?.project.checker as Checker;
    const receiver = links.length ? undefined : receiverOf(use);
    const module = this.moduleOf(use);
    const isKey =
      side !== "value" && isNameOfParent(node) && ts.isObjectLiteralExpression(node.parent.parent);
    const compared = isNameOfParent(node) ? comparedWith(node) : undefined;
    let types: [Checker, Type][] = [];
    if (module) types = await this.exportsOf(path, module);
    else if (receiver) types = [[checker, await checker.getTypeAtLocation(inner(receiver))]];
    else if (compared) types = [[checker, await checker.getTypeAtLocation(compared)]];
    else if (isKey) types = await this.destinations(checker, path, node.parent.parent, 0);
    return (await Promise.all(types.map(([by, type]) => propertiesOf(by, type, this.name)))).flat();
  }
}

/** Links each such spelling to the declarations that it implies, and takes in those that reach the symbol. */
export async function withImpliedUses(programs: Programs, found: Found, name: string): Promise<Found> {
  const { workspace } = programs;
  if (!found.others.length) return found;
  const implications = new Implications(programs, modulesOf(workspace, await workspace.files()), name);
  const own = new Set([...found.uses, ...found.others].map(({ node }) => node.getSourceFile().path));
  await Promise.all(
    [...found.uses, ...found.others].map(async (use) => {
      const declarations = declarationsOf(await implications.of(use));
      if (!declarations.length) return;
      // A value that merely passes through a library's type does not take its name from there.
      use.links.push(...declarations.filter(({ path }) => own.has(path) || !use.links.length).map(keyOf));
      use.isForeign = false;
    }),
  );
  return withSeeds(found, []);
}
