// Every language, and which of them a file is in. Features reach a language only through here.

import { attempt } from "../base/errors";
import type { Workspace } from "../base/workspace";
import type { Checker, Toolchain } from "../checking/checker";
import type { Compiler } from "../checking/compiler";
import { compilerToolchain } from "../checking/compiler";
import type { Served } from "../lsp/user-server";
import type { InspectionRules } from "../semantics/inspection";
import type { OutlineRules } from "../syntax/outline-rules";
import { c } from "./c";
import { csharp } from "./csharp";
import { go } from "./go";
import { java } from "./java";
import { kotlin } from "./kotlin";
import { python } from "./python";
import { rust } from "./rust";
import type { FileType, LanguageSupport } from "./support";
import { componentToolchain, typescript } from "./typescript";

type Names = Omit<FileType, "outline">;

/** What the one file of a small language exports. */
interface SmallLanguage {
  outline: OutlineRules;
  inspection?: InspectionRules;
}

/** A language with only an outline. */
function outlined(names: Names, load: () => Promise<SmallLanguage>): LanguageSupport {
  return {
    name: names.name,
    fileTypes: [{ ...names, outline: async () => (await load()).outline }],
    inspection: async () => (await load()).inspection ?? {},
  };
}

/** A language with an outline, and a compiler for the gate. */
function compiled(
  names: Names,
  load: () => Promise<SmallLanguage & { compiler: Compiler }>,
): LanguageSupport {
  return { ...outlined(names, load), toolchains: [compilerToolchain(names.name, load)] };
}

/** A kind of file whose scripts are TypeScript or JavaScript. */
function component(name: string, load: () => Promise<SmallLanguage>): LanguageSupport {
  const { model, modules, indexing, inspection } = typescript;
  return {
    ...outlined({ name, extensions: [name] }, load),
    family: "typescript",
    model,
    modules,
    indexing,
    inspection,
  };
}

function dataToolchain(name: string, sources: RegExp, checker: () => Promise<Checker>): Toolchain[] {
  return [{ name, sources, isData: true, checker }];
}

const TEMPLATE_FILE: RegExp = /\.(gotmpl|tmpl|tpl|j2|jinja2?|njk|liquid|tera|erb|ejs)$/;

// biome-ignore format: one line for each language
export const languages: LanguageSupport[] = [
  typescript,
  python,
  go,
  c,
  csharp,
  compiled({ name: "zig", extensions: ["zig"] }, () => import("./zig")),
  rust,
  compiled({ name: "ruby", extensions: ["rb", "rake", "gemspec", "ru", "podspec"], fileNames: ["Gemfile", "Rakefile", "Guardfile", "Vagrantfile", "Podfile", "Fastfile", "Brewfile", "Capfile"], interpreters: ["ruby", "jruby"] }, () => import("./ruby")),
  compiled({ name: "php", extensions: ["php", "phtml"], interpreters: ["php"] }, () => import("./php")),
  compiled({ name: "lua", extensions: ["lua", "rockspec"], fileNames: [".luacheckrc"], interpreters: ["lua", "luajit", "texlua"] }, () => import("./lua")),
  compiled({ name: "perl", extensions: ["pl", "pm", "t", "psgi"], fileNames: ["cpanfile"], interpreters: ["perl"] }, () => import("./perl")),
  compiled({ name: "bash", extensions: ["sh", "bash"], fileNames: [".bashrc", ".bash_profile", ".bash_aliases", ".profile", "PKGBUILD", "APKBUILD"], interpreters: ["bash", "sh", "dash", "ash", "shell-script"] }, () => import("./bash")),
  { ...component("vue", () => import("./vue")), toolchains: [componentToolchain("vue")] },
  { ...component("svelte", () => import("./svelte")), toolchains: [componentToolchain("svelte")] },
  component("astro", () => import("./astro")),
  outlined({ name: "html", extensions: ["html", "htm", "xhtml"], isData: true }, () => import("./html")),
  outlined({ name: "markdown", extensions: ["md", "markdown", "mdx"], isData: true }, () => import("./markdown")),
  { ...outlined({ name: "json", extensions: ["json", "jsonc", "jsonl", "ndjson"], fileNames: ["composer.lock", "Pipfile.lock", "flake.lock", "bun.lock"], isData: true, ignoresLayout: true }, () => import("./json/outline")), toolchains: dataToolchain("json", /\.jsonc?$/, async () => (await import("./json/checker")).checker) },
  { ...outlined({ name: "yaml", extensions: ["yaml", "yml"], isData: true }, () => import("./yaml/outline")), toolchains: dataToolchain("yaml", /\.ya?ml$/, async () => (await import("./yaml/checker")).checker) },
  { name: "toml", fileTypes: [], toolchains: dataToolchain("toml", /\.toml$/, async () => (await import("./toml")).checker) },
  { name: "template", fileTypes: [], toolchains: dataToolchain("template", TEMPLATE_FILE, async () => (await import("../checking/data-checker")).templateChecker) },
  java,
  kotlin,
  { ...compiled({ name: "scala", extensions: ["scala", "sc", "sbt"], interpreters: ["scala", "scala-cli", "amm"] }, () => import("./scala")), family: "java" },
  compiled({ name: "swift", extensions: ["swift"], interpreters: ["swift"] }, () => import("./swift")),
  outlined({ name: "elixir", extensions: ["ex", "exs"], interpreters: ["elixir"] }, () => import("./elixir")),
  compiled({ name: "solidity", extensions: ["sol"] }, () => import("./solidity")),
  outlined({ name: "dart", extensions: ["dart"], interpreters: ["dart"] }, () => import("./dart")),
  outlined({ name: "terraform", extensions: ["tf", "tofu", "hcl"] }, () => import("./terraform")),
  outlined({ name: "sql", extensions: ["sql", "psql", "ddl"] }, () => import("./sql")),
];

export const fileTypes: FileType[] = languages.flatMap((language) => language.fileTypes);
export const toolchains: Toolchain[] = languages.flatMap((language) => language.toolchains ?? []);

const SHEBANG = /^#!\s*(?:\S*\/)?(?:env\s+(?:-\S+\s+|\w+=\S*\s+)*(?:\S*\/)?)?([a-z-]+)/;
/** A file that is sourced, and never run, often names its language only for Emacs. */
const MODE_LINE = /^#.{0,200}?-\*- *(?:mode: *)?([a-z-]+)(?:;| +-\*-)/;

const extensionOf = (path: string): string | undefined => /[^/]\.([\w+]+)$/.exec(path)?.[1]?.toLowerCase();

/** Whether the name alone leaves it open that the file is in some language. */
export function mayBeScript(path: string): boolean {
  return extensionOf(path) === undefined;
}

/** `text` is asked for only where the name does not decide. */
export function fileTypeOf(path: string, text: () => string | undefined = () => ""): FileType | undefined {
  const name = path.slice(path.lastIndexOf("/") + 1);
  const extension = extensionOf(path);
  const named = fileTypes.find(({ fileNames }) => fileNames?.includes(name));
  if (named) return named;
  if (extension === undefined) {
    const interpreter = (SHEBANG.exec(text() ?? "") ?? MODE_LINE.exec(text() ?? ""))?.[1] ?? "";
    return fileTypes.find(({ interpreters }) => interpreters?.includes(interpreter));
  }
  return (
    fileTypes.find(({ shares }) => shares?.extension === extension && shares.looksLike.test(text() ?? "")) ??
    fileTypes.find(({ extensions }) => extensions.includes(extension))
  );
}

/** For `--lang`: a file type's name or one of its extensions. */
export function fileTypeNamed(given: string): FileType | undefined {
  const word = given.toLowerCase();
  return fileTypes.find(({ name, extensions }) => name === word || extensions.includes(word));
}

export function mayBeCode(path: string): boolean {
  const language = fileTypeOf(path);
  return language ? !language.isData : mayBeScript(path);
}

/** The language that has a file type of this name. */
export function languageWith(fileType: string | undefined): LanguageSupport | undefined {
  return languages.find((language) => language.fileTypes.some(({ name }) => name === fileType));
}

export function languageOf(path: string, text?: () => string | undefined): LanguageSupport | undefined {
  return languageWith(fileTypeOf(path, text)?.name);
}

export const familyOf = (language: LanguageSupport | undefined): string | undefined =>
  language?.family ?? language?.name;

export function toolchainOf(path: string, workspace?: Workspace): Toolchain | undefined {
  const byPath = toolchains.find(({ sources }) => sources?.test(path));
  const text = (): string | undefined =>
    attempt(() => workspace?.read(path) ?? workspace?.original.read(path));
  const type = byPath ? undefined : fileTypeOf(path, text);
  return type ? toolchains.find(({ fileType }) => fileType === type.name) : byPath;
}

/** What the server gives that the user has named for the file's language, if any. */
export async function userServerAt(workspace: Workspace, path: string): Promise<Served | undefined> {
  const typeOf = (each: string): FileType | undefined => fileTypeOf(each, () => workspace.read(each));
  const type = typeOf(path);
  return (
    type &&
    (await import("../lsp/user-server")).userServerFor({ ...type, has: (each) => typeOf(each) === type })
  );
}

/** With one for each changed language that has no checker, and for which the user has named a server. */
export async function toolchainsFor(workspace: Workspace): Promise<Toolchain[]> {
  const served = new Map<string, Toolchain>();
  for (const path of workspace.changed.filter((each) => !toolchainOf(each, workspace))) {
    const type = fileTypeOf(path);
    const server = type && !served.has(type.name) && (await userServerAt(workspace, path));
    if (server)
      served.set(type.name, {
        name: type.name,
        runsProjectCode: true,
        inputs: new RegExp(`\\.(${type.extensions.join("|")})$`, "i"),
        // What else a server checks is its own affair.
        checker: async () => ({ level: "syntax", check: server.errors }),
      });
  }
  return [...toolchains, ...served.values()];
}
