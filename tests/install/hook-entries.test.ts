import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { hooksRunning, ourCommands, withOurHooks, withoutOurHooks } from "../../src/install/hook-entries";

const ours = hooksRunning("x/outline-on-read.sh");
const theirs = '{ "matcher": "Read", "hooks": [{ "type": "command", "command": "mine" }] }';

test.each([
  "{}\n",
  '{"a":1}',
  '{\n  "a": [1, 2]\n}\n',
  `{\r\n\t"hooks": {\r\n\t\t"PreToolUse": [\r\n\t\t\t${theirs}\r\n\t\t]\r\n\t}\r\n}`,
  `{\n  // top\n  "hooks": {\n    "Stop": [${theirs}] // why\n  }, /* more */\n  "z": 1,\n}\n`,
  `{"hooks":{"PostToolUse":[${theirs}]}}`,
])("adding and removing leaves %j as it was, with no backup", (text) => {
  const added = withOurHooks(text, "s", ours);
  expect(parse(added).hooks.SessionStart).toEqual(ours.SessionStart);
  expect(withOurHooks(added, "s", ours)).toBe(added);
  expect(/[^\r]\n/.test(added) && text.includes("\r")).toBe(false);
  expect(withoutOurHooks(added, "s").replace(/^\{\s*\}/, "{}")).toBe(text);
});

test("a handler that the user put beside ours stays", () => {
  const text = '{"hooks":{"Stop":[{"hooks":[{"command":"outline-on-read.sh"},{"command":"mine"}]}]}}';
  expect(withoutOurHooks(text, "s")).toBe('{"hooks":{"Stop":[{"hooks":[{"command":"mine"}]}]}}');
});

test("an older command of ours is replaced, not joined", () => {
  const updated = withOurHooks(withOurHooks("", "s", ours), "s", hooksRunning("y/outline-on-read.sh"));
  expect(ourCommands(updated, "s")).toEqual(["y/outline-on-read.sh"]);
});
