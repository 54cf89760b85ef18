// Real source files, taken from installed packages and standard libraries.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { readSource } from "./files";
import { MODULES } from "./paths";
import { run } from "./process";
import { shuffled } from "./sample";

export const LANGUAGES = ["TypeScript", "TSX", "JavaScript", "JSX", "Python", "Go"] as const;
export type Language = (typeof LANGUAGES)[number];

export interface SourceFile {
  language: Language;
  path: string;
  /** The same on every machine, such as `rxjs/src/index.ts`. */
  label: string;
  text: string;
  lines: number;
}

interface Source {
  label: string;
  dir: () => string;
}

const npm = (folder: string): Source => ({ label: folder, dir: () => join(MODULES, folder) });
export const pythonLibrary = () =>
  run({ argv: ["python3", "-c", "import sysconfig; print(sysconfig.get_path('stdlib'))"] }).stdout.trim();
export const goLibrary = () => join(run({ argv: ["go", "env", "GOROOT"] }).stdout.trim(), "src");

const CORPORA: Record<Language, { extension: string; sources: Source[] }> = {
  TypeScript: { extension: ".ts", sources: [npm("rxjs/src"), npm("zod/src"), npm("effect/src")] },
  TSX: { extension: ".tsx", sources: [npm("ra-ui-materialui/src"), npm("react-native-paper/src")] },
  JavaScript: { extension: ".js", sources: [npm("eslint/lib"), npm("three/src")] },
  JSX: { extension: ".jsx", sources: [npm("material-ui/src")] },
  Python: { extension: ".py", sources: [{ label: "python", dir: pythonLibrary }] },
  Go: { extension: ".go", sources: [{ label: "go", dir: goLibrary }] },
};

// Test data is often broken on purpose, and svg-icons is a thousand copies of one template.
const SKIPPED_FOLDERS = new Set(["node_modules", "site-packages", "dist-packages", "testdata", "svg-icons"]);
// Some distributions leave out Python's own tests; skipping them keeps the sample alike everywhere.
const PYTHON_TESTS = /^python\/(.*\/)?(test|tests|idle_test)\//;
const GENERATED = /^\/\/ Code generated .* DO NOT EDIT\.$/m;

export function* walk(dir: string, label: string): Generator<{ path: string; label: string }> {
  for (const entry of readdirSync(dir, { withFileTypes: true })) {
    const found = { path: join(dir, entry.name), label: `${label}/${entry.name}` };
    if (entry.isFile()) yield found;
    else if (entry.isDirectory() && !SKIPPED_FOLDERS.has(entry.name)) yield* walk(found.path, found.label);
  }
}

export interface Selection {
  count: number;
  minLines?: number;
  maxLines?: number;
}

/** A seeded sample of at most `count` files. */
export function sampleFiles(language: Language, selection: Selection): SourceFile[] {
  const { count, minLines = 1, maxLines = Number.POSITIVE_INFINITY } = selection;
  const { extension, sources } = CORPORA[language];
  const candidates = sources
    .flatMap((source) => [...walk(source.dir(), source.label)])
    .filter(({ label }) => label.endsWith(extension) && !PYTHON_TESTS.test(label));
  const files: SourceFile[] = [];
  for (const candidate of shuffled(candidates, ({ label }) => label)) {
    if (files.length === count) break;
    const { text, lines } = readSource(candidate.path);
    if (lines < minLines || lines > maxLines || GENERATED.test(text)) continue;
    files.push({ ...candidate, language, text, lines });
  }
  return files;
}

/** Table rows: the items of each language, then all of them. */
export function byLanguage<T extends { file: SourceFile }>(items: T[]): [string, T[]][] {
  const groups = LANGUAGES.map((name): [string, T[]] => [
    name,
    items.filter((i) => i.file.language === name),
  ]);
  return [...groups, ["All", items]];
}
