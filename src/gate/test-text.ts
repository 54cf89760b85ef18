// The result of a test run, in a few lines.
import { codeBlock } from "../base/markdown";
import { someOf } from "../base/message";
import { plural, printable } from "../base/text";
import type { TestResult } from "./tests";

const MAX_EXPLAINED = 3;
const MAX_NAMED = 8;
const MAX_NAMED_OLD = 2;
const MAX_LINES = 12;
const MAX_LINE_LENGTH = 200;
/** A frame of a stack that is not in the project's own code, or a line that only underlines. */
const NOISE =
  /node_modules\/|node:|site-packages\/|<anonymous>\)?$|^\s*at (org\.junit|org\.apache|org\.gradle|java\.|jdk\.|worker\.)|^[\s^~]*$/;

function shortened(message: string): string {
  const lines = message
    .split("\n")
    .filter((line) => !NOISE.test(line))
    .map((line) => printable(line).slice(0, MAX_LINE_LENGTH));
  if (lines.length > MAX_LINES) lines.splice(MAX_LINES / 2, lines.length - MAX_LINES, "…");
  return lines.join("\n");
}

export function testText(
  { passed, failed, failedBefore, isPartial }: TestResult,
  isFull: boolean = false,
): string {
  const explained = failed.slice(0, isFull ? undefined : MAX_EXPLAINED);
  const names = (all: string[], limit: number = MAX_NAMED): string =>
    printable(
      String(
        someOf(
          all.map((name) => name.slice(0, MAX_LINE_LENGTH)),
          isFull ? Infinity : limit,
        ),
      ),
    );
  const rest = failed.slice(explained.length).map(({ name }) => name);
  const details = explained.map(
    ({ name, message }) => `FAILS ${printable(name)}\n${isFull ? message : shortened(message)}`,
  );
  const head = failed.length
    ? `Tests: ${failed.length} newly ${failed.length > 1 ? "fail" : "fails"}, ${passed} passed${isPartial ? "; the rest were not run" : ""}.`
    : `Tests: ${passed} passed, of those that the change can reach.`;
  return [
    passed || failed.length || failedBefore.length ? head : "No test can reach the change.",
    ...(details.length ? [codeBlock(details.join("\n\n"))] : []),
    ...(rest.length ? [`Also new (--full shows why): ${names(rest)}`] : []),
    ...(failedBefore.length
      ? [
          `${plural(failedBefore.length, "test")} failed before the change too: ${names(failedBefore, MAX_NAMED_OLD)}`,
        ]
      : []),
  ].join("\n");
}
