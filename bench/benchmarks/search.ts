// Does `search` find a function from the summary of its doc, which it cannot see?
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { rgPath } from "@vscode/ripgrep";
import { goLibrary, pythonLibrary } from "../lib/corpus";
import { copyWithoutDocs, type Declaration } from "../lib/doc-queries";
import { AST_LENS, MODULES, PACKAGES, ROOT } from "../lib/paths";
import { run } from "../lib/process";
import { shuffled } from "../lib/sample";
import { createScratch } from "../lib/scratch";
import { countSetting } from "../lib/settings";
import { percent, printTable } from "../lib/table";
import { REGISTRIES } from "../projects/fetch";

type Place = Omit<Declaration, "query">;

const REPORTED: Record<string, () => string> = {
  "TypeScript: rxjs": () => join(MODULES, "rxjs/src"),
  "JavaScript: eslint": () => join(MODULES, "eslint/lib"),
  "Python: asyncio": () => join(pythonLibrary(), "asyncio"),
  "Go: net/http": () => join(goLibrary(), "net/http"),
  "Rust: serde_json": () => REGISTRIES.crates({ name: "serde_json", version: "1.0.133" }),
};
/** The ranking's weights are chosen on these alone, with BENCH_TUNING=1. */
const TUNING: Record<string, () => string> = {
  "JavaScript: three": () => join(MODULES, "three/src/renderers"),
  "Python: email": () => join(pythonLibrary(), "email"),
  "Go: go/types": () => join(goLibrary(), "go/types"),
  "Rust: regex-syntax": () => REGISTRIES.crates({ name: "regex-syntax", version: "0.8.5" }),
};
const DEPTH = 20;
const COMMON = /^(the|and|for|that|this|with|from|are|its|into|will|when|which)$/;

/** The functions that hold ripgrep's lines: in its own order, and with the lines that have most words first. */
function ripgrep(cwd: string, query: string, functions: Place[]): [Place[], Place[]] {
  const words = [...new Set(query.toLowerCase().match(/[a-z\d]{3,}/g))].filter((word) => !COMMON.test(word));
  if (!words.length) return [[], []];
  const { stdout } = run({
    argv: [rgPath, "-in", "--sort=path", words.join("|"), "."],
    cwd,
    statuses: [0, 1],
  });
  const lines = [...stdout.toLowerCase().matchAll(/^\.\/(.+?):(\d+):(.*)/gm)].map(([, path, line, text]) => ({
    path,
    line: Number(line),
    count: words.filter((word) => text?.includes(word)).length,
  }));
  const holders = (ordered: typeof lines): Place[] => {
    const found = new Set<Place>();
    for (const { path, line } of ordered) {
      const holder = functions.find(
        (one) => one.startLine <= line && line <= one.endLine && one.path.toLowerCase() === path,
      );
      if (holder && found.add(holder).size === DEPTH) break;
    }
    return [...found];
  };
  return [holders(lines), holders(lines.toSorted((a, b) => b.count - a.count))];
}

export async function search(): Promise<void> {
  const scratch = createScratch();
  const env = {
    ...scratch.env,
    NODE_PATH: join(ROOT, "tests/clients/node_modules"),
    AST_LENS_MODEL_DIR: join(PACKAGES, "models"),
  };
  run({ argv: [AST_LENS, "fetch-model"], env: { ...process.env, ...env } });
  const ranks = new Map<string, number[][]>();
  for (const [name, source] of Object.entries(process.env.BENCH_TUNING ? TUNING : REPORTED)) {
    const cwd = join(scratch.dir, `${ranks.size}`);
    mkdirSync(join(cwd, ".git"), { recursive: true });
    const functions = await copyWithoutDocs(source(), cwd);
    // A summary that several functions share has no one answer.
    const isOwn = ({ query }: Declaration): boolean =>
      functions.filter((other) => other.query === query).length === 1;
    const asked = shuffled(
      functions.filter((one) => one.query && isOwn(one)),
      ({ query = "" }) => query,
    );
    const ours = (query: string, ...flags: string[]): Place[] =>
      JSON.parse(
        run({ argv: [AST_LENS, "search", query, `--limit=${DEPTH}`, "--format=json", ...flags], cwd, env })
          .stdout,
      ).results;
    ranks.set(
      name,
      asked
        .slice(0, countSetting("BENCH_COUNT", 50))
        .map(({ path, endLine, query = "" }) =>
          [ours(query), ours(query, "--semantic"), ...ripgrep(cwd, query, functions)].map(
            (places) => places.findIndex((place) => place.path === path && place.endLine === endLine) + 1,
          ),
        ),
    );
  }
  ranks.set("All", [...ranks.values()].flat());
  const cell = (all: number[]): string => {
    const mean = (score: (rank: number) => number): number =>
      all.reduce((sum, rank) => sum + (rank && score(rank)), 0) / all.length;
    return `${percent(mean((rank) => Number(rank <= 5)))}, ${mean((rank) => 1 / rank).toFixed(2)}`;
  };
  console.log("\nRecall at 5, and MRR");
  printTable(
    ["Package", "Queries", "search", "--semantic", "ripgrep", "ripgrep, sorted"],
    [...ranks].map(([name, rows]) => [
      name,
      rows.length,
      ...[0, 1, 2, 3].map((i) => cell(rows.map((row) => row[i] as number))),
    ]),
  );
}
