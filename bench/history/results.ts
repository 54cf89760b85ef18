// The gate's answers. With a file to keep them in, a run that was cut short can be taken up again.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { median } from "../lib/stats";
import { printTable } from "../lib/table";

const OUTCOMES = ["written", "rejected", "exit 4", "failed"] as const;

export interface Result {
  outcome: (typeof OUTCOMES)[number];
  level?: string;
  notes: string[];
  seconds: number;
}

export class Results {
  private readonly all: (Result & { id: string; row: string })[];

  constructor(private readonly file?: string) {
    const lines = file && existsSync(file) ? readFileSync(file, "utf8").split("\n") : [];
    this.all = lines.filter(Boolean).map((line) => JSON.parse(line));
  }

  has(id: string): boolean {
    return this.all.some((result) => result.id === id);
  }

  add(id: string, row: string, result: Result): void {
    this.all.push({ id, row, ...result });
    if (this.file) appendFileSync(this.file, `${JSON.stringify(this.all.at(-1))}\n`);
  }

  print(): void {
    printTable(
      ["Changes", "All", ...OUTCOMES, "written at level types", "Median s"],
      [...new Set(this.all.map(({ row }) => row))].sort().map((row) => {
        const results = this.all.filter((result) => result.row === row);
        return [
          row,
          results.length,
          ...OUTCOMES.map((wanted) => results.filter(({ outcome }) => outcome === wanted).length),
          results.filter(({ outcome, level }) => outcome === "written" && level === "types").length,
          median(results.map(({ seconds }) => seconds)).toFixed(1),
        ];
      }),
    );
  }
}
