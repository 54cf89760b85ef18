// What a language file gives to the reader in syntax/.
import type { Node } from "web-tree-sitter";
import type { Lines } from "../base/lines";
import type { Part, Scanned } from "./parts";

export type { Node };

type TypeKind = "class" | "interface" | "struct" | "enum" | "type" | "namespace" | "impl";
type FunctionKind = "function" | "method" | "constructor" | "getter" | "setter";
type ValueKind = "constant" | "variable" | "field";
type BlockKind = "suite" | "test" | "block";
type PartKind = "heading" | "element" | "key" | "item" | "document";
export type Kind = TypeKind | FunctionKind | ValueKind | BlockKind | PartKind;

/** Part of a signature: literal text, a node, or a node up to one of its descendants. */
export type Piece = string | Node | [node: Node, until: Node | null | undefined];

export interface Declaration {
  kind: Kind;
  name: Node | string;
  node: Node;
  /** A wrapper that belongs to the declaration, such as `export` or decorators. */
  extent?: Node;
  /** An earlier sibling that it starts with, such as an attribute that documents it. */
  first?: Node;
  /** A later sibling that it ends with, such as the lines of a heredoc. */
  last?: Node;
  /** Where it ends, if the grammar has no node for its closing words. */
  end?: number;
  /** True unless given. */
  public?: boolean;
  /** By default `node` up to its `members` or `body`. */
  signature?: Piece[];
  parameters?: string[];
  /** Its children are read as declarations. */
  members?: Node | null;
  /** It is searched for landmarks. */
  body?: Node | null;
  /** The type of a method that is declared outside it. */
  owner?: string;
  /** It joins the next declaration, if that has the same name. */
  overload?: boolean;
}

export interface FileFacts {
  /** The source, without any `mask`. */
  text: string;
  imports: string[];
  /** Top-level names that another statement makes public. */
  exports: Set<string>;
  /** No other top-level name is public. */
  exportsAreComplete: boolean;
}

export interface Scope {
  file: FileFacts;
  /** The declaration whose members are being read. */
  parent?: Declaration;
  /** Applies the language's rule for this node. */
  read(node: Node | null | undefined): Declaration[];
}

export type Rule = (node: Node, scope: Scope) => Declaration | Declaration[] | undefined;

/** What the ops that rewrite whole symbols need to know. */
export interface Editing {
  /** One level of indentation, for a file that has none yet. */
  indent?: string;
  /** Blank lines between top-level definitions, for a file that shows no habit. 1 unless given. */
  blankLines?: number;
  /** What stands between the children of a node, by its type. */
  separators?: Record<string, "," | ";">;
  /** Nodes that commas separate, in a parent whose other children have none. */
  listItems?: string[];
  /** Matches new code that takes no separator, whatever its neighbours have. */
  unseparated?: RegExp;
  /** Nodes among members, such as labels and `#endif`, that are not indented or ended as members are. */
  dividers?: string[];
  /** Nodes that give their keywords to several declarations, as in `const a = 1, b = 2`. */
  groups?: string[];
  /** Matches the start of a whole declaration, as opposed to one part of a group. */
  keywords?: RegExp;
  /** Whether later parts of the node's group take their values from their place in it. */
  numbersLaterParts?(node: Node): boolean;
  /** A node type that must hold a statement, and the statements that do nothing, the usual one first. */
  filler?: { block: string; statements: string[] };
  /** Matches a character with which a line goes on from one above that has no semicolon. */
  continuesLine?: RegExp;
  /** Matches the text of a method, where methods stand outside their type's body. */
  outsideMethod?: RegExp;
  /** Whether an `impl` block takes any method of its type. Without this, such methods need no block. */
  takesMethods?(block: Node): boolean;
  /** Matches a comment that tells a tool how to treat the declaration below it. */
  directive?: RegExp;
  /** Matches a comment that is about the file or a tool, and so is no symbol's doc. */
  notDoc?: RegExp;
}

export interface OutlineRules {
  /** A file in dist/grammars. Empty for a language with `scan`. */
  grammar: string;
  /** For a file that names its own dialect. */
  grammarFor?(text: string): string;
  /** Reads a file in place of a grammar and its rules. */
  scan?(lines: Lines): Scanned;
  /** Top-level symbols in the text that `mask` hides. */
  regions?(text: string): Part[];
  /** For the docs: which declarations count as public. */
  publicMeans?: string;
  /** One name is often declared several times in a scope: overloads, prototypes, companions. */
  hasOverloads?: boolean;
  /** Rewrites syntax that the grammar lacks. Every offset must stay as it is. */
  mask?(text: string): string;
  /** As `mask`, and also empties the bodies that `hides` picks: for code that macros keep from parsing. */
  maskBodies?(text: string, hides: (body: { start: number; end: number }) => boolean): string;
  /** Blocks end by indentation, so the grammar counts trailing comments into them. */
  offside?: boolean;
  /** Some blocks have braces and others end by indentation, taking trailing comments in. */
  optionalBraces?: boolean;
  /** The word that ends a block, where that is no brace. */
  closer?: string;
  /** What must come before any code, such as `<?php`. */
  opening?: string;
  comments: string[];
  /** Matches strings and comments, for a grammar that loses track of them after an error. */
  stringsAndComments?: RegExp;
  /** Siblings that belong to the declaration after them. */
  attributes?: string[];
  /** Nodes whose children are read as if they stood in the node's place. */
  transparent?: string[];
  /** The nodes to read in place of one whose brackets hold code that the grammar leaves as mere tokens. */
  contentsOf?(node: Node, parseBetween: (brackets: Node) => Node): Node[] | undefined;
  /** Strings and bodies, which a signature shows as `…`. */
  opaque: string[];
  /** Whether a string is part of a type or a name, and so is shown. */
  isTypeText?(node: Node): boolean;
  /** The text of the file's doc, where that is not a comment. */
  docstring?(firstStatement: Node, text: string): string | undefined;
  /** Nodes whose whitespace is part of a value. By default, the `opaque` types named like strings. */
  strings?: string[];
  /** Whether a string is prose, and so may be re-indented. */
  isDocstring?(string: Node): boolean;
  /** The name that a method's signature gives its receiver, where that is not a parameter or a keyword. */
  receiverIn?(signature: string): string | undefined;
  /** The last word of each base in a type's signature, where `mask` hides them from the parser. */
  basesIn?(signature: string): string[];
  /** A type implements an interface by having its methods, and does not say so. */
  implicitInterfaces?: boolean;
  /** Whether a type is private, where its name alone tells. */
  isPrivateName?(name: string): boolean;
  /** A function returns the value of its last expression. */
  returnsLastValue?: boolean;
  /** A named argument is parsed as an assignment. */
  assignsArguments?: boolean;
  /** The bare words of the code, where `mask` leaves the parser no identifiers. */
  words?(text: string): { start: number; end: number; isCalled: boolean }[];
  editing?: Editing;
  /** By node type. */
  declarations: Record<string, Rule>;
  /** By node type, for nodes at any depth in a body. */
  landmarks: Record<string, Rule>;
}
