// The gate checks only the files that can see a change. Each case tries to slip a break past that.

import { afterAll, expect, it } from "vitest";
import { Session } from "../../src/base/session";
import { Workspace } from "../../src/base/workspace";
import { gate } from "../../src/gate/gate";
import { checker } from "../../src/languages/typescript/check/checker";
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
  [
    "a first result",
    { "a.ts": "export function f() { 0; }", "use.ts": `${fromA}\nexport const v: void = f();` },
    ["0;", "return 1;"],
  ],
  [
    "a yield",
    { "a.ts": "export function* f() { yield 1; }", "use.ts": use(fromA, "[...f()][0]") },
    ["1", '""'],
  ],
  [
    "a name with an escape",
    {
      "a.ts": "let v: number | null = 1;\nexport const f = () => v;\nexport function g(): void { 0; }",
      "use.ts": use(fromA),
    },
    ["0;", "\\u0076 = null;"],
  ],
  // biome-ignore format: a table
  ...[
    ["a private function", `${fromA}\nconst p = () => f();\nexport function g() { return p(); }`],
    ["an alias", 'import { f as h } from "./a";\nconst k = h;\nexport { k as g };'],
    ["a renaming barrel", 'export { f as g } from "./a";'],
    ["a pattern", `${fromA}\nexport const { g } = { g: f };`],
    ["a declared type", `${fromA}\ntype T = ReturnType<typeof f>;\nexport declare function g(): T;`],
    ["a merged interface", `${fromA}\ninterface I {}\nexport declare const g: I;\ninterface I { (): ReturnType<typeof f> }`],
    ["a function's property", `${fromA}\nexport function g() { return g.p; }\ng.p = f();`],
    ["a narrowed property", `${fromA}\nconst o: { p?: number | string } = {};\nconst x = (o.p = f()), y = 0;\nconst p = o.p;\nexport const g = () => p;`],
    ["a growing array", `${fromA}\nconst all = [];\nconst size = all.push(f());\nconst first = all[0];\nexport const g = () => first;`],
    ["a namespace", `${fromA}\nnamespace N { export const h = f; }\nexport const g = N.h;`],
    ["an import beside a default", `import {} from "./a";\nimport b, { f } from "./a";\nexport const g = f;`],
  ].map(([name, text]) => [`${name} in an importer`, { "b.ts": text, "use.ts": use('import { g } from "./b";', "g()") }, retype]),
  [
    "the order of globals",
    {
      "a.ts": 'import "./y";\nimport "./x";\nexport {};',
      "x.ts": "export {};\ndeclare global { interface G { f(): number } }",
      "y.ts": "export {};\ndeclare global { interface G { f(): string } }",
      "use.ts": use("declare const g: G;", "g.f()"),
    },
    ['import "./y";\n', ""],
  ],
  [
    "an import from another module",
    { "a.ts": 'export { f } from "./b";', "b.ts": f, "c.ts": f.replace("1", '""'), "use.ts": use(fromA) },
    ["./b", "./c"],
  ],
  [
    "a default export",
    { "a.ts": "export default function () { return 1; }", "use.ts": use('import f from "./a";') },
    retype,
  ],
  [
    "a removed export",
    { "a.ts": "function f() { return 1; }\nexport { f };", "use.ts": use(fromA) },
    ["{ f }", "{}"],
  ],
  [
    "the order of overloads",
    {
      "a.ts": "export declare function f(): number;\nexport declare function f(): string;",
      "use.ts": use(fromA),
    },
    ["number;\nexport declare function f(): string", "string;\nexport declare function f(): number"],
  ],
  [
    "a local that shadows a global",
    { "a.ts": "export const f = () => NaN;", "use.ts": use(fromA) },
    ["export", 'const NaN = "";\nexport'],
  ],
  [
    "a JSX factory",
    {
      "x.tsx":
        "declare namespace h.JSX { type Element = number }\ndeclare function h(): void;\nconst A = () => 1 as never;\nexport const f = () => <A />;",
      "use.ts": use('import { f } from "./x";'),
    },
    ["number", "string", "x.tsx"],
    { jsx: "react", jsxFactory: "h" },
  ],
  // biome-ignore format: a table
  ...[
    ["an inferred result", f, "j.f()", "1", '""'],
    ["a documented result", `/** @return {number} */\n${f}`, "j.f()", "number", "string"],
    ["a comment that a new function takes over", "/** @return {number} */\nexport function f() { return ''; }", "j.f()", "export", "function fresh() {}\nexport"],
    ["a field that a method sets", "export class C { m() { this.n = 1; } }", "new j.C().n!", "1", '""'],
    ["a quoted field", "export class C { m() { this[\n'n'\n] = 1; } }", "new j.C().n!", "1", '""'],
    ["an export in a body", "exports.a = 1;\nfunction f() { exports.n = 1; }", "j.n", "n = 1", "m = 1"],
    ["a type at the end", "export {};\n/** @typedef {number} N */", "{} as j.N", "number", "string"],
  ].map(([name, text, value, from, to]) => [
    `${name} in JavaScript`,
    { "j.js": text, "use.ts": use('import * as j from "./j.js";', value) },
    [from, to, "j.js"],
    { allowJs: true },
  ]),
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
  ["a body with no result", ["0;", "1;"], []],
  ["a new function", add, []],
  ["a change to an export that it does not take", ["m(): number", "m(n?: 1): number"], []],
  ["a change that an importer keeps to itself", ["k(): number", "k(n?: 1): number"], []],
  ["a new import", ["export class", 'import { b } from "./b";\nexport class'], []],
  ["an untyped body", ["return 1", "return 3"], ["use.ts"]],
  ["a documented body", ["return 2", "return this.n", "j.js"], []],
  ["a new private function", ["export class", "function fresh() { return 1; }\nexport class", "j.js"], []],
  ["an undocumented body", ["return 1", "return 3", "j.js"], ["use.ts"]],
])("looks no further than it must after %s", async (_, change, expected) => {
  const files = {
    "a.ts": `${f}export class A { constructor() {} m(): number { return 2; } v() { 0; } }\nexport declare function k(): number;`,
    "b.ts": 'import { k } from "./a";\nexport function b(): number { return k(); }',
    "j.js": `${f}export class J { n = 1;\n/** @return {number} */ m() { "\\u0000"; return 2; } }`,
    "use.ts": use(`${fromA}\nimport { b } from "./b";\nimport * as j from "./j.js";`, "old"),
    "other.ts": use("", "old"),
  };
  const workspace = changed(files, change, { allowJs: true });
  const errors = await checker.check({ workspace, session }, { changed: workspace.changed });
  await session.endCommand();
  expect(errors.map(({ path }) => path)).toEqual(expected);
});

// biome-ignore format: a table
it.each([
  ["takes over an import", "b.ts", 'export const f = () => "";', ["use.ts", "use.ts"]],
  ["is a script", "g.ts", "interface G {}", ["other.ts", "use.ts"]],
  ["declares a global", "g.ts", "export {};\ndeclare global { interface G {} }", ["other.ts", "use.ts"]],
  ["nothing imports", "c.ts", f, []],
])("looks as far as it must after a new file that %s", async (_, path, create, expected) => {
  const files = {
    "tsconfig.json": tsconfig({ lib: ["es2018"], module: "preserve" }),
    "b/index.ts": f,
    "use.ts": use('import { f } from "./b";\nold;'),
    "other.ts": use("", "old"),
  };
  const workspace = Workspace.open(repository(files)).with({ files: new Map([[path, { create }]]) });
  const errors = await checker.check({ workspace, session }, { changed: [path] });
  await session.endCommand();
  expect(errors.map((error) => error.path).sort()).toEqual(expected);
});

it("rejects extra arguments once a function no longer reads `arguments`", async () => {
  const files = {
    "a.ts": f,
    "j.js": "/** @return {number} */\nexport function f() { return arguments.length; }",
    "use.js": 'import { f } from "./j.js";\nf(1);',
  };
  const workspace = changed(files, ["arguments.length", "0", "j.js"]);
  const { errors } = await gate({ workspace, session }, { isExecuting: false });
  await session.endCommand();
  expect(errors.map(({ path }) => path)).toEqual(["use.js"]);
});

it("tells old errors from new ones in many unchecked files", async () => {
  const user = (i) => `import { f } from "./j.js";\nold${i}(f().${i % 20 ? "valueOf" : "toFixed"}());\n`;
  const users = Array.from({ length: 60 }, (_, i) => [`u${i}.js`, user(i)]);
  const workspace = changed({ "a.ts": f, "j.js": f, ...Object.fromEntries(users) }, [...retype, "j.js"]);
  const { errors } = await gate({ workspace, session }, { isExecuting: false });
  await session.endCommand();
  expect(errors.map(({ path }) => path)).toEqual(["u0.js", "u20.js", "u40.js"]);
});

it("checks only the syntax of minified code, whose every error would repeat its whole line", async () => {
  const packed = `${Array.from({ length: 30_000 }, (_, i) => `absent${i}();`).join("")}\n`;
  const workspace = changed({ "a.ts": f, "packed.js": packed }, ["absent0()", "absent()", "packed.js"]);
  const verdict = await gate({ workspace, session }, { isExecuting: false });
  await session.endCommand();
  expect(verdict).toMatchObject({ accepted: true, level: "syntax" });
  expect(String(verdict.warnings)).toContain("packed.js is minified");
});
