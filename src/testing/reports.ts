// What a test runner says of its run.
import { readFileSync } from "node:fs";
import { Parser } from "htmlparser2";
import { attempt } from "../base/errors";
import type { Finished } from "../base/processes";
import type { FailedTest, Outcome } from "./runner";

const TAIL_LINES = 25;

/** The name of the failure that stands for a run which reported none, as when its build fails. */
export const WHOLE_RUN = "the run as a whole";

export type TestCase = Record<string, string | undefined>;

/** Adds up reports in JUnit's XML. `identify` gets a test case's attributes. */
export function readJUnit(
  files: string[],
  identify: (test: TestCase) => Omit<FailedTest, "message">,
): Outcome {
  const outcome: Outcome = { passed: 0, failed: [] };
  let test: { attributes: TestCase; isSkipped?: boolean; summary?: string; text: string } | undefined;
  let isInFailure = false;
  const suites: string[] = [];
  for (const file of files)
    new Parser(
      {
        onopentag(name, attributes) {
          isInFailure = name === "failure" || name === "error";
          if (name === "testsuite") suites.push(attributes.name ?? "");
          if (name === "testcase")
            test = { attributes: { ...attributes, suites: suites.join(" > ") }, text: "" };
          else if (test && name === "skipped") test.isSkipped = true;
          else if (test && isInFailure) test.summary = attributes.message ?? "";
        },
        ontext(text) {
          if (test && isInFailure) test.text += text;
        },
        onclosetag(name) {
          isInFailure = false;
          if (name === "testsuite") suites.pop();
          if (name !== "testcase" || !test) return;
          const { attributes, isSkipped, summary, text } = test;
          if (summary !== undefined)
            outcome.failed.push({ ...identify(attributes), message: text.trim() || summary });
          else if (!isSkipped) outcome.passed++;
          test = undefined;
        },
      },
      { xmlMode: true },
    ).end(attempt(() => readFileSync(file, "utf8")));
  return outcome;
}

/** A run that failed must show as a failure, also if it blames no test. */
export function withExit(outcome: Outcome, { code, stdout, stderr }: Finished): Outcome {
  if (code === 0 || outcome.failed.length) return outcome;
  const tail = `${stdout}\n${stderr}`.trim().split("\n").slice(-TAIL_LINES).join("\n");
  return { ...outcome, failed: [{ name: WHOLE_RUN, message: tail }] };
}
