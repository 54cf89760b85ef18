// What a language gives to `change-signature`, beyond its model. Strings are lists, as they are there.

import type { Range } from "../../base/lines";
import type { Wording } from "../../base/message";
import type { Place } from "../../base/places";
import type { Workspace } from "../../base/workspace";
import type { Syntax } from "../../syntax/tree";
import type { CarryRules } from "../inline/rules";
import type { SignatureProject } from "./project";

/** What a parameter is, apart from where it stands. `Code` is a node, or its text in another place. */
export interface Shape<Code = Syntax> {
  /** `rest` takes the arguments that are left over, and `keywords` the keywords. */
  kind: "plain" | "rest" | "keywords";
  /** All that stands before the name, such as `private ` or `mut `. */
  modifiers: string;
  /** The text of a name or a pattern. Empty where only a type is written. */
  name: string;
  type?: Code;
  fallback?: Code;
  isOptional: boolean;
  byPosition: boolean;
  byName: boolean;
  /** It shares the type that is written after the next one. */
  isGrouped?: boolean;
}

export interface Parameter extends Shape, Range {
  /** The name or the pattern. */
  pattern?: Syntax;
}

/** A list of parameters or arguments, with its parentheses. */
export interface List extends Range {
  items: Range[];
  /** It has no parentheses of its own, as in `x => x`. */
  isBare?: boolean;
  /** Matches what starts each line of an example in a comment. */
  margin?: RegExp;
}

export interface Declaration {
  name: Syntax;
  /** The function, or the type of one. */
  node: Syntax;
  list: List;
  receiver?: Parameter;
  parameters: Parameter[];
  body?: Syntax;
}

export interface Argument extends Range {
  value: Syntax;
  keyword?: string;
  /** It fills any number of parameters. */
  spread?: "rest" | "keywords";
}

export interface Call {
  /** The whole call, if it is known where that starts. */
  node?: Syntax;
  list: List;
  arguments: Argument[];
  /** How many arguments come before the first parameter's, as the object does in `Type::method(x)`. */
  receivers: number;
}

/** All that some code which cannot be changed passes. */
export interface Caller {
  /** How many arguments, at most, by position. */
  positions: number;
  keywords: string[];
}

export type Use =
  | ({ kind: "call" } & Call)
  /** `node` is the function as a value, and `callee` what a wrapper would call. */
  | {
      kind: "value";
      node: Syntax;
      callee: Syntax;
      receivers: number;
      getsMoreArguments?: boolean;
      /** What the wrapper has to write before `callee`. */
      qualifier?: string;
      /** Set if it is known how the value will be called. */
      caller?: Caller;
    }
  /** The function gets another name. */
  | { kind: "alias"; name: Syntax; receivers: number }
  /** The function that `name` means is put in the place of this one. */
  | { kind: "replacement"; name: Syntax }
  /** It relies on the old parameters, and cannot be rewritten. A mock `seesArguments`, even optional ones. */
  | { kind: "obstacle"; reason: string; seesArguments?: boolean };

/** The other function may read an argument that this one ignores. */
export const REPLACED = {
  kind: "obstacle",
  reason: "another function is put in its place",
  seesArguments: true,
} as const;

/** A name that means the function, or may. */
export interface Mention {
  name: Syntax;
  isImport?: boolean;
  isUnknown?: boolean;
}

export interface FoundUse extends Place {
  use: Use;
  /** The node whose scope the use is in. */
  at: Syntax;
  /** Why it may mean something else. */
  doubt?: string;
}

export interface Entry {
  text: string;
  /** The item of the old list whose comments it takes along. */
  origin?: Range;
}

/** A parameter on its way into a declaration. */
export interface Written extends Shape<string> {
  origin?: Parameter;
  /** Its old text, if at most its name changes. */
  kept?: string;
}

/** An argument that is evaluated before its call. Without a name, its value is not needed. */
export interface Temporary {
  name?: string;
  text: string;
  value: Syntax;
}

/** The project after a first step, and where the selected name then starts. */
export interface Prepared {
  workspace: Workspace;
  place: Place;
  warning: Wording;
}

export interface SignatureRules {
  code: CarryRules;

  // Declarations.

  /** A file that declares one function, called `f`, with these parameters. */
  withParameters(list: string): string;
  /** A file in which this is the only argument of the first call. */
  withArgument(value: string): string;
  /** The functions, and types of functions, that a name declares. */
  declarationsAt(name: Syntax): Declaration[];
  /** The names that selecting this one means: a class's constructors, or an overload's implementation. */
  standsFor?(name: Syntax): Syntax[];
  /** Settles what a given list leaves open, such as whether it starts with the receiver. */
  interpret?(given: Declaration, old: Declaration): Declaration;
  /** What is wrong with a list that parses. */
  faultIn?(parameters: Shape[]): string | undefined;
  spell(parameters: Written[], declaration: Declaration): Entry[];
  /** The name of the class, trait or type that has the function. */
  ownerOf(declaration: Declaration): string | undefined;
  docsOf(declaration: Declaration): Range[];
  /** Why code that cannot be changed relies on these parameters. `suits` tells whether the new ones serve a caller. */
  reliance(
    project: SignatureProject,
    declaration: Declaration,
    suits: (caller: Caller) => boolean,
  ): Promise<string | undefined>;
  /** A step that has to come before the calls can change, such as giving the function a type of its own. */
  prepared?(project: SignatureProject, declaration: Declaration): Promise<Prepared | undefined>;
  /** An implementation, or a function as a value, must have exactly the types that are expected. */
  hasExactTypes?: boolean;

  // Bodies.

  /** The edits that give a parameter another name at its `mentions`, and wherever else the body spells it. */
  renamed(parameter: Syntax, mentions: Syntax[], to: string): Renaming[];
  /** A node of the body that reaches the parameters without naming them. */
  reflectionIn?(declaration: Declaration, renames: boolean, moves: boolean): Syntax | undefined;
  /** Whether a parameter of this type can be passed on any number of times. By default it can. */
  isCopied?(type: Syntax | undefined): boolean;
  /** A local variable that nothing reads is an error. */
  needsLocalsUsed?: boolean;

  // Uses.

  /** Every name that means the function, an override or an implementation. */
  mentions(project: SignatureProject, declaration: Declaration): Promise<Mention[]>;
  /** Undefined for a mention that no change of the parameters concerns. */
  useAt(project: SignatureProject, name: Syntax, declaration: Declaration): Promise<Use | undefined>;
  /** The uses that no compiler lists, such as examples in comments. */
  otherUses?(project: SignatureProject, declarations: Declaration[]): Promise<FoundUse[]>;
  /** Whether its class says that it inherits from another. Unset where only the compiler links a test's fake. */
  inherits?(declaration: Declaration): boolean;
  /** Whether a library has a member of this name. */
  isCommon?(project: SignatureProject, name: Syntax): Promise<boolean>;
  /** Where there are overloads: refuses if a rewritten call would run another one. */
  refuseIfCaptured?(project: SignatureProject, declaration: Declaration, after: Workspace): Promise<void>;

  // Calls.

  /** How a call passes on a parameter of this kind. */
  spread(name: string, kind: Argument["spread"]): string;
  /** What a call passes to leave an argument out. */
  omitted?: string;
  /** Whether a name that the file of `at` does not declare may mean something there. */
  isGlobal(name: Syntax, at: Syntax): boolean;
  /** How `at` spells a name of a package, if not as it is given. `meant` is its declaration. */
  qualified?(name: Syntax, meant: Syntax | undefined, at: Syntax): { end: number; text: string } | undefined;
  /** An import of a type says so. */
  importsTypesApart?: boolean;
  /** `fix-imports` only adds and removes what the compiler demands, so it may follow. */
  findsImports?: boolean;
  /** Matches the callees that only read their arguments. */
  pure: RegExp;
  /** An argument may be moved into the call, after which no other can name it. */
  movesArguments?: boolean;
  /** Whether a node is a statement before which another may stand. */
  isStatement(node: Syntax): boolean;
  statementFor(temporary: Temporary, before: Syntax): string;
  /** One expression that evaluates the temporaries and then the call. */
  enclosed?(temporaries: Temporary[], call: string, node: Syntax): string | undefined;
  /** The places in which a function may be replaced by a wrapper. */
  wrappable: string;
  /** A function with the old parameters. `carry` spells a part of the declaration for this place. */
  wrapper(parameters: Shape[], call: string, site: WrapperSite): string | undefined;
}

export interface WrapperSite {
  declaration: Declaration;
  node: Syntax;
  carry(code: Syntax): string;
}

/** New text for a range. `textOf` gives a part of it with the other changes made. */
export interface Renaming extends Range {
  text: string | ((textOf: (range: Range) => string) => string);
}
