// What an adapter gives to the ops and the gate. None of them writes to the project.
import type { TextEdit } from "../base/edits";
import type { Gap } from "../base/errors";
import type { Session } from "../base/session";
import type { Workspace } from "../base/workspace";

export interface Context {
  workspace: Workspace;
  session: Session;
}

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
  /** Only errors in these files are needed. */
  only?: string[];
  /**
   * A note on an accepted change. With `level`, a changed file is one that the project itself never
   * type-checks, so only its syntax was checked.
   */
  warn?(message: string, level?: "syntax"): void;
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

/** A root-relative path and a string offset. */
export interface Place {
  path: string;
  offset: number;
}

export interface Renamed {
  edits: Map<string, TextEdit[]>;
  warnings: string[];
}

export interface ImportedName {
  name: string;
  alias?: string;
}

export interface ImportRequest {
  module: string;
  /** A name for the whole module. */
  alias?: string;
  names: ImportedName[];
  defaultName?: string;
  isType?: boolean;
}

/** Gives the file's new text, which is the old one if there is nothing to do. */
export type ImportEditor = (context: Context, path: string, request: ImportRequest) => Promise<string>;

export interface Refactorer {
  /**
   * Renames the symbol whose name, `from`, starts at `place`. It throws a `Refusal` for a keyword, a
   * collision or a capture.
   */
  rename(context: Context, place: Place, from: string, to: string): Promise<Renamed>;
  /** Where each use of the symbol starts, its declarations included. */
  references(context: Context, place: Place, name: string): Promise<Place[]>;
  /** It throws a `Refusal` for a name that already means something else. */
  addImport?: ImportEditor;
  /** Without names, it removes every import of the module. */
  removeImport?: ImportEditor;
  /** Removes unused imports, sorts them, and adds those that are missing where the answer is unambiguous. */
  fixImports?(context: Context, path: string): Promise<{ edits: TextEdit[]; warnings: string[] }>;
}

/** One name in the code that means the symbol asked about. */
export interface Use extends Place {
  /** As it is spelt there, which an alias changes. */
  name: string;
  /** `import` covers re-exports too. */
  role: "declaration" | "import" | "use";
  /** The compiler cannot tell what it means, as with a member of an untyped value. */
  isUnknown?: boolean;
}

/** What names mean, for questions. It sees through aliases, default exports and barrels, where a rename stops. */
export interface Resolver {
  /** Every name in the project that means the symbol whose own name starts at `place`. */
  usesOf(context: Context, place: Place, name: string): Promise<Use[]>;
  /** For the name at each offset, where the name of its declaration starts. Undefined outside the project. */
  declarationsOf(context: Context, path: string, offsets: number[]): Promise<(Place | undefined)[]>;
}

/** Gives undefined where the project has no formatter configured for the file, or the text does not parse. */
export type Formatter = (context: Context, path: string, text: string) => Promise<string | undefined>;

/** One of the user's programs. */
export interface Program {
  name: string;
  neededFor: "the gate" | "renames";
  howToInstall: string;
  /** With these it exits 0 if it works. By default `--version`. */
  versionArguments?: string[];
  /** The one that the ops would run, if that is not simply the first on PATH. It throws if there is none. */
  find?(cwd: string, session: Session): Promise<string>;
}

export interface Toolchain {
  name: string;
  /** The paths of its source files. */
  sources?: RegExp;
  /** It takes the files of this language that no toolchain has among its `sources`. */
  language?: string;
  /** Other paths whose change can break its sources, such as manifests. */
  inputs?: RegExp;
  /**
   * Those of `paths` that its sources may embed or import, such as a stylesheet. They go to the checker with
   * the changed sources. Every change of another language's files calls this, so it must be quick.
   */
  assets?(workspace: Workspace, paths: string[]): Promise<string[]>;
  /** Its files hold data and not code, so they do not lower the level of code that changes with them. */
  isData?: boolean;
  programs?: Program[];
  // Loaded on demand, each by itself.
  checker(): Promise<Checker>;
  refactorer?(): Promise<Refactorer>;
  resolver?(): Promise<Resolver>;
  formatter?(): Promise<Formatter>;
}
