import { changeSince } from "../base/earlier-states";
import { Exit } from "../base/errors";
import { bullets } from "../base/markdown";
import { projectRoot } from "../base/project";
import { printable } from "../base/text";
import { Workspace } from "../base/workspace";
import { testText } from "../gate/test-text";
import { runTests, suitesOf } from "../gate/tests";
import type { Suite } from "../testing/runner";
import { type Command, jsonResult } from "./command";
import { withSession } from "./session";

const selectionOf = ({ runner, folder, whole, units }: Suite) => ({
  runner,
  folder,
  whole: whole ?? null,
  tests: whole ? [] : [...units].map(([name, reason]) => ({ name, reason })),
});

function selectionText({ runner, folder, whole, units }: Suite): string {
  const head = printable(`${runner} in ${folder}`);
  if (whole) return `${head}: all tests, because ${printable(whole)}`;
  return `${head}:\n${bullets(
    [...units].map(([name, reason]) => `${name}: ${reason}`),
    Infinity,
  )}`;
}

export const test: Command<{ since?: string; list?: boolean; full?: boolean }> = {
  name: "test",
  summary: "Run the tests that your changes can reach, and say which failures are new",
  example: "--since main",
  parameters: [
    { name: "since", placeholder: "REV", help: "the revision that the changes start from (default: HEAD)" },
    { name: "list", type: "flag", help: "print which tests would run and why, and run none" },
    { name: "full", type: "flag", help: "go on after the first failures, and show each whole" },
  ],
  async run({ since = "HEAD", list, full }, context) {
    const workspace = await changeSince(Workspace.open(projectRoot(context.cwd)), since);
    const suites = await withSession(context, (session) => suitesOf({ workspace, session }));
    const isJson = context.format === "json";
    if (list && isJson) return jsonResult({ suites: suites.map(selectionOf) });
    if (!workspace.changed.length && !isJson)
      return {
        output: `Nothing has changed since ${printable(since)}, so no test ran; --since takes an earlier revision.\n`,
      };
    if (list)
      return { output: `${suites.map(selectionText).join("\n") || "No test can reach the change."}\n` };
    const result = await runTests(suites, workspace, { isOnDisk: true, isFull: full });
    const exitCode = result.failed.length ? Exit.rejected : Exit.done;
    return isJson ? { ...jsonResult(result), exitCode } : { output: `${testText(result, full)}\n`, exitCode };
  },
};
