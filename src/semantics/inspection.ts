// What `inspect` needs to know of a language, beyond its outline. Every rule has a default.

import type { Range } from "../base/lines";
import type { Literal } from "../syntax/literals";
import type { Node } from "../syntax/outline-rules";
import type { ParsedFile } from "../syntax/read-symbols";
import type { CodeSymbol } from "../syntax/symbols";

/** A parsed file, with what several readers ask of it. */
export interface InspectedFile extends ParsedFile {
  path: string;
  /** The text, with blanks for its comments. */
  code: string;
  comments: Range[];
  nodesOfType(types: string[]): Node[];
}

/** Without `names`, it takes the module itself. */
export type Load = [specifier: string, line: number, names?: string[]];

export interface Links {
  loads: Load[];
  /** Modules of which it may use any export without naming it. */
  wholes: string[];
  /** Modules whose exports it passes on. */
  stars: string[];
  /** Starts of paths that it completes at run time. */
  globs: string[];
}

/** `file`: no other file can name it. `project`: no other package can. `public`: another package may. */
export type Reach = "file" | "project" | "public";

export interface ProjectView {
  has(path: string): boolean;
  /** Empty for a file that cannot be read. */
  textOf(path: string): string;
  /** The paths that stand in strings and configs. */
  named: ReadonlySet<string>;
  /** The starts of the paths that code completes at run time. */
  globs: ReadonlySet<string>;
}

export interface InspectionRules {
  /** For a grammar that may miss bodies: finds the comments and strings, and matches the branches between them. */
  inText?: { literals(text: string): Literal[]; branches: RegExp };
  /** The node types that are branches, beyond the usual keywords. */
  branches?: string[];
  /** Whether a node of a usual type is no branch here, or is counted already. */
  isNoBranch?(node: Node): boolean;
  /** Whether a symbol is test code in a file that is not a test. */
  isTest?(symbol: CodeSymbol): boolean;

  /** By default, the outline's imports outside functions are loaded. */
  links?(file: InspectedFile): Links | undefined;
  /** The files that a load runs. `typesOf` gives a file's names that are gone at run time. */
  loadedBy?(
    from: string,
    load: Load,
    resolve: (specifier: string) => string[],
    typesOf: (path: string) => string[],
  ): string[];
  /** What is loaded as one. By default, the file. */
  moduleOf?(path: string): string;

  /** The files that only declare what others define. */
  declarationFiles?: RegExp;
  /** Matches the path of a source file in a string or a config. */
  pathPattern?: RegExp;
  /** Whether a symbol's name is new where it stands, and not a use of another's. By default it is. */
  introducesName?(symbol: CodeSymbol, file: InspectedFile): boolean;
  /** The names in lists of exports, which use nothing. */
  exportList?(file: InspectedFile): Node[];
  /** The paths that a file names, and those of its names that are gone at run time. */
  pathsAndTypes?(file: InspectedFile): { paths: string[]; types: string[] };
  /** Whether nothing can call a method through a base, an interface or a protocol. Undefined leaves the default. */
  isPlainMember?(member: CodeSymbol, parent: CodeSymbol | undefined): boolean | undefined;
  /** Whether declaring a class or a value may be all that it is for. Undefined leaves the default. */
  actsByItself?(symbol: CodeSymbol, code: string): boolean | undefined;
  /** Undefined for a symbol that is never reported, which by default is a public one. */
  reachOf?(
    symbol: CodeSymbol,
    file: InspectedFile,
    facts: { isMember: boolean; isListed: boolean },
  ): Reach | undefined;
  /** Which exports are reported when only their own file uses them. By default, top-level functions. */
  needlessExports?: "all" | "none";
  /** What is in a namespace may be used in ways that a search for its name misses. */
  skipsNamespaces?: boolean;
  /** Matches the part of a path that makes a module internal. By default a name such as `internal`. */
  internalPath?: RegExp;
  /**
   * The files that gather a package's public names, and their statements that pass names on. `filler` matches
   * the words that may follow the module's name in one with a star.
   */
  reexports?: { files: RegExp; statement: RegExp; filler: RegExp };
  /** Whether a file belongs to a program, which nothing can import. */
  isProgram?(code: string): boolean;
  /** Tells the files whose exports something outside the project may use. By default, all. */
  openTest?(project: ProjectView): (path: string) => boolean;
}

export const noLinks = (): Links => ({ loads: [], wholes: [], stars: [], globs: [] });

export const isInType = (parent: CodeSymbol | undefined): boolean =>
  /^(class|struct|impl)$/.test(parent?.kind ?? "");

export const isValue = ({ kind }: CodeSymbol): boolean => kind === "constant" || kind === "variable";

export const callsSomething = ({ start, end }: CodeSymbol, code: string): boolean =>
  /[\w>]\(/.test(code.slice(start, end));

export const byVisibility = (symbol: CodeSymbol): Reach => (symbol.public ? "public" : "project");

/** For a language in which a private method overrides nothing. */
export const privateIsFinal: InspectionRules = {
  isPlainMember: (member, parent) =>
    isInType(parent) && (/\bprivate\b/.test(member.signature) || member.name[0] === "#"),
};

/** For a language in which only a call or an attribute makes a value act. */
export const valuesAreInert: InspectionRules = {
  actsByItself: (symbol) => (isValue(symbol) ? /[(@]/.test(symbol.signature) : undefined),
};
