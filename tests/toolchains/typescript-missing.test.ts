// What the gate says where types cannot be found: packages are not installed, or an old import leads nowhere.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { commit, git } from "../support/git";
import { execute, op, read } from "../support/ops";
import { project, writeFiles } from "../support/project";
import { layout, outcomeOf, scale, tsconfig } from "./typescript-projects";

describe("in a fresh clone", () => {
  const files = {
    ".gitignore": "generated\n",
    "package.json": '{ "dependencies": { "web": "1" }, "devDependencies": { "@types/node": "20" } }',
    "pnpm-lock.yaml": "",
    "tsconfig.json": tsconfig({ types: ["node"] }),
    "port.ts": "export function port(): number { return 1; }\n",
    "types.ts": 'import type { Options } from "web";\nexport interface Own extends Options { own: 1 }\n',
    "app.ts": `import { serve } from "web";
import { port } from "./port";
import type { Own } from "./types";
serve(port(), (request) => {
  request.first;
});
export function plain(n: number): number {
  return n;
}
export function read(options: Own): void {
  // READ
}
// END
`,
    "plain.js": 'const web = require("web");\nweb.serve(1);\n',
  };
  const web = "cannot tell: the package web is not installed; run pnpm install";
  it.each([
    ["code that needs no package is accepted", ["return n", "return n + 1"], "accepted"],
    ["a mistake that needs no package is rejected", ["return n", 'return ""'], "app.ts:8 TS2322"],
    ["an unknown name is rejected", ["return n", "return nowhere"], "app.ts:8 TS2304"],
    ["a comment is accepted", ["  request.first", "  // Why.\n  request.first"], "accepted"],
    ["a call of the package cannot be told", ["port(),", "port() + 1,"], web],
    ["a parameter that the package types cannot be told", ["first", "second"], web],
    ["an inherited member is not rejected", ["// READ", "options.inherited;"], web],
    ["a needless @ts-expect-error is not rejected", ["// END", "// @ts-expect-error\nserve();"], web],
    ["a new import of the package cannot be told", ["{ serve }", "{ serve, stop }"], web],
    [
      "Node's globals cannot be told",
      ["// END", "process.exit();"],
      expect.stringContaining("@types/node is not"),
    ],
    [
      "a file that a build makes cannot be told",
      ["// END", 'export * from "./generated/a";'],
      expect.stringContaining("not generated"),
    ],
  ])("%s", async (_, change, outcome) => {
    expect(await outcomeOf(files, { "app.ts": change })).toEqual(outcome);
  });

  it("a new type that an untouched file hands to the package cannot be told", async () => {
    expect(await outcomeOf(files, { "port.ts": ["number { return 1", 'string { return ""'] })).toBe(web);
  });

  it.each([
    ["a body behind such a type", { "port.ts": ["1", "2"] }],
    ["plain JavaScript", { "plain.js": ["1", "2"] }],
  ])("a change to %s is accepted", async (_, changes) => {
    expect(await outcomeOf(files, changes)).toBe("accepted");
  });

  it("a function that the package is handed can be renamed", async () => {
    expect(await execute(layout(files), ["rename-symbol", "port.ts", "port", "socket"])).toMatchObject({
      code: 0,
    });
  });

  it("nothing is known under a config whose base is missing", async () => {
    const config = { "tsconfig.json": tsconfig({}, { extends: "web/tsconfig.json" }) };
    expect(await outcomeOf({ ...files, ...config }, { "port.ts": ["1", "2"] })).toMatch(
      /extends.*pnpm install$/,
    );
  });

  it("a package outside the workspace has its own install", async () => {
    const example = { "example/package.json": '{ "dependencies": { "ui": "1" } }' };
    expect(await outcomeOf({ ...files, ...example }, { "example/a.ts": 'export * from "ui";' })).toMatch(
      /run pnpm install --ignore-workspace in example$/,
    );
  });
});

it("a change that raises a dependency's version is not judged by the installed one", async () => {
  const files = {
    "package.json": '{ "dependencies": { "web": "^1.9.0" } }',
    "node_modules/web/package.json": '{ "version": "1.9.0" }',
    "node_modules/web/index.d.ts": "export function serve(): void;\n",
    "tsconfig.json": tsconfig(),
    "a.ts": 'import { serve } from "web";\nserve();\n',
  };
  const use = { "a.ts": ['serve } from "web";\nserve(', 'serve, port } from "web";\nserve(port'] };
  expect(await outcomeOf(files, use)).toBe("a.ts:1 TS2305, a.ts:2 TS2554");
  expect(await outcomeOf(files, { ...use, "package.json": ["1.9", "1.10"] })).toMatch(
    /web is older.*npm install$/,
  );
});

describe("with an old import that leads nowhere", () => {
  const files = {
    "tsconfig.json": tsconfig(),
    "barrel.ts": 'export { send } from "./gone";\n',
    "a.ts": `import { send } from "./barrel";
// @ts-expect-error
import { loose } from "untyped";
const reply = send("");
export const size = reply.length;
export const other = 1;
loose(true);
`,
  };
  it.each([
    ["code that relies on it cannot be told", ["length", "width"], /^cannot tell: .*barrel.ts:1 TS2307/],
    ["other code is accepted", ["= 1", "= 2"], /^accepted$/],
    ["an `any` that the project allows is accepted", ["true", "false"], /^accepted$/],
  ])("%s", async (_, change, outcome) => {
    expect(await outcomeOf(files, { "a.ts": change })).toMatch(outcome);
  });
});

describe("in a fresh linked worktree", () => {
  const store = "node_modules/.pnpm";
  function worktree(place = () => join(project(), "tree")) {
    const main = layout({
      ".gitignore": "node_modules\n.trees\n",
      "package.json": "{}",
      "pnpm-lock.yaml": "app:\nlib:\n",
      "lib/package.json": '{ "name": "lib", "exports": { "./*": "./*.ts" } }',
      "lib/a.ts": scale,
      "app/package.json": '{ "dependencies": { "lib": "workspace:*", "plugin": "1", "@types/host": "1" } }',
      "app/tsconfig.json": '{ "extends": "plugin/tsconfig.json" }',
      "app/direct.ts": 'import { scale } from "lib/a";\nscale(host, 2);\n',
      "app/nested.ts": 'import { again, size } from "plugin";\nagain(size, 2);\n',
      [`${store}/plugin@1/node_modules/plugin/tsconfig.json`]: tsconfig({ module: "preserve", types: ["*"] }),
      [`${store}/plugin@1/node_modules/plugin/index.d.ts`]:
        'export { scale as again } from "lib/a";\nexport * from "deep";',
      [`${store}/deep@1/node_modules/deep/index.d.ts`]: "export const size: number;",
      [`${store}/host@1/node_modules/@types/host/index.d.ts`]: "declare const host: number;",
      [`${store}/plugin@1/node_modules/deep`]: { link: `${store}/deep@1/node_modules/deep` },
      [`${store}/plugin@1/node_modules/lib`]: { link: "lib" },
      "app/node_modules/plugin": { link: `${store}/plugin@1/node_modules/plugin` },
      "app/node_modules/@types/host": { link: `${store}/host@1/node_modules/@types/host` },
      "app/node_modules/lib": { link: "lib" },
    });
    const dir = place(main);
    git(commit(main), "worktree", "add", "--quiet", "--detach", dir);
    return dir;
  }
  const dropParameter = { "lib/a.ts": [", by: number) { return n * by", ") { return n"] };

  it.each([
    ["beside", undefined],
    ["inside", (main) => join(main, ".trees", "one")],
  ])("%s the main one, the project's packages are the worktree's", async (_, place) => {
    expect(await outcomeOf(worktree(place), dropParameter)).toBe(
      "app/direct.ts:2 TS2554, app/nested.ts:2 TS2554",
    );
  });

  it("dependencies are the main worktree's, and nothing is written", async () => {
    const dir = worktree();
    expect(await outcomeOf(dir, { "app/nested.ts": ["size, 2", "size.length, host"] })).toBe(
      "app/nested.ts:2 TS2339",
    );
    expect(await execute(dir, ["edit", "app/direct.ts", "--old", "2", "--new", "host"])).toMatchObject({
      code: 0,
    });
    expect(read(dir, "app/direct.ts")).toContain("host, host");
    expect(existsSync(join(dir, "app/node_modules"))).toBe(false);
  });

  it("nothing is borrowed where the lock files differ", async () => {
    const dir = worktree();
    writeFiles(dir, { "pnpm-lock.yaml": "app:\nlib:\nnewer:\n" });
    expect(await outcomeOf(dir, { "app/nested.ts": ["2", "3"] })).toMatch(
      /^cannot tell: .*run pnpm install$/,
    );
  });
});

describe("what real commits do", () => {
  it("`this` in an object that a missing package types is not rejected", async () => {
    const dir = layout({
      "package.json": '{ "dependencies": { "web": "1" } }',
      "tsconfig.json": tsconfig(),
      "a.ts": `import type { Hooks } from "web";
interface Plugin extends Hooks { name: string }
export const make = (): Plugin => ({
  name: "a",
  ...{ load() {
    // LOAD
  } },
});
`,
    });
    const result = await execute(dir, [
      "edit",
      "a.ts",
      "--old",
      "// LOAD",
      "--new",
      "const { context } = this;",
    ]);
    expect(result).toMatchObject({ code: 4, stderr: expect.stringContaining("web is not installed") });
  });

  it("an import that was already broken may be sorted past another, but not doubled", async () => {
    const [broken, rest] = ['import "./a";\nimport { x } from "./gone";\n', 'import { b } from "./b";\n'];
    const moved = 'import { x } from "./gone";\n';
    const dir = layout({
      "tsconfig.json": tsconfig(),
      "a.ts": "export {};\n",
      "b.ts": "export const b = 1;\n",
      "c.ts": `${broken}${rest}${rest.replace("b }", "b as c }")}export const d = b;\n`,
    });
    const patch = (...lines) => op(dir, ["apply-patch"], `--- a/c.ts\n+++ b/c.ts\n@@\n${lines.join("")}`);
    const kept = [` ${rest}`, ` ${rest.replace("b }", "b as c }")}`];
    expect(await patch(`-${moved}`, ...kept, `+${moved}`)).toMatchObject({ code: 0 });
    expect(await patch(` ${moved}`, ...kept, `+${moved}`)).toMatchObject({ code: 1 });
  });
});
