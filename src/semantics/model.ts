// What a language tells about its scopes, imports and effects. `scopes.ts` and `effects.ts` answer every
// command's questions from these rules.
//
// A string here is a list, with spaces between its items, of node types or of places. A place is a parent's
// type, such as `parameters`, or that with a field, such as `assignment.left`.

import { Lines } from "../base/lines";
import { append } from "../base/maps";
import type { OutlineRules } from "../syntax/outline-rules";
import type { Parse } from "../syntax/parser";
import { grammarOf, withParser } from "../syntax/parser";
import type { ParsedFile } from "../syntax/read-symbols";
import type { SourceFile } from "../syntax/tree";
import { copyTree, Syntax } from "../syntax/tree";
import type { ImportRequest } from "./imports";

export interface ScopeRules {
  /** Rewrites the text for the parser, keeping every offset, so that it sees code that it would skip. */
  mask?(text: string): string;
  /** The names that a node uses or declares without an identifier, as `"{total}"` does in a format string. */
  impliedNames?(node: Syntax): string[];

  /** The node types of a variable's name. */
  names: string;
  /** The node types of other names that have a scope, such as a type's. */
  otherNames?: string;
  /** Whether a node of `names` is no variable here, but a member, a keyword argument or a key. */
  isLabel?(name: Syntax): boolean;
  /** The places that declare a name, which may be nested in `patterns`. */
  binders: string;
  patterns: string;
  /** Overrules `binders`, unless it gives undefined. */
  binds?(name: Syntax, pattern: Syntax): boolean | undefined;
  /** The places that declare only a type, which hides no variable. */
  typeBinders?: string;
  /** The places that declare the target of a jump. */
  jumpLabels?: string;
  /** Whether the name declares a member of the class around it, as in `self.x = 1`. */
  isAttribute?(name: Syntax): boolean;

  /** The node types that open a scope. The file is one too. */
  scopes: string;
  /** Whether a scope's names can be reached from outside it, as a class's or a namespace's can. */
  holdsMembers?(scope: Syntax): boolean;
  /** The scope of a declaration, where that is not `nearest`. */
  scopeOf?(name: Syntax, nearest: Syntax): Syntax;
  /** Whether a declaration of a scope around `at` can be seen from there. By default it can. */
  isVisible?(name: Syntax, scope: Syntax, at: Syntax): boolean;
  /** What a second declaration of a name in one scope is. By default it is the same symbol, as an overload is. */
  redeclaring?: "shadows" | "assigns";
  /** The files of a folder for which this gives the same name share their top-level scope. */
  packageOf?(file: SourceFile): string | undefined;
  functions: string;
  /** The places that assign. */
  writes: string;

  /** The node types of import statements. */
  imports: string;
  /** The import that binds `name`. */
  importOf(name: Syntax): ImportRequest;
  /** Whether an import also passes this name on to other files. */
  isReexported?(name: Syntax): boolean;
  /** A method can be called without its object. */
  impliesThis?: boolean;
  /** A variable can hold a module, so `x.f()` may call a top-level function. */
  modulesAreValues?: boolean;
  /** The places that name a variable without reading it, such as a list of exports. */
  exports?: string;
  isPublic(name: Syntax): boolean;
}

export interface EffectRules {
  /** Assignment copies a value, so a change to a part of it is a change to the variable. */
  copies?: boolean;
  /** Whether this use lets other code change the variable, as `&x` does. */
  exposes?(use: Syntax): boolean | "maybe";
  /** An address that was taken once may be used by any later call. */
  addressesEscape?: boolean;
  /** A closure takes the variables that it captures when it is made, and not when it runs. */
  capturesEagerly?: boolean;
  /** The parts of a function that are evaluated where it stands, such as its defaults. */
  eagerParts?(node: Syntax): Syntax[];
  /** The places that may be evaluated any number of times. */
  repeated: string;
  isRepeated?(node: Syntax): boolean;
  /** Whether a declaration is one variable for all the rounds of a loop, each of which sets it. */
  isSharedByRounds?(declaration: Syntax): boolean;
  /** Whether a node is evaluated only sometimes when its parent is. */
  isConditional(node: Syntax): boolean;
  /** The node around this one that only seems to repeat or delay it. */
  skipsToOuter?(node: Syntax): Syntax | undefined;
  /** The places in which a failure is handled differently. */
  guarded?: string;
  /** The assignments that evaluate their right side first. */
  rightFirst?: string;
  /** Whether the language leaves it open in which order a node's children are evaluated. */
  hasLooseOrder?(node: Syntax): boolean;

  call: string;
  /** A member access: its node type, then the fields of its object and of its name. */
  member: [string, string, string];
  /** The places that hold the object of a member or of an element. */
  objects: string;
  /** Matches the capitalised members of modules that are variables. Any other is taken for a constant. */
  variableMembers?: RegExp;
  /** Finds the names of getters, in the files that hold `word`. */
  getters?: { word: string; names: RegExp };
  hasEffect(node: Syntax): boolean;
  /** Whether it makes a new object each time. */
  allocates(node: Syntax): boolean;
  /** Whether it reads memory other than a variable or a member, as `list[0]` does. */
  reads(node: Syntax): boolean;
  /** Whether its result depends on the contents of `name`, which is inside it. */
  inspects?(node: Syntax, name: Syntax): boolean;
  canFail?(node: Syntax): boolean;
  /** The statements that jump. */
  exits: string;
}

export interface Model extends ScopeRules, EffectRules {}

/** A file with the rules of its language. */
export interface ModelledFile extends SourceFile {
  model: Model;
  /** The other files that share its top-level scope. */
  siblings: ModelledFile[];
  /** The members that run code when they are read, anywhere in the project. */
  getters: ReadonlySet<string>;
}

export const fileOf = (node: Syntax): ModelledFile => node.source as ModelledFile;
export const modelOf = (node: Syntax): Model => fileOf(node).model;

/** Gives a tree its rules. If `model` has a mask, the tree must be of the masked text. */
function withModel(source: SourceFile, model: Model): ModelledFile {
  const file: ModelledFile = Object.assign(source, { model, siblings: [], getters: new Set<string>() });
  for (const node of model.impliedNames ? file.root.all() : [])
    for (const text of model.impliedNames?.(node) ?? []) {
      const name = new Syntax(file, "identifier", node.end - 1, node.end - 1, node);
      name.impliedName = text;
      append(file.names, text, name);
    }
  return file;
}

/** For a caller that holds a parser. */
export function parseModelled(
  parse: Parse,
  path: string,
  lines: Lines,
  language: OutlineRules,
  model: Model,
): ModelledFile {
  const masked = language.mask?.(lines.text) ?? lines.text;
  return withModel(copyTree(path, lines, language, parse(model.mask?.(masked) ?? masked).children), model);
}

export function readModelled(
  path: string,
  text: string,
  language: OutlineRules,
  model: Model,
): Promise<ModelledFile> {
  return withParser(grammarOf(language, text), (parse) =>
    parseModelled(parse, path, new Lines(text), language, model),
  );
}

/** `tree` is the copy of `file`, if the caller has made one. */
export function modelledFrom(file: ParsedFile, path: string, model: Model, tree?: SourceFile): ModelledFile {
  const { lines, language, nodes, parse } = file;
  if (parse && model.mask && model.mask(lines.text) !== lines.text)
    return parseModelled(parse, path, lines, language, model);
  return withModel(tree ?? copyTree(path, lines, language, nodes), model);
}
