import type { Workspace } from "../../base/workspace";

/** What one run of a checker is about. Paths are relative to the copy, and start with `./`. */
export interface Run {
  files: string[];
  workspace: Workspace;
  /** All that was copied. */
  copied: string[];
  /** An empty folder for what the checker writes. */
  output: string;
}

/** A language that is checked by running one of the user's programs on a temporary copy. */
export interface Row {
  /** Its name in the registry of languages. */
  language: string;
  /** The first that works is used. */
  programs: [string, ...string[]];
  versionArguments?: string[];
  howToInstall: string;
  level: "types" | "syntax";
  args(run: Run): string[];
  /** Finds each error in the output, with the groups `line` and `message`, and `path` and `column` if it has them. */
  errors: RegExp;
  /** The messages after which it stops. By default all, as for a parser. */
  stopsAfter?: RegExp;
  /** Other files that it may read. They are copied too. */
  reads?: RegExp;
  /** Other paths whose change can break the language's files. */
  inputs?: RegExp;
  /** The files to check, from those that it `reads`. By default the changed ones. */
  targets?(workspace: Workspace, changed: string[], readable: string[]): string[];
  /** One run takes all the files. */
  isWholeProgram?: boolean;
  /** It runs the code that it checks. */
  runsCode?: boolean;
  /**
   * It is not told of a build tool's dependencies. So where there is such a `manifest`, a file with a `missing`
   * library is only parsed, in effect, and its `doubtful` errors are uncertain.
   */
  libraries?: { manifest: RegExp; missing: RegExp; doubtful: RegExp };
}
