import { expect, test, vi } from "vitest";
import { regexOption } from "../../src/base/parameters";
import { run } from "../../src/base/processes";
import { astLens, project } from "../support/project";

test("a user's regex with nested repeats ends", () => {
  expect(regexOption("--grep", "^(\\w+ ?)+$", "m").test(`${"a".repeat(80)}!`)).toBe(false);
});

test.each(["99999999", "-1"])("AST_LENS_TIMEOUT=%s does not end a program at once", async (seconds) => {
  vi.stubEnv("AST_LENS_TIMEOUT", seconds);
  expect(await run("sleep", ["0.1"], { cwd: project() })).toMatchObject({ code: 0 });
});

test.each([
  ["files", ["files"]],
  ["grep", ["grep", "x", "--glob"]],
  ["match", ["match", "x"]],
  ["edit", ["op", "edit", "--old", "x", "--new", "y"]],
])("the time limit ends a glob that runs away in %s", async (_name, argv) => {
  vi.stubEnv("AST_LENS_TIMEOUT", "1");
  const dir = project({ [`${"a".repeat(80)}.js`]: "x" });
  expect(await astLens(dir, ...argv, `${"*a".repeat(16)}*b`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("matching a glob timed out after 1 s"),
  });
});

test("the time limit ends a glob that runs away in a Python project's settings", async () => {
  vi.stubEnv("AST_LENS_TIMEOUT", "5");
  const file = `${"a".repeat(80)}.py`;
  const dir = project({
    [file]: "x = 1\n",
    "pyproject.toml": `[tool.mypy]\nfiles = ["${"*a".repeat(16)}*b"]\n`,
  });
  expect(await astLens(dir, "op", "edit", file, "--old", "1", "--new", "1 + ''")).toMatchObject({
    code: 4,
    stderr: expect.stringContaining("timed out after 5 s"),
  });
});

test("the time limit ends the pattern engine", async () => {
  vi.stubEnv("AST_LENS_TIMEOUT", "1");
  const dir = project({
    "a.js": "log(a);\n".repeat(2000),
    ".ast-lens/patterns/slow.yml": `id: slow
language: JavaScript
rule:
  pattern: log($A)
  inside:
    stopBy: end
    has:
      stopBy: end
      inside: { stopBy: end, has: { stopBy: end, kind: debugger_statement } }
fix: ""
`,
  });
  expect(await astLens(dir, "op", "slow", "a.js")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("the pattern engine timed out after 1 s"),
  });
});
