// What a language gives to the ops. Nothing here writes: each gives changes, or throws a `Refusal`.

import type { ChangeSet } from "../base/change-set";
import type { Context } from "../base/context";
import type { TextEdit } from "../base/edits";
import type { LineSpan } from "../base/lines";
import type { Wording } from "../base/message";
import type { Place } from "../base/places";
import type { ImportRequest } from "../semantics/imports";
import type { Annotation, FieldTags } from "./annotations";
import type { InlineRules } from "./inline/rules";
import type { TryBlockRules } from "./statements";

export interface Renamed {
  edits: Map<string, TextEdit[]>;
  warnings: Wording[];
}

export interface Renamer {
  /** Renames the symbol whose name, `from`, starts at `place`. It refuses a keyword, a collision or a capture. */
  rename(context: Context, place: Place, from: string, to: string): Promise<Renamed>;
  /** Where each use of the symbol starts, its declarations included. */
  references(context: Context, place: Place, name: string): Promise<Place[]>;
}

/** Gives the file's new text, which is the old one if there is nothing to do. */
export type ImportEditor = (context: Context, path: string, request: ImportRequest) => Promise<string>;

export interface ImportEditors {
  /** It refuses a name that already means something else. */
  addImport: ImportEditor;
  /** Without names, it removes every import of the module. */
  removeImport: ImportEditor;
}

/** Removes unused imports, sorts them, and adds those that are missing where the answer is unambiguous. */
export type ImportFixer = (
  context: Context,
  path: string,
) => Promise<{ edits: TextEdit[]; warnings: Wording[] }>;

export type Changes = Pick<ChangeSet, "files" | "warnings">;

/** From each file that exists to its new path, which does not. */
export type Moves = ReadonlyMap<string, string>;

/** Paths are root-relative and differ. Each throws a `Refusal` for a move that cannot keep the behaviour. */
export interface Mover {
  /** `selector` is known to fit one symbol of `from`. `to` may not exist yet. */
  moveSymbol(context: Context, from: string, selector: string, to: string): Promise<Changes>;
  moveFiles(context: Context, moves: Moves): Promise<Changes>;
}

/** Moves declarations of `path` into the package in `folder`. */
export type PackageExtractor = (
  context: Context,
  path: string,
  symbols: string[],
  folder: string,
) => Promise<Changes>;

/** Makes a function called `name` of the statements in `span`, which is inside the file. */
export type Extractor = (context: Context, path: string, span: LineSpan, name: string) => Promise<Changes>;

/** Each is loaded when an op needs it. */
export interface Refactorings {
  rename?(): Promise<Renamer>;
  editImports?(): Promise<ImportEditors>;
  fixImports?(): Promise<ImportFixer>;
  move?(): Promise<Mover>;
  extractPackage?(): Promise<PackageExtractor>;
  extract?(): Promise<Extractor>;
  inline?(): Promise<InlineRules>;
  tryBlock?(): Promise<TryBlockRules>;
  decorate?(): Promise<Annotation<string>>;
  derive?(): Promise<Annotation<string[]>>;
  tagFields?(): Promise<Annotation<FieldTags>>;
}
