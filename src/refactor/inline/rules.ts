// What inlining needs to know of a language, beyond its model. Strings are lists, as they are there.

import { posix } from "node:path";
import type { Context } from "../../base/context";
import type { TextEdit } from "../../base/edits";
import { Refusal } from "../../base/errors";
import type { Place } from "../../base/places";
import type { Model, ModelledFile } from "../../semantics/model";
import { modelOf } from "../../semantics/model";
import type { SourceFile, Syntax } from "../../syntax/tree";

/** An expression on its way to another place. */
export interface Piece {
  text: string;
  /** What it is, as far as precedence goes. */
  node: Syntax;
  /** Overrides the precedence of `node`. */
  rank?: number;
}

export interface Variable {
  name: Syntax;
  value: Syntax;
  type?: Syntax;
  /** The type that only its uses give it, as `inferredType` tells. */
  inferred?: string;
  /** What goes when the variable goes. */
  statement: Syntax;
  /** The language itself evaluates it anew at each use. */
  isConstant?: boolean;
}

export interface Parameter {
  name: Syntax;
  fallback?: Syntax;
  type?: Syntax;
}

export interface SimpleFunction {
  node: Syntax;
  statement: Syntax;
  parameters: Parameter[];
  result: Syntax;
  resultType?: Syntax;
  /** The names in `result` that stand for the object of a method call. */
  receivers?: Syntax[];
}

/** Gives the edits, by path, that inline the calls whose callee's name starts at each of `calls`. */
export type InlineCalls = (
  context: Context,
  declaration: Place,
  name: string,
  calls: Place[],
) => Promise<Map<string, TextEdit[]>>;

/** The files that one run of the op reads. */
export interface InlineProject {
  context: Context;
  source(path: string): Promise<ModelledFile>;
  /** The other files of this language that hold a word. */
  filesWith(word: string, except: SourceFile): Promise<string[]>;
}

/** The language server will not inline a call, though `simpleFunction` may be able to. */
export class Declined extends Refusal {}

/** What it takes to carry a piece of code to another place, which `change-signature` does too. */
export type CarryRules = Model &
  Pick<InlineRules, "rebased" | "variableOf" | "importsByValue" | "bareImport" | "emptyStatement">;

export interface InlineRules extends Model {
  // Where a declaration is used.
  isMethod(name: Syntax): boolean;
  /** The places, other than methods, that declare a member which overrides a method. */
  overriding?: string;
  /** A top-level name may be declared again for another build. */
  hasBuildVariants?: boolean;
  /** Whether all the files that could use this name, if it is not public, have been read. */
  isClosed?(name: Syntax): boolean;
  /** The functions that can reach a local variable by its name in a string. */
  reflection?: string[];
  /** Whether a name is bound by a call that loads a module, which is no import statement. */
  isRequired?(name: Syntax): boolean;
  /** A use that neither the scopes nor the compiler know of. */
  unseenUse?(project: InlineProject, name: Syntax): Promise<Pick<Syntax, "where"> | undefined>;

  // Whether code means the same in another place.
  /** Whether a name that the file does not declare means the same in every file. */
  isUniversal(name: string): boolean;
  /** The module within a file that holds a node. */
  moduleOf?(node: Syntax): Syntax | undefined;
  /** Refuses a `node` of the moved `code`, such as `this`, that would mean something else at `at`. */
  refuseIfBoundToPlace?(node: Syntax, code: Syntax, at: Syntax): void;
  /** How the folder `to` names the module that `from` calls `module`. Undefined if that is not known. */
  rebased(module: string, from: string, to: string): string | undefined;
  /** An import copies the value of any top-level name, and does not follow later assignments. */
  importsByValue?: boolean;
  /** The statement that only loads the module of an import. */
  bareImport?(statement: Syntax, module: string): string | undefined;
  /** What must take the place of a statement that is removed. */
  emptyStatement?(statement: Syntax): string | undefined;

  // How an expression is written in its new place.
  /** From the loosest to the tightest: node types, and binary operators. Prefix operators come last. */
  precedence: string[];
  binary: string;
  /** Operators that do not group to the left. */
  unchained: string;
  /** Places whose operand binds as tightly as the parent does, and those that need an atom. */
  operands: string;
  atoms: string;
  needsParentheses?(piece: Piece, at: Syntax): boolean;
  /** The text for a place that takes more than the expression. It may refuse. */
  spell?(text: string, piece: Piece, at: Syntax): string;
  /** What else must change when the expression at `at` does. It may refuse. */
  editsAround?(at: Syntax): TextEdit[];

  // Variables.
  refuseVariable?(project: InlineProject, variable: Variable, uses: Syntax[]): Promise<void>;
  /** Whether none of the uses could tell a new object from one that they share. */
  hidesIdentity?(value: Syntax, uses: Syntax[]): boolean;
  /** The type of a variable that declares none, if its value would get another by itself. */
  inferredType?(project: InlineProject, variable: Variable, uses: Syntax[]): Promise<string | undefined>;
  /** Undefined for a name that is no variable with a value. It may refuse. */
  variableOf(name: Syntax): Variable | undefined;
  /** The value, with the type that the declaration gave it. It may refuse. */
  typed?(piece: Piece, variable: Variable, at: Syntax): Piece;

  // Calls.
  /** Set where a call may give any number of arguments. `text` is the value of one that is left out. */
  missingArgument?: { text: string; isGiven(value: Syntax): boolean };
  evaluatesDefaultsOnce?: boolean;
  /** An argument at one `use` of its parameter, in a language without `converted`. */
  argument?(piece: Piece, parameter: Parameter, use: Syntax, call: Syntax): Piece;
  /** The function that a name declares. */
  functionAt(name: Syntax): Syntax | undefined;
  /** The language server inlines calls; `simpleFunction` is for those that it declines. */
  server?(): Promise<InlineCalls>;
  /** An argument or a result, with the type that the signature gave it. */
  converted?(piece: Piece, type: Syntax, at: Syntax): Piece;
  /** Refuses a function that is not simple. */
  simpleFunction?(node: Syntax, name: Syntax): SimpleFunction;
}

export const ATOM = 100;

export const rulesOf = (node: Syntax): InlineRules => modelOf(node) as InlineRules;
export const folderOf = (node: Syntax): string => posix.dirname(node.source.path);
