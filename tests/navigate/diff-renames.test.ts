import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { commit } from "../support/git";
import { repository } from "../support/ops";
import { program } from "../support/program";
import { astLens, writeFiles } from "../support/project";

/** The rows of the text, for files that turn from `before` into `after`. */
async function rows(before, after) {
  const dir = commit(repository(), before);
  for (const path of Object.keys(before)) rmSync(join(dir, path));
  writeFiles(dir, after);
  return (await astLens(dir, "diff")).stdout.match(/(?<=^- ).*/gm);
}

const replaced = (files, from, to) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replaceAll(from, to)]));

const SUM = program`
  export function sum(items: number[]) {
    let total = 0;
    for (const item of items) total += item > 0 ? item : sum([-item]);
    return total;
  }
`;
const KEPT =
  "export const one = 1;\nexport const two = 2;\nexport const three = 3;\nexport const four = 4;\nexport const five = 5;\n";

describe("a rename is one row", () => {
  test("with the callers and imports that follow it", async () => {
    const files = { "a.ts": SUM, "b.ts": 'import { sum } from "./a";\nexport const f = () => sum([1]);\n' };
    expect(await rows(files, replaced(files, "sum", "add"))).toEqual([
      "renamed a.ts:1–5 sum → add (updated in 2 places)",
    ]);
  });

  test("but a caller that changed in more keeps its own, and JSON has them all", async () => {
    const callers = "export const f = () => sum([1]);\nexport const g = () => sum([2]);\n";
    const dir = commit(repository(), { "a.ts": SUM + callers });
    writeFiles(dir, { "a.ts": (SUM + callers).replaceAll("sum", "add").replace("[2]", "[3]") });
    expect((await astLens(dir, "diff")).stdout).toContain("Other declarations:\n- body a.ts:7 g\n");
    expect(JSON.parse((await astLens(dir, "diff", "--format", "json")).stdout)).toMatchObject({
      api: [{ change: "renamed", name: "add", oldName: "sum" }],
      declarations: [{ name: "f", follows: "add" }, { name: "g" }],
    });
  });

  test.each([
    ["its body", "> 0", ">= 0", "sum → add, and edited"],
    ["its visibility", "export ", "", "sum → add, now private"],
    [
      "its signature",
      "number",
      "any",
      "sum → add: `function sum(items: number[])` → `function add(items: any[])`",
    ],
  ])("with a change of %s", async (_, from, to, row) => {
    expect(await rows({ "a.ts": SUM }, { "a.ts": SUM.replaceAll("sum", "add").replace(from, to) })).toEqual([
      expect.stringContaining(`renamed a.ts:1–5 ${row}`),
    ]);
  });

  test("into another file", async () => {
    const after = { "a.ts": KEPT, "b.ts": SUM.replaceAll("sum", "add") };
    expect(await rows({ "a.ts": KEPT + SUM }, after)).toEqual(["renamed b.ts:1–5 sum → add (from a.ts)"]);
  });

  test.each([
    ["A.java", "public class Old {\n  public Old() {}\n  public Old copy() { return new Old(); }\n}\n"],
    ["a.go", "package a\ntype Old struct{}\nfunc (o Old) Size() int { return 1 }\n"],
    ["a.rs", "pub struct Old;\nimpl Old {\n  pub fn size(&self) -> u8 { 1 }\n}\n"],
    ["a.py", "class Old:\n    def size(self):\n        return 1\n"],
    ["a.cpp", "class Old {\n public:\n  ~Old();\n};\nOld::~Old() {}\n"],
  ])("with the members of a type, in %s", async (path, text) => {
    expect(await rows({ [path]: text }, { [path]: text.replaceAll("Old", "New") })).toEqual([
      expect.stringMatching(/^renamed \S+ Old → New/),
    ]);
  });
});

test("a parameter that is renamed along with a field keeps its row", async () => {
  const files = { "a.py": "class Box:\n    size: int\ndef make(size): pass\n" };
  expect(await rows(files, replaced(files, "size", "length"))).toEqual([
    "signature a.py:3 make: `def make(size)` → `def make(length)`",
    "renamed a.py:2 Box.size → Box.length",
  ]);
});

test("a method that moves to another class is one row", async () => {
  const method = SUM.replace("export function ", "");
  expect(
    await rows(
      { "a.ts": `export class A {\n${method}}\n` },
      { "a.ts": `export class A {\n}\nexport class B {\n${method}}\n` },
    ),
  ).toEqual(["moved a.ts:4–8 A.sum → B.sum", "added a.ts:3–9 `class B`"]);
});

test("short declarations that are alike by chance are not one", async () => {
  const before = "export interface A { id: string }\nexport interface B { size: number }\n";
  const after = "export interface A { }\nexport interface B { size: number; name: string }\n";
  expect(await rows({ "a.ts": before }, { "a.ts": after })).toEqual([
    expect.stringMatching(/^removed .*A\.id/),
    expect.stringMatching(/^added .*B\.name/),
  ]);
});

const PY = "def f(a): pass\n";
const TS = "export function f(a) {}\n";
const GO = "package p\nfunc F(a) {}\n";

// biome-ignore format: a table
test.each([
  ["a private package", false, { "p/_core/x.py": PY, "p/__init__.py": "from ._core.x import g  # not f\n" }],
  ["a private module", false, { "p/_x.py": PY, "p/__init__.py": "from ._x.other import *\n" }],
  ["a package's own file", true, { "p/__init__.py": PY }],
  ["a name that the package passes on", true, { "p/_x.py": PY, "p/__init__.py": "from ._x import (\n  g,\n  f,\n)\n" }],
  ["a module that it passes on", true, { "_p/x.py": PY, "p/__init__.py": "from _p.x import *\n" }],
  ["Go's internal folder", false, { "internal/p/x.go": GO }],
  ["a Go file of that name", true, { "internal.go": GO }],
  ["a Go program", false, { "x.go": GO.replace("package p", "package main") }],
  ["a script's internal folder", false, { "internal/x.ts": TS, "internal/index.ts": 'export * from "../internal/x";\n' }],
  ["what an index exports from it", true, { "internal/x.ts": TS, "index.ts": 'export * from "./internal/x.js";\n' }],
  ["what a crate exports from it", true, { "internal.rs": "pub fn f(a) {}\n", "lib.rs": "pub use internal::f;\n" }],
  ["a declaration that is marked", false, { "x.ts": `/** @internal */\n${TS}` }],
  ["a hidden Rust function", false, { "x.rs": "#[doc(hidden)]\npub fn f(a) {}\n" }],
  ["a detail namespace", false, { "x.hpp": "namespace detail {\nvoid f(a);\n}\n" }],
])("%s is public API: %s", async (_, isPublic, files) => {
  const dir = commit(repository(), files);
  const counts = async (...argv) => (await astLens(dir, "diff", ...argv)).stdout.split("\n").at(-2);
  const expected = `1 change, ${Number(isPublic)} to the public API.`;
  writeFiles(dir, replaced(files, "(a)", "(b)"));
  expect(await counts()).toBe(expected);
  commit(dir, {});
  expect(await counts("HEAD~..HEAD")).toBe(expected);
});
