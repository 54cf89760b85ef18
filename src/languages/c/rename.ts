// Renames by clangd's references. Its own rename refuses virtual methods in the versions that distributions ship.
import type { Context } from "../../base/context";
import { refuse } from "../../base/errors";
import { say } from "../../base/message";
import { keyOf, linesOf, type Place, pathAndLine, wordOffsets } from "../../base/places";
import type { Workspace } from "../../base/workspace";
import { withoutComments } from "../../checking/changed-code";
import { branchesOf } from "../../checking/conditionals";
import { refuseCapture } from "../../refactor/capture";
import { editsAt, type Renamer } from "../../refactor/renaming";
import type { UnsureUse } from "../../refactor/unsure";
import { builtUnits, clangdFor } from "./clangd";
import { projectOf, unitsReaching } from "./project";
import { declarationsAmong, spellingsOf } from "./symbols";
import { C_SOURCES, HEADER } from "./tools";

const KEYWORD = new RegExp(
  `^(${`alignas alignof and asm auto bool break case catch char class concept const constexpr continue decltype default
  delete do double else enum explicit export extern false float for friend goto if inline int long mutable namespace new
  noexcept not nullptr operator or private protected public register requires restrict return short signed sizeof static
  struct switch template this throw true try typedef typeid typename union unsigned using virtual void volatile while
  xor`.replace(/\s+/g, "|")})$`,
);
const STRING = /"(?:[^"\\\n]|\\.)*"|^[ \t]*#[ \t]*include.*/gm;
const INCLUDE_GUARD = /^\s*#\s*ifndef\s+(\w+)\s*#\s*define\s+\1\b/;
const IN_MACRO = /^[ \t]*#[ \t]*define\b(?:.*\\\r?\n)*.*$(?![\s\S])/m;

const serverFor = clangdFor(true);

/** With the uses of all that it overrides and that overrides it. clangd names the nearest of those among its own. */
async function familyAt(context: Context, starts: Place[], name: string): Promise<Place[]> {
  const found = new Map<string, Place>();
  const asked = new Map(starts.map((each) => [keyOf(each), each]));
  for (const place of asked.values()) {
    const { places, foreign } = await spellingsOf(serverFor, context, "references", place, name);
    if (foreign) refuse(`"${name}" is also named in ${foreign}, which is outside the project`);
    for (const each of places) found.set(keyOf(each), each);
    // A definition outside its class says nothing that the declaration inside does not.
    for (const [each, { kind, owner }] of await declarationsAmong(context.workspace, places))
      if (kind === "method" && !owner && !asked.has(keyOf(each))) asked.set(keyOf(each), each);
  }
  return [...found.values()];
}

/** Whether clangd knows what the name at a place means. */
async function isResolved(context: Context, place: Place): Promise<boolean> {
  const server = await serverFor(context, place.path);
  return (
    (await server.request<unknown[]>("textDocument/symbolInfo", server.at(context.workspace, place))).length >
    0
  );
}

/** The files that spell the name, and that no build here compiles. */
async function unbuiltWith({ workspace }: Context, name: string): Promise<string[]> {
  const project = await projectOf(workspace, []);
  const built = new Set(builtUnits(project));
  const paths = (await workspace.filesContaining(name)).filter((path) => C_SOURCES.test(path));
  return [...unitsReaching(project, paths)].flatMap(([path, units]) =>
    units.some((unit) => built.has(unit)) || !wordOffsets(linesOf(workspace, path).text, name).length
      ? []
      : path,
  );
}

/** The other spellings in code that clangd may not have read: under an `#if`, in a macro, or in an `unbuilt` file. */
async function unreadUses(
  context: Context,
  name: string,
  uses: Place[],
  unbuilt: string[],
): Promise<UnsureUse[]> {
  const { workspace } = context;
  const known = new Set(uses.map(keyOf));
  const paths = (await isPrivate(workspace, uses))
    ? uses.slice(0, 1).map(({ path }) => path)
    : (await workspace.filesContaining(name)).filter((path) => C_SOURCES.test(path));
  const unsure: UnsureUse[] = [];
  for (const path of paths) {
    const lines = linesOf(workspace, path);
    const code = withoutComments(lines.text).replace(STRING, (found) => " ".repeat(found.length));
    const branches = branchesOf(lines.text).slice(INCLUDE_GUARD.test(code) ? 2 : 1);
    for (const offset of wordOffsets(code, name)) {
      const [place, line] = [{ path, offset }, lines.lineAt(offset)];
      if (known.has(keyOf(place))) continue;
      const isConditional = branches.some(({ startLine, endLine }) => startLine <= line && line <= endLine);
      const reason = unbuilt.includes(path)
        ? "in a file that no build here compiles"
        : isConditional && "under an #if that is off here";
      if (IN_MACRO.test(code.slice(Math.max(0, offset - 4000), offset)))
        unsure.push({ ...place, reason: "in a macro's body" });
      else if (reason && !(await isResolved(context, place))) unsure.push({ ...place, reason });
    }
  }
  return unsure;
}

/** Whether only one source file can name it. Another platform's file may define a function that is not `static`. */
async function isPrivate(workspace: Workspace, uses: Place[]): Promise<boolean> {
  const [home = "", other] = new Set(uses.map(({ path }) => path));
  if (other || HEADER.test(home)) return false;
  const declared = [...(await declarationsAmong(workspace, uses)).values()];
  return !declared.some((symbol) => symbol.public && /^(function|variable)$/.test(symbol.kind));
}

export const renamer: Renamer = {
  references: (context, place, name) => familyAt(context, [place], name),
  async rename(context, place, from, to, also = []) {
    const { workspace } = context;
    if (!/^[A-Za-z_]\w*$/.test(to) || KEYWORD.test(to))
      refuse(`"${to}" cannot be a name in C and C++; choose another`);
    if (from === "main") refuse("the program starts at main; use edit");
    const places = [place, ...also];
    let before = await familyAt(context, places, from);
    // clangd reads such a file once it is open, with the flags of its neighbours.
    const unbuilt = (await isPrivate(workspace, before)) ? [] : await unbuiltWith(context, from);
    for (const path of unbuilt) await isResolved(context, { path, offset: 0 });
    if (unbuilt.length) before = await familyAt(context, places, from);
    const lost = places.find((each) => !before.some((use) => keyOf(use) === keyOf(each)));
    if (lost)
      refuse(say`clangd cannot tell what "${from}" means at ${pathAndLine(workspace, lost)}; use edit`);
    const [edits, unsure] = [editsAt(before, from, to), await unreadUses(context, from, before, unbuilt)];
    // Only a name that the project already has can capture, and asking means parsing each changed file again.
    const isTaken = (await workspace.filesContaining(to)).some(
      (path) => C_SOURCES.test(path) && wordOffsets(linesOf(workspace, path).text, to).length,
    );
    if (isTaken)
      await refuseCapture(workspace, { places, to, edits, before }, (renamed, moved) =>
        familyAt({ ...context, workspace: renamed }, moved, to),
      );
    return { edits, unsure, warnings: [] };
  },
};
