import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { runProgram } from "../../src/cli/program";
import { repository } from "../support/ops";

const files = {
  "a b/a.ts": "\ufeff'😀'; f(f(1),\r\n  2);\r\n",
  "b.vue": "<template>f(0)</template>\n<script>\nf(3)\n</script>\n",
  "c.py": "f(4)  # f(5)\n",
};
const match = (argv, folder = ".") => runProgram(["match", ...argv], join(repository(files), folder));

describe("match", () => {
  test("lists matches in order, nested ones too", async () => {
    expect((await match(["f($$$A)"])).output).toBe(
      "```\na b/a.ts:1:7: f(f(1), … (to L2)\na b/a.ts:1:9: f(1)\nb.vue:3:1: f(3)\nc.py:1:1: f(4)\n```\n4 matches in 3 files.\n",
    );
  });

  test("in a folder, searches a Latin-1 file and names a UTF-16 one", async () => {
    const dir = repository({
      "d/a.py": Buffer.from("f(1)  # café\n", "latin1"),
      "d/b.py": Buffer.from("\ufefff(2)\n", "utf16le"),
    });
    expect(await runProgram(["match", "f($A)"], join(dir, "d"))).toMatchObject({
      output: expect.stringContaining("a.py:1:1: f(1)\n```\n1 match"),
      messages: ["b.py: not searched: binary or UTF-16, not UTF-8 text"],
    });
  });

  test.each([
    [["rewrite", "c.py", "--pattern", "g($A)", "--to", "h($A)"], "Nothing to change in c.py, for g($A).\n"],
    [["not-in", "c.py"], "Nothing to change in c.py.\n"],
  ])("op %j names the place where it found nothing", async (argv, expected) => {
    expect((await runProgram(["op", ...argv], repository(files))).output).toBe(expected);
  });

  test.each([[[]], [["a.ts"]]])("gives captures, and paths from the working directory: %j", async (path) => {
    const { output } = await match(["f($A, $$$R)", ...path, "--format", "json"], "a b");
    expect(JSON.parse(output)).toEqual({
      matches: [
        {
          path: "a.ts",
          line: 1,
          column: 7,
          endLine: 2,
          text: "f(f(1),\r\n  2)",
          captures: { A: "f(1)", R: "2" },
        },
      ],
      total: 1,
      omitted: 0,
    });
  });

  test.each([
    [["f($$$A)", "--limit", "1"], "4 matches in 3 files; 3 more not shown"],
    [["f($$$A)", "--limit", "0", "--lang", "vue"], "1 match in 1 file."],
    [["g($A)"], "No matches."],
  ])("%j", async (argv, text) => {
    expect((await match(argv)).output).toContain(text);
  });

  test("fails on a missing path", async () => {
    expect(await match(["f($A)", "gone"])).toMatchObject({
      exitCode: 2,
      messages: [expect.stringContaining("gone")],
    });
  });
});
