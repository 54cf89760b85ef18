// What became of each case. With a file to keep them in, a run that was cut short can be taken up again.
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { median } from "../lib/stats";
import { percent, printTable } from "../lib/table";
import type { Case } from "./case";
import { USED_CODE } from "./deletions";

const OUTCOMES = {
  "first call": "Written at the first call",
  "second call": "After the printed command",
  refused: "Refused",
  rejected: "Rejected by the gate",
  failed: "Failed",
  broke: "Broke the build or a test",
};
const NOTE_LINES = 25;

export interface Result extends Pick<Case, "key" | "op" | "args"> {
  id: string;
  row: string;
  variant: string;
  outcome: keyof typeof OUTCOMES;
  notes: string[];
  seconds: number;
  /** The git trees on either side of a written case. */
  change?: Change;
}

export interface Change {
  before: string;
  after: string;
  isJudged?: boolean;
  /** Git made it from the op's own change, after an earlier case was dropped. */
  isReplayed?: boolean;
}

export type Written = Result & { change: Change };

export function printResult({ id, variant, outcome, seconds, op, args, notes }: Result): void {
  console.log(`${id} (${variant}): ${outcome}, ${seconds.toFixed(1)} s: ${op} ${JSON.stringify(args)}`);
  if (outcome === "first call") return;
  for (const note of notes) {
    const lines = note.split("\n").filter((line) => line.trim());
    const verdict = lines.indexOf("## Verdict") + 1;
    const shown = verdict ? lines.slice(verdict, lines.lastIndexOf("## Token")) : lines;
    if (shown.length > NOTE_LINES) shown.splice(NOTE_LINES - 10, shown.length - NOTE_LINES, "...");
    for (const line of shown) console.log(`    ${line.slice(0, 300)}`);
  }
}

export class Results {
  all: Result[];

  /** `run` names the commit and the seed. */
  constructor(
    private readonly run: string,
    private readonly file?: string,
  ) {
    const lines = file && existsSync(file) ? readFileSync(file, "utf8").split("\n") : [];
    const saved = lines.filter(Boolean).map((line) => JSON.parse(line));
    if (saved.some((result) => result.run !== run))
      throw new Error(`${file} holds results that are not of ${run}; name another file`);
    this.all = saved;
  }

  /** The cases that the working files hold, in order. */
  get kept(): Written[] {
    return this.all.filter((result): result is Written => !!result.change && result.outcome !== "broke");
  }

  get unjudged(): Written[] {
    return this.kept.filter(({ change }) => !change.isJudged);
  }

  save(): void {
    if (!this.file) return;
    const lines = this.all.map((result) => `${JSON.stringify({ run: this.run, ...result })}\n`);
    writeFileSync(`${this.file}.new`, lines.join(""));
    renameSync(`${this.file}.new`, this.file);
  }

  print(): void {
    const wanted = this.all.filter(({ row }) => row !== USED_CODE);
    const used = this.all.filter(({ row }) => row === USED_CODE);
    const rows = [...new Set(wanted.map(({ row }) => row))].sort();
    const groups: [string, Result[]][] = [
      ...rows.map((row): [string, Result[]] => [row, wanted.filter((result) => result.row === row)]),
      ["All", wanted],
      [USED_CODE, used],
    ];
    printTable(
      ["Kind", "Cases", ...Object.values(OUTCOMES), "In one call", "In two", "Median s"],
      groups
        .filter(([, results]) => results.length > 0)
        .map(([row, results]) => {
          const count = (wanted: string): number =>
            results.filter(({ outcome }) => outcome === wanted).length;
          const shares = [count("first call"), count("first call") + count("second call")].map((written) =>
            row === USED_CODE ? "-" : percent(written / results.length),
          );
          const seconds = median(results.map((result) => result.seconds)).toFixed(1);
          return [row, results.length, ...Object.keys(OUTCOMES).map(count), ...shares, seconds];
        }),
    );
  }
}
