import { expect, test } from "vitest";
import { Lines } from "../../src/base/lines";
import { statementsIn, withGuards } from "../../src/syntax/statements";

function guardsOfTarget(text) {
  const lines = new Lines(text);
  const target = statementsIn(lines, { startLine: 1, endLine: lines.count }).find((one) => one.text.includes("target"));
  return target.isComment ? "a comment" : withGuards(target).map((one) => one.text).reverse();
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
    ['if ( a && b(")") ) {', "target();"],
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
