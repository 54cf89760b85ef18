import { expect, test } from "vitest";
import { outlineJson, outlineText, signaturesOf, sketchOf } from "../support/outlines";

const filler = "    work();\n".repeat(9);

test.each([
  [
    "an abstract class",
    "export abstract class Shape { abstract area(): number; scale(k: number) {} }",
    ["+class Shape 1-1", "  +method area 1-1", "  +method scale 1-1"],
  ],
  [
    "every form of export",
    "export function* ids() {}\nexport default function () {}\nexport const a = 1, b = 2\nexport const { c, d: [e = 1], ...f } = make()",
    [
      "+function ids 1-1",
      "+function default 2-2",
      "+constant a 3-3",
      "+constant b 3-3",
      "+constant c 4-4",
      "+constant e 4-4",
      "+constant f 4-4",
    ],
  ],
  [
    "an export list",
    "function f() {}\nfunction g() {}\nexport { f as g }",
    ["+function f 1-1", "-function g 2-2"],
  ],
  [
    "a re-export, which makes no local public",
    'function f() {}\nexport { f } from "./b"',
    ["-function f 1-1"],
  ],
  [
    "a wrapped default export",
    "let A = 1\nexport default memo(A as X)",
    ["+variable A 1-1", "+constant default 2-2"],
  ],
  ["an escaped backtick in a type", "type A = `\\`a`\nlet b = `\\\\`", ["-type A 1-1", "-variable b 2-2"]],
  ["export =", "class A {}\nexport = A", ["+class A 1-1"]],
  [
    "variance",
    "export interface Box<out T, in out U> { value: T }\nexport function open() {}",
    ["+interface Box 1-1", "+function open 2-2"],
  ],
  [
    "generic call signatures without semicolons",
    "export const map: {\n  <A>(a: A): Box<A>\n  /** doc */\n  // more\n  <A, B>(a: A): B\n} = dual(2)\nexport type * from 'x'\ntype Y = import('x').Y<1>",
    ["+constant map 1-6", "-type Y 8-8"],
  ],
  [
    "decorators",
    "/** Doc */\n@Sealed\nexport class A {\n  /** Doc */\n  @log\n  @trace()\n  run() {}\n}",
    ["+class A 2-8", "  +method run 5-7"],
  ],
  [
    "overloads",
    "export function f(a: 1): 1;\nexport function f(a: 2): 2;\n/** Doc */\nexport function f(a: 3): 3;\nexport function f(a) {\n}",
    ["+function f 1-6"],
  ],
  [
    "members",
    "export class A {\n  size = 1\n  constructor() {}\n  get x() {}\n  set x(v) {}\n  private p() {}\n  #q = () => 1;\n  ['a b']() {}\n}",
    [
      "+class A 1-9",
      "  +constructor constructor 3-3",
      "  +getter x 4-4",
      "  +setter x 5-5",
      "  -method p 6-6",
      "  -method #q 7-7",
      "  +method a b 8-8",
    ],
  ],
  [
    "namespaces and ambient declarations",
    'export namespace N {\n  export const a = 1\n  const b = 2\n}\ndeclare module "m" {\n  export function f(): void\n}\ndeclare global {}\nenum E { A, B = 2 }\nnamespace M {}',
    [
      "+namespace N 1-4",
      "  +constant a 2-2",
      "  -constant b 3-3",
      "+namespace m 5-7",
      "  +function f 6-6",
      "+namespace global 8-8",
      "-enum E 9-9",
      "-namespace M 10-10",
    ],
  ],
  [
    "functions, classes and objects given to a name",
    "export const api = {\n  get(id) {},\n  put: async (x) => 1,\n  size: 1,\n} satisfies Api\nconst C = class { m() {} }\nconst V = memo(({ a }) => a)",
    [
      "+constant api 1-5",
      "  +method get 2-2",
      "  +method put 3-3",
      "-class C 6-6",
      "  +method m 6-6",
      "-function V 7-7",
    ],
  ],
  [
    "text in any script",
    "// Größe 📦\nfunction size() {}\nfunction 大小() {}",
    ["-function size 2-2", "-function 大小 3-3"],
  ],
  [
    "landmarks",
    `export function run() {\n  try { a() } catch {}\n  const step = () => 1\n  function inner() {}\n  if (x) {\n${filler}  } else if (y) {\n${filler}  }\n  if (short) a()\n}`,
    [
      "+function run 1-27",
      "  -block try/catch 2-2",
      "  -function step 3-3",
      "  -function inner 4-4",
      "  -block if 5-25",
    ],
  ],
  [
    "tests",
    'describe("sums", () => {\n  it.each([1])("adds", () => {})\n})',
    ["-suite sums 1-3", "  -test adds 2-2"],
  ],
])("%s", async (_name, source, expected) => {
  expect(await sketchOf("a.ts", source)).toEqual(expected);
  expect((await outlineJson("a.ts", source)).unparsed).toEqual([]);
});

test.each([
  [
    "module.exports = { f, g() {}, k: 1 }\nfunction f() {}",
    ["+function g 1-1", "+constant k 1-1", "+function f 2-2"],
  ],
  [
    "exports.h = function () {}\nexports.z = void 0\nexports.f = f\nvar f",
    ["+function h 1-1", "+variable f 4-4"],
  ],
  ["module.exports = function main() {}", ["+function main 1-1"]],
  [
    "var app = module.exports = {}\napp.use = function () {}\napp.size = 1",
    ["+variable app 1-1", "+method use 2-2"],
  ],
  ["function A() {}\nA.prototype._m = function () {}", ["-function A 1-1", "-method _m 2-2"]],
  ["(function () {\n  function inner() {}\n})()", ["-function inner 2-2"]],
  [`app.get("/users", (req) => {\n${filler}})\nlet a`, ["-block app.get 1-11", "-variable a 12-12"]],
])("JavaScript: %s", async (source, expected) => {
  expect(await sketchOf("a.js", source)).toEqual(expected);
});

test.each(["a.tsx", "a.jsx"])("React landmarks in %s", async (name) => {
  const source = `export function App() {\n  useEffect(() => {}, [])\n  return <Page>\n${"<b>x</b>\n".repeat(9)}</Page>\n}`;
  expect(await sketchOf(name, source)).toEqual([
    "+function App 1-14",
    "  -block useEffect 2-2",
    "  -block JSX <Page> 3-13",
  ]);
});

test.each([
  [
    "export async function open<T>(\n  path: string, // where\n  options: {\n    a: 1;\n  },\n): Promise<T> {\n}",
    "async function open<T>(path: string, options: { a: 1 }): Promise<T>",
  ],
  ['export const KEY = "s3cr3t"', "const KEY"],
  [
    'function f(mode: "r" | "w" = "s3cr3t", n = 3, g = () => secret) {}',
    'function f(mode: "r" | "w" = …, n = 3, g = …)',
  ],
  ['@Get("/users/:id") @Auth(`s3cr3t`) class A {}', '@Get("/users/:id") @Auth(…) class A'],
  [
    "const twice = async (n: number): Promise<number> => n * 2",
    "const twice = async (n: number): Promise<number> =>",
  ],
  ['type Id<T> = "s3cr3t"', "type Id<T>"],
])("signature of %s", async (source, expected) => {
  expect((await signaturesOf("a.ts", source))[0]).toBe(expected);
});

test("imports of every kind, once each", async () => {
  const source =
    'import a from "a"\nimport "a"\nimport b = require("b")\nexport * from "c"\nconst d = require("d").d\nrequire("e")';
  expect((await outlineJson("a.ts", source)).imports).toEqual(["a", "b", "c", "d", "e"]);
});

test("parameter names outlast the signature", async () => {
  const types = "Record<string, number> | ".repeat(12);
  const source = `export function f(a: ${types} 1, { b, c }: B, [d] = [], ...rest: E[]) {}`;
  expect(await outlineText("a.ts", source)).toContain("`f(a, {b, c}, [d], ...rest)` (L1)");
});
