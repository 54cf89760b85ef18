// How does one change fare in memory, among eight agents, and in a project of ten times the size?
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { realpathSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { parseArgs, promisify } from "node:util";
import type { Clone } from "../history/clone";
import { type Command, run } from "../lib/process";
import { createScratch } from "../lib/scratch";
import { median } from "../lib/stats";
import { printTable } from "../lib/table";
import { timed } from "../lib/timing";
import { type Case, checkerIn, commandFor, readCases } from "../projects/gate-cases";
import { openClone } from "../refactorings/clone";

const USAGE = "gate-load CLONE 'WHOLE CHECK' CASES.json [--only REGEX] [--cache FOLDER]";
const AGENTS = 8;
const SIZE = 10;
const ROUNDS = 3;
const SAMPLE_MS = 100;

/** Of all the processes below this one. */
async function megabytesInUse(): Promise<number> {
  const { stdout } = await promisify(execFile)("ps", ["-A", "-o", "pid=,ppid=,rss="]);
  const rows = stdout.split("\n").map((line) => line.trim().split(/\s+/).map(Number));
  const family = new Map([[process.pid, 0]]);
  for (const parent of family.keys())
    for (const [pid = 0, ppid, kilobytes = 0] of rows) if (ppid === parent) family.set(pid, kilobytes);
  return [...family.values()].reduce((sum, each) => sum + each) / 1024;
}

/** Runs the commands at once. */
async function watch(commands: Command[]): Promise<{ peak: number; seconds: number[]; failed: number }> {
  const [idle, start] = [await megabytesInUse(), performance.now()];
  const seconds: number[] = [];
  let [peak, failed] = [0, 0];
  for (const { argv, cwd, env } of commands)
    void once(spawn(argv[0], argv.slice(1), { cwd, env, stdio: "ignore" }), "exit").then(([code]) => {
      failed += Number(code !== 0);
      seconds.push((performance.now() - start) / 1000);
    });
  while (seconds.length < commands.length) {
    peak = Math.max(peak, (await megabytesInUse()) - idle);
    await setTimeout(SAMPLE_MS);
  }
  return { peak: Math.round(peak), seconds, failed };
}

function restore(clone: Clone, commit: string = "HEAD"): void {
  clone.git(["add", "--all"]);
  clone.git(["reset", "--quiet", "--hard", commit]);
}

/** The first round fills the caches. */
async function medianSeconds(clone: Clone, one: Case): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round <= ROUNDS; round++) {
    times.push(await timed(() => run(commandFor(clone, one))));
    restore(clone);
  }
  return median(times.slice(1)) / 1000;
}

async function amongAgents(clone: Clone, one: Case): Promise<string[]> {
  const cacheSize = (): number =>
    Number.parseInt(run({ argv: ["du", "-sk", clone.env.AST_LENS_CACHE_DIR as string] }).stdout, 10);
  const dirs = Array.from({ length: AGENTS }, () => join(createScratch().dir, basename(clone.dir)));
  for (const dir of dirs) clone.git(["worktree", "add", "--quiet", "--detach", dir]);
  try {
    const before = cacheSize();
    const { peak, seconds, failed } = await watch(
      dirs.map((dir) => commandFor({ dir, env: clone.env }, one)),
    );
    const range = `${seconds[0]?.toFixed(1)} to ${seconds.at(-1)?.toFixed(1)}`;
    const growth = `${Math.round((cacheSize() - before) / 1024)} of ${Math.round(before / 1024)}`;
    return [`${AGENTS - failed}`, range, `${peak}`, growth];
  } finally {
    for (const dir of dirs) clone.git(["worktree", "remove", "--force", dir]);
  }
}

/** The copies lie in folders of their own, and the change reaches none of them. */
async function whenLarger(clone: Clone, one: Case): Promise<number> {
  const commit = clone.git(["rev-parse", "HEAD"]).trim();
  try {
    for (let copy = 1; copy < SIZE; copy++) clone.git(["read-tree", "-u", `--prefix=copy${copy}/`, commit]);
    const author = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"];
    clone.git([...author, "commit", "--quiet", "--no-verify", "--message=Add copies"]);
    return await medianSeconds(clone, one);
  } finally {
    restore(clone, commit);
  }
}

export async function gateLoad(args: string[]): Promise<void> {
  const options = { only: { type: "string" }, cache: { type: "string" } } as const;
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options });
  const [folder, checker, file] = positionals;
  if (!folder || !checker || !file) throw new Error(`usage: ${USAGE}`);
  const clone = openClone(realpathSync(folder), values.cache ?? createScratch().dir);
  const whole = await watch([checkerIn(clone, checker)]);
  const rows = [];
  for (const one of readCases(file, values.only)) {
    const alone = await medianSeconds(clone, one);
    const { peak } = await watch([commandFor(clone, one)]);
    restore(clone);
    const crowd = await amongAgents(clone, one);
    const larger = await whenLarger(clone, one);
    const growth = `${larger.toFixed(1)} (${(larger / alone).toFixed(2)}x)`;
    rows.push([one.name, alone.toFixed(1), `${peak} (${(peak / whole.peak).toFixed(2)}x)`, growth, ...crowd]);
  }
  console.log(`${basename(clone.dir)}: the whole check peaks at ${whole.peak} MB`);
  const ofAgents = [`Of ${AGENTS} agents, done`, "Their s", "Their MB", "Cache MB added"];
  printTable(["Case", "s", "Peak MB", `At ${SIZE} times the size s`, ...ofAgents], rows);
}
