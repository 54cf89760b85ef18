// Fields that only describe data from elsewhere, such as a server's reply. The data keeps its key when the type changes.

import * as ts from "typescript/ast";
import { type Checker, TypeFlags } from "typescript/async";
import type { Place } from "../../../base/places";
import { TEST_FILE } from "../file-names";
import { ancestorOf, spellingsOf } from "../nodes";
import { openFile, type Programs } from "../project/programs";
import { receiverOf } from "./implied-uses";
import { declaresMember } from "./untyped-members";
import type { Occurrence } from "./uses";

const MAX_TYPES = 30;

const isTypeDeclaration = (node: ts.Node): node is ts.InterfaceDeclaration | ts.TypeAliasDeclaration =>
  ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node);

const isFunction = (node: ts.Node): boolean => Boolean((node as Partial<ts.FunctionDeclaration>).parameters);

const isValueSite = (node: ts.Node): node is ts.Node =>
  ts.isAsExpression(node) ||
  ts.isVariableDeclaration(node) ||
  ts.isParameterDeclaration(node) ||
  (isFunction(node) && !ts.isFunctionTypeNode(node));

function returnedBy(body: ts.Node): ts.Node[] {
  if (!ts.isBlock(body)) return [body];
  const values: ts.Node[] = [];
  const visit = (node: ts.Node): undefined => {
    if (ts.isReturnStatement(node) && node.expression) values.push(node.expression);
    else if (!isFunction(node)) node.forEachChild(visit);
  };
  visit(body);
  return values;
}

/** The values that are given the type in which `mention` stands: by a cast, an annotation or a return type. */
function valuesTypedBy(mention: ts.Node): ts.Node[] {
  const site = ancestorOf(mention, isValueSite);
  const { type, expression, initializer, body } = (site ?? {}) as Record<string, ts.Node | undefined>;
  if (!type || mention.pos < type.pos || mention.end > type.end) return [];
  // As in `const load: () => Reply = () => …`.
  const isResult = ts.isFunctionTypeNode(type) && mention.pos >= (type.type?.pos ?? Infinity);
  const code = body ?? (isResult ? (initializer as ts.ArrowFunction | undefined)?.body : undefined);
  return code ? returnedBy(code) : [expression ?? initializer ?? []].flat();
}

const isLiteral = (value: ts.Node): boolean =>
  ts.isAsExpression(value) ? isLiteral(value.expression) : ts.isObjectLiteralExpression(value);

async function isUntyped(checker: Checker, value: ts.Node): Promise<boolean> {
  if (isLiteral(value)) return false;
  const type = await checker.getAwaitedType(await checker.getTypeAtLocation(value));
  return Boolean(type && type.flags & (TypeFlags.Any | TypeFlags.Unknown));
}

/** Where an untyped value is taken for the type that has `member`. `byName` follows that type's name, and its holders'. */
async function untypedSource(
  programs: Programs,
  member: Occurrence,
  byName: boolean,
): Promise<Place | undefined> {
  const names = new Set<string>();
  const sourceAt = async (checker: Checker, path: string, mention: ts.Node): Promise<Place | undefined> => {
    const holder = ancestorOf(mention, isTypeDeclaration);
    if (holder && names.size < MAX_TYPES) names.add(holder.name.text);
    for (const value of holder ? [] : valuesTypedBy(mention))
      if (await isUntyped(checker, value)) return { path, offset: value.getStart() };
    return undefined;
  };
  const home = await openFile(programs, member.path);
  const direct = home && (await sourceAt(home.project.checker, member.path, member.node));
  if (direct || !byName) return direct;
  for (const name of names)
    for (const path of await programs.workspace.filesContaining(name)) {
      const opened = TEST_FILE.test(path) ? undefined : await openFile(programs, path);
      if (!opened) continue;
      for (const { node } of spellingsOf(opened.file, name)) {
        const source = await sourceAt(opened.project.checker, path, node);
        if (source) return source;
      }
    }
  return undefined;
}

/**
 * Where a field's values come from, if an untyped value gets its type and either nothing sets the field, or the type is
 * spelled out at that value. `isExpected`: a test may look for the key.
 */
export async function outsideSource(
  programs: Programs,
  uses: Occurrence[],
  isExpected: boolean,
): Promise<Place | undefined> {
  const members = uses.filter(({ node }) => ts.isPropertySignatureDeclaration(node.parent));
  const rest = uses.filter((use) => !members.includes(use));
  // An optional field that only tests set is more probably an option for callers.
  const isOptional = members.some(({ node }) => node.getSourceFile().text[node.end] === "?");
  const isSet = ({ node, path }: Occurrence): boolean =>
    (declaresMember(node) || ts.isJsxAttribute(node.parent)) && (isOptional || !TEST_FILE.test(path));
  const isRead = (use: Occurrence): boolean => !TEST_FILE.test(use.path) && Boolean(receiverOf(use));
  if (!isExpected && !rest.some(isRead)) return undefined;
  for (const member of members.filter(({ path }) => !TEST_FILE.test(path))) {
    const source = await untypedSource(programs, member, !rest.some(isSet));
    if (source) return source;
  }
  return undefined;
}
