// Whole-process time and memory of `outline DIR` on large trees, beside ast-grep's native binary.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { astGrepBinary } from "../lib/ast-grep";
import { OUTLINE } from "../lib/paths";
import { type Command, run } from "../lib/process";
import { createScratch } from "../lib/scratch";
import { countSetting } from "../lib/settings";
import { printTable } from "../lib/table";
import { peakMegabytes, timeInterleaved } from "../lib/timing";
import { copyTree, TREES } from "../lib/trees";

const ROUNDS = countSetting("BENCH_ROUNDS", 5);

export async function directory(): Promise<void> {
  const rows = [];
  for (const source of TREES) {
    const { name, copies } = source;
    const { dir, env } = createScratch();
    const tree = await copyTree(source, dir);
    const ours = (cache: string): Command => ({
      argv: [OUTLINE, tree],
      env: { ...env, AST_LENS_CACHE_DIR: join(dir, cache) },
    });
    const { peer, empty, warm } = timeInterleaved(
      {
        peer: { command: () => ({ argv: [astGrepBinary(), "outline", tree], env }), expect: /\w/ },
        empty: { command: (round) => ours(`empty${round}`), expect: /LoC/ },
        warm: { command: () => ours("warm"), expect: /LoC/ },
      },
      copies > 1 ? 1 : ROUNDS,
    );
    const afterEdit = (round: number): Command => {
      writeFileSync(join(tree, "added.ts"), `export function added${round}() {}\n`);
      return ours("warm");
    };
    const lines = Number(/(\d+) LoC/.exec(run(ours("warm")).stdout)?.[1]);
    const { edited } = timeInterleaved({ edited: { command: afterEdit, expect: /LoC/ } }, ROUNDS);
    rows.push([
      name,
      lines,
      Math.round(peer),
      ...[empty, warm, edited].map((ms) => `${Math.round(ms)}, ${(ms / peer).toFixed(2)}x`),
      Math.round(peakMegabytes(ours("memory"))),
    ]);
  }
  printTable(["Tree", "Lines", "ast-grep ms", "Empty cache", "Warm", "After an edit", "Peak MB"], rows);
}
