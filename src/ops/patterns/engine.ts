// Runs rules within the time limit. The engine is native code that nothing can interrupt, so rules whose cost
// can multiply run in a process of their own.
import { join } from "node:path";
import { Failure } from "../../base/errors";
import { packageRoot } from "../../base/folders";
import { run } from "../../base/processes";
import { TimedOut } from "../../base/time-limit";
import { type Applied, applyRules } from "./apply";
import type { Rule } from "./rule";

export interface Job {
  rules: Rule[];
  language: string;
  text: string;
}

/** What engine-process.ts reads. Each job names its rules by index. */
export interface Batch {
  rules: Rule[];
  jobs: (Omit<Job, "rules"> & { rules: number[] })[];
}

/** `stopBy` walks the tree for each node, and a util can call itself. A bare pattern has neither. */
const canRunAway = (rule: Rule): boolean => !rule.endOf && /"(stopBy|matches)":/.test(JSON.stringify(rule));

export async function applyHere(jobs: Job[]): Promise<Applied[]> {
  const results: Applied[] = [];
  for (const { rules, language, text } of jobs) {
    results.push(await applyRules(rules, language, text));
    // Native trees are freed only between turns of the event loop.
    await new Promise(setImmediate);
  }
  return results;
}

/** One result for each job. */
export async function applyAll(jobs: Job[]): Promise<Applied[]> {
  const rules = [...new Set(jobs.flatMap((job) => job.rules))];
  if (!rules.some(canRunAway)) return applyHere(jobs);
  const batch: Batch = {
    rules,
    jobs: jobs.map((job) => ({ ...job, rules: job.rules.map((rule) => rules.indexOf(rule)) })),
  };
  const { code, stdout, stderr } = await run(
    process.execPath,
    [join(packageRoot, "dist", "js", "patterns.js")],
    {
      cwd: packageRoot,
      input: JSON.stringify(batch),
    },
  ).catch((error) => {
    throw error instanceof TimedOut
      ? new TimedOut("the pattern engine", "nest fewer stopBy: end in the rule")
      : error;
  });
  if (code !== 0) throw new Failure(`the pattern engine failed: ${stderr.trim() || "it crashed"}`);
  return JSON.parse(stdout);
}
