// The process that engine.ts starts: a batch on stdin, and its results on stdout.
import { json } from "node:stream/consumers";
import { messageOf } from "../../base/errors";
import { applyHere, type Batch } from "./engine";
import type { Rule } from "./rule";

async function main(): Promise<void> {
  const { rules, jobs } = (await json(process.stdin)) as Batch;
  const results = await applyHere(
    jobs.map((job) => ({ ...job, rules: job.rules.map((i) => rules[i] as Rule) })),
  );
  process.stdout.write(JSON.stringify(results));
}

main().catch((error) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
