// Renames by clangd's references. Its own rename refuses virtual methods in the versions that distributions ship.
import type { Context } from "../../base/context";
import { refuse } from "../../base/errors";
import { say } from "../../base/message";
import { keyOf, linesOf, type Place, pathAndLine, wordOffsets } from "../../base/places";
import { refuseCapture } from "../../refactor/capture";
import { editsAt, type Renamer } from "../../refactor/renaming";
import { clangdFor } from "./clangd";
import { declarationsAmong, spellingsOf } from "./symbols";
import { specialisedWith } from "./templates";
import { C_SOURCES } from "./tools";
import { isPrivate, isResolved, unbuiltWith, unreadUses } from "./unread-uses";

const KEYWORD = new RegExp(
  `^(${`alignas alignof and asm auto bool break case catch char class concept const constexpr continue decltype default
  delete do double else enum explicit export extern false float for friend goto if inline int long mutable namespace new
  noexcept not nullptr operator or private protected public register requires restrict return short signed sizeof static
  struct switch template this throw true try typedef typeid typename union unsigned using virtual void volatile while
  xor`.replace(/\s+/g, "|")})$`,
);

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

export const renamer: Renamer = {
  references: (context, place, name) => familyAt(context, [place], name),
  async rename(context, place, from, to, also = []) {
    const { workspace } = context;
    if (!/^[A-Za-z_]\w*$/.test(to) || KEYWORD.test(to))
      refuse(`"${to}" cannot be a name in C and C++; choose another`);
    if (from === "main") refuse("the program starts at main; use edit");
    const places = [place, ...also, ...(await specialisedWith(serverFor, context, place, from))];
    let before = await familyAt(context, places, from);
    // clangd reads such a file once it is open, with the flags of its neighbours.
    const unbuilt = (await isPrivate(workspace, before)) ? [] : await unbuiltWith(context, from);
    for (const path of unbuilt) await isResolved(serverFor, context, { path, offset: 0 });
    if (unbuilt.length) before = await familyAt(context, places, from);
    const lost = places.find((each) => !before.some((use) => keyOf(use) === keyOf(each)));
    if (lost)
      refuse(say`clangd cannot tell what "${from}" means at ${pathAndLine(workspace, lost)}; use edit`);
    const [edits, unsure] = [
      editsAt(before, from, to),
      await unreadUses(serverFor, context, from, before, unbuilt),
    ];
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
