// Given a later commit's subject, does `context` show a function that the commit changed?
import { realpathSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { Clone } from "../history/clone";
import { type CommitQuestion, commitQuestions } from "../lib/commit-questions";
import { AST_LENS } from "../lib/paths";
import { type Command, run } from "../lib/process";
import { createScratch } from "../lib/scratch";
import { median, sum } from "../lib/stats";
import { percent, printTable } from "../lib/table";
import { tokens } from "../lib/tokens";

const USAGE = "context FOLDER... [--codegraph PROGRAM] [--back COMMITS] [--questions N]";
const OFFLINE = {
  CODEGRAPH_TELEMETRY: "0",
  DO_NOT_TRACK: "1",
  CODEGRAPH_NO_DAEMON: "1",
  CODEGRAPH_NO_WATCH: "1",
  CODEGRAPH_NO_DOWNLOAD: "1",
  CODEGRAPH_NO_UPDATE_CHECK: "1",
};

interface Score {
  hasFunction: boolean;
  hasChangedLine: boolean;
  tokens: number;
  ms: number;
}

function score({ functions }: CommitQuestion, command: Command): Score {
  const started = performance.now();
  const { stdout } = run(command);
  const ms = performance.now() - started;
  const shown = (lines: string[]): number => lines.filter((line) => stdout.includes(line)).length;
  const found = functions.filter(
    ({ path, lines }) => stdout.includes(path) && shown(lines) >= Math.min(2, lines.length),
  );
  const hasChangedLine = found.some(({ changed }) => shown(changed));
  return { hasFunction: found.length > 0, hasChangedLine, tokens: tokens(stdout), ms };
}

function cells(scores: Score[]): (string | number)[] {
  const mean = (value: (one: Score) => number | boolean): number =>
    sum(scores.map(value).map(Number)) / scores.length;
  return [
    scores.length,
    percent(mean((one) => one.hasFunction)),
    percent(mean((one) => one.hasChangedLine)),
    Math.round(mean((one) => one.tokens)),
    Math.round(median(scores.map(({ ms }) => ms))),
  ];
}

export async function context(args: string[]): Promise<void> {
  const text = { type: "string" } as const;
  const options = { codegraph: text, back: text, questions: text };
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options });
  if (!positionals.length) throw new Error(`usage: ${USAGE}`);
  const { dir, env } = createScratch();
  const tools: Record<string, { index: string[]; ask: string[]; program: string; env: NodeJS.ProcessEnv }> = {
    context: { program: AST_LENS, index: ["context", "index"], ask: ["context"], env },
  };
  if (values.codegraph)
    tools.codegraph = {
      program: realpathSync(values.codegraph),
      index: ["init"],
      ask: ["explore"],
      env: { PATH: env.PATH, HOME: dir, ...OFFLINE },
    };
  const rows: { project: string; tool: string; scores: Score[] }[] = [];
  for (const folder of positionals.map((one) => realpathSync(one))) {
    const cwd = join(dir, basename(folder));
    run({ argv: ["git", "clone", "--quiet", "--shared", "--no-checkout", folder, cwd] });
    const clone = new Clone(cwd, env);
    const snapshot = clone.git(["rev-parse", "--short", `HEAD~${values.back ?? 200}`]).trim();
    const questions = await commitQuestions(clone, snapshot, Number(values.questions ?? 45));
    clone.checkOut(snapshot);
    const own = Object.entries(tools).map(([tool, { program, index, env }]) => {
      run({ argv: [program, ...index], cwd, env });
      return { project: `${basename(folder)} at ${snapshot}`, tool, scores: [] as Score[] };
    });
    // The tools take turns, so that a change in the machine's load falls on both.
    for (const question of questions)
      for (const [i, { program, ask, env }] of Object.values(tools).entries())
        own[i]?.scores.push(score(question, { argv: [program, ...ask, "--", question.subject], cwd, env }));
    rows.push(...own);
  }
  for (const tool of Object.keys(tools))
    rows.push({ project: "All", tool, scores: rows.flatMap((row) => (row.tool === tool ? row.scores : [])) });
  printTable(
    ["Project", "Tool", "Questions", "A changed function", "A changed line", "Mean tokens", "Median ms"],
    rows.map(({ project, tool, scores }) => [project, tool, ...cells(scores)]),
  );
}
