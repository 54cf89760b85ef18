// Prints docs/languages.md from the registries. A test keeps the committed page in step.
import { hasNothingToCompile } from "../src/gate/text-files";
import { type LanguageEntry, languages } from "../src/languages/registry";
import { toolchainOf } from "../src/toolchains/registry";

const INTRODUCTION = `# Languages

\`npm run docs\` generates this page from the registries.

[Outlines](outline.md), \`show\` and [the symbol edits](ops.md) work in every language here. A script without an
extension goes by its \`#!\` line, and a \`.h\` file is C++ if its text looks like C++. The hook never replaces
prose or data. [The gate](gate.md) explains the levels; where the program is missing, a write needs \`--check\`.
`;

const code = (words: string[]): string => words.map((word) => `\`${word}\``).join(" ");

async function rowOf({ name, extensions, fileNames = [], isData, load }: LanguageEntry): Promise<string[]> {
  const sample = `a.${extensions[0]}`;
  const toolchain = toolchainOf(sample);
  const programs =
    toolchain?.programs?.filter(({ neededFor }) => neededFor === "the gate").map((program) => program.name) ??
    [];
  const level =
    (await toolchain?.checker())?.level ?? (hasNothingToCompile(sample) ? "text" : "only `--check`");
  const refactorer = await toolchain?.refactorer?.();
  return [
    name,
    code([...extensions.map((extension) => `.${extension}`), ...fileNames]),
    isData ? "(prose or data)" : ((await load()).publicMeans ?? "everything"),
    level + (programs.length ? `, with ${code(programs)}` : ""),
    [refactorer && "rename", refactorer?.fixImports && "fix-imports"].filter(Boolean).join(", "),
  ];
}

export async function languagePage(): Promise<string> {
  const header = ["Language", "Files", "Public means", "Gate", "Also"];
  const rows = await Promise.all(languages.toSorted((a, b) => a.name.localeCompare(b.name)).map(rowOf));
  const table = [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  return `${INTRODUCTION}\n${table.join("\n")}\n`;
}

if (process.argv[1] === __filename) void languagePage().then((page) => process.stdout.write(page));
