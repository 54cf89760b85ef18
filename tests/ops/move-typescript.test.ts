import { spawnSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { moveFile, moveSymbol } from "../../src/ops/move";
import { execute, repository } from "../support/ops";
import "../toolchains/typescript-compiler";
import { failure, planned } from "./planning";

const F = "export function f() {}\n";
const USE = 'import { f } from "./a";\nf();\n';

// What it shows, the files, the arguments, the changed files, the warnings.
const SYMBOLS = [
  [
    "a component's import",
    { "a.ts": F, "C.svelte": `<script>${USE}</script>` },
    "a.ts f b.ts",
    { "a.ts": 'export { f } from "./b"\n', "b.ts": F },
    ["a.ts still exports f, because C.svelte imports it"],
  ],
  [
    "imports that the destination has already",
    {
      "a.ts":
        'import { K } from "x";\nimport fs from "node:fs";\nexport const f = () => new K(fs, import("./x"));\nexport const g = 1;\n',
      "lib/b.ts": 'import fs from "fs";\nimport type { K } from "x";\n\nexport let k: K = fs;\n',
    },
    "a.ts f lib/b.ts",
    {
      "a.ts": "export const g = 1;\n",
      "lib/b.ts":
        'import fs from "fs";\nimport { K } from "x";\n\nexport let k: K = fs;\n\nexport const f = () => new K(fs, import("../x"));\n',
    },
  ],
  [
    "a barrel that has both files",
    {
      "a.ts": `${F}export const g = 1;\n`,
      "b.ts": "export const k = 1;\n",
      "i.ts": 'export * from "./a";\nexport * from "./b";\n',
    },
    "a.ts f b.ts",
    { "a.ts": "export const g = 1;\n", "b.ts": `export const k = 1;\n\n${F}` },
  ],
  [
    "a helper of exports.f, and a member of require",
    {
      "a.js": "const h = 1;\nexports.f = () => h;\nexports.g = 2;\n",
      "b.js": "module.exports = {};\n",
      "u.js": 'use(require("./a").g);\n',
    },
    "a.js f b.js",
    {
      "a.js": "const h = 1;\nexports.g = 2;\nexports.h = h;\n",
      "b.js": 'const { h } = require("./a");\n\nmodule.exports = {};\n\nmodule.exports.f = () => h;\n',
    },
    ["a.js now exports h, which the moved code uses"],
  ],
  [
    "an instance of a class without effects",
    {
      "a.ts":
        "export class C { n = 1; constructor() { this.n++; } m() { start(); } }\nstart();\nexport const f = new C();\n",
    },
    "a.ts f b.ts",
    {
      "a.ts": "export class C { n = 1; constructor() { this.n++; } m() { start(); } }\nstart();\n",
      "b.ts": 'import { C } from "./a";\n\nexport const f = new C();\n',
    },
  ],
  [
    "an export that is called through this",
    { "a.js": "exports.f = function () {};\nexports.g = function () { this.f(); };\n" },
    "a.js f b.js",
    {
      "a.js": 'module.exports.f = require("./b").f;\nexports.g = function () { this.f(); };\n',
      "b.js": "exports.f = function () {};\n",
    },
    ["a.js still exports f, because it reads its own exports"],
  ],
  [
    "locals that hide top-level names",
    {
      "a.ts":
        "const a = 1, b = 2, c = 3;\ntype U = 1;\nexport function f<T>(t: T extends (infer U)[] ? U : 0) { try { { var a; } a; } catch (b) { b; } for (const c of t) c; }\nexport const g = 1;\n",
    },
    "a.ts f b.ts",
    {
      "a.ts": "const a = 1, b = 2, c = 3;\ntype U = 1;\nexport const g = 1;\n",
      "b.ts":
        "export function f<T>(t: T extends (infer U)[] ? U : 0) { try { { var a; } a; } catch (b) { b; } for (const c of t) c; }\n",
    },
  ],
  [
    "an initialiser that calls a pure function",
    { "a.ts": "export function h() { return new Map(); }\nstart();\nexport const f = h();\n" },
    "a.ts f b.ts",
    {
      "a.ts": "export function h() { return new Map(); }\nstart();\n",
      "b.ts": 'import { h } from "./a";\n\nexport const f = h();\n',
    },
  ],
  [
    "a doc and a private helper",
    {
      "a.ts":
        'import { x } from "./x.js";\nimport "./setup.js";\n\nconst helper = () => 1;\n\n/** Doc. */\nexport function f() {\n  return helper() + x;\n}\n\nexport const g = 2;\n',
      "x.ts": "export const x = 1;\n",
      "u.ts": 'import { f as h, g } from "./a.js";\nh(g);\n',
    },
    "a.ts f sub/b.ts",
    {
      "a.ts": 'import "./setup.js";\n\nexport const helper = () => 1;\n\nexport const g = 2;\n',
      "sub/b.ts":
        'import { x } from "../x.js";\nimport { helper } from "../a.js";\n\n/** Doc. */\nexport function f() {\n  return helper() + x;\n}\n',
      "u.ts": 'import { g } from "./a.js";\nimport { f as h } from "./sub/b.js";\nh(g);\n',
    },
    ["a.ts now exports helper, which the moved code uses"],
  ],
  [
    "overloads and merged declarations",
    {
      "a.ts":
        "export const k = 1\n\nexport function f(a: 1): void\nexport function f(a) {}\nexport namespace f { export const k = 2, j = k }\n\n/** Doc. */\n@seal\nclass C {}\n",
    },
    "a.ts f@4 b.ts",
    {
      "a.ts": "export const k = 1\n\n/** Doc. */\n@seal\nclass C {}\n",
      "b.ts":
        "export function f(a: 1): void\nexport function f(a) {}\nexport namespace f { export const k = 2, j = k }\n",
    },
  ],
  [
    "a decorated class",
    {
      "a.ts":
        "import { seal } from 'lib'\n\n/** Doc. */\n@seal\nclass C {} // Note.\n\nexport const c = () => new C()\n",
    },
    "a.ts C b.ts",
    {
      "a.ts": "import { C } from './b'\n\nexport const c = () => new C()\n",
      "b.ts": "import { seal } from 'lib'\n\n/** Doc. */\n@seal\nexport class C {} // Note.\n",
    },
  ],
  [
    "types under verbatimModuleSyntax",
    {
      "tsconfig.json": '{"compilerOptions":{"verbatimModuleSyntax":true}}',
      "a.ts": "interface P {}\nexport interface T { p: P }\nexport const t = <P>(a: T, p: P) => a;\n",
      "i.ts": 'export * from "./a";\n',
    },
    "a.ts T b.ts",
    {
      "a.ts":
        'import type { T } from "./b";\n\nexport interface P {}\nexport const t = <P>(a: T, p: P) => a;\n',
      "b.ts": 'import type { P } from "./a";\n\nexport interface T { p: P }\n',
      "i.ts": 'export * from "./a";\nexport type { T } from "./b";\n',
    },
    ["a.ts now exports P, which the moved code uses"],
  ],
  [
    "the last value of an import, under importsNotUsedAsValues",
    {
      "tsconfig.json": '{"compilerOptions":{"importsNotUsedAsValues":"error"}}',
      "k.ts": "export class K {}\n",
      "a.ts": 'import { K } from "./k";\n\nexport const f = () => new K();\nexport let k: K;\n',
    },
    "a.ts f b.ts",
    {
      "a.ts": 'import type { K } from "./k";\n\nexport let k: K;\n',
      "b.ts": 'import { K } from "./k";\n\nexport const f = () => new K();\n',
    },
  ],
  [
    "path aliases",
    {
      "tsconfig.json": '{"compilerOptions":{"paths":{"@/*":["./src/*"]}}}',
      "src/a.ts": F,
      "src/u.ts": 'import { f } from "@/a";\nf();\n',
    },
    "src/a.ts f src/lib/b.ts",
    {
      "src/a.ts": "export {};\n",
      "src/lib/b.ts": "export function f() {}\n",
      "src/u.ts": 'import { f } from "@/lib/b";\nf();\n',
    },
  ],
  [
    "a default export",
    {
      "a.ts": "export default function f() {}\nexport const g = () => f();\n",
      "u.ts": 'import h, { g } from "./a";\nh(g);\n',
      "i.ts": 'export { default as f, g } from "./a";\n',
    },
    "a.ts f b.ts",
    {
      "a.ts": 'import f from "./b";\n\nexport const g = () => f();\n',
      "b.ts": "export default function f() {}\n",
      "i.ts": 'export { g } from "./a";\nexport { default as f } from "./b";\n',
      "u.ts": 'import { g } from "./a";\nimport h from "./b";\nh(g);\n',
    },
  ],
  [
    "a default export into a file that has one",
    {
      "a.ts": "export default function f() {}\n",
      "b.ts": "export default 1;\n",
      "u.ts": 'import h from "./a";\nh();\n',
    },
    "a.ts f b.ts",
    {
      "a.ts": "export {};\n",
      "b.ts": "export default 1;\n\nexport function f() {}\n",
      "u.ts": 'import { f as h } from "./b";\nh();\n',
    },
  ],
  [
    "an export list",
    {
      "a.ts": "const f = 1;\nconst g = 2;\nexport { f as h, g };\nexport default f;\n",
      "u.ts": 'import d, { h } from "./a";\nuse(d, h);\n',
    },
    "a.ts f b.ts",
    {
      "a.ts": "const g = 2;\nexport { g };\n",
      "b.ts": "export const f = 1;\n",
      "u.ts": 'import { f as d, f as h } from "./b";\nuse(d, h);\n',
    },
  ],
  [
    "a namespace import",
    {
      "a.ts": `${F}export const g = 1;\n`,
      "u.ts": 'import * as a from "./a";\na.f(a.g);\n',
      "v.ts": 'import * as a from "./a";\na.f();\n',
    },
    "a.ts f b.ts",
    {
      "a.ts": "export const g = 1;\n",
      "b.ts": "export function f() {}\n",
      "u.ts": 'import * as a from "./a";\nimport { f } from "./b";\nf(a.g);\n',
      "v.ts": 'import { f } from "./b";\nf();\n',
    },
  ],
  [
    "a namespace that is passed on",
    { "a.ts": F, "u.ts": 'import * as a from "./a";\nuse(a);\n' },
    "a.ts f b.ts",
    { "a.ts": 'export { f } from "./b";\n', "b.ts": "export function f() {}\n" },
    ["a.ts still exports f, because u.ts uses the module as a whole"],
  ],
  [
    "an entry point",
    { "package.json": '{"name":"p","main":"dist/index.js"}', "src/index.ts": F },
    "src/index.ts f src/b.ts",
    { "src/b.ts": "export function f() {}\n", "src/index.ts": 'export { f } from "./b"\n' },
    ["src/index.ts still exports f, because it is an entry point of its package"],
  ],
  [
    "a mocked module",
    { "a.ts": F, "u.ts": USE, "t.ts": 'vi.mock("./a");\n' },
    "a.ts f b.ts",
    { "a.ts": 'export { f } from "./b";\n', "b.ts": "export function f() {}\n" },
    ["a.ts still exports f, because t.ts mocks it"],
  ],
  [
    "a destination that uses it and feeds it",
    {
      "a.ts": 'import { k } from "./b";\n\nexport const f = () => k;\n',
      "b.ts": 'import { f } from "./a";\n\nexport const k = 1;\nexport const n = f();\n',
    },
    "a.ts f b.ts",
    {
      "a.ts": "export {};\n",
      "b.ts": "export const k = 1;\nexport const f = () => k;\n\nexport const n = f();\n",
    },
  ],
  [
    "a destination that passes it on",
    { "a.ts": F, "b.ts": 'export { f } from "./a";\nexport const k = 1;\n' },
    "a.ts f b.ts",
    { "a.ts": "export {};\n", "b.ts": "export const k = 1;\n\nexport function f() {}\n" },
  ],
  [
    "a source that runs code",
    { "a.ts": `${F}console.log(1);\n`, "u.ts": USE },
    "a.ts f b.ts",
    {
      "a.ts": "console.log(1);\n\nexport {};\n",
      "b.ts": "export function f() {}\n",
      "u.ts": 'import "./a";\nimport { f } from "./b";\nf();\n',
    },
  ],
  [
    "one of several declarators",
    { "a.ts": "export const e = 1,\n  f = 2;\n" },
    "a.ts f b.ts",
    { "a.ts": "export const e = 1;\n", "b.ts": "export const f = 2;\n" },
  ],
  [
    "a statement that parts two lines without semicolons",
    { "a.js": "export const x = g\nexport function f() {}\n(() => 1)()\n" },
    "a.js f b.js",
    { "a.js": "export const x = g\n;(() => 1)()\n", "b.js": F },
  ],
  [
    "a semicolon that guards the next line",
    { "a.js": "export const x = g\nexport const f = 1 // Why.\n;(() => 1)()\n" },
    "a.js f b.js",
    { "a.js": "export const x = g\n;(() => 1)()\n", "b.js": "export const f = 1 // Why.\n" },
  ],
  [
    "a require above a line that starts with a bracket",
    {
      "a.js": "const os = require('os')\nconst fs = require('fs')\n;[os].map(String)\nexports.f = () => fs\n",
      "u.js": "const a = require('./a')\n;[a.f].map(a.g)\n",
    },
    "a.js f b.js",
    {
      "a.js": "const os = require('os')\n;[os].map(String)\n",
      "b.js": "const fs = require('fs')\n\nexports.f = () => fs\n",
      "u.js": "const a = require('./a')\nconst { f } = require('./b')\n;[f].map(a.g)\n",
    },
  ],
  [
    "CRLF",
    { "a.ts": "export const g = 1;\r\n\r\n// Doc.\r\nexport const f = () => g;\r\n" },
    "a.ts f b.ts",
    {
      "a.ts": "export const g = 1;\r\n",
      "b.ts": 'import { g } from "./a";\r\n\r\n// Doc.\r\nexport const f = () => g;\r\n',
    },
  ],
  [
    "module.exports",
    {
      "a.js":
        "'use strict'\n\nconst os = require('os'), fs = require('fs')\n\nfunction h () {}\n\nfunction f () { return h(os) }\n\nmodule.exports = { f }\n",
      "u.js": "const { f: g } = require('./a')\ng()\n",
    },
    "a.js f b.js",
    {
      "a.js": "'use strict'\n\nconst fs = require('fs')\n\nfunction h () {}\n\nmodule.exports = { h }\n",
      "b.js":
        "'use strict'\n\nconst os = require('os')\nconst { h } = require('./a')\n\nfunction f () { return h(os) }\n\nmodule.exports = { f }\n",
      "u.js": "const { f: g } = require('./b')\ng()\n",
    },
    ["a.js now exports h, which the moved code uses"],
  ],
  [
    "exports.f",
    {
      "a.js": "exports.f = function () {};\nexports.g = 1;\n",
      "u.js": 'const a = require("./a");\na.f(a.g);\n',
    },
    "a.js f b.js",
    {
      "a.js": "exports.g = 1;\n",
      "b.js": "exports.f = function () {};\n",
      "u.js": 'const a = require("./a");\nconst { f } = require("./b");\nf(a.g);\n',
    },
  ],
  [
    "exports.f that its file calls",
    { "a.js": "exports.f = function () {};\nexports.g = () => exports.f();\n" },
    "a.js f b.js",
    {
      "a.js": 'module.exports.f = require("./b").f;\nexports.g = () => exports.f();\n',
      "b.js": "exports.f = function () {};\n",
    },
    ["a.js still exports f, because it reads its own exports"],
  ],
  [
    "CommonJS into a file that exists",
    {
      "a.js": "function f() {}\nexports.f = f;\nexports.g = 1;\n",
      "b.js": "const k = 1;\n\nmodule.exports = { k };\n",
      "u.js": 'const f = require("./a").f;\nconst { k } = require("./b");\nf(k);\n',
    },
    "a.js f b.js",
    {
      "a.js": "exports.g = 1;\n",
      "b.js": "const k = 1;\n\nfunction f() {}\n\nmodule.exports = { f, k };\n",
      "u.js": 'const { f, k } = require("./b");\nf(k);\n',
    },
  ],
  [
    "helpers that a CommonJS cycle would lose",
    { "a.js": "const K = 1;\n\nfunction f() { return K; }\n\nmodule.exports = { g: () => f() + K };\n" },
    "a.js f b.js",
    {
      "a.js": 'const { K, f } = require("./b");\n\nmodule.exports = { g: () => f() + K };\n',
      "b.js": "const K = 1;\n\nfunction f() { return K; }\n\nmodule.exports = { K, f };\n",
    },
    ["K moved too, because importing from a.js is not safe here"],
  ],
  [
    "a whole export",
    { "a.js": "function F() {}\nF.prototype.x = 1;\nmodule.exports = F;\n" },
    "a.js F b.js",
    {
      "a.js": 'const { F } = require("./b");\n\nF.prototype.x = 1;\nmodule.exports = F;\n',
      "b.js": "function F() {}\n\nmodule.exports = { F };\n",
    },
    ["a.js still exports F, because it is the file's whole export"],
  ],
  [
    "an initialiser with an effect",
    { "a.ts": "export const f = start();\nexport const g = 1;\n" },
    "a.ts f b.ts",
    { "a.ts": 'import "./b";\n\nexport const g = 1;\n', "b.ts": "export const f = start();\n" },
  ],
];

const FILES = [
  [
    "the imports of components",
    {
      "a.ts": F,
      "C.vue": '<script setup>\r\nimport { f } from "./a";\r\n</script>\r\n',
      "x/D.astro": "---\nimport('../a.js');\nimport './a';\n---\n",
    },
    "a.ts lib/b.ts",
    {
      "a.ts": undefined,
      "lib/b.ts": F,
      "C.vue": '<script setup>\r\nimport { f } from "./lib/b";\r\n</script>\r\n',
      "x/D.astro": "---\nimport('../lib/b.js');\nimport './a';\n---\n",
    },
  ],
  [
    "every kind of specifier",
    {
      "src/a.ts":
        'import { x } from "./x.js";\nimport "./a.css";\nexport const u = new URL("./w.wasm", import.meta.url);\n',
      "src/x.ts": "export const x = 1;\n",
      "src/u.ts":
        'export * from "./a.js";\ntype T = import("./a.js").T;\nimport(`./a.js`);\nvi.mock("./a");\n',
      "README.md": "See src/a.ts.\n",
    },
    "src/a.ts src/lib/b.ts",
    {
      "src/lib/b.ts":
        'import { x } from "../x.js";\nimport "../a.css";\nexport const u = new URL("../w.wasm", import.meta.url);\n',
      "src/u.ts":
        'export * from "./lib/b.js";\ntype T = import("./lib/b.js").T;\nimport(`./lib/b.js`);\nvi.mock("./lib/b");\n',
    },
    ["the old path is still mentioned in README.md:1"],
  ],
  [
    "an index file",
    {
      "lib/index.js": "module.exports = require('./x')\n",
      "lib/x.js": "require('.')\n",
      "u.js": "require('./lib')\n",
    },
    "lib/index.js core/index.js",
    {
      "core/index.js": "module.exports = require('../lib/x')\n",
      "lib/x.js": "require('../core')\n",
      "u.js": "require('./core')\n",
    },
  ],
  [
    "a package's main file and its declarations",
    {
      "package.json": '{"name":"p","main":"index.js","types":"./index.d.ts"}',
      "index.js": "module.exports = require('./package.json')\n",
      "index.d.ts": "export {}\n",
      "test/t.js": "require('..')\nrequire('../index.js')\n",
    },
    "index.js lib/main.js",
    {
      "lib/main.d.ts": "export {}\n",
      "lib/main.js": "module.exports = require('../package.json')\n",
      "package.json": '{"name":"p","main":"lib/main.js","types":"./lib/main.d.ts"}',
      "test/t.js": "require('..')\nrequire('../lib/main.js')\n",
    },
  ],
  [
    "aliases",
    {
      "tsconfig.json": '{"compilerOptions":{"paths":{"@/*":["./src/*"],"one":["./src/a.ts"]}}}',
      "src/a.ts": F,
      "src/u.ts": 'import "@/a";\nimport "one";\n',
    },
    "src/a.ts src/lib/a.ts",
    {
      "src/lib/a.ts": "export function f() {}\n",
      "src/u.ts": 'import "@/lib/a";\nimport "one";\n',
      "tsconfig.json": '{"compilerOptions":{"paths":{"@/*":["./src/*"],"one":["./src/lib/a.ts"]}}}',
    },
  ],
  [
    "a workspace sibling",
    {
      "p/package.json": '{"name":"p","exports":{"./*":"./src/*.ts"}}',
      "p/src/a.ts": F,
      "q/package.json": '{"name":"q","dependencies":{"p":"*"}}',
      "q/u.ts": 'import { f } from "p/a";\n',
    },
    "p/src/a.ts p/src/lib/a.ts",
    { "p/src/lib/a.ts": "export function f() {}\n", "q/u.ts": 'import { f } from "p/lib/a";\n' },
    [
      "p/src/a.ts is behind an entry point of its package; point package.json and the build at p/src/lib/a.ts",
    ],
  ],
  [
    "references and JSDoc",
    {
      "a.js": '/// <reference path="g.d.ts" />\nexport class T {}\n',
      "g.d.ts": "",
      "u.js": '/** @type {import("./a.js").T} */\nexport let t;\n',
    },
    "a.js lib/a.js",
    {
      "lib/a.js": '/// <reference path="../g.d.ts" />\nexport class T {}\n',
      "u.js": '/** @type {import("./lib/a.js").T} */\nexport let t;\n',
    },
  ],
];

const ESM = { "package.json": '{"type":"module"}' };

const REFUSALS = [
  [
    "a component's unknown alias",
    { "src/lib/a.ts": F, "C.svelte": '<script>import "$lib/a";</script>' },
    "src/lib/a.ts b.ts",
    "C.svelte imports $lib/a",
  ],
  [
    "another directive",
    { "a.ts": `"use server";\n${F}`, "b.ts": "export const k = 1;\n" },
    "a.ts f b.ts",
    "runs under use server",
  ],
  [
    "import.meta.main",
    { "a.ts": "export const f = () => import.meta.main;\n" },
    "a.ts f b.ts",
    "another file",
  ],
  [
    "require.main in TypeScript",
    { "a.ts": "export const f = () => require.main === module;\n" },
    "a.ts f b.ts",
    "another file",
  ],
  [
    "a destination that has it under an alias",
    { "a.ts": F, "b.ts": 'import { f as g } from "./a";\nexport const k = g;\n' },
    "a.ts f b.ts",
    "b.ts imports f as g",
  ],
  [
    "a call that changes a shared variable",
    {
      "a.ts":
        "export const o = { n: 0 };\nexport const h = () => o.n++;\nexport const f = h();\nexport const g = o.n;\nh();\n",
    },
    "a.ts f b.ts",
    "b.ts would use h while loading",
  ],
  [
    "a name that the destination has",
    { "a.ts": F, "b.ts": "export const f = 1;\n" },
    "a.ts f b.ts",
    "f already means something else in b.ts",
  ],
  [
    "an import that the destination has from elsewhere",
    { "a.ts": 'import { k } from "x";\nexport const f = () => k;\n', "b.ts": 'import { k } from "y";\n' },
    "a.ts f b.ts",
    "k already means",
  ],
  [
    "a global that the destination hides",
    { "a.ts": "export const f = () => name;\n", "b.ts": "export const name = 1;\n" },
    "a.ts f b.ts",
    "name already means",
  ],
  [
    "a variable that the source assigns",
    { "a.ts": "let f = 0;\nexport const g = () => ([f] = [1]);\n" },
    "a.ts f b.ts",
    "f is assigned at a.ts:2",
  ],
  [
    "a variable that require would copy",
    { "a.js": "let n = 0;\nfunction f() { n++; }\nexports.g = () => f() + n;\n" },
    "a.js f b.js",
    "n is assigned at a.js:2",
  ],
  [
    "a base class in a cycle",
    { "a.ts": "export class A {}\nexport class B extends A {}\nexport const g = () => new B();\n" },
    "a.ts B b.ts",
    "b.ts would use A while loading",
  ],
  [
    "a constant that a call in a cycle reads",
    {
      "a.ts":
        "export const k = 1;\nexport function h() { return k; }\nconst f = h();\nexport const g = () => f;\n",
    },
    "a.ts f b.ts",
    "would use k while loading",
  ],
  [
    "a CommonJS cycle",
    { "a.js": "function h() {}\nfunction f() { h(); }\nmodule.exports = { h, g: () => f() };\n" },
    "a.js f b.js",
    "b.js would require h from a.js",
  ],
  [
    "effects that change places",
    { "a.ts": "start();\nexport const f = next();\n" },
    "a.ts f b.ts",
    "a.ts:2 would run before a.ts:1",
  ],
  [
    "a value read after a change",
    { "a.ts": "const all = [];\nall.push(1);\nconst f = all.length;\nexport const g = () => f;\n" },
    "a.ts f b.ts",
    "a.ts:3 would run before a.ts:2",
  ],
  [
    "a destination that runs code",
    { "a.ts": F, "b.ts": "export {};\nstart();\n", "u.ts": USE },
    "a.ts f b.ts",
    "u.ts would start to load it",
  ],
  [
    "a wider API",
    {
      "package.json": '{"name":"p","main":"i.ts"}',
      "i.ts": 'export * from "./a";\n',
      "a.ts": "let n = 0;\nexport const f = () => n;\nexport const g = () => n++;\n",
    },
    "a.ts f b.ts",
    "would add to its package's API",
  ],
  [
    "import.meta in another folder",
    { "a.ts": "export const f = () => import.meta.url;\n" },
    "a.ts f lib/b.ts",
    "import.meta.url at a.ts:1",
  ],
  [
    "its own module",
    { "a.js": "function f() { return module.id; }\nexports.f = f;\n" },
    "a.js f b.js",
    "module at a.js:1",
  ],
  ["a method", { "a.ts": "export class f { g() {} }\n" }, "a.ts f.g b.ts", "not a top-level declaration"],
  ["a script", { "a.ts": "function f() {}\n" }, "a.ts f b.ts", "is a script"],
  ["TypeScript into JavaScript", { "a.ts": F }, "a.ts f b.js", "is TypeScript"],
  ["ESM into CommonJS", { "a.js": F }, "a.js f b.cjs", "is CommonJS"],
  ["a file with __dirname", { "a.js": "exports.f = __dirname;\n" }, "a.js lib/a.js", "__dirname at a.js:1"],
  [
    "a file with a computed import",
    { "a.ts": "export const f = (x) => import(`./${x}.js`);\n" },
    "a.ts lib/a.ts",
    "would mean something else in lib/",
  ],
  ["a file that Node would load differently", { "a.js": "exports.f = 1;\n" }, "a.js a.mjs", "as ESM"],
];

const PROGRAMS = [
  [
    "an ES module cycle of functions",
    {
      ...ESM,
      "a.js": "const k = 2;\nexport function f(n) { return n * k; }\nexport const g = () => f(2);\n",
      "all.js": 'export * from "./a.js";\n',
      "main.js": 'import { f, g } from "./all.js";\nconsole.log(f(1), g());\n',
    },
    "move-symbol a.js f lib/b.js",
  ],
  [
    "a class with its private base",
    {
      ...ESM,
      "a.js": "class A { n = 1; }\nclass B extends A {}\nexport const b = new B();\n",
      "main.js": 'import { b } from "./a.js";\nconsole.log(b.n);\n',
    },
    "move-symbol a.js B b.js",
  ],
  [
    "CommonJS with a helper",
    {
      "a.js": "const h = () => 1;\nconst f = () => h();\nconst z = 2;\nmodule.exports = {\n  f,\n  z,\n};\n",
      "main.js": 'const { f, z } = require("./a");\nconsole.log(f(), z);\n',
    },
    "move-symbol a.js f b.js",
  ],
  [
    "a CommonJS file",
    {
      "a.js": 'exports.f = require("./k.json");\n',
      "k.json": "7",
      "main.js": 'console.log(require("./a").f);\n',
    },
    "move-file a.js lib",
  ],
];

function plan(files, argv) {
  const [file, symbol, dest] = argv.split(" ");
  return dest
    ? planned(moveSymbol, files, { file, symbol, dest })
    : planned(moveFile, files, { from: file, to: symbol });
}

describe.each([
  ["move-symbol", SYMBOLS],
  ["move-file", FILES],
])("%s in TypeScript and JavaScript", (_, rows) => {
  it.each(
    rows.map(([title, files, argv, texts, warnings = []]) => [title, files, argv, { texts, warnings }]),
  )("handles %s", async (_, files, argv, expected) => {
    const { texts, warnings } = await plan(files, argv);
    expect({ texts, warnings: warnings.map(String) }).toEqual(expected);
  });
});

describe("a move in TypeScript and JavaScript", () => {
  it.each(REFUSALS)("refuses %s", async (_, files, argv, reason) => {
    await expect(plan(files, argv)).rejects.toMatchObject(failure(reason, 1));
  });

  it.each(PROGRAMS)("keeps the output of %s", async (_, files, argv) => {
    const dir = repository(files);
    const output = () => spawnSync(process.execPath, ["main.js"], { cwd: dir, encoding: "utf8" }).stdout;
    const before = output();
    expect(before).toMatch(/^\d/);
    expect(await execute(dir, argv.split(" "))).toMatchObject({ code: 0 });
    expect(output()).toBe(before);
  });
});
