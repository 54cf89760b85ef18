import { expect, test } from "vitest";
import { runProgram } from "../../src/cli/program";
import { errorLines, op, repository } from "../support/ops";
import { outcomeOf, tsconfig } from "./typescript-projects";

const files = {
  "tsconfig.json": tsconfig(),
  "src/main.ts": "export {};\n",
  "src/lib/index.ts": [
    "// scale it",
    "export function scale(by: number) { return by * 2; }",
    "export function unused(by: number) {}",
    'export { size } from "./size";',
  ].join("\n"),
  "src/lib/size.ts": "export const size: number = 1;\n",
  "src/logo.svg": "<svg />",
  "src/A.vue":
    '<script setup lang="ts">\nimport {\n  scale as s,\n} from "./lib";\nimport logo from "./logo.svg";\n</script>\n',
  "src/B.svelte":
    '<script>\n  import { size, scale } from "$lib/index.js";\n  import { scale } from "other/lib";\n</script>\n',
};

test.each([
  [["edit", "src/lib/index.ts", "--old", "function scale", "--new", "function grow"], ""],
  [["apply-patch"], "*** Begin Patch\n*** Delete File: src/lib/index.ts\n*** End Patch\n"],
])("%j is rejected while components import the name", async (argv, stdin) => {
  expect(errorLines(await op(repository(files), argv, stdin))).toEqual(["src/A.vue:2", "src/B.svelte:2"]);
});

test.each([
  [
    "a new parameter cannot be told",
    "src/lib/index.ts",
    ["(by: number) {", "(by: number, to: 1) {"],
    /A\.vue.*vue-tsc/,
  ],
  ["a new inferred result cannot be told", "src/lib/index.ts", ["by * 2", '""'], /A\.vue/],
  [
    "a new type behind a barrel cannot be told",
    "src/lib/size.ts",
    ["number = 1", 'string = ""'],
    /svelte-check/,
  ],
  ["a body that keeps its type is accepted", "src/lib/index.ts", ["by * 2", "by * 3"], /^accepted$/],
  [
    "an export that no component takes is accepted",
    "src/lib/index.ts",
    ["unused(by: number)", "unused()"],
    /^accepted$/,
  ],
  ["removing an image that one imports is rejected", "src/logo.svg", null, /^src\/A.vue:5 component-import$/],
  [
    "importing a component cannot be told",
    "src/main.ts",
    ["export {}", 'export { default } from "./A.vue"'],
    /vue-tsc/,
  ],
])("with components, %s", async (_, path, change, outcome) => {
  expect(await outcomeOf(files, { [path]: change })).toMatch(outcome);
});

test("refs finds a component's script and markup through a barrel", async () => {
  const dir = repository({
    "tsconfig.json": tsconfig(),
    "fee.ts": "export function fee() { return 1; }\n",
    "index.ts": 'export * from "./fee";\n',
    "A.svelte": '<script lang="ts">\nimport { fee } from "./index";\n</script>\n<p>fee: {fee()}</p>\n',
  });
  const { references } = JSON.parse(
    (await runProgram(["refs", "fee.ts", "fee", "--format", "json"], dir)).output,
  );
  expect(references.map(({ path, line, column }) => `${path}:${line}:${column}`)).toEqual([
    "A.svelte:2:10",
    "A.svelte:4:10",
  ]);
});
