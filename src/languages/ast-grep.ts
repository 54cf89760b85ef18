// Languages as ast-grep knows them. Patterns use its names and its native parsers, and it has more than the registry.
import { readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { extname, join } from "node:path";
import { type DynamicLangRegistrations, parse, registerDynamicLanguage, type SgNode } from "@ast-grep/napi";
import { attempt, Failure, MissingTool } from "../base/errors";
import { packageRoot } from "../base/folders";
import { quote } from "../base/shell-words";
import { scriptsOf } from "./vue";

export const VUE = "vue";
export const SCRIPT_LANGUAGES: readonly string[] = ["javascript", "typescript", "tsx"];
export const IN_ENGINE = [...SCRIPT_LANGUAGES, "html", "css"];
/** A folder's files of these kinds are searched only when the language is named. */
export const NOT_CODE: readonly string[] = ["html", "css", "json", "yaml", "toml", "markdown"];

/** By the name of the `@ast-grep/lang-*` package. An extension is also another name for its language. */
const EXTENSIONS: Record<string, string> = {
  javascript: "js jsx cjs mjs",
  typescript: "ts cts mts",
  tsx: "tsx",
  vue: "vue",
  html: "html htm xhtml",
  css: "css scss",
  python: "py py3 pyi bzl",
  go: "go",
  rust: "rs",
  java: "java",
  c: "c h",
  cpp: "cc hpp cpp c++ hh cxx hxx cu ino",
  bash: "sh bash bats ksh zsh",
  csharp: "cs",
  dart: "dart",
  elixir: "ex exs",
  haskell: "hs",
  json: "json",
  kotlin: "kt ktm kts",
  lua: "lua",
  markdown: "md",
  php: "php",
  ruby: "rb rbw gemspec",
  scala: "scala sc sbt",
  sql: "sql",
  swift: "swift",
  toml: "toml",
  yaml: "yaml yml",
};
const BY_EXTENSION = new Map(
  Object.entries(EXTENSIONS).flatMap(([name, list]) => list.split(" ").map((word) => [word, name] as const)),
);
const ALIASES = new Map([...BY_EXTENSION, ["golang", "go"], ["c#", "csharp"]]);

let packages: DynamicLangRegistrations | undefined;

/** The engine takes one registration in a process, so all are registered together. Never a project's own. */
function installedPackages(): DynamicLangRegistrations {
  if (packages) return packages;
  const load = createRequire(join(packageRoot, "package.json"));
  const names = (load.resolve.paths("@ast-grep/napi") ?? [])
    .flatMap((folder) => attempt(() => readdirSync(join(folder, "@ast-grep"))) ?? [])
    .flatMap((name) => /^lang-(.+)/.exec(name)?.[1] ?? [])
    .filter((name) => !IN_ENGINE.includes(name));
  packages = {};
  for (const name of names) {
    // The copy runs the getter that finds the binary, which throws where there is none for this platform.
    const registration = attempt(() => ({ ...load(`@ast-grep/lang-${name}`) }));
    if (registration) packages[name] = registration;
  }
  registerDynamicLanguage(packages);
  return packages;
}

export function isInstalled(language: string): boolean {
  return language === VUE || IN_ENGINE.includes(language) || Object.hasOwn(installedPackages(), language);
}

export function requireGrammar(language: string): void {
  if (isInstalled(language)) return;
  const name = `@ast-grep/lang-${language}`;
  throw new MissingTool(name, `run: npm install --no-save --prefix ${quote(packageRoot)} ${name}`);
}

export function languageNamed(given: string): string {
  const name = ALIASES.get(given.toLowerCase()) ?? given.toLowerCase();
  if (Object.hasOwn(EXTENSIONS, name) || isInstalled(name)) return name;
  throw new Failure(`patterns have no language "${given}"; use one of ${Object.keys(EXTENSIONS).join(", ")}`);
}

export function languageOfFile(path: string): string | undefined {
  const extension = extname(path).slice(1);
  // A package that is not in the table is registered by the time that its name has been given.
  return (
    BY_EXTENSION.get(extension) ??
    Object.entries(packages ?? {}).find(([, { extensions }]) => extensions.includes(extension))?.[0]
  );
}

/** What stands for `$` in a pattern, where a name cannot start with one. */
export function expandoOf(language: string): string {
  return IN_ENGINE.includes(language) ? "$" : (installedPackages()[language]?.expandoChar ?? "$");
}

export function parseAs(language: string, text: string): SgNode {
  requireGrammar(language);
  return parse(language, text).root();
}

/** A whole file, or one script block of it. */
interface Piece {
  language: string;
  text: string;
  /** Where it starts in the file. */
  offset: number;
}

export function sourcesOf(language: string, text: string): Piece[] {
  if (language !== VUE) return [{ language, text, offset: 0 }];
  return scriptsOf(text).map(({ attributes, inner }) => ({
    language: languageNamed(/\blang=["']?(tsx?)\b/.exec(attributes)?.[1] ?? "js"),
    text: text.slice(inner.start, inner.end),
    offset: inner.start,
  }));
}

/** What a rule's `unless` can name as its `analysis`. */
export const ANALYSES = {
  "var-scope": async () => (await import("./typescript/var-scope")).reasonsToKeepVar,
};

/** Whether indentation is syntax in a language. */
export const isOffside = (language: string): boolean => language === "python";

/** Whether a list's last item needs a comma before a line break. */
export const needsLastComma = (language: string): boolean => language === "go";

/** The customary space between code and a comment on its line. */
export const gapBeforeComment = (language: string): string => (language === "python" ? "  " : " ");
