// On a large project: how long do the ops and the call graph take, beside the language's fastest checker?
import { realpathSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import type { Clone } from "../history/clone";
import { startServer } from "../lib/mcp";
import { run, tryRun } from "../lib/process";
import { createScratch } from "../lib/scratch";
import { median } from "../lib/stats";
import { printTable } from "../lib/table";
import { timed } from "../lib/timing";
import { type Case, checkerIn, commandFor, fresh, readCases } from "../projects/gate-cases";
import { openClone } from "../refactorings/clone";

const USAGE =
  "gate-speed CLONE 'CHECKER' CASES.json [--rounds N] [--only REGEX] [--via cli,mcp,worktree] [--cache FOLDER]";

async function timeCase(
  clone: Clone,
  checker: string,
  one: Case,
  rounds: number,
  vias: string[],
): Promise<(string | number)[]> {
  const times: Record<string, number[]> = { peer: [], cli: [], mcp: [], worktree: [] };
  const restore = (): void => void clone.git(["reset", "--quiet", "--hard"]);
  const server = vias.includes("mcp") ? await startServer(clone) : undefined;
  // Round 0 fills the caches of both sides.
  for (let round = 0; round <= rounds; round++) {
    const note = async (name: string, work: () => unknown): Promise<void> => {
      const ms = await timed(work);
      if (round) times[name]?.push(ms);
    };
    await note("cli", () => run(commandFor(clone, one)));
    await note("peer", () => tryRun(checkerIn(clone, checker)));
    clone.git(["add", "--all"]);
    restore();
    if (server) {
      const [tool, input] = one.op
        ? ["execute", { op: one.op, args: { ...fresh(one), noFormat: true } }]
        : ["graph", { command: one.question, args: one.args }];
      await note("mcp", () => server.call(tool as string, input as Record<string, unknown>));
      clone.git(["add", "--all"]);
      restore();
    }
    if (!round || !vias.includes("worktree")) continue;
    const dir = join(createScratch().dir, basename(clone.dir));
    clone.git(["worktree", "add", "--quiet", "--detach", dir]);
    await note("worktree", () => run(commandFor({ dir, env: clone.env }, one))).finally(() =>
      clone.git(["worktree", "remove", "--force", dir]),
    );
  }
  await server?.close();
  const peer = median(times.peer as number[]);
  const cell = (via: string): string => {
    const ms = median(times[via] as number[]);
    return vias.includes(via) ? `${(ms / 1000).toFixed(1)} (${(ms / peer).toFixed(2)}x)` : "-";
  };
  return [one.name, (peer / 1000).toFixed(1), ...["cli", "mcp", "worktree"].map(cell)];
}

export async function gateSpeed(args: string[]): Promise<void> {
  const text = { type: "string" } as const;
  const options = { rounds: text, only: text, via: text, cache: text };
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options });
  const [folder, checker, file] = positionals;
  if (!folder || !checker || !file) throw new Error(`usage: ${USAGE}`);
  const clone = openClone(realpathSync(folder), values.cache);
  const vias = (values.via ?? "cli,mcp,worktree").split(",");
  const header = ["Case", "Checker s", "CLI s", "Warm MCP s", "First in a new worktree s"];
  const rows = [];
  process.prependListener("exit", () => clone.git(["reset", "--quiet", "--hard"]));
  for (const one of readCases(file, values.only)) {
    rows.push(await timeCase(clone, checker, one, Number(values.rounds ?? 3), vias));
    console.log(rows.at(-1)?.join(", "));
  }
  console.log(`\n${basename(clone.dir)} at ${clone.git(["rev-parse", "--short", "HEAD"]).trim()}`);
  printTable(header, rows);
}
