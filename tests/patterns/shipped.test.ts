import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { findOp } from "../../src/ops/invoke";
import { planned, workspaceOf } from "../ops/planning";
import { lacks, repository } from "../support/ops";
import { astLens, project } from "../support/project";
import "../toolchains/python-program";

async function applied(name, file, text) {
  const op = await findOp(name, workspaceOf({}).root);
  const { texts, warnings = [] } = await planned(op, { [file]: text }, { paths: [file] });
  return { text: texts[file] ?? text, listed: warnings.join("\n") };
}

const output = (command, input) => execFileSync(command, ["-"], { input, encoding: "utf8" });
const program = (body) => `function main(p) {\n${body}\n}\nmain(1);\n`;
const printing = (bodies) =>
  `const out = (value) => process.stdout.write(value + "\\n");\n${bodies.map((body) => `{\n${program(body)}}\n`).join("")}`;

describe("no-var", () => {
  const safe = [
    "var a = 1, b = a + 1; out(b);",
    "var a; a = 2; out(a);",
    "var { a, k: [b] } = { a: 1, k: [2] }; out(a + b);",
    "var { a = 1, ...rest } = { k: 2 }; out(a + rest.k);",
    "for (var i = 0; i < 2; i++) { var twice = i * 2; out(twice); }",
    "for (var k in { a: 1 }) out(k);",
    "var f = function (n) { var m = n - 1; return n ? f(m) : `a\n  b`; }; out(f(2));",
    "var a = 1; out(g()); function g() { return a; }",
  ];
  const unsafe = [
    "if (p) { var a = 1; } out(a);",
    "if (p) { var b = 0, a = 1; } out(({ a }).a);",
    "for (var i = 0; i < 2; i++); out(i);",
    "for (var k of [1]); out(k);",
    "var p; out(p);",
    "try { throw 1; } catch (e) { var e = 2; out(e); }",
    "out(a); var a = 1;",
    "var a = a || 1; out(a);",
    "var b = a, a = 1; out(b);",
    "var { a = b, b } = {}; out(a);",
    "for (var k of [k]) out(k);",
    "out(g()); var a = 1; function g() { return a; }",
    "var a = g(); function g() { return h(); } function h() { return a; } out(a);",
    "var a = 1; var a = 2; out(a);",
    "var a = 1; { var a = 2; } out(a);",
    "var a = 1; for (var a of [2]); out(a);",
    "var a = 1; function a() {} out(a);",
    "const fs = []; for (var i = 0; i < 2; i++) fs.push(() => i); out(fs[0]());",
    "const fs = []; for (var k of [1, 2]) fs.push(() => k); out(fs[0]());",
    "const fs = []; for (const k of [1, 2]) { var v = k; fs.push({ m() { return v; } }); } out(fs[0].m());",
    "for (const k of [1, 0]) { var seen; if (k) seen = k; out(seen); }",
    "switch (p) { case 0: var a = 1; case 1: a = 2; out(a); }",
    "out(undefined); var undefined;",
    "if (p) var a = 1;",
    "for (; !p; ) var a = 1;",
  ];

  it.each(["a.js", "a.ts", "a.tsx"])("replaces the safe ones in %s", async (file) => {
    const before = printing(safe);
    expect((await applied("no-var", file, before)).text).toBe(before.replaceAll("var ", "let "));
  });

  it.each([...unsafe, "{ var a = 1; } out(eval('a'));"])("leaves and lists %s", async (body) => {
    const expected = { text: program(body), listed: expect.stringContaining("a.js:2: ") };
    expect(await applied("no-var", "a.js", program(body))).toEqual(expected);
  });

  it.each([
    ["var a = 1;\nif (a) f(a);\nfunction f() { return a; }\n", true],
    ["declare const z: 1;\nvar a = z;\n", true],
    ["if (true) { var a = 1; }\nf(a);\n", false],
    ["g(); var a = 1; function g() { return a; }\n", false],
    ["g(); var a = 1; export function g() { return a; }\n", false],
    ["var a = 1;\nf(window.a);\n", false],
    ["var exports = (module.exports = {});\n", false],
  ])("at the top level of %j", async (before, isSafe) => {
    expect((await applied("no-var", "a.ts", before)).text).toBe(
      isSafe ? before.replace("var ", "let ") : before,
    );
  });

  it("leaves ambient declarations", async () => {
    const text = "declare var a: 1;\ndeclare global { var b: 1; }\n";
    expect((await applied("no-var", "a.ts", text)).text).toBe(text);
  });

  it("keeps what a program prints", () =>
    expectSameOutput(process.execPath, "a.js", "no-var", printing([...safe, ...unsafe])));
});

// Work that grew with the square of the places would take minutes here.
it.each([
  ["no-var", "a.js", "", "var aN = N; function fN() { var b = aN; }\n", /var /],
  ["remove-console", "a.js", "", "function fN() { console.log(N); }\n", /console/],
  ["no-object-base", "a.py", "", "class AN(object):\n    pass\n", /object/],
  ["use-any", "a.go", "package a\n", "func fN(a interface{}) {}\n", /interface/],
])("%s takes on thousands of places in one file", async (name, file, head, line, old) => {
  const lines = Array.from({ length: 4000 }, (_, i) => line.replaceAll("N", i));
  expect((await applied(name, file, head + lines.join(""))).text).not.toMatch(old);
});

it("remove-console keeps all but the logging", async () => {
  const before = printing([
    "if (!p) console.debug('log');\nout('unconditional');",
    "if (p) console.log('log'); else out('never');",
    "let i = 0; console.log('log', i++); out(i);",
    "let a = [1]\nconsole.log('log')\n;[2].forEach(out)",
    "let a = [1]\nconsole.log('log');\n// Why\n[3].forEach(out)",
    "console.info('log', p);\nout(4);",
  ]);
  const { text, listed } = await applied("remove-console", "a.js", before);
  expect(text.match(/console\./g)).toHaveLength(3);
  expect(listed).toContain("side effect");
  const unlogged = (code) => output(process.execPath, code).replace(/^log.*\n/gm, "");
  expect(unlogged(text)).toBe(unlogged(before));
});

async function expectSameOutput(command, file, name, before) {
  const { text } = await applied(name, file, before);
  expect(text).not.toBe(before);
  expect(output(command, text)).toBe(output(command, before));
}

it.each([
  ["object-shorthand", "const a = 1, __proto__ = { b: 2 }; console.log({ a: a, __proto__: __proto__ }.b);"],
  ["strict-typeof", "console.log(typeof 1 == 'number', 'string' != typeof 1, 1 == '1');"],
  ["no-double-negation", "if (!!'a') console.log(!!'a');"],
])("%s keeps what a program prints", (name, text) => expectSameOutput(process.execPath, "a.js", name, text));

it.skipIf(lacks("python3")).each([
  ["not-in", "print(not 1 in [1], not 1 in [2] in [[2]], not 1 not in [1], not 1 in [1] == [2])\n"],
  ["is-not", "a = None\nprint(not a is None, not a is not None, not a is a is True)\n"],
  ["no-object-base", "class A(object):\n    pass\nprint(A.__mro__)\n"],
])("%s keeps what a program prints", (name, text) => expectSameOutput("python3", "a.py", name, text));

const RUNNERS = {
  "main.go": (cwd) => execFileSync("go", ["run", "main.go"], { cwd, encoding: "utf8" }),
  "main.rs": (cwd) => {
    execFileSync("rustc", ["main.rs"], { cwd, stdio: "pipe" });
    return execFileSync(join(cwd, "main"), { encoding: "utf8" });
  },
};

it.skipIf(lacks("go", "rustc")).each([
  [
    "main.go",
    ["use-any", "use-replace-all"],
    'package main\n\nimport (\n\t"fmt"\n\t"strings"\n)\n\nfunc main() {\n\tv := []interface{}{strings.Replace("aa", "a", "b", -1), strings.Replace("aa", "a", "b", 1)}\n\tfmt.Printf("%T %v", v, v)\n}\n',
  ],
  [
    "main.rs",
    ["field-shorthand", "no-static-lifetime"],
    'const A: &\'static str = "a";\nstruct P { x: u8, y: u8 }\nfn main() {\n    let (x, y) = (1, 2);\n    let (p, q) = (P { x: x, y: y }, P { x: y, y: x });\n    print!("{} {} {} {} {}", A, p.x, p.y, q.x, q.y);\n}\n',
  ],
])("the intents for %s keep what it prints", async (file, names, before) => {
  let after = before;
  for (const name of names) {
    const { text } = await applied(name, file, after);
    expect(text).not.toBe(after);
    after = text;
  }
  expect(RUNNERS[file](project({ [file]: after }))).toBe(RUNNERS[file](project({ [file]: before })));
});

it("every shipped intent loads, and passes its examples", async () => {
  expect(await astLens(repository(), "op", "test-patterns")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/no-var: \d+ passed/),
  });
});
