// What a language gives to the ops. Nothing here writes: each gives changes, or throws a `Refusal`.

import type { Context } from "../base/context";
import type { TextEdit } from "../base/edits";
import type { LineSpan } from "../base/lines";
import type { Wording } from "../base/message";
import type { ImportRequest } from "../semantics/imports";
import type { Annotation, FieldTags } from "./annotations";
import type { Changes } from "./changes";
import type { DeletionRules } from "./deleting";
import type { InlineRules } from "./inline/rules";
import type { Mover, PackageExtractor } from "./moving";
import type { Renamer } from "./renaming";
import type { SignatureRules } from "./signature/rules";
import type { TryBlockRules } from "./statements";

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
  deletion?(): Promise<DeletionRules>;
  signature?(): Promise<SignatureRules>;
  tryBlock?(): Promise<TryBlockRules>;
  decorate?(): Promise<Annotation<string>>;
  derive?(): Promise<Annotation<string[]>>;
  tagFields?(): Promise<Annotation<FieldTags>>;
}
