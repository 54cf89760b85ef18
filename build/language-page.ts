// Prints docs/languages.md from the registry. A test keeps the committed page in step.

import { dependencies } from "../package.json";
import { hasNothingToCompile } from "../src/gate/text-files";
import { IN_ENGINE, languageOfFile, VUE } from "../src/languages/ast-grep";
import { fileTypes, languageWith, toolchainOf } from "../src/languages/registry";
import type { FileType, LanguageSupport } from "../src/languages/support";

const INTRODUCTION = `# Languages

\`npm run docs\` generates this page from the registry.

[Outlines](outline.md), \`show\` and [the symbol edits](ops.md) work in every language here. A script without an
extension goes by its \`#!\` line, and a \`.h\` file is C++ if its text looks like C++. The hook never replaces
prose or data.

- **Gate:** [the level of its check](gate.md). Where the program is missing, a write needs \`--check\`.
- **Calls:** how [the call graph](call-graph.md#what-is-exact) resolves names.
- **Patterns:** whether [\`match\` and \`rewrite\`](patterns.md) have the grammar, or need an add-on package.
- **Refactorings:** [renames](renames.md), [signatures](signatures.md), [the import ops](ops.md), [moves](moves.md),
  and [extract and inline](refactorings.md).
`;

const code = (words: string[]): string => words.map((word) => `\`${word}\``).join(" ");

function patternsIn(path: string): string {
  const grammar = languageOfFile(path);
  if (!grammar) return "";
  return [...IN_ENGINE, VUE].includes(grammar) || `@ast-grep/lang-${grammar}` in dependencies
    ? "yes"
    : "add-on";
}

function refactoringsOf({ refactorings = {} }: LanguageSupport): string[] {
  const { rename, fixImports: imports, move, extract, inline, signature } = refactorings;
  return Object.entries({ rename, signature, imports, move, extract, inline }).flatMap(([name, load]) =>
    load ? name : [],
  );
}

async function rowOf({ name, extensions, fileNames = [], isData, outline }: FileType): Promise<string[]> {
  const sample = `a.${extensions[0]}`;
  const toolchain = toolchainOf(sample);
  const programs = ((await toolchain?.programs?.()) ?? [])
    .filter(({ neededFor }) => neededFor === "the gate")
    .map((program) => program.name);
  const language = languageWith(name) as LanguageSupport;
  const level =
    (await toolchain?.checker())?.level ?? (hasNothingToCompile(sample) ? "text" : "only `--check`");
  return [
    name,
    code([...extensions.map((extension) => `.${extension}`), ...fileNames]),
    isData ? "(prose or data)" : ((await outline()).publicMeans ?? "everything"),
    level + (programs.length ? `, with ${code(programs)}` : ""),
    isData ? "" : language.resolver ? "exact" : "by name",
    patternsIn(sample),
    refactoringsOf(language).join(", "),
  ];
}

export async function languagePage(): Promise<string> {
  const header = ["Language", "Files", "Public means", "Gate", "Calls", "Patterns", "Refactorings"];
  const rows = await Promise.all(fileTypes.toSorted((a, b) => a.name.localeCompare(b.name)).map(rowOf));
  const table = [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  return `${INTRODUCTION}\n${table.join("\n")}\n`;
}

if (process.argv[1] === __filename) void languagePage().then((page) => process.stdout.write(page));
