// Renames a symbol, or refuses where the result would mean something else.

import * as ts from "typescript/ast";
import type { Context } from "../../../base/context";
import { filledRanges } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import { pathText, say, someOf, type Wording } from "../../../base/message";
import type { Place } from "../../../base/places";
import { keyOf, linesOf } from "../../../base/places";
import type { Workspace } from "../../../base/workspace";
import { withEdits } from "../../../refactor/capture";
import type { Edits, Renamer } from "../../../refactor/renaming";
import { editsAt, isUnsure, mergedEdits } from "../../../refactor/renaming";
import { implicitCallerOf } from "../called-by-name";
import { markupUses, realPathOf, standInFor, withEmbeddedScripts } from "../components/embedded-scripts";
import { JAVASCRIPT } from "../file-names";
import { isJsxRuntimeExport } from "../jsx-callers";
import { isNameOfParent } from "../nodes";
import type { Programs } from "../project/programs";
import { programsOf, unitOf } from "../project/programs";
import { withImpliedUses } from "./implied-uses";
import { isLibraryName } from "./library-names";
import { isBarePattern } from "./look-alikes";
import { outsideSource } from "./outside-data";
import { propertyPathUses } from "./property-paths";
import type { Respelling } from "./respell";
import { respellAll } from "./respell";
import { withShapeMatches } from "./shapes";
import { accessAt, declaresMember, declaresMethod, isMemberUse } from "./untyped-members";
import { untypedUses } from "./untyped-uses";
import type { Occurrence } from "./uses";
import { type Found, findUses, memberDeclarations } from "./uses";

const IDENTIFIER = /^#?[\p{ID_Start}$_][\p{ID_Continue}$\u200c\u200d]*$/u;
const KEYWORD =
  /^(arguments|await|break|case|catch|class|const|constructor|continue|debugger|default|delete|do|else|enum|eval|export|extends|false|finally|for|function|if|implements|import|in|instanceof|interface|let|new|null|package|private|protected|public|return|static|super|switch|this|throw|true|try|typeof|undefined|var|void|while|with|yield|__proto__)$/;
/** Keywords that the standard library itself gives to members. */
const MEMBER_NAME = /^(catch|default|delete|finally|for|return|throw|with)$/;
/** The ways in which the compiler says that a name is declared twice. */
const DUPLICATE = new Set([1117, 2300, 2323, 2393, 2395, 2440, 2451, 2484, 2567, 17001]);

const LISTED_NAMESAKES = 5;

function where(workspace: Workspace, { path, offset }: Place): Wording {
  return say`${pathText(realPathOf(path))}:${linesOf(workspace, path).lineAt(offset)}`;
}

async function usesAt(context: Context, places: Place[], name: string): Promise<Found> {
  const paths = [...new Set(places.map(({ path }) => path))];
  const programs = await programsOf(context, paths);
  // At `{ id }`, a pattern declares the variable and a literal declares the key.
  const isStart = (use: Occurrence): boolean =>
    places.some(({ path, offset }) => use.path === path && use.offset === offset) &&
    use.side !== (ts.isBindingElement(use.node.parent) ? "key" : "value");
  return findUses(programs, { name, paths, isStart, followsExports: true });
}

function refuseName(to: string, from: string, uses: Occurrence[]): void {
  if (!IDENTIFIER.test(to) || to.startsWith("#") !== from.startsWith("#"))
    throw new Refusal(`"${to}" is not a valid name for ${from}; choose another name`);
  const members = memberDeclarations(uses);
  const isVariable = !members.length || members.some(({ node }) => ts.isParameterDeclaration(node.parent));
  if (KEYWORD.test(to) && (isVariable || !MEMBER_NAME.test(to)))
    throw new Refusal(`"${to}" is a keyword; choose another name`);
  const caller = members.length > 0 && implicitCallerOf(from);
  if (caller) throw new Refusal(`${from} must keep its name, because ${caller}; use edit`);
  const isExport = ({ node, path }: Occurrence): boolean =>
    isJsxRuntimeExport(path, from) && !ts.isImportSpecifier(node.parent);
  if (!members.length && uses.some(isExport))
    throw new Refusal(`compiled JSX imports ${from} by that name; use edit`);
  const isTag = ({ node }: Occurrence): boolean => ts.isJsxOpeningLikeElement(node.parent);
  if (/^[a-z]/.test(to) && uses.some(isTag))
    throw new Refusal(`JSX would take <${to}> for an HTML tag; start the name with a capital`);
}

/** A component reads its props in code that a rename follows, but `<input type>` goes to the page as it is. */
function refuseHostAttribute(workspace: Workspace, uses: Occurrence[], from: string): void {
  for (const use of uses.filter(({ node }) => ts.isJsxAttribute(node.parent))) {
    const tag = (use.node.parent.parent.parent as ts.JsxOpeningLikeElement).tagName.getText();
    if (/^[a-z][^.]*$/.test(tag))
      throw new Refusal(
        say`${from} is an attribute of <${tag}> at ${where(workspace, use)}, so a new name would change what is rendered; use edit`,
      );
  }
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
  // An import through an alias that only the bundler knows was unresolved before too.
  if (foreign && !foreign.isForeign)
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

/** Code that the compiler does not check may still take one for the other. */
function namesakeWarnings(workspace: Workspace, { others }: Found, unsure: Place[], name: string): Wording[] {
  const asked = new Set(unsure.map(keyOf));
  const namesakes = memberDeclarations(others.filter((use) => !asked.has(keyOf(use)))).filter(
    ({ node }) => ts.isTypeElement(node.parent) || ts.isClassElement(node.parent),
  );
  if (!namesakes.length) return [];
  const places = someOf(
    namesakes.map((use) => where(workspace, use)),
    LISTED_NAMESAKES,
  );
  return [say`other members named "${name}" stay at ${places}; --also renames one with this`];
}

function isUntyped({ path, node, links }: Occurrence): boolean {
  return !links.length && JAVASCRIPT.test(path) && Boolean(accessAt(node));
}

/** The compiler sees no collision among the members of constructor functions. */
async function refuseUntypedCollision(programs: Programs, to: string): Promise<void> {
  const search = { name: to, paths: [], isStart: () => false, followsExports: false };
  const taken = (await findUses(programs, search)).others.find(isMemberUse);
  if (taken || (await isLibraryName(programs, to)))
    throw new Refusal(
      say`"${to}" is already in use ${taken ? say`at ${where(programs.workspace, taken)}` : "in a library"}, and untyped code could not tell the two apart; choose another name`,
    );
}

const inRealFiles = (edits: Edits): Edits =>
  new Map([...edits].map(([path, list]) => [realPathOf(path), list]));

export const renamer: Renamer = {
  async references(context, place, name) {
    const { uses } = await usesAt(context, [place], name);
    return [...new Map(uses.map(({ path, offset }) => [`${offset} ${path}`, { path, offset }])).values()];
  },

  async rename(given, place, from, wanted, also = []) {
    const to = from.startsWith("#") && !wanted.startsWith("#") ? `#${wanted}` : wanted;
    const workspace = await withEmbeddedScripts(given.workspace, from);
    const context = { ...given, workspace };
    const places = [place, ...also].map((each) => standInFor(workspace, each));
    const paths = places.map(({ path }) => path);
    let found = await usesAt(context, places, from);
    const isUnlinked = found.uses.some((use) => isUntyped(use) && declaresMember(use.node));
    if (!isUnlinked && !found.uses.some(({ links }) => links.length))
      throw new Refusal(
        say`TypeScript cannot tell what ${from} at ${where(workspace, place)} is or who uses it; use edit`,
      );
    refuseName(to, from, found.uses);
    const isMember = memberDeclarations(found.uses).length > 0;
    found = await withImpliedUses(await programsOf(context, paths), found, from);
    if (isMember && !from.startsWith("#")) found = await withShapeMatches(context, found, from, to);
    if (found.foreign)
      throw new Refusal(
        say`${from} at ${where(workspace, found.foreign)} takes its name from a declaration outside the project's sources`,
      );
    refuseHostAttribute(workspace, found.uses, from);
    if (isMember && memberDeclarations(found.uses).every(isBarePattern))
      throw new Refusal(
        say`${from} at ${where(workspace, place)} only tests for a member of other types; rename that member, and this follows`,
      );
    const programs = await programsOf(context, paths);
    if (isUnlinked) await refuseUntypedCollision(programs, to);
    const { certain, unsure } = await untypedUses(programs, found, from, to, isMember);
    const uses = [...found.uses, ...certain];
    const source = isMember ? await outsideSource(programs, uses, unsure.length > 0) : undefined;
    if (source)
      throw new Refusal(
        say`${from} is a key of the untyped data at ${where(workspace, source)}, which would keep the old name; use edit`,
      );
    const edits = respellAll(uses, from, to);
    await refuseCollision(context, edits, to);

    const binders = uses.filter(({ node }) => ts.isImportSpecifier(node.parent) && isNameOfParent(node));
    const importers = new Set(binders.map(({ path }) => realPathOf(path)));
    const inText = [
      ...(await markupUses(workspace, from, importers, isMember)),
      ...(isMember ? await propertyPathUses(programs, uses, from) : []),
    ];
    return {
      edits: mergedEdits(
        inRealFiles(edits),
        editsAt(
          inText.filter((each) => !isUnsure(each)),
          from,
          to,
        ),
      ),
      unsure: [
        ...unsure.map((use) => ({
          ...use,
          path: realPathOf(use.path),
          edits: use.edits && inRealFiles(use.edits),
        })),
        ...inText.filter(isUnsure),
      ],
      warnings: isMember
        ? [...fieldWarnings(workspace, uses, from, to), ...namesakeWarnings(workspace, found, unsure, from)]
        : [],
    };
  },
};
