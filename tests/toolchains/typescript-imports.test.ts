import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { execute, read } from "../support/ops";
import { checkout } from "../support/project";
import { layout, tsconfig } from "./typescript-projects";

const modules = {
  "tsconfig.json": tsconfig({ jsx: "react", types: ["*"] }),
  "node_modules/@types/host/index.d.ts":
    'declare module "node:os" { export function cpus(): 1; }\ndeclare module "kit" { export const tool: 1, spare: 1; }\ndeclare module "react";',
  "lib/a.ts":
    "export const a = 1, b = 2, c = 3, twice = 1;\nexport interface Shape {}\nexport default function main() {}\n",
  "lib/z.ts": 'import * as kit from "kit";\nexport const z = kit.tool, twice = 2;\n',
  "lib/index.ts": 'export { a } from "./a";\n',
  "lib/old.js": "function legacy(host) {}\nmodule.exports = { legacy };\n",
  "polyfill.ts": "export {};\n",
  "first.ts": "export {};\n",
};

describe("fix-imports", () => {
  it.each([
    [
      "removes and sorts around side effects",
      "m.ts",
      '// Header\nimport { z } from "./lib/z"; // why\n// About a\nimport main, { c, b, a } from "./lib/a";\nimport "./polyfill";\nimport "./first";\nimport * as os from "node:os";\n\n[a, c, z];\n',
      '// Header\n// About a\nimport { a, c } from "./lib/a";\nimport { z } from "./lib/z"; // why\nimport "./polyfill";\nimport "./first";\n\n[a, c, z];\n',
    ],
    [
      "adds in the file's style",
      "m.ts",
      "import {b} from './lib/a.js'\r\n\r\nexport const s: Shape = [a, b, z, cpus, kit]\r\n",
      "import {cpus} from 'node:os'\r\nimport * as kit from 'kit'\r\nimport {a, b, type Shape} from './lib/a.js'\r\nimport {z} from './lib/z.js'\r\n\r\nexport const s: Shape = [a, b, z, cpus, kit]\r\n",
    ],
    [
      "starts a block below the header",
      "m.ts",
      "// Header\n\n/** Doc */\nexport const s: Shape = main;\n",
      '// Header\n\nimport type { Shape } from "./lib/a";\nimport main from "./lib/a";\n\n/** Doc */\nexport const s: Shape = main;\n',
    ],
    [
      "keeps lines and comments within braces",
      "m.ts",
      'import {\n  c,\n  a,\n} from "./lib/a";\nimport {\n  twice,\n  z, // why\n} from "./lib/z";\nimport { tool } from "kit";\n[a, b, c, z, spare];\n',
      'import { spare } from "kit";\nimport {\n  a,\n  b,\n  c,\n} from "./lib/a";\nimport {\n  z, // why\n} from "./lib/z";\n[a, b, c, z, spare];\n',
    ],
    [
      "keeps what JSX needs",
      "m.tsx",
      'import { a } from "./lib/a";\n\nimport React from "react";\n\nexport const x = <></>;\n',
      'import React from "react";\n\nexport const x = <></>;\n',
    ],
    [
      "requires in CommonJS",
      "m.js",
      "'use strict';\n\nmodule.exports = legacy(process);\n",
      "'use strict';\nconst { legacy } = require('./lib/old');\n\nmodule.exports = legacy(process);\n",
    ],
  ])("%s", async (_, path, before, after) => {
    const dir = layout({ ...modules, [path]: before });
    expect(await execute(dir, ["fix-imports", path])).toMatchObject({ code: 0, warnings: [] });
    expect(read(dir, path)).toBe(after);
  });

  it("warns where there is no single source", async () => {
    const dir = layout({ ...modules, "m.ts": "export const x = [twice, nowhere];\n" });
    const { warnings, stderr } = await execute(dir, ["fix-imports", "m.ts"]);
    expect(`${warnings}${stderr}`).toMatch(
      /no module that exports nowhere.*twice could come from .\/lib\/a or .\/lib\/z/s,
    );
    expect(read(dir, "m.ts")).toBe("export const x = [twice, nowhere];\n");
  });

  it("refuses a file that does not parse", async () => {
    const result = await execute(layout({ ...modules, "m.ts": "let x = (;\n" }), ["fix-imports", "m.ts"]);
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining("m.ts:1 does not parse") });
  });
});

describe("the formatter", () => {
  const installed = (name) => ({ [`node_modules/${name}`]: { link: join(checkout, "node_modules", name) } });
  const [prettier, biome] = [installed("prettier"), installed("@biomejs/biome")];
  it.each([
    ["Prettier", { ...prettier, ".prettierrc": "{}" }, "[1, 2]"],
    ["Prettier in package.json", { ...prettier, "src/package.json": '{ "prettier": {} }' }, "[1, 2]"],
    [
      "Prettier's ignore file",
      { ...prettier, "src/.prettierrc": "{}", ".prettierignore": "src/a.ts" },
      "[1,2]",
    ],
    ["no config", prettier, "[1,2]"],
    ["no installation", { ".prettierrc": "{}" }, "[1,2]"],
    ["Biome", { ...biome, "biome.json": "{}" }, "[1, 2]"],
    [
      "Biome's exclusions",
      { ...biome, "biome.json": '{ "files": { "includes": ["**", "!src"] } }' },
      "[1,2]",
    ],
    ["Biome as a linter only", { ...biome, "biome.json": '{ "formatter": { "enabled": false } }' }, "[1,2]"],
  ])("follows %s", async (_, files, value) => {
    const dir = layout({ ...files, "tsconfig.json": tsconfig(), "src/a.ts": "export const a = 0;\n" });
    expect(await execute(dir, ["edit", "src/a.ts", "--old", "0", "--new", "[1,2]"])).toMatchObject({
      code: 0,
    });
    expect(read(dir, "src/a.ts")).toBe(`export const a = ${value};\n`);
  });

  it("keeps @ts-expect-error above its errors when it breaks up their line", async () => {
    const head = "const take = (_: { a: number; b: number; c: number }) => 0;\n";
    const dir = layout({
      ...prettier,
      ".prettierrc": '{ "printWidth": 60 }',
      "tsconfig.json": tsconfig(),
      "src/a.ts": `const n = 1;\n${head}// @ts-expect-error bad input\ntake({ a: "1", b: n, c: "3" });\nexport {};\n`,
    });
    const name = "aNameThatIsLongEnoughToBreakTheLine";
    expect(await execute(dir, ["rename-symbol", "src/a.ts", "n", name])).toMatchObject({ code: 0 });
    const directive = "  // @ts-expect-error bad input\n";
    expect(read(dir, "src/a.ts")).toBe(
      `const ${name} = 1;\n${head}take({\n${directive}  a: "1",\n  b: ${name},\n${directive}  c: "3",\n});\nexport {};\n`,
    );
  });
});
