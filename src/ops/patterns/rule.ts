// A rule, as the engine runs it.
import type { NapiConfig, SgNode } from "@ast-grep/napi";
import { Failure, messageOf } from "../../base/errors";
import { printable } from "../../base/text";
import { parseAs } from "../../languages/ast-grep";
import type { Exception } from "./exceptions";

export type Matcher = NapiConfig["rule"];
export type Expansion = Matcher & { stopBy?: "neighbor" | "end" | Matcher };

export interface Fix {
  template: string;
  expandStart?: Expansion;
  expandEnd?: Expansion;
}

export interface Rule {
  language: string;
  config: NapiConfig;
  /** Without one, the matches are only reported. */
  fix?: Fix;
  message?: string;
  unless?: Exception[];
  appliesTo?(path: string): boolean;
  /** Words that every file with a match holds. */
  words: string[];
  /** For a bare pattern: where the part of a match that it spells out ends. */
  endOf?(match: SgNode): number;
}

/** The engine compiles a rule only to run it, so this runs it on an empty text. */
export function compile(language: string, config: NapiConfig): void {
  const empty = parseAs(language, "");
  try {
    empty.find(config);
  } catch (error) {
    throw new Failure(printable(messageOf(error).replace(/\s*\|->\s*/g, " ")));
  }
}

/** The names of the metavariables in a pattern, a rule or a template. */
export function variablesIn(value: unknown): string[] {
  return [...JSON.stringify(value ?? "").matchAll(/\$([A-Z][A-Z0-9_]*)/g)].map(([, name]) => name as string);
}

/** The engine would put nothing in the place of a name that is not captured. */
export function checkTemplate(template: string, { transform, ...matchers }: NapiConfig): void {
  const known = [...variablesIn(matchers), ...Object.keys(transform ?? {})];
  const unknown = variablesIn(template).find((name) => !known.includes(name));
  if (unknown) throw new Failure(`the replacement uses $${unknown}, which nothing captures; check its name`);
}

/** Keywords of other languages may be spelled in any case. */
const CASE_SENSITIVE = /^(javascript|typescript|tsx|python|go|rust|java|c|cpp|csharp)$/;

export function wordsOf(language: string, { pattern }: Matcher): string[] {
  if (typeof pattern !== "string" || !CASE_SENSITIVE.test(language)) return [];
  return pattern.replace(/\$+[A-Z0-9_]*/g, " ").match(/[A-Za-z_]\w+/g) ?? [];
}
