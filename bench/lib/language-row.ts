// What each file of bench/languages exports as `row`.
import type { REGISTRIES } from "../projects/fetch";

export interface Source {
  registry: keyof typeof REGISTRIES;
  name: string;
  version: string;
}

/** A function or type, and the line that has its name. */
export interface Tag {
  name: string;
  kind: string;
  line: number;
}

export type Oracle = (path: string, text: string) => Tag[];

export interface LanguageRow {
  sources: Source[];
  /** Matches labels such as `syn/src/lib.rs`: the source's name, then the path in it. */
  files: RegExp;
  oracle: Oracle;
}
