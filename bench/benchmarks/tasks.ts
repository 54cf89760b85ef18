// What does a whole task cost through the real client, with ast-lens and without? The model is scripted.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { isChosen, printCase } from "../lib/cases";
import { ROOT } from "../lib/paths";
import { createScratch } from "../lib/scratch";
import { median, sum } from "../lib/stats";
import { printTable } from "../lib/table";
import { tokens } from "../lib/tokens";
import { JUDGED, type Package, TIMED } from "../projects/catalogue";
import { Checkout } from "../projects/checkout";
import { chart } from "../tasks/chart";
import { less, priced, raw } from "../tasks/cost";
import { drawTasks } from "../tasks/draw";
import { LENS, UNLOADED } from "../tasks/lens";
import { PLAIN } from "../tasks/plain";
import { play, type Run } from "../tasks/play";
import { KINDS, type Kind, type Task } from "../tasks/task";

const judged = (...names: string[]): Package[] =>
  JUDGED.filter(({ name }) => names.some((end) => name.endsWith(end)));

const HALVES: Record<string, Package[]> = {
  tuning: [
    ...judged("immer", "merge-json-schemas", "cachetools", "lumberjack.v2", "version_check"),
    TIMED.chi,
  ],
  reported: [
    ...judged("msgpack", "find-my-way", "toolz", "uuid", "xmlparser"),
    { ...TIMED.chi, name: "github.com/spf13/pflag", version: "v1.0.9" },
  ],
};

interface Result {
  task: Task;
  plain: Run;
  lens: Run;
  /** With ast-lens, by an agent that loads no skill. */
  unloaded: Run;
  /** The tokens that the client sends with any task when it has no plugin. */
  fixed: number;
}

type Measure = (run: Run, fixed: number) => number;

const own: Measure = (run, fixed) => priced(less(run, fixed));
const MEASURES: Record<string, Measure> = {
  "Priced, without the fixed prompt": own,
  "Priced, with it": priced,
  "Raw, without it": (run, fixed) => raw(less(run, fixed)),
  "Raw, with it": raw,
};

const share = (ratio: number): string => `${Math.round(ratio * 100)}%`;

function means(results: Result[], measure: Measure): { plain: number; lens: number } {
  const mean = (side: "plain" | "lens"): number =>
    sum(results.map((result) => measure(result[side], result.fixed))) / results.length;
  return { plain: mean("plain"), lens: mean("lens") };
}

function cells(results: Result[], measure: Measure): (string | number)[] {
  const { plain, lens } = means(results, measure);
  const ratios = results.map(
    (result) => measure(result.lens, result.fixed) / measure(result.plain, result.fixed),
  );
  return [Math.round(plain), Math.round(lens), share(lens / plain), share(median(ratios))];
}

function printRun(title: string, { turns, faults }: Run): void {
  if (faults.length) printCase(`FAILED: ${title}`, { fault: faults });
  if (!faults.length && !process.env.BENCH_VERBOSE) return;
  for (const { calls, results } of turns)
    for (const [index, call] of calls.entries())
      console.log(`> ${JSON.stringify(call)}\n${results[index]?.text}`);
}

async function measureTask(task: Task): Promise<Result> {
  const [plain, lens] = [await play(task, PLAIN), await play(task, LENS, ROOT)];
  const unloaded = task.kind === "whole" ? lens : await play(task, UNLOADED, ROOT);
  const result = { task, plain, lens, unloaded, fixed: (plain.sent[0] ?? 0) - tokens(task.prompt) };
  printRun(`${task.id}, plain`, plain);
  printRun(`${task.id}, ast-lens`, lens);
  if (unloaded.faults.length) printRun(`${task.id}, no skill loaded`, unloaded);
  console.log(`${task.id}: ${cells([result], own).slice(0, 3).join(", ")}`);
  return result;
}

/** Beyond the descriptions, the outline and the repeated call, a whole file should cost nothing more. */
function printWholeFiles(results: Result[]): void {
  const rows = results.map(({ task, plain, lens }) => {
    const growth = ({ sent }: Run): number => (sent.at(-1) ?? 0) - (sent[0] ?? 0);
    const turns = lens.turns.length - plain.turns.length;
    const outline = turns ? tokens(lens.turns[0]?.results[0]?.text ?? "") : 0;
    return [task.id, growth(plain), turns, outline, growth(lens) - growth(plain) - outline];
  });
  printTable(["Whole file", "Tokens", "More turns", "Outline", "Other tokens more"], rows);
}

function report(results: Result[], isCharted: boolean): void {
  const ofKind = (wanted: string): Result[] => results.filter(({ task }) => task.kind === wanted);
  const kinds = Object.entries(KINDS).flatMap(([kind, label]) =>
    ofKind(kind).length ? { label, group: ofKind(kind) } : [],
  );
  const partial = {
    label: "All but whole files",
    group: results.filter(({ task }) => task.kind !== "whole"),
  };
  const groups = [...kinds, partial, { label: "All", group: results }];
  for (const [title, measure] of Object.entries(MEASURES))
    printTable(
      [title, "Plain", "ast-lens", "Share", "Median task"],
      groups.map(({ label, group }) => [label, ...cells(group, measure)]),
    );
  const withoutSkills = (group: Result[]): Result[] =>
    group.map((each) => ({ ...each, lens: each.unloaded }));
  printTable(
    ["No skill loaded: priced, without the fixed prompt", "Plain", "ast-lens", "Share", "Median task"],
    groups.map(({ label, group }) => [label, ...cells(withoutSkills(group), own)]),
  );
  printTable(
    ["Kind", "Tasks", "Passed: plain", "Passed: ast-lens", "Requests: plain", "Requests: ast-lens"],
    groups.map(({ label, group }) => [
      label,
      group.length,
      ...Object.values(means(group, ({ faults }) => Number(!faults.length))).map((n) =>
        Math.round(n * group.length),
      ),
      ...Object.values(means(group, ({ sent }) => sent.length)).map((n) => n.toFixed(1)),
    ]),
  );
  printWholeFiles(ofKind("whole"));
  const descriptions = results.map(({ plain, lens }) => (lens.sent[0] ?? 0) - (plain.sent[0] ?? 0));
  console.log(`\nThe fixed prompt is ${median(results.map(({ fixed }) => fixed))} tokens.`);
  console.log(`The plugin adds ${median(descriptions)} to it.`);
  if (!isCharted) return;
  const pairs = groups.map(({ label, group }) => ({ label, ...means(group, own) }));
  const title = "Mean priced tokens a task, without the fixed prompt (scripted model)";
  writeFileSync(join(ROOT, "docs", "tasks.svg"), chart(title, pairs));
}

export async function tasks(): Promise<void> {
  const half = process.env.BENCH_HALF ?? "reported";
  const packages = HALVES[half];
  if (!packages) throw new Error(`BENCH_HALF must be ${Object.keys(HALVES).join(" or ")}`);
  const scratch = createScratch();
  const results: Result[] = [];
  for (const source of packages) {
    const kinds = (Object.keys(KINDS) as Kind[]).filter((kind) => isChosen({ id: `${source.name} ${kind}` }));
    if (!kinds.length) continue;
    for (const task of await drawTasks(new Checkout(source, scratch), kinds))
      results.push(await measureTask(task));
  }
  if (!results.length) throw new Error("BENCH_ONLY matches no package and kind");
  report(results, half === "reported" && !process.env.BENCH_ONLY && !process.env.BENCH_SEED);
}
