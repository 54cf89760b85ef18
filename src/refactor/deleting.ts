// What deleting code needs to know of a language, beyond its outline and its model.

import type { Context } from "../base/context";
import type { Range } from "../base/lines";
import type { Place } from "../base/places";
import type { Workspace } from "../base/workspace";
import type { ModelledFile } from "../semantics/model";
import type { Syntax } from "../syntax/tree";

/** Some code of a file. */
export interface Region extends Range {
  file: ModelledFile;
}

/** A private declaration. Its region takes in its doc and its attributes. */
export interface Helper extends Region {
  name: Syntax;
  isMethod: boolean;
}

export interface DeletionRules {
  /** Whether the file would not compile with an unused import. */
  rejectsUnusedImports?(context: Context, path: string): boolean | Promise<boolean>;
  /** Refuses to take away top-level names, or with none the whole file, that have a user which no compiler sees. */
  refuseIfNeeded?(before: Workspace, after: Workspace, path: string, names?: Syntax[]): Promise<void>;
  /** The same for the members of a class. */
  refuseIfReached?(
    context: Context,
    before: ModelledFile,
    after: ModelledFile,
    members: string[],
  ): Promise<void>;
  /** The text of a file whose list of exports no longer has the names that are `isGone`. */
  withoutExports?(file: ModelledFile, isGone: (name: string) => boolean): string;
  /** The text of a file without the imports that were used `before` and are not now. What they load still loads. */
  withoutOrphanedImports(context: Context, path: string, before: Workspace): Promise<string>;
  /** The other files whose helpers a file can use. */
  homesOf?(workspace: Workspace, file: ModelledFile): Promise<string[]>;
  /** Whether another file, which may not be code, could name the helper. */
  isVisibleIn(helper: Helper, path: string): boolean;
  /** The places where a name that is no variable may still mean a top-level declaration. */
  paths?: string;
  /** Whether it has an effect, or a user that does not name it. */
  mustStay(context: Context, helper: Helper): boolean | Promise<boolean>;
  /** The names of the declarations that make a file part of the program. */
  declarationsOfFile?(workspace: Workspace, path: string): Promise<Place[]>;
}
