import { expect, test } from "vitest";
import { op, repository } from "../support/ops";

test.each([
  ["after its anchor, on a key or a collection", "&k a: &c [1]\nb: [*k, *c]\n", []],
  ["before its anchor", "a: *x\nb: &x 1\n", ["no anchor x"]],
  ["in a later document", "a: &x 1\n---\nb: *x\n", ["no anchor x"]],
  // Looked up one by one, these would take many minutes.
  ["30,000 times", `- &x 1\n${"- *x\n".repeat(30_000)}`, []],
])("a YAML alias %s", async (_, text, messages) => {
  const { verdict } = await op(repository({}), ["write", "a.yml"], text);
  expect(verdict.errors.map(({ message }) => message)).toEqual(messages);
});
