// What a language gives to `rename-symbol`.

import type { Context } from "../base/context";
import type { TextEdit } from "../base/edits";
import type { Wording } from "../base/message";
import type { Place } from "../base/places";

export interface Renamed {
  edits: Map<string, TextEdit[]>;
  warnings: Wording[];
}

export interface Renamer {
  /** Renames the symbol whose name, `from`, starts at `place`. It refuses a keyword, a collision or a capture. */
  rename(context: Context, place: Place, from: string, to: string): Promise<Renamed>;
  /** Where each use of the symbol starts, its declarations included. */
  references(context: Context, place: Place, name: string): Promise<Place[]>;
}
