import type { Program, Toolchain } from "./checker";

/** One of the user's programs. */
export interface Tool {
  /** The first that works is used. */
  programs: [string, ...string[]];
  versionArguments?: string[];
  howToInstall: string;
}

/** What one run of a checker is about. Paths are relative to the copy, and start with `./`. */
export interface Run {
  files: string[];
  /** All that was copied. */
  copied: string[];
  /** An empty folder for what the checker writes. */
  output: string;
}

/** A program of the user's that checks files, which ast-lens runs on a temporary copy. */
export interface Compiler extends Tool {
  level: "types" | "syntax";
  args(run: Run): string[];
  /** Finds each error in the output, with the groups `line` and `message`, and `path` and `column` if it has them. */
  errors: RegExp;
  /** The messages after which it stops. By default all, as for a parser. */
  stopsAfter?: RegExp;
  /** Other files that it may read. They are copied too. */
  reads?: RegExp;
  /** One run takes all the files that it `reads`. */
  isWholeProgram?: boolean;
  /** It may exit 0 after an error. */
  exitsZero?: boolean;
  /** It runs the code that it checks. */
  runsCode?: boolean;
  /** The ways to check a file with this text. The first that takes the file before the change is its judge. */
  dialects?(text: string): Partial<Compiler>[];
  /**
   * The files in which a project names its version of the language, and how: the first group is the version.
   * A match without one means a version that the program is known to lack.
   */
  version?: { files: RegExp; pattern: RegExp };
  /**
   * The messages that may only mean that a library is missing, which can cause any other error too. A group
   * `file` is the file that was looked for. With a `manifest`, this holds only in a project that has one.
   */
  libraries?: { missing: RegExp; remedy: string; manifest?: RegExp };
}

export const JVM_BUILD: RegExp = /(^|\/)(pom\.xml|build\.(gradle(\.kts)?|xml|sbt)|BUILD(\.bazel)?)$/;

/** `path:line:column: error: message`, as most compilers write it. */
export const USUAL_ERRORS: RegExp =
  /^(?<path>\S.*?):(?<line>\d+):(?:(?<column>\d+):)? (?:fatal )?error: (?<message>.+)/gm;

export const programFor = (tool: Tool): Program => ({
  name: tool.programs[0],
  neededFor: "the gate",
  howToInstall: tool.howToInstall,
  versionArguments: tool.versionArguments,
  find: async (cwd) => (await import("./run-compiler")).programOf(tool, cwd),
});

/** The toolchain for the files of one type, which `load` gives the compiler for. */
export function compilerToolchain(fileType: string, load: () => Promise<{ compiler: Compiler }>): Toolchain {
  return {
    name: fileType,
    fileType,
    programs: async () => [programFor((await load()).compiler)],
    checker: async () => (await import("./compiler-checker")).checkerOf((await load()).compiler),
  };
}
