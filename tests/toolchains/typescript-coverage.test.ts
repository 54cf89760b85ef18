// The gate covers what the build covers.
import { describe, expect, it } from "vitest";
import { commit, git } from "../support/git";
import { repository } from "../support/ops";
import { writeFiles } from "../support/project";
import { layout, outcomeOf, scale, tsconfig } from "./typescript-projects";

const dropParameter = [", by: number) { return n * by", ") { return n"];
const user = (from) => `import { scale } from "${from}";\nexport const x = scale(1, 2);\n`;

describe("programs", () => {
  it.each([
    ["names the same files", { include: ["src"] }],
    ["only extends the main config", {}],
  ])("a stricter variant that %s is checked", async (_, rest) => {
    const files = {
      "tsconfig.json": tsconfig(),
      "tsconfig.strict.json": tsconfig({ noUnusedLocals: true }, { extends: "./tsconfig", ...rest }),
      "src/a.ts": scale,
    };
    expect(await outcomeOf(files, { "src/a.ts": ["return", "let idle; return"] })).toBe("src/a.ts:1 TS6133");
  });

  it("a file is checked under the options of a config that only imports it", async () => {
    const files = {
      "shared/tsconfig.json": tsconfig({ lib: ["es2015"] }),
      "shared/a.ts": scale,
      "old/tsconfig.json": tsconfig({ lib: ["es5"] }),
      "old/use.ts": user("../shared/a"),
    };
    expect(await outcomeOf(files, { "shared/a.ts": ["n * by", "Math.trunc(n)"] })).toBe(
      "shared/a.ts:1 TS2550",
    );
  });

  it.each([
    ["Math.trunc(n)", "accepted"],
    ["Math.nope(n)", "web/a.ts:1 TS2339"],
  ])("a base that names no files leaves a file to the config below it: %s", async (text, outcome) => {
    const files = {
      "tsconfig.json": tsconfig({ lib: ["es5"] }),
      "script.ts": "export const one = 1;\n",
      "web/tsconfig.json": JSON.stringify({
        extends: "../tsconfig.json",
        compilerOptions: { lib: ["es2015"] },
      }),
      "web/a.ts": scale,
    };
    expect(await outcomeOf(files, { "web/a.ts": ["n * by", text] })).toBe(outcome);
  });

  it("a config's own alias for its package's name comes before the package's entry point", async () => {
    const files = {
      "package.json": '{ "name": "lib", "exports": { ".": "./dist/index.js" } }',
      "tsconfig.json": tsconfig({ outDir: "dist", rootDir: "src", paths: { lib: ["./src/client.ts"] } }),
      "src/index.ts": "export const one = 1;\n",
      "src/client.ts": scale,
      "src/use.ts": "export const x = 1;\n",
    };
    expect(await outcomeOf(files, { "src/use.ts": ["export const x = 1;\n", user("lib")] })).toBe("accepted");
  });

  it("a sibling that is used as build output keeps its own options", async () => {
    const files = {
      "lib/package.json": '{ "name": "lib", "types": "dist/a.d.ts" }',
      "lib/tsconfig.json": tsconfig({ lib: ["es2015"], outDir: "dist", rootDir: "src" }),
      "lib/src/a.ts": scale,
      "app/package.json": '{ "dependencies": { "lib": "*" } }',
      "app/tsconfig.json": tsconfig(),
      "app/use.ts": user("lib"),
    };
    expect(await outcomeOf(files, { "lib/src/a.ts": ["n * by", "Math.trunc(n)"] })).toBe("accepted");
  });

  it.each([
    ["a source", "app/unused.ts"],
    ["a manifest", "app/package.json"],
  ])("removing %s leaves another program's old errors old", async (_, path) => {
    const files = {
      "app/package.json": "{}",
      "app/tsconfig.json": tsconfig(),
      "app/a.ts": "export {};\n",
      "app/unused.ts": "export {};\n",
      "docs/tsconfig.json": tsconfig({ bogus: true }),
      "docs/old.ts": 'export const old: number = "";\n',
    };
    expect(await outcomeOf(files, { [path]: null })).toBe("accepted");
  });

  it("a generated file that git ignores is checked, also without a config", async () => {
    const files = {
      ".gitignore": "gen\n",
      "a.ts": scale,
      "gen/use.ts": user("../a"),
      "main.ts": 'import "./gen/use";',
    };
    expect(await outcomeOf(files, { "a.ts": dropParameter })).toBe("gen/use.ts:2 TS2554");
  });

  it("a submodule's own config is checked", async () => {
    const dir = repository({ "a.ts": scale, ".gitmodules": "" });
    writeFiles(dir, { "plugin/tsconfig.json": tsconfig(), "plugin/use.ts": user("../a") });
    git(`${dir}/plugin`, "init", "--quiet");
    commit(`${dir}/plugin`);
    commit(dir);
    expect(await outcomeOf(dir, { "a.ts": dropParameter })).toBe("plugin/use.ts:2 TS2554");
  });

  it("a fixture that is tracked in node_modules can be edited", async () => {
    const dir = commit(repository({ "fixture/node_modules/p/a.ts": scale }));
    expect(await outcomeOf(dir, { "fixture/node_modules/p/a.ts": dropParameter })).toBe("accepted");
  });
});

describe("a linked folder", () => {
  const files = {
    "shared/a.ts": `${scale}export const old: string = 1;\n`,
    "app/tsconfig.json": tsconfig(),
    "app/use.ts": user("./common/a"),
    "app/common": { link: "shared" },
  };
  it.each([
    ["shows a change", { "shared/a.ts": dropParameter }, "app/use.ts:2 TS2554"],
    ["shows a removal", { "shared/a.ts": null }, "app/use.ts:1 TS2307"],
    ["shows a new file", { "shared/b.ts": scale, "app/use.ts": ["/a", "/b"] }, "accepted"],
    ["keeps its old errors old", { "shared/a.ts": ["export", "\n\nexport"] }, "accepted"],
  ])("%s", async (_, changes, outcome) => {
    expect(await outcomeOf(files, changes)).toBe(outcome);
  });
});

describe("importsNotUsedAsValues, which only older compilers know", () => {
  const files = (importsNotUsedAsValues) => ({
    "tsconfig.base.json": tsconfig({ importsNotUsedAsValues }),
    "tsconfig.json": '{ "extends": "./tsconfig.base.json" }',
    "k.ts": "export class K {}\n",
    "a.ts": 'import { K } from "./k";\nexport const k = new K();\n',
  });
  it.each([
    ["error", "a.ts:1 TS1371"],
    ["remove", "accepted"],
  ])("as %s, an import that is left with only types gives %s", async (value, outcome) => {
    expect(await outcomeOf(files(value), { "a.ts": ["const k = new K()", "let k: K"] })).toBe(outcome);
  });
});

describe("imported assets", () => {
  const files = {
    "tsconfig.json": tsconfig({ module: "preserve", paths: { "@/*": ["./*"] } }),
    "env.d.ts": 'declare module "*.css";\ndeclare module "*.svg";\ndeclare module "*?raw";\n',
    "main.ts": 'import "./a.css";\nimport logo from "@/logo.svg";\n// END\n',
    "worker.js": 'export const url = new URL("./sum.wasm", import.meta.url);\n',
    "a.css": "",
    "logo.svg": "",
    "sum.wasm": "",
    "spare.css": "",
  };
  it.each([
    ["removing a stylesheet is rejected", { "a.css": null }, "main.ts:1 unresolved-import"],
    ["removing one behind an alias is rejected", { "logo.svg": null }, "main.ts:2 unresolved-import"],
    ["removing one behind a URL is rejected", { "sum.wasm": null }, "worker.js:1 unresolved-import"],
    ["removing an unused one is accepted", { "spare.css": null }, "accepted"],
    [
      "moving one with its import is accepted",
      { "a.css": null, "b.css": "", "main.ts": ["a.css", "b.css"] },
      "accepted",
    ],
    [
      "importing an absent one is rejected",
      { "main.ts": ["// END", 'import "./no.css";'] },
      "main.ts:3 unresolved-import",
    ],
    ["a query is no part of the name", { "main.ts": ["// END", 'import "./spare.css?raw";'] }, "accepted"],
  ])("%s", async (_, changes, outcome) => {
    expect(await outcomeOf(files, changes)).toBe(outcome);
  });
});

describe("an import without its extension", () => {
  const node = { "package.json": '{ "type": "module" }', "u.js": "export {};\n", "a.js": "// END\n" };
  const depending = (name, rest = {}) => ({
    "package.json": JSON.stringify({ type: "module", devDependencies: { [name]: "1" }, ...rest }),
  });
  const rejected = "a.js:1 unresolved-import";
  it.each([
    ["is rejected in Node's ES modules", {}, rejected],
    ["is rejected though a test runner would resolve it", depending("vitest"), rejected],
    [
      "is rejected in a script that Node starts",
      depending("vite", { scripts: { go: "node a.js" } }),
      rejected,
    ],
    ["is accepted with a bundler", depending("vite"), "accepted"],
    ["is accepted where other modules do the same", { "b.js": 'import "./u";\n' }, "accepted"],
  ])("%s", async (_, files, outcome) => {
    expect(await outcomeOf({ ...node, ...files }, { "a.js": ["// END", 'import "./u";'] })).toBe(outcome);
  });

  it("is rejected in TypeScript that is compiled for Node", async () => {
    const dir = layout({
      "package.json": '{ "type": "module" }',
      "tsconfig.json": tsconfig({ module: "esnext", moduleResolution: "bundler" }),
      "a.ts": scale,
      "use.ts": user("./a.js"),
    });
    expect(await outcomeOf(dir, { "use.ts": ["a.js", "a"] })).toBe("use.ts:1 unresolved-import");
  });
});
