// What `run` adds to a command, and its memory on a gigabyte of output.
import { AST_LENS } from "../lib/paths";
import type { Command } from "../lib/process";
import { createScratch } from "../lib/scratch";
import { countSetting } from "../lib/settings";
import { printTable } from "../lib/table";
import { peakMegabytes, timeInterleaved } from "../lib/timing";

const GIGABYTES: Record<string, string> = {
  "numbered lines": 'seq -f "step %.0f of the build is done, and all is well so far" 18000000',
  "one line": "head -c 1000000000 /dev/zero | tr '\\0' x",
  data: "yes 'a line of data, which passes through whole' | head -c 1000000000",
};

export async function run(): Promise<void> {
  const { dir: cwd, env } = createScratch();
  const ms = timeInterleaved(
    {
      node: { command: () => ({ argv: [process.execPath, "-e", ""], env }) },
      alone: { command: () => ({ argv: ["/bin/echo", "hi"], env }), expect: /hi/ },
      run: { command: () => ({ argv: [AST_LENS, "run", "--", "/bin/echo", "hi"], cwd, env }), expect: /hi/ },
    },
    countSetting("BENCH_ROUNDS", 60),
  );
  const added = ms.run - ms.node - ms.alone;
  printTable(
    ["Node ms", "echo ms", "run echo ms", "Added ms"],
    [[ms.node, ms.alone, ms.run, added].map((time) => time.toFixed(1))],
  );

  const rows = Object.entries(GIGABYTES).map(([name, script]) => {
    // The script is in a variable so that only the last one is taken for data.
    const words = name === "data" ? script : 'eval "$SCRIPT"';
    const measured = [AST_LENS, "run", "--", "sh", "-c", words];
    const argv: Command["argv"] = ["sh", "-c", 'exec "$@" >/dev/null', "sh", ...measured];
    const start = performance.now();
    const megabytes = peakMegabytes({ argv, cwd, env: { ...env, SCRIPT: script } });
    return [name, ((performance.now() - start) / 1000).toFixed(1), Math.round(megabytes)];
  });
  printTable(["1 GB of", "Seconds", "Peak MB"], rows);
}
