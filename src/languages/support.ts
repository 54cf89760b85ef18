// What ast-lens can know about a language. Everything but names and paths is loaded when a command needs it.

import type { Context } from "../base/context";
import type { Toolchain } from "../checking/checker";
import type { Refactorings } from "../refactor/refactorings";
import type { IndexRules } from "../semantics/indexing";
import type { InspectionRules } from "../semantics/inspection";
import type { Model } from "../semantics/model";
import type { ModulesOf } from "../semantics/modules";
import type { Resolver } from "../semantics/resolver";
import type { OutlineRules } from "../syntax/outline-rules";
import type { SelectTests } from "../testing/runner";

/** A kind of file that has an outline. A language may have several, as TypeScript has `tsx`. */
export interface FileType {
  name: string;
  extensions: string[];
  /** Whole file names, such as `Gemfile`. */
  fileNames?: string[];
  /** What a script's `#!` line names, without any version. */
  interpreters?: string[];
  /** It takes a file with another type's extension where `looksLike` matches the text. */
  shares?: { extension: string; looksLike: RegExp };
  /** Prose or data: the hook never replaces its text, and a directory's map only names it. */
  isData?: boolean;
  /** For data: its indentation and line breaks mean nothing, so `diff` leaves them out. */
  ignoresLayout?: boolean;
  outline(): Promise<OutlineRules>;
}

/** Gives undefined where the project has no formatter configured for the file, or the text does not parse. */
export type Formatter = (context: Context, path: string, text: string) => Promise<string | undefined>;

export interface LanguageSupport {
  name: string;
  fileTypes: FileType[];
  /** Languages of one family call each other by name, as Java and Kotlin do. By default, its own name. */
  family?: string;
  /** The files that its resolver, formatter and refactorings work on. */
  sources?: RegExp;
  toolchains?: Toolchain[];
  /** Scopes, imports and effects within one file. */
  model?(): Promise<Model>;
  /** Which files an import means. Without this, the end of a path is matched. */
  modules?(): Promise<ModulesOf>;
  indexing?(): Promise<IndexRules>;
  inspection?(): Promise<InspectionRules>;
  /** Without this, the call graph goes by names. */
  resolver?(): Promise<Resolver>;
  formatter?(): Promise<Formatter>;
  tests?(): Promise<SelectTests>;
  refactorings?: Refactorings;
}
