// Whole-process time and memory of `search` and `grep` on large trees, beside ast-grep and ripgrep.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { rgPath } from "@vscode/ripgrep";
import { astGrepBinary } from "../lib/ast-grep";
import { walk } from "../lib/corpus";
import { AST_LENS } from "../lib/paths";
import type { Command } from "../lib/process";
import { shuffled } from "../lib/sample";
import { createScratch } from "../lib/scratch";
import { countSetting } from "../lib/settings";
import { printTable } from "../lib/table";
import { peakMegabytes, timeInterleaved } from "../lib/timing";
import { copyTree, TREES } from "../lib/trees";

const ROUNDS = countSetting("BENCH_ROUNDS", 5);
const QUERY = "close the connection after a timeout";
const REGEX = "[Tt]imeout";

export async function indexSpeed(): Promise<void> {
  const [searches, greps]: [(string | number)[][], (string | number)[][]] = [[], []];
  for (const source of TREES) {
    const { dir, env } = createScratch();
    const cwd = await copyTree(source, dir);
    const files = shuffled(
      [...walk(cwd, "")].filter(({ path }) => /\.(go|ts)$/.test(path)),
      ({ label }) => label,
    );
    const ours = (cache: string, ...args: string[]): Command => ({
      argv: [AST_LENS, ...args],
      cwd,
      env: { ...env, AST_LENS_CACHE_DIR: join(dir, cache) },
    });
    const afterEdit = (round: number): Command => {
      appendFileSync(files[round]?.path as string, "// edited\n");
      return ours("warm", "search", QUERY);
    };
    const ms = timeInterleaved(
      {
        peer: { command: () => ({ argv: [astGrepBinary(), "outline", cwd], env }), expect: /\w/ },
        first: { command: (round) => ours(`empty${round}`, "search", QUERY), expect: /^- / },
        edited: { command: afterEdit, expect: /^- / },
        node: { command: () => ({ argv: [process.execPath, "-e", ""], env }) },
        ripgrep: { command: () => ({ argv: [rgPath, "-n", REGEX, "."], cwd, env }), expect: /imeout/ },
        grep: { command: () => ours("warm", "grep", REGEX), expect: /imeout/ },
        firstGrep: { command: (round) => ours(`grep${round}`, "grep", REGEX), expect: /imeout/ },
      },
      source.copies > 1 ? 1 : ROUNDS,
    );
    searches.push([
      source.name,
      ...[ms.peer, ms.first, ms.edited].map(Math.round),
      ...[ms.first, ms.edited].map((time) => (time / ms.peer).toFixed(2)),
      Math.round(peakMegabytes(ours("memory", "search", QUERY))),
    ]);
    const starts = [ms.grep, ms.firstGrep].map((time) => ((time - ms.ripgrep) / ms.node).toFixed(1));
    greps.push([source.name, ...[ms.node, ms.ripgrep, ms.grep, ms.firstGrep].map(Math.round), ...starts]);
  }
  printTable(
    ["Tree", "ast-grep ms", "First ms", "After an edit ms", "First ratio", "Edit ratio", "Peak MB"],
    searches,
  );
  printTable(
    ["Tree", "Node ms", "ripgrep ms", "grep ms", "Empty cache ms", "Start-ups added", "With an empty cache"],
    greps,
  );
}
