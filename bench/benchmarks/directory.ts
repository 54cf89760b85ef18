// Whole-process time and memory of `outline DIR` on large trees, beside ast-grep's native binary.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { astGrepBinary } from "../lib/ast-grep";
import { goLibrary } from "../lib/corpus";
import { MODULES, OUTLINE } from "../lib/paths";
import { type Command, run } from "../lib/process";
import { createScratch } from "../lib/scratch";
import { countSetting } from "../lib/settings";
import { printTable } from "../lib/table";
import { peakMegabytes, timeInterleaved } from "../lib/timing";

const ROUNDS = countSetting("BENCH_ROUNDS", 5);
/** Files newer than this are checked by their content, and a project's files seldom are that new. */
const SETTLE_MS = 2100;

const goFolders = () => ["net", "go", "crypto", "go.mod"].map((name) => join(goLibrary(), name));
const typeScriptFolders = () => ["effect/src", "rxjs/src", "zod/src"].map((name) => join(MODULES, name));
const TREES = [
  { name: "Go", sources: goFolders, copies: 1 },
  { name: "TypeScript", sources: typeScriptFolders, copies: 1 },
  { name: "Go, ten copies", sources: goFolders, copies: 10 },
];

export async function directory(): Promise<void> {
  const rows = [];
  for (const { name, sources, copies } of TREES) {
    const { dir, env } = createScratch();
    const tree = join(dir, "tree");
    for (let copy = 0; copy < copies; copy++)
      for (const source of sources())
        cpSync(source, join(tree, `copy${copy}`, source.replace(/^.*\/(?=[^/]+\/[^/]+$)/, "")), {
          recursive: true,
        });
    await setTimeout(SETTLE_MS);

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
    rows.push([
      name,
      Number(/(\d+) LoC/.exec(run(ours("warm")).stdout)?.[1]),
      ...[peer, empty, warm].map(Math.round),
      ...[empty, warm].map((ms) => (ms / peer).toFixed(2)),
      Math.round(peakMegabytes(ours("memory"))),
    ]);
  }
  printTable(
    ["Tree", "Lines", "ast-grep ms", "Empty ms", "Warm ms", "Empty ratio", "Warm ratio", "Peak MB"],
    rows,
  );
}
