// On a large project: how long do the ops and the call graph take, beside the language's fastest checker?
import { readFileSync, realpathSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import type { Clone } from "../history/clone";
import { startServer } from "../lib/mcp";
import { opCommand } from "../lib/op";
import { AST_LENS } from "../lib/paths";
import { type Command, run, tryRun } from "../lib/process";
import { createScratch, type Scratch } from "../lib/scratch";
import { median } from "../lib/stats";
import { printTable } from "../lib/table";
import { timed } from "../lib/timing";
import { openClone } from "../refactorings/clone";

const USAGE =
  "gate-speed CLONE 'CHECKER' CASES.json [--rounds N] [--only REGEX] [--via cli,mcp,worktree] [--cache FOLDER]";

/** In any argument, `{n}` becomes a number that no earlier run has seen, so that no cache has the answer. */
interface Case {
  name: string;
  /** An op, or a question such as `refs`. */
  op?: string;
  question?: string;
  args: Record<string, string | string[]>;
}

const POSITIONAL = ["file", "symbol", "new", "parameters", "dest", "from", "to"];
const fresh = ({ args }: Case): Case["args"] =>
  JSON.parse(JSON.stringify(args).replaceAll("{n}", String(Date.now() % 1e8)));

function commandFor(place: Scratch, one: Case): Command {
  const isPositional = (name: string): boolean =>
    POSITIONAL.includes(name) && !(one.op === "edit" && name === "new");
  const words = Object.entries(fresh(one)).flatMap(([name, value]) =>
    [value].flat().flatMap((each) => (isPositional(name) ? each : [`--${name}`, each])),
  );
  if (one.question) return { argv: [AST_LENS, one.question, ...words], cwd: place.dir, env: place.env };
  return opCommand(place, [`${one.op}!`, ...words, "--now", "--no-format"]);
}

/** The checker sees the op's own change. A failure of it is an old error. */
const checkerIn = ({ dir, env }: Scratch, checker: string): Command => ({
  argv: ["sh", "-c", checker],
  cwd: dir,
  env,
});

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
  const cases: Case[] = JSON.parse(readFileSync(file, "utf8"));
  const vias = (values.via ?? "cli,mcp,worktree").split(",");
  const header = ["Case", "Checker s", "CLI s", "Warm MCP s", "First in a new worktree s"];
  const rows = [];
  process.prependListener("exit", () => clone.git(["reset", "--quiet", "--hard"]));
  for (const one of cases.filter(({ name }) => new RegExp(values.only ?? "").test(name))) {
    rows.push(await timeCase(clone, checker, one, Number(values.rounds ?? 3), vias));
    console.log(rows.at(-1)?.join(", "));
  }
  console.log(`\n${basename(clone.dir)} at ${clone.git(["rev-parse", "--short", "HEAD"]).trim()}`);
  printTable(header, rows);
}
