import type { Language } from "./language";

export interface LanguageEntry {
  name: string;
  extensions: string[];
  /** Loaded on demand: a cached outline needs no rules. */
  load(): Promise<Language>;
}

export const languages: LanguageEntry[] = [
  {
    name: "typescript",
    extensions: ["ts", "mts", "cts"],
    load: async () => (await import("./typescript")).typescript,
  },
  { name: "tsx", extensions: ["tsx"], load: async () => (await import("./typescript")).tsx },
  {
    name: "javascript",
    extensions: ["js", "mjs", "cjs"],
    load: async () => (await import("./typescript")).javascript,
  },
  { name: "jsx", extensions: ["jsx"], load: async () => (await import("./typescript")).javascript },
  { name: "python", extensions: ["py", "pyi", "pyw"], load: async () => (await import("./python")).python },
  { name: "go", extensions: ["go"], load: async () => (await import("./go")).go },
  { name: "rust", extensions: ["rs"], load: async () => (await import("./rust")).rust },
];

export function languageOf(path: string): LanguageEntry | undefined {
  const extension = /\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? "";
  return languages.find((language) => language.extensions.includes(extension));
}
