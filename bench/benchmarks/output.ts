// How much `ast-lens run` saves on the logs of real tools, and whether each planted failure survives.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { groupBy } from "../../src/base/maps";
import { writeFile } from "../lib/files";
import { AST_LENS } from "../lib/paths";
import { run } from "../lib/process";
import { createScratch, type Scratch } from "../lib/scratch";
import { median, sum } from "../lib/stats";
import { percent, printList, printTable } from "../lib/table";
import { CASES, type Case } from "../output/cases";
import { factsIn } from "../output/projects";
import { publishedCases } from "../output/published";
import { record, withTools } from "../output/record";

const LONG_BYTES = 3000;

interface Result {
  tool: string;
  command: string;
  fails: boolean;
  bytes: number;
  saving: number;
  facts: number;
  lost: string[];
}

/** A script of the tool's name prints the log, so that `run` sees the command that made it. */
function replay(command: string, log: string, { dir, env }: Scratch): string {
  const [program = "", ...args] = command.split(" ");
  const script = join(dir, "replay", program);
  writeFile(script, '#!/bin/sh\nexec cat "$LOG"\n', 0o755);
  return run({ argv: [AST_LENS, "run", "--", script, ...args], cwd: dir, env: { ...env, LOG: log } }).stdout;
}

function measure(subject: Case, scratch: Scratch): Result[] {
  const { tool, commands, fails, evidence } = subject;
  return record(subject, scratch).flatMap((log, at) => {
    const command = commands[at] as string;
    const full = readFileSync(log, "utf8");
    const bytes = Buffer.byteLength(full);
    if (bytes <= LONG_BYTES) return [];
    const short = replay(command, log, scratch);
    const facts = fails ? [...factsIn(stripVTControlCharacters(full), evidence)] : [];
    if (fails && !facts.length)
      throw new Error(`${command} failed, but not at the planted fault: see ${log}`);
    // Whole facts where they can be told apart, so that line 12 does not pass for line 1.
    const kept = evidence ? new Set(facts.filter((fact) => short.includes(fact))) : factsIn(short);
    const lost = facts.filter((fact) => !kept.has(fact)).map((fact) => `${command}: ${fact}`);
    return {
      tool,
      command,
      fails,
      bytes,
      saving: 1 - Buffer.byteLength(short) / bytes,
      facts: facts.length,
      lost,
    };
  });
}

function row(title: string, results: Result[]): (string | number)[] {
  const saved = (some: Result[]): string => percent(median(some.map(({ saving }) => saving)));
  const facts = sum(results.map((result) => result.facts));
  return [
    title,
    results.length,
    saved(results),
    saved(results.filter(({ fails }) => !fails)),
    saved(results.filter(({ fails }) => fails)),
    facts ? `${facts - results.flatMap(({ lost }) => lost).length} of ${facts}` : "-",
  ];
}

export function output(): void {
  const made = createScratch();
  const scratch = { ...made, env: withTools(made.env) };
  const own = CASES.flatMap((subject) => measure(subject, scratch));
  const published = publishedCases().flatMap((subject) => measure(subject, scratch));
  const all = [...own, ...published];
  printTable(
    ["Tool", "Command", "Fails", "Bytes", "Saved"],
    all.map(({ tool, command, fails, bytes, saving }) => [
      tool,
      command,
      fails ? "yes" : "",
      bytes,
      percent(saving),
    ]),
  );
  printTable(
    ["Tool", "Long logs", "Median saved", "Passing", "Failing", "Facts kept"],
    [
      ...[...groupBy(own, ({ tool }) => tool)].map(([tool, results]) => row(tool, results)),
      row("All of the above", own),
      row("Published packages", published),
    ],
  );
  printList(
    "Lost",
    all.flatMap(({ lost }) => lost),
  );
}
