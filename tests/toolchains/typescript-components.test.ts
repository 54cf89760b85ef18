import { expect, test } from "vitest";
import { errorLines, op, repository } from "../support/ops";

const files = {
  "tsconfig.json": "{}",
  "src/main.ts": "export {};\n",
  "src/lib/index.ts": "// scale it\nexport function scale() {}\nexport const size = 1;\n",
  "src/A.vue": '<script setup lang="ts">\nimport {\n  scale as s,\n} from "./lib";\n</script>\n',
  "src/B.svelte":
    '<script>\n  import { size, scale } from "$lib/index.js";\n  import { scale } from "other/lib";\n</script>\n',
};

test.each([
  [["rename-symbol", "src/lib/index.ts", "scale", "grow"], ""],
  [["apply-patch"], "*** Begin Patch\n*** Delete File: src/lib/index.ts\n*** End Patch\n"],
])("%j is rejected while components import the name", async (argv, stdin) => {
  expect(errorLines(await op(repository(files), argv, stdin))).toEqual(["src/A.vue:2", "src/B.svelte:2"]);
});

test("another change is accepted, and says how little was checked of them", async () => {
  expect(await op(repository(files), ["edit", "src/lib/index.ts", "--old", "1", "--new", "2"])).toMatchObject(
    {
      code: 0,
      warnings: [expect.stringContaining("only the imports of src/A.vue and 1 more")],
    },
  );
});
