// Reads a file in ast-grep's rule format, with our additions. Every fault is given with its file and line.
import type { NapiConfig } from "@ast-grep/napi";
import picomatch from "picomatch";
import * as v from "valibot";
import { type Document, isScalar, parseAllDocuments } from "yaml";
import { Failure, messageOf } from "../../base/errors";
import { decode, readUserFile } from "../../base/files";
import { Lines } from "../../base/lines";
import { printable } from "../../base/text";
import { type KeyPath, offsetOf } from "../../base/yaml-places";
import { ANALYSES, isInstalled, languageNamed, SCRIPT_LANGUAGES, VUE } from "../../languages/ast-grep";
import { checkTemplate, compile, type Fix, type Matcher, type Rule, variablesIn, wordsOf } from "./rule";

const matcher = v.record(v.string(), v.unknown(), "expected a rule, such as `pattern: f($A)`");
const named = v.optional(v.record(v.string(), matcher));
const text = v.nullish(v.string());
const globs = v.optional(
  v.array(v.union([v.string(), v.object({ glob: v.string(), caseInsensitive: v.optional(v.boolean()) })])),
);
const fixObject = v.strictObject({
  template: v.string(),
  expandStart: v.optional(matcher),
  expandEnd: v.optional(matcher),
  title: text,
});
// Chosen by key, as a union would not say which key is wrong.
const exception = v.lazy((given) => {
  if ("analysis" in Object(given)) return v.strictObject({ analysis: v.picklist(Object.keys(ANALYSES)) });
  if ("inFile" in Object(given)) return v.strictObject({ inFile: matcher, reason: v.string() });
  return v.strictObject({ rule: matcher, reason: v.string() });
});
const SCHEMA = v.strictObject({
  id: text,
  language: text,
  languages: v.optional(v.pipe(v.array(v.string()), v.nonEmpty("name a language"))),
  rule: matcher,
  constraints: named,
  utils: named,
  transform: v.optional(v.record(v.string(), v.unknown())),
  rewriters: v.optional(v.never("not supported; use the other transforms, or ast-grep itself")),
  fix: v.nullish(v.union([v.string(), fixObject, v.array(fixObject)], "expected a string, or a `template`")),
  files: globs,
  ignores: globs,
  message: text,
  severity: text,
  note: text,
  url: text,
  labels: v.optional(v.unknown()),
  metadata: v.optional(v.unknown()),
  description: text,
  examples: v.optional(v.array(v.strictObject({ before: v.string(), after: text, language: text }))),
  unless: v.optional(v.array(exception)),
});
type Fields = v.InferOutput<typeof SCHEMA>;

export interface Example {
  before: string;
  after: string;
  languages: string[];
  /** Such as `a.yml:7`. */
  place: string;
}

export interface RuleDocument {
  id?: string;
  description?: string;
  /** One for each language. */
  rules: (Rule & { check(): void })[];
  examples: Example[];
}

function globMatcher(list: NonNullable<Fields["files"]>): (path: string) => boolean {
  // As in ast-grep, `*` also crosses folders.
  const matchers = list
    .map((entry) => (typeof entry === "string" ? { glob: entry, caseInsensitive: false } : entry))
    .map(({ glob, caseInsensitive }) => picomatch(glob, { dot: true, bash: true, nocase: caseInsensitive }));
  return (path) => matchers.some((isMatch) => isMatch(path));
}

/** The parts of a rule that the engine can compile alone, each after those that it depends on. */
function partsOf({ config, fix, unless = [] }: Rule): [KeyPath, NapiConfig][] {
  const { rule, utils, constraints } = config;
  const beside = (other: Matcher): NapiConfig => ({ utils, rule: { all: [rule, other] } });
  const each = (key: string, parts: object = {}): [KeyPath, NapiConfig][] =>
    Object.entries(parts).map(([name, part]) => [[key, name], beside(part)]);
  return [
    [["utils"], { utils, rule: { kind: "ERROR" } }],
    [["rule"], { utils, rule }],
    ...each("constraints", constraints),
    [[config.transform ? "transform" : "constraints"], config],
    ...unless.flatMap((entry, index): [KeyPath, NapiConfig][] => {
      if ("inFile" in entry) return [[["unless", index, "inFile"], { utils, rule: entry.inFile }]];
      return "rule" in entry ? [[["unless", index, "rule"], beside(entry.rule)]] : [];
    }),
    ...each("fix", {
      ...(fix?.expandStart && { expandStart: { follows: fix.expandStart } }),
      ...(fix?.expandEnd && { expandEnd: { precedes: fix.expandEnd } }),
    }),
  ];
}

function readDocument(document: Document, placeAt: (offset: number) => string): RuleDocument {
  const placeOf = (keys: KeyPath): string => placeAt(offsetOf(document, keys));
  const fault = (keys: KeyPath, message: string): Failure =>
    new Failure(printable(`${placeOf(keys)}: ${keys.length ? `${keys.join(".")}: ` : ""}${message}`));
  const at = <T>(keys: KeyPath, work: () => T): T => {
    try {
      return work();
    } catch (error) {
      throw fault(keys, messageOf(error));
    }
  };

  const parsed = v.safeParse(
    SCHEMA,
    at([], () => document.toJS()),
  );
  if (!parsed.success) {
    const issue = parsed.issues.find(({ expected }) => expected === "never") ?? parsed.issues[0];
    const isKey = issue.path?.at(-1)?.origin === "key";
    const aboutKey = issue.expected === "never" ? "unknown key; check its spelling" : "missing; add it";
    throw fault(issue.path?.map(({ key }) => key) ?? [], isKey ? aboutKey : issue.message);
  }
  const fields = parsed.output;
  const { rule, constraints, utils, transform, files, ignores } = fields;
  const config = { rule, constraints, utils, transform } as NapiConfig;
  const read = (keys: KeyPath, name: string): string[] => {
    const language = at(keys, () => languageNamed(name));
    return language === VUE ? [...SCRIPT_LANGUAGES] : [language];
  };
  const languages = [
    ...new Set([
      ...(fields.language ? read(["language"], fields.language) : []),
      ...(fields.languages ?? []).flatMap((name, index) => read(["languages", index], name)),
    ]),
  ];
  if (!languages.length) throw fault(["language"], "missing; add it");

  // Of a list of fixes, ast-grep applies the first.
  const [given] = [fields.fix ?? []].flat();
  const fix = (typeof given === "string" ? { template: given } : given) as Fix | undefined;
  at(["fix"], () => checkTemplate(fix?.template ?? "", config));
  const shared = variablesIn([fix?.expandStart, fix?.expandEnd]).find((name) =>
    variablesIn(config).includes(name),
  );
  if (shared) throw fault(["fix"], `an expansion cannot use the rule's $${shared}; give it another name`);
  const isIncluded = at(["files"], () => files && globMatcher(files));
  const isIgnored = at(["ignores"], () => ignores && globMatcher(ignores));

  const rules = languages.map((language) => {
    const made: Rule = {
      language,
      config,
      fix,
      message: fields.message ?? undefined,
      unless: fields.unless as Rule["unless"],
      words: wordsOf(language, config.rule),
      appliesTo: (path) => fields.severity !== "off" && isIncluded?.(path) !== false && !isIgnored?.(path),
    };
    const check = (): void => {
      if (isInstalled(language))
        for (const [keys, part] of partsOf(made)) at(keys, () => compile(language, part));
    };
    return { ...made, check };
  });
  return {
    id: fields.id ?? undefined,
    description: fields.description ?? fields.message ?? undefined,
    rules,
    examples: (fields.examples ?? []).map(({ before, after, language }, index) => ({
      before,
      after: after ?? before,
      languages: language ? read(["examples", index, "language"], language) : languages,
      place: placeOf(["examples", index]),
    })),
  };
}

export function readRuleFile(path: string, shownAs: string): RuleDocument[] {
  const lines = new Lines(decode(readUserFile(path, shownAs)));
  const placeAt = (offset: number): string => `${shownAs}:${lines.lineAt(offset)}`;
  const documents = parseAllDocuments(lines.text, { prettyErrors: false, merge: true }).flatMap(
    (document) => {
      const [error] = document.errors;
      if (error) throw new Failure(printable(`${placeAt(error.pos[0])}: ${error.message}; correct the YAML`));
      const isEmpty = isScalar(document.contents) && document.contents.value === null;
      return isEmpty ? [] : readDocument(document, placeAt);
    },
  );
  if (!documents.length) throw new Failure(`${shownAs}:1: holds no rule; add \`language\` and \`rule\``);
  return documents;
}
