import { describe, expect, it } from "vitest";
import { moveFile, moveSymbol } from "../../src/ops/move";
import { op, read, repository } from "../support/ops";
import { program } from "../support/program";
import "../toolchains/typescript-compiler";
import { failure, planned } from "./planning";

const F = "export const f = 1;\n";
const G = "export const g = 2;\n";
const move = (files, args = {}) =>
  planned(moveSymbol, files, { file: "a.ts", symbol: "f", dest: "b.ts", ...args });

describe("move-symbol in TypeScript", () => {
  it("takes several symbols and a token on the command line, and one string in a batch", async () => {
    const dir = repository({ "a.ts": `${F}${G}export const h = 3;\n` });
    const words = ["a.ts", "f", "g", "b.ts"];
    const { token } = await op(dir, ["move-symbol", ...words]);
    expect(await op(dir, ["move-symbol!", ...words, token])).toMatchObject({ code: 0 });
    expect(read(dir, "b.ts")).toBe(F + G);
    const steps = [{ op: "move-symbol", args: { file: "a.ts", symbol: "h", dest: "b.ts" } }];
    expect(await op(dir, ["batch"], JSON.stringify(steps))).toMatchObject({ code: 0 });
  });

  it("finds the file of several symbols", async () => {
    const dir = repository({ "a.ts": `${F}${G}export const h = 3;\n` });
    expect(await op(dir, ["move-symbol!", "f", "g", "b.ts", "--now"])).toMatchObject({ code: 0 });
    expect(read(dir, "b.ts")).toBe(F + G);
  });

  it("takes no source file for an entry point because a folder of declarations is exported", async () => {
    const files = {
      "package.json": '{"name":"p","exports":{"./types/*":"./types/*"}}',
      "types/hot.d.ts": "export type Hot = 1;\n",
      "src/a.ts": F + G,
    };
    const { texts } = await move(files, { file: "src/a.ts", dest: "src/b.ts" });
    expect(texts).toEqual({ "src/a.ts": G, "src/b.ts": F });
  });

  it("leaves no export in an entry point with --no-reexport", async () => {
    const files = { "package.json": '{"name":"p","main":"a.ts"}', "a.ts": F + G };
    expect((await move(files, { noReexport: true })).texts).toEqual({ "a.ts": G, "b.ts": F });
  });

  it("refuses --no-reexport where a user cannot follow", async () => {
    const files = { "a.ts": F, "u.ts": 'import * as a from "./a";\nuse(a);\n' };
    await expect(move(files, { noReexport: true })).rejects.toMatchObject(
      failure("must go on exporting f", 1),
    );
  });

  it("keeps defer and an inline type", async () => {
    const text = program`
      import defer * as big from "./big";
      import { type T, make } from "./x";

      export const f = (): T => make(big.v);
    `;
    expect((await move({ "a.ts": text, "big.ts": "start();\nexport const v = 1;\n" })).texts["b.ts"]).toBe(
      text,
    );
  });

  const VIEW = program`
    /**
     * @jsx h
     * @jsxFrag Frag
     */
    import { Frag, h } from "preact";

    export const f = () => <></>;
    export const g = () => <b />;
  `;
  const TSX = { file: "a.tsx", dest: "b.tsx" };
  it("takes JSX pragmas and their factories along, also to a file that exists", async () => {
    const { texts } = await move({ "a.tsx": VIEW, "b.tsx": "export const k = 1;\n" }, TSX);
    expect(texts["b.tsx"]).toMatch(
      /^\/\*\* @jsx h \*\/\n\/\*\* @jsxFrag Frag \*\/\nimport \{ Frag, h \} from "preact";/,
    );
    expect(texts["a.tsx"]).toContain('import { h } from "preact";');
  });

  it("takes the factory that the tsconfig names", async () => {
    const config = '{"compilerOptions":{"jsx":"react","jsxFactory":"m.h"}}';
    const text = 'import m from "m";\n\nexport const f = () => <b />;\n';
    expect((await move({ "tsconfig.json": config, "a.tsx": text }, TSX)).texts["b.tsx"]).toBe(text);
  });

  it("refuses a destination whose JSX compiles to something else", async () => {
    const files = { "a.tsx": VIEW, "b.tsx": "export const k = <i />;\n" };
    await expect(move(files, TSX)).rejects.toMatchObject(failure("different @jsx pragmas", 1));
  });

  it("avoids a cycle by taking along a helper that nothing else uses", async () => {
    const moved = "const one = 1;\nexport const f = () => one;\n";
    const { texts, warnings } = await move({ "a.ts": `${moved}export const g = () => f();\n` });
    expect(texts["b.ts"]).toBe(moved);
    expect(warnings.join()).toBe("one moved too, to avoid an import cycle");
  });

  it("names a cycle that it cannot avoid", async () => {
    const { warnings } = await move({
      "a.ts": `${G}export const f = () => g;\nexport const h = () => f();\n`,
    });
    expect(warnings.join()).toContain("a.ts → b.ts → a.ts");
  });

  it("writes the package's subpath imports where the project does", async () => {
    const files = {
      "package.json": '{"imports":{"#lib/*":"./lib/*.ts"}}',
      "lib/a.ts": F + G,
      "app/u.ts": 'import { f } from "#lib/a";\n',
    };
    const { texts } = await move(files, { file: "lib/a.ts", dest: "lib/b.ts" });
    expect(texts["app/u.ts"]).toBe('import { f } from "#lib/b";\n');
  });
});

describe("the order of imports, in a project with a linter", () => {
  const USER =
    'import fs from "node:fs";\n\nimport { f, g } from "./a";\nimport { k } from "./c";\n\nuse(fs, f, g, k);\n';
  const FILES = { "biome.json": "{}", "a.ts": F + G, "c.ts": "export const k = 1;\n", "u.ts": USER };

  it("is kept by a new import", async () => {
    expect((await move(FILES)).texts["u.ts"]).toBe(program`
      import fs from "node:fs";

      import { g } from "./a";
      import { f } from "./b";
      import { k } from "./c";

      use(fs, f, g, k);
    `);
  });

  it("is kept by a file's new name", async () => {
    const { texts } = await planned(moveFile, FILES, { from: "a.ts", to: "z.ts" });
    expect(texts["u.ts"]).toContain('import { k } from "./c";\nimport { f, g } from "./z";\n');
  });

  it.each([
    ["a module that runs code", { "c.ts": "start();\nexport const k = 1;\n" }],
    [
      "a cycle that loads in one order only",
      {
        "a.ts": `import { k } from "./c";\nexport const f = k;\n${G}`,
        "c.ts": 'import { g } from "./a";\nexport const k = 1;\nexport const later = () => g;\n',
      },
    ],
  ])("gives way to %s", async (_, files) => {
    const { texts } = await planned(moveFile, { ...FILES, ...files }, { from: "a.ts", to: "z.ts" });
    expect(texts["u.ts"]).toBe(USER.replace("./a", "./z"));
  });
});

describe("move-file of a folder", () => {
  it("takes its assets along, and rewrites what leads into it or out of it", async () => {
    const config = (path) =>
      `{"compilerOptions":{"paths":{"@ui/*":["./${path}/*"]}},"include":["${path}","*.ts"]}`;
    const own = 'export * from "./inner";\nimport "./style.css";\nexport const here = __dirname;\n';
    const { texts, warnings } = await planned(
      moveFile,
      {
        "tsconfig.json": config("ui"),
        "ui/index.ts": own,
        "ui/inner.ts": 'export { g } from "../g";\n',
        "ui/style.css": 'a { background: url("../logo.png"); }\n',
        "ui/icon.bin": "\0\x01",
        "ui/Card.vue": '<script>import { g } from "../g";</script>',
        "logo.png": "\0",
        "g.ts": G,
        "u.ts": 'import "./ui";\nimport "@ui/inner";\nimport "./ui/icon.bin";\n',
        "index.html": '<script src="/ui/index.ts"></script>',
        "README.md": "See ui/inner.ts.\n",
      },
      { from: "ui", to: "src/view" },
    );
    expect(texts).toEqual({
      "tsconfig.json": config("src/view"),
      "src/view/index.ts": own,
      "src/view/inner.ts": 'export { g } from "../../g";\n',
      "src/view/style.css": 'a { background: url("../../logo.png"); }\n',
      "src/view/icon.bin": "\0\x01",
      "src/view/Card.vue": '<script>import { g } from "../../g";</script>',
      "u.ts": 'import "./src/view";\nimport "@ui/inner";\nimport "./src/view/icon.bin";\n',
      "index.html": '<script src="/src/view/index.ts"></script>',
    });
    expect(warnings.join()).toBe("the old path is still mentioned in README.md:1");
  });

  const DATA = { "data/x.txt": "x", "lib/data/y.txt": "y", "etc/z.txt": "z" };
  it("goes into a folder that exists", async () => {
    expect((await planned(moveFile, DATA, { from: "data", to: "etc" })).texts).toEqual({
      "etc/data/x.txt": "x",
    });
  });

  it.each([
    ["data/sub", "cannot move into itself"],
    ["lib", "lib/data already exists"],
    ["etc/z.txt", "etc/z.txt already exists"],
  ])("does not go to %s", async (to, message) => {
    await expect(planned(moveFile, DATA, { from: "data", to })).rejects.toMatchObject(failure(message));
  });

  it("refuses code that climbs out of it from where it lies", async () => {
    const files = { "ui/a.ts": 'export const root = join(__dirname, "..");\n' };
    await expect(planned(moveFile, files, { from: "ui", to: "src/ui" })).rejects.toMatchObject(
      failure("__dirname", 1),
    );
  });
});

describe("moving the source of an entry point", () => {
  const manifest = (folder) =>
    JSON.stringify({
      name: "p",
      exports: {
        "./ui": { types: `./dist/types/${folder}/index.d.ts`, import: `./dist/${folder}/index.js` },
        "./ui/*": `./dist/${folder}/*.js`,
        "./core": "./dist/core.js",
      },
      typesVersions: { "*": { ui: [`./dist/types/${folder}`] } },
    });
  const files = {
    "package.json": manifest("ui"),
    "jsr.json": '{"exports":{"./ui":"./src/ui/index.ts"}}',
    "src/ui/index.ts": F,
    "src/core.ts": G,
  };

  it("changes the built paths where the build mirrors the sources", async () => {
    const { texts } = await planned(moveFile, files, { from: "src/ui", to: "src/view" });
    expect(texts["package.json"]).toBe(manifest("view"));
    expect(texts["jsr.json"]).toContain('"./ui":"./src/view/index.ts"');
  });

  it.each([
    [
      "the build lists its entries",
      { "tsup.config.ts": 'export default ["src/core.ts"];\n' },
      "src/a/core.ts",
    ],
    ["the file leaves the sources", {}, "tools/core.ts"],
  ])("only warns where %s", async (_, more, to) => {
    const { texts, warnings } = await planned(moveFile, { ...files, ...more }, { from: "src/core.ts", to });
    expect(texts["package.json"]).toBeUndefined();
    expect(String(warnings[0])).toContain("is behind an entry point");
  });
});
