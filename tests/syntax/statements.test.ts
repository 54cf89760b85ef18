import { expect, test } from "vitest";
import { Lines } from "../../src/base/lines";
import { bodyOf, statementsIn, withGuards } from "../../src/syntax/statements";

function guardsOfTarget(text) {
  const lines = new Lines(text);
  const target = statementsIn(lines, { startLine: 1, endLine: lines.count }).find((one) =>
    one.text.includes("target"),
  );
  return target.isComment
    ? "a comment"
    : withGuards(target)
        .map((one) => one.text)
        .reverse();
}

test.each([
  [
    "an else comes with its if",
    `if a:
    one()
elif b:
    two()
else:
    target()`,
    ["if a:", "elif b:", "else:", "target()"],
  ],
  [
    "a condition on several lines is one statement",
    `if (
  a &&
  b(")")
) {
  other();
  target();
}`,
    ['if (a && b(")")) {', "target();"],
  ],
  [
    "a brace on its own line belongs to the line above",
    `while (a)
{
    target();
}`,
    ["while (a) {", "target();"],
  ],
  [
    "the end of a string does not start a docstring",
    `if a:
    text = """
# no comment
"""
    target()`,
    ["if a:", "target()"],
  ],
  [
    "a dereference is no comment",
    `/*
 * A comment.
 */
*target = 1;`,
    ["*target = 1;"],
  ],
  ["an increment ends its statement", "count++\ntarget()", ["target()"]],
  [
    "a comment at the end of a line does not hide the next one",
    "if (a && // Why.\n  b) {\n  target();\n}",
    ["if (a && b) {", "target();"],
  ],
  ["code after a comment on its line is code", "/* Why. */ target();", ["/* Why. */ target();"]],
  ["a cfg belongs to the next statement", "#[cfg(unix)]\ntarget();", ["#[cfg(unix)] target();"]],
  ["a block of its own is no part of the statement above", "other();\n{\n  target();\n}", ["{", "target();"]],
  [
    "a docstring is a comment",
    `def f():
    """First.
    target
    """`,
    "a comment",
  ],
])("%s", (_, text, expected) => {
  expect(guardsOfTarget(text)).toEqual(expected);
});

test.each([
  ["a decorator and a signature", "@cached\ndef f(a):\n    return a", ["return a"]],
  ["a signature on many lines", `function f(\n${"  a,\n".repeat(12)}) {\n  run();\n}`, ["run();", "}"]],
  ["a where clause", "fn f<T>(a: T)\nwhere\n    T: Copy,\n{\n    run();\n}", ["run();", "}"]],
  ["nothing of a function on one line", "function f() { run(); }", ["function f() { run(); }"]],
])("a body leaves out %s", (_, text, body) => {
  const lines = new Lines(text);
  const statements = statementsIn(lines, { startLine: 1, endLine: lines.count });
  expect(bodyOf(statements).map((one) => one.text)).toEqual(body);
});
