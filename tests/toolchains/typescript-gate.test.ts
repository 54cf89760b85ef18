import { describe, expect, it, vi } from "vitest";
import { LanguageServer } from "../../src/lsp/client";
import { edit, errorCodes, op, snapshot } from "../support/ops";
import { astLens } from "../support/project";
import { layout, layouts, outcomeOf, scale, tsconfig } from "./typescript-projects";

describe("the gate", () => {
  it.each(Object.entries(layouts))("sees a broken caller across %s", async (_, files) => {
    const dir = layout(files);
    expect(await astLens(dir, "check")).toMatchObject({ code: 0 });
    const result = await edit(dir, "lib/src/a.ts", ", by: number) { return n * by", ") { return n");
    expect(errorCodes(result)).toEqual(["app/use.ts:2 TS2554"]);
    expect(result.code).toBe(1);
  });

  const project = {
    "package.json": '{ "dependencies": { "absent": "1", "@types/node": "20" } }',
    "tsconfig.json": tsconfig({ declaration: true, resolveJsonModule: true, allowJs: true }),
    "a.ts": `\ufeff${scale}// END\r\n`,
    "old.ts": 'export const a: string = 1;\nexport const b: number = "";\nmissing();\nlet c = (;\n',
    "data.json": '{ "size": 1 }',
    "use.ts": 'import data from "./data.json";\nimport { scale } from "./a";\nscale(data.size, 2);\n',
    "plain.js": 'import { scale } from "./a";\n// END\n',
    "checked.js": "// @ts-check\nexport {};\n// END\n",
  };
  it.each([
    ["a safe edit beside old errors", "a.ts", "// END", "const unused = 1;", []],
    ["a type error behind a syntax error", "a.ts", "// END", 'scale("é", 1);', ["a.ts:2 TS2345"]],
    ["a declaration error", "a.ts", "// END", "export const C = class { private p = 1 };", ["a.ts:2 TS4094"]],
    ["an undeclared package", "a.ts", "// END", 'import { on } from "typo";', ["a.ts:2 TS2307"]],
    ["imported JSON", "data.json", "size", "length", ["use.ts:3 TS2339"]],
    ["a stricter config", "tsconfig.json", '"strict"', '"noUnusedLocals":true,"strict"', ["old.ts:4 TS6133"]],
    ["a misspelt option", "tsconfig.json", '"strict"', '"bogus":true,"strict"', ["tsconfig.json:1 TS5023"]],
    ["unchecked JavaScript", "plain.js", "// END", "scale(1);", ["plain.js:2 TS2554"]],
    ["a loose type in unchecked JavaScript", "plain.js", "// END", 'let n = 1; n = "";', []],
    [
      "JavaScript that asks to be checked",
      "checked.js",
      "// END",
      'let n = 1; n = "";',
      ["checked.js:3 TS2322"],
    ],
  ])("judges %s", async (_, path, from, to, errors) => {
    const files = path === "tsconfig.json" ? { ...project, "old.ts": "export {};\n\n\nlet c;\n" } : project;
    const dir = layout(files);
    const result = await edit(dir, path, from, to);
    expect(errorCodes(result)).toEqual(errors);
    expect(result.code).toBe(errors.length ? 1 : 0);
    expect(snapshot(dir)).toEqual(files);
  });

  it("checks a new file in a new folder with the config's options", async () => {
    const result = await op(layout(project), ["write", "new/b.ts"], "export function f(x) {}\n");
    expect(errorCodes(result)).toEqual(["new/b.ts:1 TS7006"]);
  });

  it("says that a @ts-nocheck file had only its syntax checked", async () => {
    const { verdict } = await op(layout(project), ["write", "b.ts"], "// @ts-nocheck\nnowhere();\n");
    expect(verdict).toMatchObject({ accepted: true, level: "syntax" });
  });

  it("cannot tell when the compiler runs out of time", async () => {
    // Set any earlier, the limit could end git first.
    const { request } = LanguageServer.prototype;
    vi.spyOn(LanguageServer.prototype, "request").mockImplementation(function (...args) {
      vi.stubEnv("AST_LENS_TIMEOUT", "0.001");
      return request.apply(this, args);
    });
    expect(await edit(layout(project), "a.ts", "// END", "")).toMatchObject({ code: 4 });
  });

  it("sees the importers of a removed file", async () => {
    const patch = "*** Begin Patch\n*** Delete File: lib/src/a.ts\n*** End Patch\n";
    const result = await op(layout(layouts["tests with their own config"]), ["apply-patch"], patch);
    expect(errorCodes(result)).toContain("app/use.ts:1 TS2307");
  });

  it("keeps the defaults of the project's own TypeScript 5", async () => {
    const dir = layout({
      "package.json": '{ "devDependencies": { "typescript": "^5.4.0" } }',
      "tsconfig.json": '{ "compilerOptions": { "module": "commonjs", "lib": ["es5"] } }',
      "node_modules/@types/host/index.d.ts": "declare const host: number;",
    });
    expect(errorCodes(await op(dir, ["write", "a.ts"], "export const f = (x) => x + host;\n"))).toEqual([]);
  });
});

describe("the gate in plain JavaScript", () => {
  const project = {
    "jsconfig.json": '{ "compilerOptions": { "paths": { "@/*": ["./*"] }, "lib": ["es5"] } }',
    "lib.js": [
      "function add(a, b) { return a + b; }",
      "function sum() { return arguments.length; }",
      "function pad(width = 1) { return width; }",
      "/** @param {number} n */",
      "function typed(n) { return n; }",
      "module.exports = { add, sum, pad, typed };\n",
    ].join("\n"),
    "use.js":
      'const lib = require("./lib");\nconst { add } = require("./lib");\nlib.sum(add(1, 2), $app);\n// END\n',
    "esm.mjs": "export const one = 1;\n",
    "main.mjs": 'import { one } from "./esm.mjs";\n',
    "spec.js": 'const { expect } = require("chai");\nexpect(1);\n',
    "style.css": "",
  };

  it("accepts working code that has no types", async () => {
    const code = [
      'const fs = require("fs"); require("not-installed"); require("./style.css");',
      'it("works", () => expect(process.argv, __dirname));',
      'add(1); lib.sum(1, 2, 3); lib.pad("wide"); parseInt(5); $app.start();',
      "const options = { a: 1 }; options.b = options.c; lib.extra = 1;",
      'if (typeof jQuery !== "undefined") jQuery();',
      "/** @type {Unknown} */ let value;",
      "function Old() { this.x = 1; } Old.prototype.get = function () { return this.x; }; new Old().get();",
    ];
    expect(errorCodes(await edit(layout(project), "use.js", "// END", code.join("\n")))).toEqual([]);
  });

  it("rejects what cannot work", async () => {
    const rows = [
      ["nowhere();", 2304],
      ['require("./gone");', 2307],
      ['require("@/gone");', 2307],
      ['const { nope } = require("./lib");', 2305],
      ["lib.gone();", 2339],
      ['require("./lib").gone();', 2339],
      ["add(1, 2, lib.sum());", 2554],
      ['lib.typed("text");', 2345],
      ["const k = 1; k = 2;", 2588],
    ];
    const result = await edit(layout(project), "use.js", "// END", rows.map(([code]) => code).join("\n"));
    expect(errorCodes(result).sort()).toEqual(rows.map(([, code], i) => `use.js:${i + 4} TS${code}`).sort());
  });

  it.each([
    ["lib.js", "{ add, sum,", "{ sum,", "use.js:2 TS2305"],
    ["lib.js", "{ add, sum,", "{ add,", "use.js:3 TS2339"],
    ["spec.js", "{ expect }", "{ assert }", "spec.js:2 TS2304"],
    ["esm.mjs", "export const one", "export const two", "main.mjs:1 TS2305"],
    ["esm.mjs", "one = 1", "one: number = 1", "esm.mjs:1 TS8010"],
  ])("rejects %s with %s as %s", async (path, from, to, error) => {
    const { "jsconfig.json": _, ...files } = project;
    expect(errorCodes(await edit(layout(files), path, from, to))).toEqual([error]);
  });
});

describe("a config that borrows another package's sources", () => {
  const files = {
    "package.json": '{"name":"p","type":"module"}',
    "tsconfig.json": tsconfig({ module: "preserve" }, { include: ["src"] }),
    "src/a.ts": "export const a = 1;\n",
    "src/b.ts": "export const b = 2;\n",
    "src/index.ts": 'export * from "./a.js";\nexport * from "./b.js";\n',
    "bench/package.json": '{"name":"bench","type":"module"}',
    "bench/tsconfig.json": tsconfig({ module: "nodenext" }),
    "bench/run.ts": 'import "../src/index.js";\n',
  };
  const change = { "src/b.ts": ["export const b = 2;\n", 'export { a as b } from "./a";\n'] };

  it("holds them to its rule for extensions while they keep it", async () => {
    expect(await outcomeOf(files, change)).toContain("src/b.ts:1 TS2835");
  });

  it("does not if they never did", async () => {
    const index = 'export * from "./a";\nexport * from "./b.js";\n';
    expect(await outcomeOf({ ...files, "src/index.ts": index }, change)).toBe("accepted");
  });
});
