import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { edit, errorLines, execute, read, repository, snapshot } from "../support/ops";

const PACKAGES = join(__dirname, "../slow/node_modules");
const proved = { code: 0, verdict: { level: "types" } };
const FEE = "export function fee(n: number) { return n; }\n";

/** A project that has the framework and its checker installed. */
function installed(files, ...packages) {
  const dir = repository({
    ".gitignore": "node_modules\n",
    "package.json": '{ "type": "module" }',
    "tsconfig.json":
      '{ "compilerOptions": { "strict": true, "module": "preserve", "target": "esnext", "skipLibCheck": true }, "include": ["src"] }',
    "src/fee.ts": FEE,
    "src/index.ts": 'export * from "./fee";\n',
    ...files,
  });
  mkdirSync(join(dir, "node_modules"));
  for (const name of [".bin", ...packages])
    symlinkSync(join(PACKAGES, name), join(dir, "node_modules", name));
  return dir;
}

describe.skipIf(!existsSync(PACKAGES)).each([
  [
    "Vue",
    "src/Total.vue",
    '<script setup lang="ts">\nimport { fee } from "./index";\n</script>\n<template>{{ fee(1) }}</template>\n',
    ["vue", "@vue"],
  ],
  [
    "Svelte",
    "src/Total.svelte",
    '<script lang="ts">\nimport { fee } from "./index";\n</script>\n<p>{fee(1)}</p>\n',
    ["svelte"],
  ],
])("%s", (_, path, text, packages) => {
  const shop = () => installed({ [path]: text }, ...packages);

  test("an error in the markup is rejected", async () => {
    const dir = shop();
    const before = snapshot(dir);
    expect(errorLines(await edit(dir, path, "fee(1)", 'fee("one")'))).toEqual([`${path}:4`]);
    expect(snapshot(dir)).toEqual(before);
  });

  test("so is a change to a module that breaks the markup, through a barrel", async () => {
    expect(errorLines(await edit(shop(), "src/fee.ts", "n: number", "n: string"))).toEqual([`${path}:4`]);
  });

  test("a rename takes the script and the markup along, and is proved", async () => {
    const dir = shop();
    expect(await execute(dir, ["rename-symbol", "src/fee.ts", "fee", "cost"])).toMatchObject(proved);
    expect(read(dir, path)).toBe(text.replaceAll("fee", "cost"));
  });
});

test.skipIf(!existsSync(PACKAGES))("a base config leaves a component to the config below it", async () => {
  const component = (value) =>
    `<script setup lang="ts">\nconst size: number = ${value};\n</script>\n<template>{{ size }}</template>\n`;
  const dir = installed(
    {
      "tsconfig.json":
        '{ "compilerOptions": { "strict": true, "module": "preserve", "target": "esnext", "skipLibCheck": true } }',
      "Top.vue": component("1"),
      "web/tsconfig.json": '{ "extends": "../tsconfig.json", "compilerOptions": { "strict": false } }',
      "web/Page.vue": component("1"),
    },
    "vue",
    "@vue",
  );
  const body = (value) => `@@ Top.vue\n= 1\n==\n= 2\n@@ web/Page.vue\n= 1\n==\n= ${value}\n`;
  expect(errorLines(await execute(dir, ["edits"], body('""')))).toEqual(["web/Page.vue:2"]);
  expect(await execute(dir, ["edits"], body("null"))).toMatchObject(proved);
});
