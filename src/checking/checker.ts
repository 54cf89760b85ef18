// What a language gives to the gate. A checker never writes to the project.

import type { Context } from "../base/context";
import type { Gap } from "../base/errors";
import type { Wording } from "../base/message";
import type { Session } from "../base/session";
import type { Workspace } from "../base/workspace";

export interface Diagnostic {
  /** Root-relative. */
  path: string;
  line: number;
  /** In UTF-16 units from 1, after any BOM. */
  column: number;
  /** The kind of error. Two errors at one place with the same code are taken for the same error. */
  code: string;
  message: string;
  /**
   * Set where unrelated errors can share this place: it is a stand-in, a macro's call or a whole line. It tells
   * them apart within one check. Between two checks, they are the same only if their messages are.
   */
  origin?: string;
  /**
   * The project does not use this checker, and working untyped code can have this error. In newly written
   * text it is only a warning.
   */
  isUncertain?: boolean;
  /** Errors that the change causes could hide behind this one. If it is old, nothing is proved. */
  hidesErrors?: boolean;
  /** The error may only mean that this machine lacks something. If it is new, it proves nothing either way. */
  gap?: Gap;
}

export interface CheckScope {
  /** Check all that a change to these files could break. Some may not exist. */
  changed: string[];
  /** Leave out the parts of the check that would run the project's own code. */
  withoutProjectCode?: boolean;
  /** Only errors in these files are needed. */
  only?: string[];
  /**
   * A note on an accepted change. With `level`, a changed file is one that the project itself never
   * type-checks, so only its syntax was checked.
   */
  warn?(message: Wording, level?: "syntax"): void;
  /** The verdict depends on something that could not be checked here. Without a new error, the exit is 4. */
  unproved?(gap: Gap): void;
}

export interface Checker {
  level: "types" | "syntax";
  /** It runs the code that it checks, so only a write may use it. */
  runsCode?: boolean;
  /** It throws if it crashed or timed out, and throws `Inconclusive` if it cannot run here. */
  check(context: Context, scope: CheckScope): Promise<Diagnostic[]>;
}

/** One of the user's programs, as `doctor` looks for it. */
export interface Program {
  name: string;
  /** Without it, "the gate" has no verdict at all. */
  neededFor: "the gate" | "renames" | `${string} projects`;
  howToInstall: string;
  /** With these it exits 0 if it works. By default `--version`. */
  versionArguments?: string[];
  /** The one that the ops would run, if that is not simply the first on PATH. It throws if there is none. */
  find?(cwd: string, session: Session): Promise<string>;
}

/** A checker, and the files that it is responsible for. */
export interface Toolchain {
  name: string;
  /** The paths of its source files. */
  sources?: RegExp;
  /** It takes the files of this type that no toolchain has among its `sources`. */
  fileType?: string;
  /** Other paths whose change can break its sources, such as manifests. */
  inputs?: RegExp;
  /**
   * Those of `paths` that its sources may embed or import, such as a stylesheet. They go to the checker with
   * the changed sources. Every change of another language's files calls this, so it must be quick.
   */
  assets?(workspace: Workspace, paths: string[]): Promise<string[]>;
  /** Its files hold data and not code, so they do not lower the level of code that changes with them. */
  isData?: boolean;
  /** `check` passes over its files, unless they have changed. */
  judgesOnlyChanges?: boolean;
  /** Checking runs the project's own code, such as its build scripts. */
  runsProjectCode?: boolean;
  programs?(): Promise<Program[]>;
  checker(): Promise<Checker>;
}
