import { existsSync } from "node:fs";
import { type Command, run } from "./process";
import { median } from "./stats";

export interface Contender {
  /** Called before each run, off the clock. */
  command: (round: number) => Command;
  /** Shows that the run did the work that is being timed. */
  expect?: RegExp;
}

/**
 * Median wall milliseconds of whole processes. Contenders take turns in the order given, so that a change in
 * the machine's load falls on all alike. Round 0 warms the caches and is not counted.
 */
export function timeInterleaved<Name extends string>(
  contenders: Record<Name, Contender>,
  rounds: number,
): Record<Name, number> {
  const entries = Object.entries<Contender>(contenders).map(([name, c]) => ({
    name,
    ...c,
    ms: [] as number[],
  }));
  for (let round = 0; round <= rounds; round++) {
    for (const { name, command, expect, ms } of entries) {
      const next = command(round);
      const start = performance.now();
      const { stdout } = run(next);
      if (round > 0) ms.push(performance.now() - start);
      if (expect && !expect.test(stdout)) {
        throw new Error(`${name} (${next.argv.join(" ")}) did not print ${expect}: ${stdout.slice(0, 200)}`);
      }
    }
  }
  return Object.fromEntries(entries.map(({ name, ms }) => [name, median(ms)])) as Record<Name, number>;
}

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const TIME = "/usr/bin/time";

/** Peak resident memory in MB, or NaN where `time` is not installed. */
export function peakMegabytes(command: Command): number {
  if (!existsSync(TIME)) return Number.NaN;
  const bsd = process.platform === "darwin";
  const { stderr } = run({ ...command, argv: [TIME, bsd ? "-l" : "-v", ...command.argv] });
  const line = stderr.split("\n").find((text) => /maximum resident set size/i.test(text));
  return Number(line?.match(/\d+/)?.[0]) / (bsd ? 2 ** 20 : 2 ** 10);
}
