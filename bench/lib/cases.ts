// What the seeded benchmarks of `op` share: picking cases, and reporting each language as it finishes.

import { shuffled } from "./sample";
import { sum } from "./stats";
import { printTable } from "./table";

const NOTE_LINES = 6;
const NOTE_WIDTH = 400;
const ONLY = new RegExp(process.env.BENCH_ONLY ?? "");

/** Whether BENCH_ONLY lets the case run. */
export const isChosen = ({ id }: { id: string }): boolean => ONLY.test(id);

/** One item of each list in turn, until all are used up. */
export function interleave<T>(lists: T[][]): T[] {
  const longest = Math.max(0, ...lists.map(({ length }) => length));
  return Array.from({ length: longest }, (_, i) => lists.flatMap((list) => list.slice(i, i + 1))).flat();
}

/** A seeded order in which the projects take turns, so that the largest does not fill the sample. */
export function drawn<T extends { id: string }>(byProject: T[][]): T[] {
  const lists = byProject.map((cases) => shuffled(cases, ({ id }) => id));
  return interleave(shuffled(lists, ([first]) => first?.id ?? ""));
}

/** Each note is a label and its lines, of which the first few are shown. */
export function printCase(title: string, notes: Record<string, string[]>, diff = ""): void {
  console.log(`\n${title}`);
  for (const [label, lines] of Object.entries(notes)) {
    for (const line of lines.slice(0, NOTE_LINES))
      console.log(`  ${label}: ${line.replace(/\s+/g, " ").slice(0, NOTE_WIDTH)}`);
    if (lines.length > NOTE_LINES) console.log(`  ${label}: ... and ${lines.length - NOTE_LINES} more`);
  }
  if (diff) console.log(diff.trimEnd().replace(/^/gm, "    "));
}

/** A column's cell: the sum of a measure, or the number of results that pass a test. */
export const total =
  <Result>(measure: (result: Result) => number | boolean) =>
  (results: Result[]): number =>
    sum(results.map((result) => Number(measure(result))));

/** Prints each language's row when it is done, and then the whole table. */
export async function tabulate<Name extends string, Result>(
  languages: Name[],
  measure: (language: Name) => Promise<Result[]>,
  columns: Record<string, (results: Result[]) => string | number>,
): Promise<Result[]> {
  const header = ["Language", ...Object.keys(columns)];
  const row = (name: string, results: Result[]) => [name, ...Object.values(columns).map((f) => f(results))];
  const rows = [];
  const all: Result[] = [];
  for (const language of languages) {
    const start = performance.now();
    console.log(`\n## ${language}`);
    const results = await measure(language);
    all.push(...results);
    rows.push(row(language, results));
    printTable(header, rows.slice(-1));
    console.log(`\n${language} took ${Math.round((performance.now() - start) / 1000)} s.`);
  }
  if (languages.length > 1) {
    console.log("\n## All");
    printTable(header, [...rows, row("All", all)]);
  }
  return all;
}
