// The gate checks only the files that can see a change. Each case tries to slip a break past that.

import { afterAll, expect, it } from "vitest";
import { Session } from "../../src/base/session";
import { gate } from "../../src/gate/gate";
import { checker } from "../../src/toolchains/typescript/checker";
import { workspaceAfter } from "../ops/planning";
import { repository } from "../support/ops";
import { tsconfig } from "./typescript-projects";

const session = new Session(true);
afterAll(() => session.close());

function changed(files, [old, text, path = "a.ts"], options = {}) {
  const config = tsconfig({ lib: ["es2018"], module: "preserve", ...options });
  return workspaceAfter(repository({ "tsconfig.json": config, ...files }), { [path]: [old, text] });
}

const f = "export function f() { return 1; }\n";
const retype = ["return 1", 'return ""'];
const add = ["export function f", "export function fresh() {}\nexport function f"];
const use = (head, value = "f()") => `${head}\nexport const n: number = ${value};\n`;
const fromA = 'import { f } from "./a";';
const allKeys = (type) => `export const all: Record<keyof ${type}, 1> = { f: 1 };\n`;
const loads = { "g.d.ts": "export {};\ndeclare global { const g: number }\n" };

it.each([
  [
    "an inferred result",
    { "b.ts": `${fromA}\nexport const g = () => f();`, "use.ts": use('import { g } from "./b.js";', "g()") },
    retype,
  ],
  [
    "an alias and a folder",
    { "b/index.ts": 'export * from "../a";', "use.ts": use('import { f } from "@/b";') },
    retype,
    { paths: { "@/*": ["./*"] } },
  ],
  ["a commented import()", { "use.ts": use('const m = await import(/* x */\n"./a");', "m.f()") }, retype],
  ["an escaped specifier", { "use.ts": use('import { f } from "./\\x61";') }, retype],
  [
    "a global",
    { "b.ts": `${fromA}\ndeclare global { const g: typeof f }`, "use.ts": use("", "g()") },
    retype,
  ],
  ["a script", { "b.d.ts": 'declare const g: typeof import("./a").f;', "use.ts": use("", "g()") }, retype],
  [
    "an augmentation",
    {
      "c.ts": "export interface I {}",
      "b.ts": `${fromA}\ndeclare module "./c" { interface I { f: typeof f } }`,
      "use.ts": use('import type { I } from "./c";\ndeclare const i: I;', "i.f()"),
    },
    retype,
  ],
  [
    "a dependency",
    { "node_modules/d/index.d.ts": 'export { f } from "own";', "use.ts": use('import { f } from "d";') },
    retype,
    { paths: { own: ["./a.ts"] } },
  ],
  [
    "a dependency's relative import",
    { "node_modules/d/index.d.ts": 'export { f } from "../../a";', "use.ts": use('import { f } from "d";') },
    retype,
  ],
  ["a changed script", { "a.ts": "function f() { return 1; }", "use.ts": use("") }, retype],
  [
    "a script that becomes a module",
    { "a.ts": "function f(): number { return 1; }", "use.ts": use("") },
    ["return 1", "import.meta; return 1"],
  ],
  [
    "an import that is commented out",
    { "a.ts": `import "d";\n${f}`, "node_modules/d/index.d.ts": loads["g.d.ts"], "use.ts": use("", "g") },
    ["import", "// import"],
  ],
  [
    "an import in a body",
    {
      "a.ts": 'export function f(): void { import("d"); }',
      "node_modules/d/index.d.ts": loads["g.d.ts"],
      "use.ts": use("", "g"),
    },
    ['import("d");', ""],
  ],
  [
    "a reference",
    { "a.ts": `/// <reference lib="es2019" />\n${f}`, "use.ts": use("", "[1].flat().length") },
    ["/// ", "// "],
  ],
  [
    "a constructor",
    {
      "a.ts": "export class A { n; constructor() { this.n = 1; } }",
      "use.ts": use('import { A } from "./a";', "new A().n"),
    },
    ["= 1", '= ""'],
  ],
  [
    "a variable's narrowing",
    {
      "a.ts": "let v: number | null = 1;\nexport const f = () => v;\nexport function g(): void { 0; }",
      "use.ts": use(fromA),
    },
    ["0;", "v = null;"],
  ],
  [
    "a new name in a namespace",
    { "b.ts": 'export * from "./a";', "use.ts": `import * as b from "./b";\n${allKeys("typeof b")}` },
    add,
  ],
  [
    "a new name in an exported namespace",
    { "b.ts": 'export * as a from "./a";', "use.ts": `import { a } from "./b";\n${allKeys("typeof a")}` },
    add,
  ],
  [
    "a new name that clashes",
    { "b.ts": "export const fresh = 1;", "use.ts": 'export * from "./a";\nexport * from "./b";' },
    add,
  ],
  [
    "a new name that shadows",
    {
      "a.ts": `export * from "./b";\n${f}`,
      "b.ts": "export const fresh = 1;",
      "use.ts": use('import { fresh } from "./a";', "fresh"),
    },
    add,
  ],
  [
    "a new overload",
    { "a.ts": "export function f(n?: 1): number { return 1; }", "use.ts": use(fromA) },
    ["export", "export function f(n: 1): number;\nexport"],
  ],
  [
    "a file in UTF-16",
    {
      "b.ts": Buffer.from('\ufeffexport * from "./a";', "utf16le"),
      "use.ts": use('import { f } from "./b";'),
    },
    retype,
  ],
  [
    "a require",
    {
      "node_modules/d/index.d.ts": loads["g.d.ts"],
      "j.js": 'require("d");\nexport {};',
      "use.ts": use("", "g"),
    },
    ["require", "// require", "j.js"],
    { allowJs: true },
  ],
  [
    "a JSDoc import",
    {
      "node_modules/d/index.d.ts": loads["g.d.ts"],
      "j.js": '/** @import {} from "d" */\nexport {};',
      "use.ts": use("", "g"),
    },
    ["/**", "/*", "j.js"],
    { allowJs: true },
  ],
  [
    "a JSDoc type",
    {
      "node_modules/d/index.d.ts": loads["g.d.ts"],
      "j.js": '/** @type {typeof import("d")} */\nexport let d;',
      "use.ts": use("", "g"),
    },
    ["/**", "/*", "j.js"],
    { allowJs: true },
  ],
])("rejects a break by way of %s", async (_, files, change, options = {}) => {
  const workspace = changed({ "a.ts": f, ...files }, change, options);
  const { errors } = await gate({ workspace, session }, { isExecuting: false });
  await session.endCommand();
  expect(errors.map(({ path }) => path)).toContain("use.ts");
});

it.each([
  ["a generator", "es5", "function* g() {}"],
  ["`using`", "es2018", "using u = { n: 1 };"],
])("reports the global type that %s lacks", async (_, lib, code) => {
  const files = { "a.ts": "export function f(): void { 0; }", "b.ts": "export {};" };
  const workspace = changed(files, ["0;", code], { lib: [lib] });
  const { errors } = await gate({ workspace, session }, { isExecuting: false });
  await session.endCommand();
  expect(errors.map(({ code }) => code)).toContain("TS2318");
});

it.each([
  ["a typed body", ["return 2", "return 3"], []],
  ["a new function", add, []],
  ["an untyped body", ["return 1", "return 3"], ["use.ts"]],
])("looks no further than it must after %s", async (_, change, expected) => {
  const files = {
    "a.ts": `${f}export class A { constructor() {} m(): number { return 2; } }`,
    "use.ts": use(fromA, "old"),
    "other.ts": use("", "old"),
  };
  const errors = await checker.check({ workspace: changed(files, change), session }, { changed: ["a.ts"] });
  await session.endCommand();
  expect(errors.map(({ path }) => path)).toEqual(expected);
});
