// Language servers rename onto a name that shadows or merges with another, and say nothing.

import { mapOffset, sortedEdits, type TextEdit } from "../base/edits";
import { Refusal } from "../base/errors";
import { holds } from "../base/lines";
import { say, type Wording } from "../base/message";
import type { Place } from "../base/places";
import { keyOf, linesOf, pathAndLine } from "../base/places";
import type { Workspace } from "../base/workspace";

export function withEdits(workspace: Workspace, edits: Map<string, TextEdit[]>): Workspace {
  const files = new Map([...edits].map(([path, list]) => [path, { edits: list }]));
  return workspace.with({ files, isMechanical: true });
}

/**
 * Refuses a rename unless the symbols at `places` have the same uses afterwards. `before` are their uses now, and
 * `usesAfter` finds them in the renamed workspace.
 */
export async function refuseCapture(
  workspace: Workspace,
  rename: { places: Place[]; to: string; edits: Map<string, TextEdit[]>; before: Place[] },
  usesAfter: (renamed: Workspace, places: Place[]) => Promise<Place[]>,
): Promise<void> {
  const { places, to, before } = rename;
  const renamed = withEdits(workspace, rename.edits);
  const sorted = new Map([...rename.edits].map(([path, edits]) => [path, sortedEdits(edits)]));
  // A use may grow, as `{ id }` does to `{ id: key }`, so it is followed to the new name within its edit.
  const follow = ({ path, offset }: Place): Place => {
    const edits = sorted.get(path) ?? [];
    const edit = edits.find((each) => holds(each, offset));
    const within = edit?.text.split(/([^\p{ID_Continue}$#]+)/u) ?? [];
    const skipped = within.slice(0, Math.max(0, within.indexOf(to))).join("").length;
    return { path, offset: mapOffset(offset, edits).offset + skipped };
  };
  const expected = before.map(follow);
  const found = await usesAfter(renamed, places.map(follow));
  const missingFrom = (some: Place[], others: Place[]): Place | undefined => {
    const keys = new Set(others.map(keyOf));
    return some.find(
      (each) => !keys.has(keyOf(each)) && linesOf(renamed, each.path).text.startsWith(to, each.offset),
    );
  };
  const where = (at: Place): Wording => pathAndLine(renamed, at);

  const gained = missingFrom(found, expected);
  if (gained)
    throw new Refusal(
      say`"${to}" already names something else at ${where(gained)}, which this would capture; choose another name`,
    );
  const lost = missingFrom(expected, found);
  if (lost)
    throw new Refusal(say`another "${to}" would capture the use at ${where(lost)}; choose another name`);
}

/** Where sorted edits take a place in the edited text from. Undefined for one in text that they wrote. */
export function offsetBefore(offset: number, edits: TextEdit[]): number | undefined {
  let start = offset;
  for (const edit of edits) {
    if (edit.start > start) break;
    if (start < edit.start + edit.text.length) return undefined;
    start -= edit.text.length - (edit.end - edit.start);
  }
  return start;
}
