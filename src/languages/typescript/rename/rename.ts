// Renames a symbol, or refuses where the result would mean something else.

import * as ts from "typescript/ast";
import type { Context } from "../../../base/context";
import { filledRanges } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import { Lines } from "../../../base/lines";
import { groupBy } from "../../../base/maps";
import { distinct, pathText, say, someOf, type Wording } from "../../../base/message";
import type { Place } from "../../../base/places";
import type { Workspace } from "../../../base/workspace";
import { withEdits } from "../../../refactor/capture";
import type { Renamer } from "../../../refactor/renaming";
import { JAVASCRIPT } from "../file-names";
import { isMemberDeclaration, isNameOfParent } from "../nodes";
import { programsOf, unitOf } from "../project/programs";
import { isLibraryName } from "./library-names";
import { type Respelling, respell } from "./respell";
import { accessAt, declaresMember, declaresMethod, isMemberUse, usesByName } from "./untyped-members";
import type { Occurrence } from "./uses";
import { type Found, findUses } from "./uses";

const IDENTIFIER = /^#?[\p{ID_Start}$_][\p{ID_Continue}$\u200c\u200d]*$/u;
const KEYWORD =
  /^(arguments|await|break|case|catch|class|const|constructor|continue|debugger|default|delete|do|else|enum|eval|export|extends|false|finally|for|function|if|implements|import|in|instanceof|interface|let|new|null|package|private|protected|public|return|static|super|switch|this|throw|true|try|typeof|undefined|var|void|while|with|yield|__proto__)$/;
/** Keywords that the standard library itself gives to members. */
const MEMBER_NAME = /^(catch|default|delete|finally|for|return|throw|with)$/;
/** The ways in which the compiler says that a name is declared twice. */
const DUPLICATE = new Set([1117, 2300, 2323, 2393, 2395, 2440, 2451, 2484, 2567, 17001]);

const LISTED_NAMESAKES = 5;

function where(workspace: Workspace, { path, offset }: Place): Wording {
  return say`${pathText(path)}:${new Lines(workspace.read(path) ?? "").lineAt(offset)}`;
}

async function usesAt(context: Context, { path, offset }: Place, name: string): Promise<Found> {
  const programs = await programsOf(context, [path]);
  // At `{ id }`, a pattern declares the variable and a literal declares the key.
  const isStart = (use: Occurrence): boolean =>
    use.path === path &&
    use.offset === offset &&
    use.side !== (ts.isBindingElement(use.node.parent) ? "key" : "value");
  return findUses(programs, { name, paths: [path], isStart, followsExports: true });
}

function memberDeclarations(uses: Occurrence[]): Occurrence[] {
  return uses.filter(
    ({ node, side }) => side !== "value" && isNameOfParent(node) && isMemberDeclaration(node.parent),
  );
}

function refuseName(to: string, from: string, uses: Occurrence[]): void {
  if (!IDENTIFIER.test(to) || to.startsWith("#") !== from.startsWith("#"))
    throw new Refusal(`"${to}" is not a valid name for ${from}; choose another name`);
  const members = memberDeclarations(uses);
  const isVariable = !members.length || members.some(({ node }) => ts.isParameterDeclaration(node.parent));
  if (KEYWORD.test(to) && (isVariable || !MEMBER_NAME.test(to)))
    throw new Refusal(`"${to}" is a keyword; choose another name`);
  const isTag = ({ node }: Occurrence): boolean => ts.isJsxOpeningLikeElement(node.parent);
  if (/^[a-z]/.test(to) && uses.some(isTag))
    throw new Refusal(`JSX would take <${to}> for an HTML tag; start the name with a capital`);
}

async function refuseCollision(
  context: Context,
  edits: Map<string, Respelling[]>,
  to: string,
): Promise<void> {
  const workspace = withEdits(context.workspace, edits);
  const paths = [...edits.keys()];
  const programs = await programsOf({ ...context, workspace }, paths);
  const sides = new Map<string, string>();
  for (const [path, list] of edits)
    for (const [i, { start }] of filledRanges(list).entries()) {
      const { nameAt, side } = list[i] as Respelling;
      sides.set(`${start + nameAt} ${path}`, side);
    }
  const isStart = ({ path, offset, side }: Occurrence): boolean =>
    ["whole", side].includes(sides.get(`${offset} ${path}`) ?? "");
  const { uses, foreign } = await findUses(programs, { name: to, paths, isStart, followsExports: false });
  const taken = (place: Place): Refusal =>
    new Refusal(
      say`"${to}" already names something else at ${where(workspace, place)}, and one would capture or collide with the other; choose another name`,
    );
  const gained = uses.find((use) => !isStart(use));
  if (gained) throw taken(gained);
  if (foreign)
    throw new Refusal(
      say`"${to}" would collide with an inherited name at ${where(workspace, foreign)}; choose another name`,
    );

  for (const path of paths.filter((each) => context.workspace.read(each)?.includes(to))) {
    const errors = await unitOf(programs, path)?.project.program.getSemanticDiagnostics(
      workspace.absolute(path),
    );
    const twice = errors?.filter(
      ({ code, pos }) => DUPLICATE.has(code) && workspace.read(path)?.startsWith(to, pos),
    );
    const clash = twice?.find(({ pos }) => !sides.has(`${pos} ${path}`)) ?? twice?.[0];
    if (clash) throw taken({ path, offset: clash.pos });
  }
}

function fieldWarnings(workspace: Workspace, uses: Occurrence[], from: string, to: string): Wording[] {
  const field = memberDeclarations(uses).find(({ node }) => {
    const { parent } = node;
    const isMethod =
      declaresMethod(node) || ts.isMethodSignatureDeclaration(parent) || ts.isAccessorDeclaration(parent);
    return !isMethod && !ts.isPrivateIdentifier(node);
  });
  return field
    ? [say`${where(workspace, field)}: where this object is serialised, its key "${from}" becomes "${to}"`]
    : [];
}

/** Types that match only by shape share no declaration, and an optional member can part from its counterpart unseen. */
function namesakeWarnings(workspace: Workspace, { uses, others }: Found, name: string): Wording[] {
  if (!memberDeclarations(uses).length) return [];
  const namesakes = memberDeclarations(others);
  if (!namesakes.length) return [];
  const places = [...groupBy(namesakes, ({ path }) => path)].flatMap(([path, inFile]) => {
    const lines = new Lines(workspace.read(path) ?? "");
    return distinct(inFile.map(({ offset }) => say`${pathText(path)}:${lines.lineAt(offset)}`));
  });
  return [
    say`other members named "${name}" stay at ${someOf(places, LISTED_NAMESAKES)}; if one must match this by shape, rename both in one batch`,
  ];
}

function isUntyped({ path, node, links }: Occurrence): boolean {
  return !links.length && JAVASCRIPT.test(path) && Boolean(accessAt(node));
}

/** The uses of a member in plain JavaScript that only its name ties to it. Refuses if that is too little. */
async function untypedUses(context: Context, found: Found, from: string, to: string): Promise<Occurrence[]> {
  const { workspace } = context;
  const { uses, others } = found;
  const first = others.find(isUntyped) ?? uses.find(isUntyped);
  if (!first || (!memberDeclarations(uses).length && !uses.some(isUntyped))) return [];
  const programs = await programsOf(context, [first.path]);
  const result = await usesByName(programs, found, from);
  if ("doubt" in result) {
    const why = result.doubt + (result.at ? say` (${where(workspace, result.at)})` : "");
    throw new Refusal(
      say`.${from} at ${where(workspace, first)} is read from an untyped value and may not be this member, since ${why}; give that value a JSDoc type, or use edit`,
    );
  }
  const search = { name: to, paths: [], isStart: () => false, followsExports: false };
  const taken = (await findUses(programs, search)).others.find(isMemberUse);
  if (taken || (await isLibraryName(programs, to)))
    throw new Refusal(
      say`"${to}" is already in use ${taken ? say`at ${where(workspace, taken)}` : "in a library"}, and untyped code could not tell the two apart; choose another name`,
    );
  return result.untyped;
}

export const renamer: Renamer = {
  async references(context, place, name) {
    const { uses } = await usesAt(context, place, name);
    return [...new Map(uses.map(({ path, offset }) => [`${offset} ${path}`, { path, offset }])).values()];
  },

  async rename(context, place, from, given) {
    const { workspace } = context;
    const to = from.startsWith("#") && !given.startsWith("#") ? `#${given}` : given;
    const found = await usesAt(context, place, from);
    const { foreign } = found;
    const isMember = found.uses.some((use) => isUntyped(use) && declaresMember(use.node));
    if (!isMember && !found.uses.some(({ links }) => links.length))
      throw new Refusal(
        say`TypeScript cannot tell what ${from} at ${where(workspace, place)} is or who uses it; use edit`,
      );
    refuseName(to, from, found.uses);
    if (foreign)
      throw new Refusal(
        say`${from} at ${where(workspace, foreign)} takes its name from a declaration outside the project's sources`,
      );
    const untyped = await untypedUses(context, found, from, to);
    const uses = [...found.uses, ...untyped].sort((a, b) => a.offset - b.offset);

    const byPlace = groupBy(uses, ({ offset, path }) => `${offset} ${path}`);
    const edits = new Map(uses.map(({ path }): [string, Respelling[]] => [path, []]));
    for (const sides of byPlace.values())
      edits.get((sides[0] as Occurrence).path)?.push(respell(sides, from, to));
    await refuseCollision(context, edits, to);
    const staying = untyped.length ? [] : namesakeWarnings(workspace, found, from);
    return { edits, warnings: [...fieldWarnings(workspace, uses, from, to), ...staying] };
  },
};
