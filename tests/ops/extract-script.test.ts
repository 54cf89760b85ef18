import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { extracted } from "./extracting";
import { failure } from "./planning";
import "../toolchains/typescript-compiler";

async function outputOf(code) {
  const logged = [];
  await runInNewContext(code, { log: (...values) => logged.push(JSON.stringify(values)) });
  return logged;
}

test.each([
  [
    "inputs and outputs",
    "function f(a, b = 2) {\n>  const c = a + b;\n>  const d = { c };\n>  const e = 1;\n  return [c, d];\n}\nlog(f(0), f(3));\n",
    "const { c, d } = part(a, b);",
  ],
  [
    "new and old results",
    "function f(a, b = 2) {\n>  let c = 1;\n>  [a, { b }] = [5, { b: a }];\n  c++;\n  return [a, b, c];\n}\nlog(f(0), f(3));\n",
    "let c;\n  ({ a, b, c } = part(a, b));",
  ],
  [
    "a back edge",
    "function f(a, b = 2) {\n  for (let i = 0; i < 3; i++) {\n>    b += i;\n>    log(b);\n  }\n}\nlog(f(0), f(3));\n",
    "b = part(b, i);",
  ],
  [
    "a first value",
    "function f(a, b = 2) {\n  let c;\n>  if (a) c = 1;\n  return c;\n}\nlog(f(0), f(3));\n",
    "c = part(a);",
  ],
  [
    "a hoisted var",
    "function f(a, b = 2) {\n  log(c);\n>  if (a) { var c = 1; }\n  return c;\n}\nlog(f(0), f(3));\n",
    "var c = part(a);",
  ],
  [
    "a var that a loop keeps",
    "function f(a, b = 2) {\n  for (const i of [1, 2]) {\n>    var c = (c ?? 0) + i;\n>    log(c);\n  }\n}\nlog(f(0), f(3));\n",
    "var c = part(i, c);",
  ],
  [
    "a var declared again",
    "function f(a, b = 2) {\n  var i = 9;\n>  for (var i = 0; i < a; i++) log(i);\n  return i;\n}\nlog(f(0), f(3));\n",
    "i = part(a);",
  ],
  [
    "arguments",
    "function f(a, b = 2) {\n>  a = 7;\n>  log(arguments.length, arguments[0]);\n}\nlog(f(0), f(3));\n",
    "const part = () => {",
  ],
  [
    "a catch that reads",
    "function f(a, b = 2) {\n  try {\n>    b = 5;\n>    a.x.y;\n  } catch {}\n  return b;\n}\nlog(f(0), f(3));\n",
    "  function part() {",
  ],
  [
    "an earlier closure",
    "function f(a, b = 2) {\n  const g = () => b;\n>  b = 5;\n>  log(g());\n}\nlog(f(0), f(3));\n",
    "  function part() {",
  ],
  [
    "a closure that outlives",
    "function f(a, b = 2) {\n>  const g = () => b;\n  b = 5;\n  return g();\n}\nlog(f(0), f(3));\n",
    "const g = part();",
  ],
  [
    "a variable that is not ready",
    "function f(a, b = 2) {\n>  const g = () => c;\n  const c = 5;\n  return g();\n}\nlog(f(0), f(3));\n",
    "const g = part();",
  ],
  [
    "a hoisted function that runs early",
    "function f(a, b = 2) {\n  g(0);\n  const c = 5;\n  function g(x) {\n>    if (x) log(c);\n  }\n  g(1);\n}\nlog(f(0), f(3));\n",
    "part(x);",
  ],
  [
    "returns on all paths",
    "function f(a, b = 2) {\n  if (b) {\n>    switch (a) { case 0: return 1; default: try { return 2; } finally { log(3); } }\n  }\n  return 4;\n}\nlog(f(0), f(3));\n",
    "return part(a);",
  ],
  ["a tail", "function f(a, b = 2) {\n>  if (a) return 1;\n}\nlog(f(0), f(3));\n", "return part(a);"],
  [
    "jumps within",
    "function f(a, b = 2) {\n>  x: for (;;) { while (true) break x; }\n  return a;\n}\nlog(f(0), f(3));\n",
    "part();",
  ],
  [
    "a template",
    "function f(a, b = 2) {\n  if (b) {\n>    // why\n>    log(`x\n>    y`); // how\n  }\n}\nlog(f(0), f(3));\n",
    "  // why\n  log(`x\n    y`); // how\n}",
  ],
  [
    "a promise as a result",
    "async function f() {\n>  await 0;\n>  const p = Promise.resolve(1);\n  log(typeof p);\n}\nf();\n",
    "const { p } = await part();",
  ],
  [
    "a method",
    "class A {\n  static #k = 1;\n  static m(a) {\n>    log(this.#k + a);\n  }\n}\nA.m(1);\n",
    "static part(a) {",
  ],
  [
    "super in an object",
    "const o = { m() {\n>  log(super.toString());\n} };\no.m();\n",
    "const part = () => {",
  ],
  ["this in a function", "function A(a) {\n>  this.a = a\n}\nlog(new A(1))\n", "part.call(this, a)\n"],
  [
    "a strict class",
    "class A {\n  m(o) {\n>    try { o.x = 1; } catch { log('strict'); }\n  }\n}\nnew A().m(Object.freeze({}));\n",
    "'use strict';",
  ],
  [
    "no semicolons",
    "function f(a, b) {\n  log(a)\n>  a++\n>  b++\n  ;[a].map(log)\n  log(b)\n}\nf(1, 2)\n",
    ";({ a, b } = part(a, b))",
  ],
  ["the file's top", "let a = 1;\n>const b = a + 1;\n>a++;\nlog(a, b);\n", "const b = part();"],
  [
    "tabs and CRLF",
    "function f(a) {\r\n>\tlog(a);\r\n}\r\nf(1);\r\n",
    "function part(a) {\r\n\tlog(a);\r\n}",
  ],
])("keeps the behaviour with %s", async (_, marked, expected) => {
  const { before, after } = await extracted("a.js", marked);
  expect(after).toContain(expected);
  expect(await outputOf(after)).toEqual(await outputOf(before));
});

test.each([
  ["function* f() {\n>  yield 1;\n}\n", "generator"],
  [
    "function f(a, b = 2) {\n  for (;;) {\n>    if (a) break;\n  }\n}\nlog(f(0), f(3));\n",
    "leaves the range",
  ],
  ["function f(a, b = 2) {\n>  if (a) return 1;\n  return 2;\n}\nlog(f(0), f(3));\n", "only some paths"],
  ["function f(a, b = 2) {\n>  eval('a');\n}\nlog(f(0), f(3));\n", "any variable"],
  ["function f(a, b = 2) {\n  g();\n>  function g() {}\n}\nlog(f(0), f(3));\n", "before the call returns"],
  [
    "function f(a, b = 2) {\n>  const c = 1;\n>  g();\n  function g() { log(c); }\n}\nlog(f(0), f(3));\n",
    "before the call returns",
  ],
  [
    "function f(a, b = 2) {\n>  let c = 1;\n>  const g = () => c++;\n  g();\n  return c;\n}\nlog(f(0), f(3));\n",
    "closure",
  ],
  ["function f(a) {\n>  if (a) { function g() {} }\n  g();\n}\n", "hoisted out of its block"],
  ["function f({ part }) {\n>  log(1);\n  return { part };\n}\n", "already uses part"],
  [">export const a = 1;\n", "top level"],
  ["class A extends B {\n  constructor() {\n>    super();\n  }\n}\n", "constructor"],
  ["function f(a, b = 2) {\n>  using r = a;\n  log(1);\n}\nlog(f(0), f(3));\n", "disposed"],
  ["async function f() {\n  try {\n>    await 0;\n>    return g();\n  } catch {}\n}\n", "awaited"],
  [">'use strict';\nlog(1);\n", "directive"],
])("refuses %j", async (marked, why) => {
  await expect(extracted("a.js", marked)).rejects.toMatchObject(failure(why, 1));
});

test("refuses a reserved word as the name", async () => {
  await expect(extracted("a.js", ">f();\n", { name: "class" })).rejects.toMatchObject(failure("reserved", 1));
});

test.each([
  [
    "type parameters",
    "export function f<K, T extends K[], U>(a: T, u: U, n?: number): T {\n>  log(n);\n>  return a;\n}\n",
    "function part<K, T extends K[]>(a: T, n: number | undefined): T {",
  ],
  [
    "a narrowed type",
    "export function f(a: string | number) {\n  if (typeof a === 'number') return;\n>  const n: number = a.length;\n  return n;\n}\n",
    "const n: number = part(a);\n  return n;\n}\n\nfunction part(a: string) {",
  ],
  ["a literal", "export function f(): 'a' {\n>  const k = 'a';\n  return k;\n}\n", "return { k } as const;"],
  [
    "a private method",
    "export class A<T> {\n  private k?: T;\n  m(a: T) {\n>    this.k = a;\n  }\n}\n",
    "private part(a: T) {",
  ],
  [
    "a local type",
    "export function f() {\n  interface P { x: number }\n  const p: P = { x: 1 };\n>  log(p.x);\n}\n",
    "const part = () => {",
  ],
])("writes the types for %s", async (_, marked, expected) => {
  const others = {
    "tsconfig.json": '{ "compilerOptions": { "lib": ["es5"] } }',
    "log.ts": "export const log = (value: unknown) => value;\n",
  };
  const { after } = await extracted("a.ts", `import { log } from './log';\n${marked}`, { others });
  expect(after).toContain(expected);
});

test("asserts a member that a test outside the range has narrowed", async () => {
  const marked = 'export function f(o: { p?: string[] }) {\n  if (o.p) {\n>    o.p.push("a");\n  }\n}\n';
  const others = { "tsconfig.json": '{ "compilerOptions": { "strict": true } }' };
  expect((await extracted("a.ts", marked, { others })).after).toContain('o.p!.push("a");');
});
