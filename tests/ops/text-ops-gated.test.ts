// The ops on text and symbols from the command line to the disk, through the real gate.
import { expect, test } from "vitest";
import { execute, read, repository, snapshot } from "../support/ops";

const tsconfig = '{ "compilerOptions": { "strict": true, "types": [] } }';
const overloads = ["a: 1): 1;", "a: 2): 2;", "a: 3): 3;", "a: number) {\n  return a;\n}"].map(
  (rest) => `function f(${rest}\n`,
);

// biome-ignore format: a table
test.each([
  ["a.ts", "/** Doc */\nexport const twice = (n: number) => n + n;\n", ["replace-symbol", "a.ts", "twice"], "export const twice = (n: number) => 2 * n;\n", "/** Doc */\nexport const twice = (n: number) => 2 * n;\n"],
  ["a.ts", `${overloads.join("")}\nexport {};\n`, ["delete-symbol", "a.ts", "f"], "", "export {};\n"],
  ["a.ts", "// Größe 📦\nexport function size() {}\n", ["insert-symbol", "a.ts", "--after", "size"], "size();", "// Größe 📦\nexport function size() {}\n\nsize();\n"],
  ["a.txt", "a\r\nb\nc\r\nd\r\n", ["edit", "*.txt", "--old", "c", "--new", "x\ny"], "", "a\r\nb\nx\r\ny\r\nd\r\n"],
  ["a.txt", "a\n", ["write", "a.txt", "--overwrite"], "b\n", "b\n"],
  ["a.txt", "a\n", ["apply-patch"], "--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-a\n+b\n", "b\n"],
])("%s %j %j", async (path, text, argv, stdin, expected) => {
  const dir = repository({ "tsconfig.json": tsconfig, [path]: text });
  expect(await execute(dir, argv, stdin)).toMatchObject({ verdict: { errors: [] }, code: 0 });
  expect(read(dir, path)).toBe(expected);
});

test("a use of a deleted symbol is left for the gate to reject", async () => {
  const files = { "tsconfig.json": tsconfig, "a.ts": "function f() {}\nexport const g = f;\n" };
  const dir = repository(files);
  expect(await execute(dir, ["delete-symbol", "a.ts", "f"])).toMatchObject({
    code: 1,
    verdict: { errors: [{ path: "a.ts", line: 1, message: expect.stringContaining("'f'") }] },
  });
  expect(snapshot(dir)).toEqual(files);
});
