// What the engine knows of a language. Strings are lists of node types, or of places: `parent` or `parent.field`.
import type { TextEdit } from "../../base/edits";
import type { Context, ImportRequest, Place } from "../../checking/checker";
import type { Syntax } from "../../syntax/tree";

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

export interface Dialect {
  name: "typescript" | "python" | "go" | "rust";
  /** Rewrites the text for the parser, keeping every offset. */
  mask?(text: string): string;
  impliedNames?(node: Syntax): string[];

  /** The node types of a variable's name. */
  names: string;
  /** Whether such a node is no variable here, but a member or a label. */
  isLabel?(name: Syntax): boolean;
  /** Places that declare a name, which may be nested in `patterns`. */
  binders: string;
  patterns: string;
  /** Overrules `binders`. */
  binds?(name: Syntax, pattern: Syntax): boolean | undefined;
  scopes: string;
  /** The scope of a declaration, where that is not `nearest`. */
  scopeOf?(name: Syntax, nearest: Syntax): Syntax;
  /** Whether a declaration of a scope around `at` can be seen from there. */
  isVisible?(name: Syntax, scope: Syntax, at: Syntax): boolean;
  /** A second declaration in one scope is a new variable. */
  shadows?: boolean;
  /** Places that assign. */
  writes: string;
  /** Assignment copies, so a change to a part is a change to the variable. */
  copies?: boolean;
  /** Whether this use lets other code change the variable. */
  lends?(use: Syntax): boolean | "maybe";
  imports: string;
  importOf(name: Syntax): ImportRequest;
  /** Where a use is, without being evaluated, such as a list of exports. */
  exports?: string;
  isPublic(name: Syntax): boolean;

  functions: string;
  /** The parts of one of `functions` that are evaluated where it stands, and not when it is called. */
  eagerParts?(node: Syntax): Syntax[];
  /** Places that are evaluated any number of times, and at most once. */
  repeated: string;
  isRepeated?(node: Syntax): boolean;
  /** Whether a declaration is one variable for all the rounds of a loop, each of which sets it. */
  isSharedByRounds?(declaration: Syntax): boolean;
  isConditional(node: Syntax): boolean;
  /** The node around this one that only seems to repeat or delay it. */
  skipsToOuter?(node: Syntax): Syntax | undefined;
  /** Places in which a failure is handled differently. */
  guarded?: string;
  /** Assignments that evaluate their right side first. */
  rightFirst?: string;
  /** Within a statement, variables may be read before or after the calls. */
  hasLooseOrder?: boolean;
  call: string;
  /** A member access: its type, then the fields of its object and its name. */
  member: [string, string, string];
  /** Places that hold the object of a member or an element. */
  objects: string;
  /** Finds the names of getters, in the files that hold `word`. */
  getters?: { word: string; names: RegExp };
  hasEffect(node: Syntax): boolean;
  allocates(node: Syntax): boolean;
  /** Reads memory, other than a variable or a member. */
  reads(node: Syntax): boolean;
  /** Depends on the contents of its operands. */
  inspects?(node: Syntax): boolean;
  canFail?(node: Syntax): boolean;
  exits: string;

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

  /** Undefined for a name that is no variable with a value. It may refuse. */
  variableOf(name: Syntax): Variable | undefined;
  /** The value, with the type that the declaration gave it. It may refuse. */
  typed?(piece: Piece, variable: Variable, at: Syntax): Piece;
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

export const operatorOf = (node: Syntax): string => node.tokens[0] ?? "";

export const isNumber = (node: Syntax | undefined): boolean =>
  node?.is("number integer float int_literal float_literal integer_literal") === true;

/** A division that fails for some divisor. */
export const divides = (node: Syntax): boolean =>
  /^(\/\/?|%)$/.test(operatorOf(node)) && !isNumber(node.get("right")) && !node.get("left")?.is("string");
