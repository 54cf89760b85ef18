import type { Language } from "../syntax/outline-rules";

export interface LanguageEntry {
  name: string;
  extensions: string[];
  /** Whole file names, such as `Gemfile`. */
  fileNames?: string[];
  /** What a script's `#!` line names, without any version. */
  interpreters?: string[];
  /** It takes a file with another language's extension where the text looks like this. */
  shares?: { extension: string; looksLike: RegExp };
  /** Prose or data: the hook never replaces its text, and a directory's map only names it. */
  isData?: boolean;
  /** Loaded on demand: a cached outline needs no rules. */
  load(): Promise<Language>;
}

// biome-ignore format: one line for each language
export const languages: LanguageEntry[] = [
  { name: "typescript", extensions: ["ts", "mts", "cts"], interpreters: ["tsx", "ts-node", "deno"], load: async () => (await import("./typescript/outline")).typescript },
  { name: "tsx", extensions: ["tsx"], load: async () => (await import("./typescript/outline")).tsx },
  { name: "javascript", extensions: ["js", "mjs", "cjs"], interpreters: ["node", "nodejs", "bun"], load: async () => (await import("./typescript/outline")).javascript },
  { name: "jsx", extensions: ["jsx"], load: async () => (await import("./typescript/outline")).javascript },
  { name: "python", extensions: ["py", "pyi", "pyw"], interpreters: ["python", "pypy", "uv"], load: async () => (await import("./python/outline")).python },
  { name: "go", extensions: ["go"], load: async () => (await import("./go/outline")).go },
  { name: "c", extensions: ["c", "h"], load: async () => (await import("./c/outline")).c },
  { name: "cpp", extensions: ["cpp", "cc", "cxx", "c++", "hpp", "hh", "hxx", "h++", "ipp", "tpp", "tcc", "inl", "cppm", "ixx"], shares: { extension: "h", looksLike: /^[ \t]*((inline )?namespace( [\w:]+)?\s*\{|namespace \w+ [A-Z_]|template ?<|class( \w+)+\s*[:{;]|(public|protected|private):|using (namespace |\w+ =|\w*::)|enum class |virtual \w|(static |inline )*constexpr |#include <[a-z_]+>|(const )?std::)/m }, load: async () => (await import("./c/outline")).cpp },
  { name: "csharp", extensions: ["cs", "csx"], load: async () => (await import("./csharp")).csharp },
  { name: "zig", extensions: ["zig"], load: async () => (await import("./zig")).zig },
  { name: "rust", extensions: ["rs"], load: async () => (await import("./rust/outline")).rust },
  { name: "ruby", extensions: ["rb", "rake", "gemspec", "ru", "podspec"], fileNames: ["Gemfile", "Rakefile", "Guardfile", "Vagrantfile", "Podfile", "Fastfile", "Brewfile", "Capfile"], interpreters: ["ruby", "jruby"], load: async () => (await import("./ruby")).ruby },
  { name: "php", extensions: ["php", "phtml"], interpreters: ["php"], load: async () => (await import("./php")).php },
  { name: "lua", extensions: ["lua", "rockspec"], fileNames: [".luacheckrc"], interpreters: ["lua", "luajit", "texlua"], load: async () => (await import("./lua")).lua },
  { name: "perl", extensions: ["pl", "pm", "t", "psgi"], fileNames: ["cpanfile"], interpreters: ["perl"], load: async () => (await import("./perl")).perl },
  { name: "bash", extensions: ["sh", "bash"], fileNames: [".bashrc", ".bash_profile", ".bash_aliases", ".profile", "PKGBUILD", "APKBUILD"], interpreters: ["bash", "sh", "dash", "ash", "shell-script"], load: async () => (await import("./bash")).bash },
  { name: "vue", extensions: ["vue"], load: async () => (await import("./vue")).vue },
  { name: "html", extensions: ["html", "htm", "xhtml"], isData: true, load: async () => (await import("./html")).html },
  { name: "markdown", extensions: ["md", "markdown", "mdx"], isData: true, load: async () => (await import("./markdown")).markdown },
  { name: "json", extensions: ["json", "jsonc", "jsonl", "ndjson"], fileNames: ["composer.lock", "Pipfile.lock", "flake.lock", "bun.lock"], isData: true, load: async () => (await import("./json")).json },
  { name: "yaml", extensions: ["yaml", "yml"], isData: true, load: async () => (await import("./yaml")).yaml },
  { name: "java", extensions: ["java"], interpreters: ["java", "jbang"], load: async () => (await import("./java/outline")).java },
  { name: "kotlin", extensions: ["kt", "kts"], interpreters: ["kotlin"], load: async () => (await import("./kotlin")).kotlin },
  { name: "scala", extensions: ["scala", "sc", "sbt"], interpreters: ["scala", "scala-cli", "amm"], load: async () => (await import("./scala")).scala },
  { name: "swift", extensions: ["swift"], interpreters: ["swift"], load: async () => (await import("./swift")).swift },
  { name: "solidity", extensions: ["sol"], load: async () => (await import("./solidity")).solidity },
];

const SHEBANG = /^#!\s*(?:\S*\/)?(?:env\s+(?:-\S+\s+|\w+=\S*\s+)*(?:\S*\/)?)?([a-z-]+)/;
/** A file that is sourced, and never run, often names its language only for Emacs. */
const MODE_LINE = /^#.{0,200}?-\*- *(?:mode: *)?([a-z-]+)(?:;| +-\*-)/;

const extensionOf = (path: string): string | undefined => /[^/]\.([\w+]+)$/.exec(path)?.[1]?.toLowerCase();

/** Whether the name alone leaves it open that the file is in some language. */
export function mayBeScript(path: string): boolean {
  return extensionOf(path) === undefined;
}

/** `text` is asked for only where the name does not decide. */
export function languageOf(
  path: string,
  text: () => string | undefined = () => "",
): LanguageEntry | undefined {
  const name = path.slice(path.lastIndexOf("/") + 1);
  const extension = extensionOf(path);
  const named = languages.find(({ fileNames }) => fileNames?.includes(name));
  if (named) return named;
  if (extension === undefined) {
    const interpreter = (SHEBANG.exec(text() ?? "") ?? MODE_LINE.exec(text() ?? ""))?.[1] ?? "";
    return languages.find(({ interpreters }) => interpreters?.includes(interpreter));
  }
  return (
    languages.find(({ shares }) => shares?.extension === extension && shares.looksLike.test(text() ?? "")) ??
    languages.find(({ extensions }) => extensions.includes(extension))
  );
}

/** For `--lang`: a language's name or one of its extensions. */
export function languageNamed(given: string): LanguageEntry | undefined {
  const word = given.toLowerCase();
  return languages.find(({ name, extensions }) => name === word || extensions.includes(word));
}

export function mayBeCode(path: string): boolean {
  const language = languageOf(path);
  return language ? !language.isData : mayBeScript(path);
}
