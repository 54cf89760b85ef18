import { join } from "node:path";
import { expect, test } from "vitest";
import { runProgram } from "../../src/cli/program";
import { errorLines, op, repository } from "../support/ops";

const files = {
  "tsconfig.json": '{"include": ["src", "lib"]}',
  "src/dé p/a b.ts": "export function scale(n: number) {}\nscale(1);\n",
  "src/z.ts": 'import { scale } from "./dé p/a b";\nscale(2);\n',
  "lib/a.ts": 'import { scale } from "../src/dé p/a b";\nscale(3); // scale, as in src/z.ts\n',
  build: "",
};
const BREAK = ["edit", "dé p/a b.ts", "--old", "n: number", "--new", ""];

async function inSrc(dir, argv, stdin = "") {
  const { output, messages = [] } = await runProgram(argv, join(dir, "src"), async () => Buffer.from(stdin));
  return output + messages.join("\n");
}

// biome-ignore format: a table
test.each([
  [["op", ...BREAK], /edit: text at dé p\/a b.ts L1\n.*\n- dé p\/a b.ts \(.*--- a\/src\/dé.*\n- dé p\/a b.ts:2:7 .*\n- z.ts:2:7 .*\n- \.\.\/lib\/a.ts:2:7 .*Its paths start at the project's root/s],
  [["op", "rename-symbol!", "scale", "grow", "--now"], /\(dé p\/a b.ts L1\).*\n- \.\.\/lib\/a.ts .*prose: \.\.\/lib\/a.ts:2\n/s],
  [["op", "delete-symbol", "z.ts", "nope"], /^no symbol nope in z.ts;/],
  [["op", "delete-symbol", "nope.ts", "nope"], /^nope.ts: no such file/],
  [["op", "edit", "../lib/a.ts", "--old", "scale(4); // scale, as", "--new", ""], /nearest is \.\.\/lib\/a.ts L2: .* as in src\/z.ts$/],
])("in a subfolder, %j names files from there", async (argv, expected) => {
  expect(await inSrc(repository(files), argv)).toMatch(expected);
});

test("so do check and history", async () => {
  const dir = repository({ ...files, "src/y.ts": "nope;\n" });
  expect(await inSrc(dir, ["check"])).toMatch(/^- y.ts:1:1 /);
  await inSrc(dir, ["op", "write!", "n.txt", "--now"], "x");
  expect(await inSrc(dir, ["op", "history"])).toContain("new file n.txt:");
});

test("JSON keeps its paths from the root, and the errors nearest to the change come first", async () => {
  const plan = await op(join(repository(files), "src"), BREAK);
  expect(errorLines(plan)).toEqual(["src/dé p/a b.ts:2", "src/z.ts:2", "lib/a.ts:2"]);
});

test.each([
  ["batch", '[{"op": "edit", "args": {"file": "z.ts", "old": "a", "new": "b"}}]'],
  ["apply-patch", "--- a/z.ts\n+++ b/z.ts\n@@ -1 +1 @@\n-a\n+b\n"],
])("%s says where its paths start", async (name, stdin) => {
  expect(await inSrc(repository(files), ["op", name], stdin)).toMatch(
    /z.ts: no such file; paths in it start at the project's root; did you mean src\/z.ts\?$/,
  );
});

test("the user's own text is never taken for a path", async () => {
  const message = await inSrc(repository(files), ["op", "delete-symbol", "z.ts", "lib/a.ts"]);
  expect(message).toMatch(/^no symbol lib\/a.ts in z.ts;/);
});
