// Each program prints the same before and after the intent.
import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { Session } from "../../src/base/session";
import { Workspace } from "../../src/base/workspace";
import { findOp, invocationOf, invoke } from "../../src/ops/invoke";
import { lacks, repository } from "../support/ops";
import { astLens } from "../support/project";

async function applied(name, path, source) {
  const root = repository({ [path]: source });
  const invocation = invocationOf(await findOp(name, root), { paths: [path] }, root);
  const { workspace, warnings } = await invoke(invocation, {
    workspace: Workspace.open(root),
    session: new Session(),
  });
  return { text: workspace.read(path), warnings };
}

function outputOf(program, flag, source) {
  const { stdout, status } = spawnSync(program, [flag, source], { encoding: "utf8" });
  expect([status, stdout === ""], source).toEqual([0, false]);
  return stdout;
}
const js = (source) =>
  outputOf(process.execPath, "-e", `const say = (...a) => process.stdout.write(a + ";");\n${source}`);

describe("no-var", () => {
  test.each([
    "function f() { var a = 1; a++; return a; } say(f());",
    "var a = 1;\nif (a) say(a);\na++;\nfunction f() { return a; }\nsay(f());",
    "var total = 0;\nfor (var i = 0; i < 3; i++) total += i;\nsay(total);",
    "for (var k of [1, 2]) { var v = k * 2; say(v); }",
    "function f() { for (var i = 0; i < 2; i++) say(i); } f();",
  ])("changes %s", async (source) => {
    const { text } = await applied("no-var", "a.js", source);
    expect(text).not.toContain("var ");
    expect(js(text)).toBe(js(source));
  });

  test.each([
    "if (true) { var a = 1; } say(a);",
    "say(typeof a, a); var a = 1;",
    "function f() { say(g()); var a = 1; function g() { return a; } } f();",
    "const l = []; for (var i = 0; i < 2; i++) l.push(() => i); say(l[0]());",
    "const l = []; for (const k of [1, 2]) { var v = k; l.push(() => v); } say(l[0]());",
    "for (var i = 0; i < 2; i++) {} say(i);",
    "for (const k of [1, 2]) { var v; say(v); v = k; }",
    "var a = 1; var a = 2; say(a);",
    "function f(a) { var a = a || 1; return a; } say(f());",
    "switch (2) { case 1: var a = 1; case 2: say(a); }",
    "if (true) var a = 1; say(1);",
    "var a = a || 1; say(a);",
    "say(g()); var a = 1; function g() { return a; }",
    "try { var a = 1; } catch {} say(a);",
  ])("leaves and lists %s", async (source) => {
    expect(await applied("no-var", "a.js", source)).toEqual({
      text: source,
      warnings: expect.arrayContaining([expect.stringContaining("a.js:1")]),
    });
  });
});

test.each([
  ["remove-console", "const x = false;\nif (x) console.log(1);\nsay(2);", true],
  [
    "remove-console",
    "const x = false;\nif (x) say(1); else console.error(1);\nconsole.error(x);\nsay(2);",
    true,
  ],
  ["remove-console", "let i = 0;\nconsole.error(i++);\nsay(i);", false],
  ["no-double-negation", "if (!!'a') say(!!0);", true],
  ["strict-typeof", "say(typeof 1 == 'number');", true],
  ["object-shorthand", "const a = 1; say(JSON.stringify({ a: a }));", true],
])("%s on %j", async (name, source, changes) => {
  const { text } = await applied(name, "a.js", source);
  expect([text !== source, js(text)]).toEqual([changes, js(source)]);
});

test.skipIf(lacks("python3")).each([
  ["not-in", "print(not 1 in [1], not 2 in [1] and True)\n"],
  ["is-not", "a = None\nprint(not a is None)\n"],
  ["no-object-base", "class A(object):\n    pass\nprint(A.__bases__)\n"],
])("%s on %j", async (name, source) => {
  const { text } = await applied(name, "a.py", source);
  expect([text !== source, outputOf("python3", "-c", text)]).toEqual([
    true,
    outputOf("python3", "-c", source),
  ]);
});

test("every shipped intent loads, and passes its examples", async () => {
  expect(await astLens(repository(), "op", "test-patterns")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/no-var: \d+ passed/),
  });
});
