import { join } from "node:path";
import { expect, test } from "vitest";
import { madeUp } from "../../src/checking/error-code";
import { spellOut } from "../../src/cli/subject";
import { ask } from "../../src/commands/ask";
import { op } from "../../src/commands/op";
import { describeError } from "../../src/gate/errors";
import { repository } from "../support/ops";
import { astLens, checkout } from "../support/project";

const files = {
  "src/core/ledger.ts":
    "export class Ledger {\n  post(n: number) {\n    return round(n);\n  }\n}\n\nexport function round(n: number) {\n  return n;\n}\nexport const twice = 1;\n",
  "src/main.ts": "export const twice = 2;\n",
  "src/nest.ts":
    "export function outer() {\n  function inner() {\n    return 1;\n  }\n  function odd() {}\n}\n",
  "src/a:b.ts": "export const odd = 3;\n",
  "README.md": "# round\n\n# Usage\n",
};
const LEDGER = "src/core/ledger.ts";
const run = (line, folder = ".") => astLens(join(repository(files), folder), ...line.split(" "));

// biome-ignore format: a table
test.each([
  [`show ${LEDGER}:round`, `== ${LEDGER}:7–9 round`],
  [`show ${LEDGER}:Ledger::post round`, ":7–9 round"],
  [`show ${LEDGER}:3`, ":2–4 Ledger.post"],
  [`show ${LEDGER}:1–5`, ":1–5 Ledger"],
  [`show ${LEDGER}:8:3`, ":7–9 round"],
  ["show round", `== ${LEDGER}:7–9 round`],
  ["show inner", "== src/nest.ts:2–4 outer.inner"],
  ["show src/nest.ts:3", ":2–4 outer.inner"],
  ["show Ledger.post", ":2–4 Ledger.post"],
  ["show src/a:b.ts odd", "odd = 3"],
  ["show ledger.ts round", `== ${LEDGER}:7–9 round`],
  ["callers round", `${LEDGER}:3 Ledger.post`],
  ["trace post round", "Ledger.post"],
  [`trace ${LEDGER} post ${LEDGER} round`, "Ledger.post"],
  [`op rename-symbol ${LEDGER}:round floor`, `ast-lens op rename-symbol! ${LEDGER} round floor t`],
  ["op rename-symbol round floor", `ast-lens op rename-symbol! ${LEDGER} round floor t`],
  ["op rename-symbol! Ledger.post record --now", `- ${LEDGER} (+1 −1)`],
  ["help show", "Usage: ast-lens show "],
  ["help op edit", "Usage: ast-lens op edit [options] FILE|GLOB --old TEXT --new TEXT"],
  ["task --help", "ast-lens task kill ID "],
  ["op --help", "\n\nPattern intents:\n- field-shorthand "],
  ["search zzzzzz src/core", "No symbol in src/core has"],
  ["--help", "\n\nFollow calls:\n  refs "],
])("%s is understood", async (line, expected) => {
  expect(await run(line)).toMatchObject({ code: 0, stdout: expect.stringContaining(expected) });
});

// biome-ignore format: a table
test.each([
  ["serach x", 'unknown command "serach"; did you mean ast-lens search?'],
  ["rename! a b", "did you mean ast-lens op rename-symbol!?"],
  ["undo", "did you mean ast-lens op undo?"],
  ["src/main.ts", "did you mean ast-lens outline src/main.ts?"],
  ["zzzzzz", 'unknown command "zzzzzz"; see ast-lens --help'],
  ["op rename a b c", "did you mean rename-symbol?"],
  ["op histroy", "did you mean history?"],
  ["op zzzzzz", 'unknown op "zzzzzz"; see ast-lens op list'],
  ["outline --json src", "did you mean --format json?"],
  ["outline --buget 1 src", "did you mean --budget?"],
  [`op delete-symbol ${LEDGER} round --now`, "use ast-lens op delete-symbol!"],
  ["op undo! c1 --now", "needs no token, so leave it out"],
  ["uninstall claude", "put --agent before it"],
  ["uninstall --agent x", "must be claude, codex, gemini, opencode, pi, cursor or copilot, not"],
  ["op undo!", "missing ID (the change, from op history)"],
  ["op delete-symbol! twice --now", "twice is declared in 2 files"],
  ["op delete-symbol! odd --now", "odd is declared in 2 files"],
  ["op delete-symbol! Usage --now", "Usage: no such file or symbol"],
  ["op rename-symbol! nope.ts round --now", "missing NEW"],
  ["op rename-symbol! round --now", "missing NEW"],
  [`refs round ${LEDGER}`, "round: no such file or folder; the order is ast-lens refs FILE SYMBOL"],
  ["grep src round", "the order is ast-lens grep REGEX [PATH...]"],
  ["search round number", "or put several words in quotes"],
  ["search round a number", "it takes QUERY [PATH], and one with spaces needs quotes"],
  ["refs ledger.ts round", `ledger.ts: no such file or folder; did you mean ${LEDGER}?`],
  ["refs ledger.ts:round", `did you mean ${LEDGER}?`],
  ["refs ledger.ts", `did you mean ${LEDGER}?`],
  ["show nope.ts round", "nope.ts: no such file; check the path"],
  [`outline ${LEDGER}:round`, `give ${LEDGER} alone`],
  ["refs twice", `twice is declared in 2 files; name one before it: ${LEDGER}, src/main.ts`],
  ["refs nothing", "nothing: no such file or symbol; find it with ast-lens search"],
  [`refs ${LEDGER}:4-8`, "no one symbol holds lines 4–8"],
])("%s is answered with the next step", async (line, expected) => {
  expect(await run(line)).toMatchObject({ code: 2, stderr: expect.stringContaining(expected) });
});

test.each([
  ["refs src/main.ts twice", "did you mean ../main.ts?"],
  ["op delete-symbol src/main.ts twice", "did you mean ../main.ts?"],
  ["refs twice", "ledger.ts, ../main.ts"],
])("from a subfolder, %s names paths as they are typed there", async (line, expected) => {
  expect((await run(line, "src/core")).stderr).toContain(expected);
});

test("a command that takes no arguments shows no example", async () => {
  expect((await run("mcp --help")).stdout).not.toContain("Example");
});

test("a file too short for an outline is told how to get one", async () => {
  expect((await run("outline src/main.ts")).stderr).toMatch(/read it whole, or pass --threshold 0$/);
});

test.each([
  ["a.go", madeUp("undefined"), "undefined: err", "a.go:1:2 undefined: err"],
  ["a.go", madeUp("too-many"), "too many arguments", "a.go:1:2 too many arguments"],
  ["a.ts", "TS2304", "Cannot find name 'x'.", "a.ts:1:2 TS2304 Cannot find name 'x'."],
])("an error in %s shows %s only if the compiler gave it", (path, code, message, expected) => {
  expect(describeError({ path, line: 1, column: 2, code, message })).toBe(expected);
});

test.each([
  [op.find("write!", checkout), ["src/new:name.txt"]],
  [ask, ["And in src/main.ts: why?"]],
])("a colon that parts no file from a symbol is kept (%#)", async (command, words) => {
  expect(await spellOut(await command, words, checkout)).toEqual(words);
});
