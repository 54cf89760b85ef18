// Are renames, signature changes, moves and deletions written, and do a real project's own tests still pass?
import { realpathSync, rmSync } from "node:fs";
import { basename, relative, resolve } from "node:path";
import { parseArgs } from "node:util";
import { Caller } from "../refactorings/caller";
import { openClone } from "../refactorings/clone";
import { drawCase, KINDS, type Slot, slotsFor } from "../refactorings/draw";
import { Judge } from "../refactorings/judge";
import { Project } from "../refactorings/project";
import { printResult, type Result, Results } from "../refactorings/results";
import { Snapshots } from "../refactorings/snapshots";

const USAGE =
  "refactorings FOLDER 'TEST COMMAND' [--renames N] [--signatures N] [--moves N] [--deletions N] [--seed S] [--batch N] [--only REGEX] [--results FILE]";

function readArguments(args: string[]) {
  const text = { type: "string" } as const;
  const counts = { renames: text, signatures: text, moves: text, deletions: text, batch: text };
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { ...counts, seed: text, only: text, results: text },
  });
  const [folder, command] = positionals;
  if (!folder || !command || positionals.length > 2) throw new Error(`usage: ${USAGE}`);
  const count = (name: keyof typeof counts, fallback: number): number => {
    if (!/^\d+$/.test(values[name] ?? "0")) throw new Error(`--${name} must be a whole number`);
    return Number(values[name] ?? fallback);
  };
  return {
    dir: realpathSync(folder),
    command,
    slots: slotsFor((kind) => count(kind, KINDS[kind].count)),
    batch: count("batch", 0) || Infinity,
    seed: values.seed ?? "1",
    only: new RegExp(values.only ?? ""),
    file: values.results && resolve(values.results),
  };
}

export async function refactorings(args: string[]): Promise<void> {
  const { dir, command, slots, batch, seed, only, file } = readArguments(args);
  if (file && !relative(dir, file).startsWith("..")) throw new Error("--results must lie outside the clone");
  // A resumed run need not build the project's dependencies again.
  const cache = file && `${file}.cache`;
  const clone = openClone(dir, cache);
  const run = `${clone.git(["rev-parse", "HEAD"]).slice(0, 8)} with seed ${seed}`;
  const results = new Results(run, file);
  const project = new Project(clone, only);
  const snapshots = new Snapshots(clone);
  const judge = new Judge(command, clone, snapshots, results);
  const caller = new Caller(clone);
  const exhausted = new Set<Slot>();

  async function tryCase(slot: Slot): Promise<void> {
    const before = results.kept.at(-1)?.change.after ?? snapshots.original;
    snapshots.restore(before);
    await project.refresh();
    const drawn = drawCase(project, slot, seed, new Set(results.all.map(({ key }) => key)));
    if (!drawn) {
      exhausted.add(slot);
      return console.log(`${slot.id}: the project has no such case left`);
    }
    const { isDone, ...asked } = drawn;
    const started = performance.now();
    const answer = await caller.attempt(drawn);
    const result: Result = {
      id: slot.id,
      ...asked,
      ...answer,
      seconds: (performance.now() - started) / 1000,
    };
    const after = snapshots.take();
    await project.refresh();
    const isWritten = answer.outcome === "first call" || answer.outcome === "second call";
    if (isWritten && after !== before && isDone()) result.change = { before, after };
    else if (isWritten || after !== before) {
      result.outcome = "failed";
      result.notes.push(`The files do not match that answer: git diff ${before} ${after}`);
    }
    results.all.push(result);
    results.save();
    printResult(result);
  }

  // First, since a listener that throws keeps the later ones from running.
  process.prependListener("exit", () => snapshots.restore(snapshots.original));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(130));
  try {
    for (;;) {
      const slot = slots.find((one) => !exhausted.has(one) && !results.all.some(({ id }) => id === one.id));
      const waiting = results.unjudged.length;
      if (slot && waiting < batch) await tryCase(slot);
      else if (waiting > 0) await judge.settle();
      else break;
    }
  } finally {
    await caller.close();
  }
  if (cache) rmSync(cache, { recursive: true, force: true });
  console.log(`\n${basename(dir)} (${project.language}) at ${run}`);
  results.print();
}
