// Does the gate agree with the package's own full build?

import { type ChangeCase, drawChanges } from "../changes/draw";
import { isChosen, printCase, tabulate, total } from "../lib/cases";
import { execute, type OpResult } from "../lib/op";
import { createScratch } from "../lib/scratch";
import { chosenLanguages, countSetting } from "../lib/settings";
import { percent, printTable } from "../lib/table";
import { OP_LANGUAGES } from "../projects/catalogue";
import { buildErrors, openProjects } from "../projects/judge";

interface Result {
  kind: string;
  /** `unproven`: the judge passed it without running a line that it bears on. */
  truth: "breaking" | "safe" | "unproven";
  outcome: OpResult["outcome"];
}

/** Runs the op, and checks that it wrote the change or nothing. */
function askGate({ project: { checkout }, path }: ChangeCase, text: string): OpResult {
  const result = execute(checkout, "apply-patch", [], checkout.patch(path, text));
  const changed = [...checkout.changed().keys()];
  const isRight =
    result.outcome === "accepted"
      ? changed.length === 1 && checkout.read(path) === text
      : changed.length === 0;
  checkout.reset();
  if (isRight) return result;
  return {
    outcome: "failed",
    notes: [`${result.outcome}, but left other bytes in [${changed}]`, ...result.notes],
  };
}

function tryChange(change: ChangeCase): Result {
  const { id, kind, path } = change;
  const { checkout } = change.project;
  const text = change.text();
  const { outcome, notes } = askGate(change, text);
  checkout.write(path, text);
  const errors = buildErrors(checkout);
  checkout.reset();

  const unrun = errors ? [] : change.unrun();
  const truth = errors ? "breaking" : unrun.length > 0 ? "unproven" : "safe";
  const agrees = outcome !== "failed" && truth === (outcome === "accepted" ? "safe" : "breaking");
  if (!agrees) {
    const details = { judge: errors ?? [], "never run": unrun, op: notes };
    printCase(`${truth.toUpperCase()}, ${outcome.toUpperCase()}: ${id}`, details, checkout.patch(path, text));
  }
  return { kind, truth, outcome };
}

function tally(results: Result[], truth: Result["truth"], accepted?: boolean): number {
  const judged = results.filter((result) => result.truth === truth);
  return judged.filter(({ outcome }) => accepted === undefined || accepted === (outcome === "accepted"))
    .length;
}

const COLUMNS: Record<string, (results: Result[]) => string | number> = {
  Breaking: (results) => tally(results, "breaking"),
  "Breaking: accepted": (results) => tally(results, "breaking", true),
  Safe: (results) => tally(results, "safe"),
  "Safe: rejected": (results) => tally(results, "safe", false),
  Share: (results) => percent(tally(results, "safe", false) / tally(results, "safe")),
  Unproven: (results) => tally(results, "unproven"),
  "Unproven: accepted": (results) => tally(results, "unproven", true),
  Failed: total(({ outcome }) => outcome === "failed"),
};

export async function gate(): Promise<void> {
  const count = countSetting("BENCH_COUNT", 44);
  const scratch = createScratch();
  const all = await tabulate(
    chosenLanguages(OP_LANGUAGES),
    async (language) => {
      const results: Result[] = [];
      for (const change of (await drawChanges(openProjects(language, scratch))).filter(isChosen)) {
        if (results.length - tally(results, "unproven") === count) break;
        results.push(tryChange(change));
      }
      return results;
    },
    COLUMNS,
  );
  printTable(
    ["Change", ...Object.keys(COLUMNS)],
    [...new Set(all.map(({ kind }) => kind))]
      .sort()
      .map((kind) => [
        kind,
        ...Object.values(COLUMNS).map((cell) => cell(all.filter((r) => r.kind === kind))),
      ]),
  );
}
