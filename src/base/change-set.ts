import type { TextEdit } from "./edits";
import type { Wording } from "./message";

export interface FileState {
  bytes: Buffer;
  /** Unset for a new file, which gets the default. */
  mode?: number;
}

export type FileChange =
  /** New lines in the edits get the file's own line ending. */
  | { edits: TextEdit[]; mode?: number }
  /** A file that does not exist yet. `movedFrom` passes on that file's mode and BOM. */
  | { create: string; movedFrom?: string; mode?: number }
  /** Exact bytes, for a file that is not text. */
  | { state: FileState }
  | { remove: true };

/** What an op gives: a change that is still to be gated and written. */
export interface ChangeSet {
  /** One line on what is changed, such as `method Ledger.post (src/a.ts L58–131)`. */
  target: Wording;
  /** By root-relative path. */
  files: Map<string, FileChange>;
  warnings?: Wording[];
  /** A tool made the edits, so they get none of the leniency that newly written untyped code gets. */
  isMechanical?: boolean;
  /** An old error that now has the new name in its message is still the old error. */
  renamed?: { from: string; to: string };
}
