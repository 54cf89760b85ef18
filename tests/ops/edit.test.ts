import { describe, expect, test } from "vitest";
import { edit } from "../../src/ops/edit";
import { write } from "../../src/ops/write";
import { changed, failure, planned } from "./planning";

describe("edit", () => {
  // biome-ignore format: a table
  test.each([
    ["exactly", "a.ts", "a = 1;\nb = 2;\n", "b = 2", "b = $&", "a = 1;\nb = $&;\n"],
    ["an exact match before a loose one", "a.ts", "f(a,b);\nf(a, b);\n", "f(a, b)", "g()", "f(a,b);\ng();\n"],
    ["LF in a CRLF file", "a.txt", "\ufeffa\r\nb\nc\r\nd\r\n", "a\nb\nc\n", "a\nb\nx\ny\n", "\ufeffa\r\nb\nx\r\ny\r\nd\r\n"],
    ["CRLF in an LF file", "a.txt", "a\nb\n", "a\r\nb", "a\r\nc", "a\nc\n"],
    ["from a line break on", "a.txt", "a\r\nb\r\n", "\nb", "", "a\r\n"],
    ["a file named like a glob", "app/[id].ts", "📦 = 1", "1", "2", "📦 = 2"],
    ["other spacing", "a.ts", "x = f( a,b );\n", " f(a, b) ", " g(a) ", "x = g(a);\n"],
    ["a wrapped call", "a.ts", "{\n  f(\n    a,\n    b\n  );\n}\n", "f(a, b);", "g();\nh();", "{\n  g();\n  h();\n}\n"],
    ["spaces for tabs", "a.go", "func f() {\n\tif a {\n\t\tb()\n\t}\n}\n", "if a {\n  b()\n}\n", "if a {\n  for {\n    b()\n  }\n}\n", "func f() {\n\tif a {\n\t\tfor {\n\t\t\tb()\n\t\t}\n\t}\n}\n"],
    ["a dedented block", "a.py", "def f():\n    if a:\n        b()\n", "\nif a:\n    b()\n\n", "\nif a:\n    c()\nd()\n\n", "def f():\n    if a:\n        c()\n    d()\n"],
    ["a line that moves out", "a.py", "def f():\n    if a:\n        b(1,2)\n", "    b(1, 2)", "    pass\nb()", "def f():\n    if a:\n        pass\n    b()\n"],
    ["flattened text", "a.ts", "{\n  if (a) {\n    b();\n  }\n}\n", "if (a) {\nb();\n}", "if (a) {\nc();\n}", "{\n  if (a) {\n    c();\n  }\n}\n"],
    ["whole lines away", "a.ts", "{\r\n  a( );\r\n  b();\r\n}\r\n", "a();\n", "", "{\r\n  b();\r\n}\r\n"],
    ["around a template literal", "a.ts", "{\n  a( );\n}\n", "a();", "a(`x\n y\n`);\nb();", "{\n  a(`x\n y\n`);\n  b();\n}\n"],
    ["the string that is the same", "a.ts", 'f( "a  b" );\nf( "a b" );\n', 'f("a b")', "g()", 'f( "a  b" );\ng();\n'],
    ["YAML", "a.yml", "a:\n  b:\n    c: 1\n", "b:\n  c: 1", "b:\n  c: 1\n  d: 2", "a:\n  b:\n    c: 1\n    d: 2\n"],
  ])("replaces %s", async (_, file, text, old, replacement, expected) => {
    expect(await changed(edit, file, text, { old, new: replacement })).toBe(expected);
  });

  // biome-ignore format: a table
  test.each([
    ["a.ts", "a;\nb;\na;\n", "a;", "2 places (a.ts L1, L3)"],
    ["a.txt", "aaa", "aa", "2 places"],
    ["a.txt", "a\n".repeat(20), "a", "L12 and 8 more"],
    ["a.ts", "f( 1 );\nf(1 );\n", "f(1)", "2 places"],
    ["a.ts", "one();\ntwo(1);\nthree();\n", "two(2);", "the nearest is a.ts L2: two(1);"],
    ["a.ts", "one();\ntwo(1);\nthree();\n", "one();\ntwo(2);", "L1–2, where L2 reads: two(1);"],
    ["a.ts", 'f("a  b");', 'f("a b");', "matches nothing"],
    ["a.json", '{ "a  b": 1 }', '{"a b":1}', "matches nothing"],
    ["a.ts", "let ab;", "let a b;", "matches nothing"],
    ["a.ts", "prefix( 1 );", "fix(1)", "matches nothing"],
    ["a.py", "if a:\n    b()\nc()\n", "if a:\n  b()\n  c()", "matches nothing"],
    ["a.ts", "", "  ", "read the file again"],
    ["a.ts", "a", "", "--old is empty"],
    ["a.bin", "a\0", "a", "not UTF-8 text"],
  ])("in %s %j, refuses %j", async (file, text, old, message) => {
    await expect(changed(edit, file, text, { old, new: "x" })).rejects.toMatchObject(failure(message));
  });

  const twins = "function f() {\n  a();\n  b();\n  c();\n}\nfunction g() {\n  a();\n  b();\n  c();\n}\n";
  // biome-ignore format: a table
  test.each([
    [{ old: "b();", in: "g" }, "a();\n  b();\n  c();", "a();\n  x();\n  c();"],
    [{ old: "b( );", in: "f" }, "a();\n  x();\n  c();", "a();\n  b();\n  c();"],
    [{ old: "a();", through: "c();", in: "f" }, "x();", "a();\n  b();\n  c();"],
    [{ old: "b();", through: "c();", in: "g" }, "a();\n  b();\n  c();", "a();\n  x();"],
  ])("%j picks one of two alike, whatever the line endings", async (args, f, g) => {
    const expected = `function f() {\n  ${f}\n}\nfunction g() {\n  ${g}\n}\n`;
    for (const saved of [(text) => text, (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`])
      expect(await changed(edit, "a.ts", saved(twins), { ...args, new: "x();" })).toBe(saved(expected));
  });

  test.each([
    [{ old: "function g", in: "f" }, "--old matches nothing in a.ts:f, only outside it (a.ts L6)"],
    [{ old: "();", in: "f" }, "add the lines around it or --all"],
    [{ file: "*.ts", old: "a();", in: "f" }, "take one file, not a glob"],
    [{ old: "a();", through: "c();", all: true }, "leave out --all"],
    [{ old: "a();", in: "h" }, "no symbol h in a.ts"],
    [{ old: "a();", through: "c();" }, "--old matches 2 places in a.ts"],
    [{ old: "function f", through: "c();" }, "--through matches 2 places after --old in a.ts"],
    [{ old: "c();", through: "a();", in: "f" }, "--through matches nothing after --old in a.ts:f"],
    [{ old: "a();", through: "", in: "f" }, "--through matches nothing"],
    [{ old: "a( );", through: "c();", in: "f" }, "both ends must be exact"],
  ])("refuses %j", async (args, message) => {
    await expect(changed(edit, "a.ts", twins, { ...args, new: "x" })).rejects.toMatchObject(failure(message));
  });

  const files = { "a.ts": "x; x; y", "b/c.ts": "x", "d.md": "x", "e.ts": "x\0" };
  test("a glob needs one match in all, or --all", async () => {
    const run = (args) => planned(edit, files, { file: "**/*.ts", new: "z", ...args });
    const { target, texts } = await run({ old: "y" });
    expect([String(target), texts]).toEqual(["text at a.ts L1", { "a.ts": "x; x; z" }]);
    expect((await run({ old: "x", all: true })).texts).toEqual({ "a.ts": "z; z; y", "b/c.ts": "z" });
    await expect(run({ old: "x" })).rejects.toMatchObject(failure("a.ts L1, L1, b/c.ts L1"));
    await expect(run({ old: "x", file: "*.go" })).rejects.toMatchObject(failure("matches no text file"));
    await expect(run({ old: "x", file: "z.go" })).rejects.toMatchObject(failure("no such file"));
  });
});

describe("write", () => {
  test("creates a file with the text as it is", async () => {
    expect((await planned(write, {}, { file: "a/b.txt", body: "a\r\nb" })).texts).toEqual({
      "a/b.txt": "a\r\nb",
    });
  });

  test("overwrites only on request, and keeps the BOM and line endings", async () => {
    const run = (args) =>
      changed(write, "a.txt", "\ufeffa\r\nb\nc\r\n", { body: "\ufeffa\nb\nd\n", ...args });
    await expect(run({})).rejects.toMatchObject(failure("--overwrite"));
    expect(await run({ overwrite: true })).toBe("\ufeffa\r\nb\nd\r\n");
  });
});
