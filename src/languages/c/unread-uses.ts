// The places that spell a name where clangd's index does not look.
import type { Context } from "../../base/context";
import { keyOf, linesOf, type Place, wordOffsets } from "../../base/places";
import type { Workspace } from "../../base/workspace";
import { withoutComments } from "../../checking/changed-code";
import { branchesOf } from "../../checking/conditionals";
import type { ServerFor } from "../../lsp/defaults";
import type { UnsureUse } from "../../refactor/unsure";
import { builtUnits } from "./clangd";
import { projectOf, unitsReaching } from "./project";
import { declarationsAmong } from "./symbols";
import { C_SOURCES, HEADER } from "./tools";

const STRING = /"(?:[^"\\\n]|\\.)*"|^[ \t]*#[ \t]*include.*/gm;
const INCLUDE_GUARD = /^\s*#\s*ifndef\s+(\w+)\s*#\s*define\s+\1\b/;
const IN_MACRO = /^[ \t]*#[ \t]*define\b(?:.*\\\r?\n)*.*$(?![\s\S])/m;

/** Whether clangd knows what the name at a place means. */
export async function isResolved(serverFor: ServerFor, context: Context, place: Place): Promise<boolean> {
  const server = await serverFor(context, place.path);
  return (
    (await server.request<unknown[]>("textDocument/symbolInfo", server.at(context.workspace, place))).length >
    0
  );
}

/** The files that spell the name, and that no build here compiles. */
export async function unbuiltWith({ workspace }: Context, name: string): Promise<string[]> {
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
export async function unreadUses(
  serverFor: ServerFor,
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
  let others = 0;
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
      else if (reason && !(await isResolved(serverFor, context, place))) unsure.push({ ...place, reason });
      else others++;
    }
  }
  // As with a `size` of the project's own, beside the many of the standard library.
  return unsure.map((use) => ({ ...use, isUnlikely: others > uses.length }));
}

/** Whether only one source file can name it. Another platform's file may define a function that is not `static`. */
export async function isPrivate(workspace: Workspace, uses: Place[]): Promise<boolean> {
  const [home = "", other] = new Set(uses.map(({ path }) => path));
  if (other || HEADER.test(home)) return false;
  const declared = [...(await declarationsAmong(workspace, uses)).values()];
  return !declared.some((symbol) => symbol.public && /^(function|variable)$/.test(symbol.kind));
}
