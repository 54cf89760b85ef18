// What a language gives to `rename-symbol`.

import type { Context } from "../base/context";
import type { TextEdit } from "../base/edits";
import { append } from "../base/maps";
import type { Wording } from "../base/message";
import type { Place } from "../base/places";
import type { Changes } from "./changes";
import type { UnsureUse } from "./unsure";

/** By root-relative path. */
export type Edits = Map<string, TextEdit[]>;

export interface UnsureRename extends UnsureUse {
  /** What including it changes, if that is more than the one name. */
  edits?: Edits;
}

export interface Renamed {
  edits: Edits;
  warnings: Wording[];
  unsure?: UnsureRename[];
  /** Files that move with the name, as a module's does. */
  files?: Changes["files"];
  /** Files that only get a new path, besides their `edits`. */
  moves?: ReadonlyMap<string, string>;
}

export interface Renamer {
  /**
   * Renames the symbol whose name, `from`, starts at `place`, and those of the same name at `also`. It refuses a
   * keyword, a collision or a capture.
   */
  rename(context: Context, place: Place, from: string, to: string, also?: Place[]): Promise<Renamed>;
  /** Where each use of the symbol starts, its declarations included. */
  references(context: Context, place: Place, name: string): Promise<Place[]>;
}

/** A place that means the symbol, or one that may. */
export type Finding = Place | UnsureUse;

export const isUnsure = (finding: Finding): finding is UnsureUse => "reason" in finding;

export function editsAt(places: Place[], from: string, to: string): Edits {
  const edits: Edits = new Map();
  for (const { path, offset } of places)
    append(edits, path, { start: offset, end: offset + from.length, text: to });
  return edits;
}

/** Of the edits that start at one place, the first is kept. */
export function mergedEdits(...all: Edits[]): Edits {
  const merged: Edits = new Map();
  const taken = new Set<string>();
  for (const [path, list] of all.flatMap((edits) => [...edits]))
    for (const edit of list) {
      const key = `${edit.start} ${edit.start === edit.end} ${path}`;
      if (!taken.has(key)) append(merged, path, edit);
      taken.add(key);
    }
  return merged;
}
