import { expect, test } from "vitest";
import { outlineJson, outlineText, sketch } from "../support/outlines";

test.each([
  [
    "a.ts",
    "function a() {}\nfunction b() {\n  if (x) {\n    y()\n}\n\n/** Doc */\nexport function c() {}\n",
    ["-function a 1-1", "-function b 2-5", "+function c 8-8"],
    [[3, 4]],
  ],
  ["a.ts", "function b() {\n  y()\n\n@D\nclass C {}\n", ["-function b 1-2", "-class C 4-5"], [[1, 2]]],
  [
    "a.ts",
    "export class A {\n  a() {}\n  b() {\n    y()\n\n  c() {\n  }\n}\nconst z = 1\n",
    ["+class A 1-8", "  +method a 2-2", "  +method b 3-4", "  +method c 6-7", "-constant z 9-9"],
    [[3, 4]],
  ],
  [
    "a.go",
    "package p\nfunc A() {\n\tif x {\n\t\ty()\n}\nfunc B() {\n}\n",
    ["+function A 2-5", "+function B 6-7"],
    [[3, 4]],
  ],
  [
    "a.py",
    'class A:\n    def a(self):\n        x = f(1,\n        y = 2\n\n    def b(self):\n        """\ndef not_code():\n"""\n\ndef c(): ...\n',
    ["+class A 1-9", "  +method a 2-4", "  +method b 6-9", "+function c 11-11"],
    [[3, 3]],
  ],
  [
    "a.ts",
    "function a() {\n  let = = 1\n}\nfunction b() {}\n",
    ["-function a 1-3", "-function b 4-4"],
    [[2, 2]],
  ],
  [
    "a.ts",
    "function a() {\n  y()\n}\n}function b() {\n  y()\n}\n",
    ["-function a 1-3", "-function b 4-6"],
    [[4, 6]],
  ],
  ["a.ts", "function a() {\n  y()\n}\n n: number) {\n  y()\n}\n", ["-function a 1-3"], [[4, 6]]],
])("%s: %j", async (name, source, symbols, unparsed) => {
  const outline = await outlineJson(name, source);
  expect(sketch(outline.symbols)).toEqual(symbols);
  expect(outline.unparsed.map((span) => [span.startLine, span.endLine])).toEqual(unparsed);
});

test("Markdown names the lines that could not be read", async () => {
  expect(await outlineText("a.ts", "function a() {\n  y()\nfunction b() {}\n")).toContain(
    "Unparsed (syntax not understood): L1–2",
  );
});
