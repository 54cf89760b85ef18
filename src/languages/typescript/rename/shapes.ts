// Members that must keep one name because values flow between their types, which match only by shape. The
// compiler is shown the renamed code, and its new errors lead to them.

import * as ts from "typescript/ast";
import {
  type Checker,
  type Diagnostic,
  isTypeReference,
  isUnionType,
  SignatureKind,
  type Symbol as TsSymbol,
  type Type,
} from "typescript/async";
import type { Context } from "../../../base/context";
import { mapOffset, sortedEdits } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import { append, groupBy } from "../../../base/maps";
import { say } from "../../../base/message";
import { keyOf, linesOf, pathAndLine, wordOffsets } from "../../../base/places";
import { relativeWithin } from "../../../base/project";
import { escapeRegExp } from "../../../base/text";
import type { Workspace } from "../../../base/workspace";
import { offsetBefore, withEdits } from "../../../refactor/capture";
import type { Edits } from "../../../refactor/renaming";
import { mergedEdits } from "../../../refactor/renaming";
import { JAVASCRIPT, SOURCE } from "../file-names";
import { ancestorOf } from "../nodes";
import { openFile, programsOf, unitOf } from "../project/programs";
import { declarationsOf, propertiesOf } from "./meanings";
import { respellAll } from "./respell";
import { holderOf, isMemberUse } from "./untyped-members";
import { type Found, memberDeclarations, type Occurrence, withSeeds } from "./uses";

const MAX_ROUNDS = 5;
const MAX_TYPES = 200;
const MAX_RIVALS = 8;

const textOf = ({ text, messageChain = [] }: Diagnostic): string =>
  [text, ...messageChain.map(textOf)].join("\n");

/** The members called `name` of these types, or of those in them along the path that an error names. */
async function membersWithin(
  checker: Checker,
  start: (Type | undefined)[],
  name: string,
  message: string,
): Promise<TsSymbol[]> {
  const quoted = [...message.matchAll(/(?:propert(?:y|ies)|returned by|types of) '([^']+)'/gi)];
  const steps = new Set(quoted.flatMap(([, path = ""]) => path.match(/[\p{ID_Continue}$]+/gu) ?? []));
  const types = new Set(start.filter((type) => type !== undefined));
  const members: TsSymbol[] = [];
  for (const type of types) {
    if (types.size > MAX_TYPES) break;
    const next: (Type | undefined)[] = isUnionType(type) ? [...(await type.getTypes())] : [];
    if (!next.length) {
      const own = await propertiesOf(checker, type, name);
      members.push(...own);
      if (isTypeReference(type) && !own.length) next.push(...(await checker.getTypeArguments(type)));
      for (const step of steps)
        if (step !== name) next.push(await checker.getTypeOfPropertyOfType(type, step));
      for (const signature of await checker.getSignaturesOfType(type, SignatureKind.Call)) {
        next.push(await checker.getReturnTypeOfSignature(signature));
        for (let i = 0; i < signature.parameters.length && message.includes("parameters"); i++)
          next.push(await checker.getParameterType(signature, i));
      }
    }
    for (const each of next) if (each) types.add(each);
  }
  return members;
}

/** The types of the value that an error is about, and of the place where it goes. */
async function typesAt(
  checker: Checker,
  file: ts.SourceFile,
  { pos, end }: Diagnostic,
): Promise<(Type | undefined)[]> {
  const first = ts.getTouchingPropertyName(file, pos);
  const node =
    ancestorOf(
      first,
      (each): each is ts.Node => each.end >= end && each.kind !== ts.SyntaxKind.ReturnKeyword,
    ) ?? first;
  if (ts.isSourceFile(node)) return [];
  const parent = node.parent as Partial<ts.VariableDeclaration>;
  const isTarget = ts.isBinaryExpression(node.parent) && node.parent.left === node;
  const value = ts.isReturnStatement(node)
    ? node.expression
    : isTarget
      ? (node.parent as ts.BinaryExpression).right
      : (parent.name === node && parent.initializer) || node;
  if (!value) return [];
  return Promise.all([checker.getTypeAtLocation(value), checker.getContextualType(value as ts.Expression)]);
}

/** An optional member can part from its counterpart without an error, unless its old name gets another type. */
function tripwires(uses: Occurrence[], from: string): Edits {
  const edits: Edits = new Map();
  const holders = new Set<ts.Node>();
  for (const { path, node } of memberDeclarations(uses)) {
    const member = node.parent;
    if ((!ts.isTypeElement(member) && !ts.isClassElement(member)) || holders.has(member.parent)) continue;
    const isStatic = member.getModifiers()?.some(({ kind }) => kind === ts.SyntaxKind.StaticKeyword);
    if (isStatic || JAVASCRIPT.test(path) || !ts.isIdentifier(node)) continue;
    holders.add(member.parent);
    append(edits, path, { start: member.getStart(), end: member.getStart(), text: `${from}?: symbol; ` });
  }
  return edits;
}

/** Values may flow from one type to its namesake in a file that names either type, but not the member. */
async function filesToCheck(workspace: Workspace, { uses, others }: Found): Promise<string[]> {
  const paths = [...uses, ...others.filter(mayBeKey)].map(({ path }) => path);
  const holders = (some: Occurrence[]): Set<string> =>
    new Set(memberDeclarations(some).map(holderOf).filter(Boolean));
  const rivals = holders(
    others.filter(({ node }) => ts.isTypeElement(node.parent) || ts.isClassElement(node.parent)),
  );
  const types = rivals.size ? [...holders(uses), ...(rivals.size > MAX_RIVALS ? [] : rivals)] : [];
  for (const type of types) {
    const naming = (await workspace.filesContaining(type)).filter((path) => SOURCE.test(path));
    paths.push(...naming.filter((path) => wordOffsets(linesOf(workspace, path).text, type).length));
  }
  return [...new Set(paths)];
}

/** The spellings that the errors after `edits` point to. It refuses if they point into a library. */
async function counterparts(
  context: Context,
  found: Found,
  edits: Edits,
  from: string,
  to: string,
): Promise<Occurrence[]> {
  const workspace = withEdits(context.workspace, edits);
  const others = groupBy(
    found.others.filter(({ side }) => side !== "value"),
    keyOf,
  );
  const sorted = new Map([...edits].map(([path, list]) => [path, sortedEdits(list)]));
  const spellingsAt = (path: string, offset: number): Occurrence[] =>
    others.get(keyOf({ path, offset: offsetBefore(offset, sorted.get(path) ?? []) ?? -1 })) ?? [];
  const paths = await filesToCheck(context.workspace, found);
  const edited = [...edits.keys()];
  const [before, after] = [
    await programsOf(context, edited),
    await programsOf({ ...context, workspace }, edited),
  ];
  const names = new RegExp(
    `['"](${escapeRegExp(from)}|${escapeRegExp(to)})['".]|\\.${escapeRegExp(from)}'|: ${escapeRegExp(to)}\\b|, ${escapeRegExp(to)}\\b`,
  );
  // Under `Required`, a tripwire is itself missing from every value.
  const isWired = [...edits.values()].flat().some(({ start, end }) => start === end);
  const demand = isWired ? `Types of property '${from}'` : `Property '${from}' is missing`;
  const seeds = paths.map(async (path) => {
    const opened = await openFile(after, path);
    const absolute = workspace.absolute(path);
    const errors = (await opened?.project.program.getSemanticDiagnostics(absolute))?.filter((error) =>
      names.test(textOf(error)),
    );
    if (!opened || !errors?.length) return [];
    const old = (await unitOf(before, path)?.project.program.getSemanticDiagnostics(absolute)) ?? [];
    const known = new Set(
      old.map(({ code, pos }) => `${code} ${mapOffset(pos, sorted.get(path) ?? []).offset}`),
    );
    const { project, file } = opened;
    const reached: Occurrence[] = [];
    for (const error of errors.filter(({ code, pos }) => !known.has(`${code} ${pos}`))) {
      const direct = [...spellingsAt(path, error.pos), ...spellingsAt(path, error.pos + 1)];
      reached.push(...direct);
      if (direct.length) continue;
      const members = await membersWithin(
        project.checker,
        await typesAt(project.checker, file, error),
        from,
        textOf(error),
      );
      for (const handle of declarationsOf(members)) {
        const name = ((await handle.resolve(project)) as Partial<ts.PropertyDeclaration> | undefined)?.name;
        const home = name && relativeWithin(workspace.root, name.getSourceFile().fileName);
        if (name && home && !home.includes("node_modules/"))
          reached.push(...spellingsAt(home, name.getStart()), ...spellingsAt(home, name.getStart() + 1));
        else if (name && textOf(error).includes(demand))
          throw new Refusal(
            say`at ${pathAndLine(workspace, { path, offset: error.pos })} this member stands for "${from}" of a type from outside the project, so it must keep its name`,
          );
      }
    }
    return reached;
  });
  return (await Promise.all(seeds)).flat();
}

const mayBeKey = (use: Occurrence): boolean => isMemberUse(use) || !ts.isIdentifier(use.node);

export async function withShapeMatches(
  context: Context,
  start: Found,
  from: string,
  to: string,
): Promise<Found> {
  let found = start;
  for (let round = 0; round < MAX_ROUNDS && !found.foreign; round++) {
    const edits = respellAll(found.uses, from, to);
    const wires = tripwires(found.uses, from);
    let seeds = wires.size ? await counterparts(context, found, mergedEdits(wires, edits), from, to) : [];
    if (!seeds.length && found.others.some(mayBeKey))
      seeds = await counterparts(context, found, edits, from, to);
    if (!seeds.length) break;
    found = withSeeds(found, seeds);
  }
  return found;
}
