import { describe, expect, test } from "vitest";
import { deleteSymbol } from "../../src/ops/delete-symbol";
import { insertSymbol } from "../../src/ops/insert-symbol";
import { replaceSymbol } from "../../src/ops/replace-symbol";
import { changed, failure, planned } from "./planning";

const GO_GROUP = "package a\n\nconst (\n\tA = 1\n\t// B is two.\n\tB = 2 // why\n)\n";
const IOTA = "package a\n\nconst (\n\tA = iota\n\tB\n\tC\n)\n";
const OVERLOADS =
  "a();\n\n/** Doc */\nfunction f(a: 1): 1;\nfunction f(a: 2): 2;\nfunction f(a) {}\n\nb();\n";

describe("replace-symbol", () => {
  // biome-ignore format: a table
  test.each([
    ["keeps the doc", "ts", "/** Doc */\nexport const f = 1; // why\n", "f", "export const f = 2;\n", "/** Doc */\nexport const f = 2; // why\n"],
    ["takes a new doc", "ts", "// Part\n/** Doc */\nconst f = 1; // a\n", "f", "/** New */\nconst f = 2; // b", "// Part\n/** New */\nconst f = 2; // b\n"],
    ["adds no export", "ts", "// Größe 📦\nexport function f() {}", "f", "function f(a) {}", "// Größe 📦\nfunction f(a) {}"],
    ["keeps a licence", "ts", "// Copyright A\nlet f;\n", "f", "// Doc\nlet f = 1;", "// Copyright A\n// Doc\nlet f = 1;\n"],
    ["repeats no licence", "ts", "// Copyright A\nlet f;\n", "f", "// Copyright A\nlet f = 1;", "// Copyright A\nlet f = 1;\n"],
    ["keeps a directive", "go", "package a\n// Old\n//go:embed x\nvar X string\n", "X", "// New\nvar X []byte", "package a\n// New\n//go:embed x\nvar X []byte\n"],
    ["takes a directive for no doc", "go", "package a\n// Doc\n//go:embed x\nvar X string\n", "X", "//go:embed x\nvar X []byte", "package a\n// Doc\n//go:embed x\nvar X []byte\n"],
    ["changes a directive", "go", "package a\n// Doc\n//go:embed x\nvar X string\n", "X", "//go:embed y\nvar X []byte", "package a\n// Doc\n//go:embed y\nvar X []byte\n"],
    ["an overload set", "ts", OVERLOADS, "f", "function f() {}", "a();\n\n/** Doc */\nfunction f() {}\n\nb();\n"],
    ["decorators, in tabs", "ts", "class A {\n\t@a\n\tm() {}\n}\n", "m", "/**\n * Doc\n */\nm() {\n  if (a) {\n    b(`x\n  y`);\n\n  }\n}", "class A {\n\t/**\n\t * Doc\n\t */\n\tm() {\n\t\tif (a) {\n\t\t\tb(`x\n  y`);\n\n\t\t}\n\t}\n}\n"],
    ["text cut at the symbol", "ts", "class A {\n  m() {}\n}\n", "m", "m() {\n    a();\n  }", "class A {\n  m() {\n    a();\n  }\n}\n"],
    ["a doc cut at the symbol", "ts", "class A {\n  m() {}\n}\n", "m", "/**\n   * Doc\n   */\n  m() {}", "class A {\n  /**\n   * Doc\n   */\n  m() {}\n}\n"],
    ["CRLF and a BOM", "ts", "\ufefffunction f() {\r\n  a();\n  b();\r\n}\r\n", "f", "function f() {\n  a();\n  c();\n}\n", "\ufefffunction f() {\r\n  a();\n  c();\r\n}\r\n"],
    ["a field", "ts", "class A {\n  x = 1;\n}\n", "x", "x = 2;", "class A {\n  x = 2;\n}\n"],
    ["a field by a method", "ts", "class A {\n  x = 1;\n}\n", "x", "x() {}", "class A {\n  x() {}\n}\n"],
    ["a property", "ts", "const o = { a: 1, b: 2 };\n", "a", "a: 3 // why", "const o = { a: 3, // why\n b: 2 };\n"],
    ["a declarator", "ts", "export const a = 1, b = 2;\n", "a", "export const a = 3;", "export const a = 3, b = 2;\n"],
    ["the last declarator", "ts", "const a = 1, b = 2;\n", "b", "b = 3;", "const a = 1, b = 3;\n"],
    ["a spec", "go", GO_GROUP, "B", "const B = 3", GO_GROUP.replace("= 2", "= 3")],
    ["the only spec", "go", "package a\nvar (\n\tf = 1\n)\n", "f", "func f() {}", "package a\nfunc f() {}\n"],
    ["an inner type", "go", "package a\nfunc f() {\n\ttype T int\n}\n", "f.T", "type T string", "package a\nfunc f() {\n\ttype T string\n}\n"],
    ["a raw string", "go", "package a\nfunc f() {}\n", "f", "func f() {\n    a := `x\n    y`\n}", "package a\nfunc f() {\n\ta := `x\n    y`\n}\n"],
    ["a Rust raw string", "rs", "impl A {\n    #[inline]\n    fn f() {}\n}\n", "f", 'fn f() {\n  r"x\n y";\n}', 'impl A {\n    fn f() {\n        r"x\n y";\n    }\n}\n'],
    ["Python strings", "py", "class A:\n    @a\n    def f(s):\n        return 1  # old\n        # older\n", "f", 'def f(s):\n  """Doc\n\n    more\n  """\n  g(a,\n    b)\n  return """x\n y"""', 'class A:\n    def f(s):\n        """Doc\n\n          more\n        """\n        g(a,\n          b)\n        return """x\n y"""\n'],
    ["Python cut at the symbol", "py", "class A:\n    def f(s): pass\n", "f", "def f(s):\n        if a:\n            b()", "class A:\n    def f(s):\n        if a:\n            b()\n"],
    ["a decorator cut at the symbol", "py", "class A:\n    def f(s): pass\n", "f", "@a\n    def f(s):\n        b()", "class A:\n    @a\n    def f(s):\n        b()\n"],
    ["a wrapped signature cut at the symbol", "py", "class A:\n    def f(s): pass\n", "f", "def f(\n        s,\n    ):\n        b()", "class A:\n    def f(\n        s,\n    ):\n        b()\n"],
    ["an object type", "ts", "interface I {\n  a: { b: 1 };\n}\n", "a", "a: { b: 2 }", "interface I {\n  a: { b: 2 };\n}\n"],
    ["before a leading comma", "js", "var a = 1 // why\n  , b = 2;\n", "a", "var a = 3;", "var a = 3 // why\n  , b = 2;\n"],
    ["a missing brace", "ts", "function f() {\n  if (a) {\n    b();\n}\n\n/** G */\nfunction g() {}\n", "f", "function f() {}", "function f() {}\n\n/** G */\nfunction g() {}\n"],
    ["a broken method", "ts", "class A {\n  m() {\n    a(;\n  }\n  n() {}\n}\n", "m", "m() {}", "class A {\n  m() {}\n  n() {}\n}\n"],
    ["broken Python", "py", "def f():\n    a(\n    b\n\ndef g(:\n    pass\n", "f", 'def f():\n  return """x\n y"""', 'def f():\n    return """x\n y"""\n\ndef g(:\n    pass\n'],
  ])("%s", async (_, extension, text, symbol, body, expected) => {
    expect(await changed(replaceSymbol, `a.${extension}`, text, { symbol, body })).toBe(expected);
  });

  // biome-ignore format: a table
  test.each([
    ["ts", "const { a, b } = c;", "a", "const a = 1;", "in one piece with b", 1],
    ["ts", "export const a = 1, b = 2;", "a", "const a = 1;", 'shares its "export const"', 1],
    ["ts", "const a = 1, b = 2;", "a", "const a = 1;\nlet c = 3;", "shares its", 1],
    ["ts", "const a = 1, b = 2;", "a", "const a = 1;\nrun();", "shares its", 1],
    ["go", GO_GROUP, "A", "func A() {}", "shares its", 1],
    ["ts", "function f() {\n  a(`x\n}\nfunction g() {\n  b(`y`);\n}\n", "f", "function f() {}", "hides where", 1],
    ["ts", "let a;\n)))\n", "b", "let b;", "could not be parsed", 2],
    ["ts", "let a;", "a", " \n", "is empty", 2],
    ["ts", "let a;", "a", "// gone", "only a comment", 2],
  ])("refuses %s %j", async (extension, text, symbol, body, message, code) => {
    await expect(changed(replaceSymbol, `a.${extension}`, text, { symbol, body })).rejects.toMatchObject(failure(message, code));
  });

  test.each([
    ["a.py", 'def A():\n    """Doc"""\n', "def A(): pass", "docstring of function A (a.py L1–2)"],
    ["a.go", IOTA, "A = iota + 1", "the constants after"],
  ])("warns in %s", async (file, text, body, warning) => {
    const { warnings } = await planned(replaceSymbol, { [file]: text }, { file, symbol: "A", body });
    expect(warnings.map(String)).toEqual([expect.stringContaining(warning)]);
  });
});

describe("insert-symbol", () => {
  // biome-ignore format: a table
  test.each([
    ["above the doc", "ts", "/** Doc */\nfunction f() {}\n", { before: "f" }, "function g() {}\n", "function g() {}\n\n/** Doc */\nfunction f() {}\n"],
    ["below a shebang", "py", "#!/bin/python\ndef f():\n    pass\n", { before: "f" }, "X = 1", "#!/bin/python\n\n\nX = 1\n\n\ndef f():\n    pass\n"],
    ["after a comment", "ts", "const a = 1; // why\r\nconst b = 2;", { after: "a" }, "const c = 3;", "const a = 1; // why\r\nconst c = 3;\r\nconst b = 2;"],
    ["set off on both sides", "ts", "let a;\nlet b;\n", { after: "a" }, "function f() {\n}", "let a;\n\nfunction f() {\n}\n\nlet b;\n"],
    ["spaced like its neighbours", "ts", "class A {\n  m() {\n  }\n  n() {\n  }\n}", { into: "A" }, "o() {\n}", "class A {\n  m() {\n  }\n  n() {\n  }\n  o() {\n  }\n}"],
    ["after a Python body", "py", "def f():\n    a()\n    # end\n", { after: "f" }, "def g():\n\tb()", "def f():\n    a()\n    # end\n\n\ndef g():\n    b()\n"],
    ["after a list of declarators", "ts", "const a = 1, b = 2;\n", { after: "a" }, "const c = 3;", "const a = 1, b = 2;\nconst c = 3;\n"],
    ["between statements on a line", "ts", "let a; let b;\n", { after: "a" }, "let c;", "let a;\nlet c;\nlet b;\n"],
    ["in a group", "go", GO_GROUP, { before: "B" }, "const C = 3", GO_GROUP.replace("\t//", "\tC = 3\n\t//")],
    ["around a group", "go", GO_GROUP, { after: "A" }, "func f() {}", `${GO_GROUP}\nfunc f() {}\n`],
    ["with a trailing comma", "ts", "enum E {\n  A,\n}\n", { into: "E" }, "B // why", "enum E {\n  A,\n  B, // why\n}\n"],
    ["without a trailing comma", "js", "const o = {\n  a // why\n};\n", { into: "o" }, "b: 2,", "const o = {\n  a, // why\n  b: 2\n};\n"],
    ["before a member", "ts", "enum E { A }\n", { before: "A" }, "Z", "enum E { Z, A }\n"],
    ["into one line", "ts", "interface I { a: 1 }\n", { into: "I" }, "b: 2;", "interface I { a: 1; b: 2 }\n"],
    ["with the neighbour's semicolon", "ts", "interface I {\n  a: 1;\n}\n", { into: "I" }, "b: 2", "interface I {\n  a: 1;\n  b: 2;\n}\n"],
    ["opening one line", "ts", "class A { x = 1 }\n", { into: "A" }, "m() {\n  a();\n}", "class A {\n  x = 1\n\n  m() {\n    a();\n  }\n}\n"],
    ["opening one line, before", "ts", "class A { m() {} }\n", { before: "m" }, "n() {}", "class A {\n  n() {}\n  m() {}\n}\n"],
    ["into an empty class", "ts", "class A {}\n", { into: "A" }, "m() {}", "class A {\n  m() {}\n}\n"],
    ["into an empty object", "ts", "const o = {\n  // none\n};\n", { into: "o" }, "a: 1", "const o = {\n  // none\n  a: 1,\n};\n"],
    ["in place of pass", "py", "class A:\n  pass\n", { into: "A" }, "def f(s):\n    pass", "class A:\n  def f(s):\n    pass\n"],
    ["in place of dots", "py", "class A: ...\n", { into: "A" }, "x = 1", "class A:\n    x = 1\n"],
    ["into a one-line class", "py", "class A: x = 1\n", { into: "A" }, "y = 2", "class A:\n    x = 1\n    y = 2\n"],
    ["as a last method", "py", "class A:\n    def f(s):\n        a()  # why\nb()\n", { into: "A" }, "def g(s):\n    pass", "class A:\n    def f(s):\n        a()  # why\n\n    def g(s):\n        pass\nb()\n"],
    ["a Go field", "go", "package a\ntype T struct{ a int }\n", { into: "T" }, "b int", "package a\ntype T struct{\n\ta int\n\tb int\n}\n"],
    ["into a Go interface", "go", "package a\ntype T interface{}\n", { into: "T" }, "M()", "package a\ntype T interface{\n\tM()\n}\n"],
    ["a Go method", "go", "package a\ntype T int\n\nfunc (T) a() {}\n\nfunc f() {}\n", { into: "T" }, "func (T) b() {}", "package a\ntype T int\n\nfunc (T) a() {}\n\nfunc (T) b() {}\n\nfunc f() {}\n"],
    ["a first Go method", "go", "package a\ntype T struct {\n}\n", { into: "T" }, "func (T) b() {}", "package a\ntype T struct {\n}\n\nfunc (T) b() {}\n"],
    ["a Rust method", "rs", "struct P;\nimpl A for P {}\nimpl P {}\n", { into: "P" }, "#[inline]\npub fn f() {}", "struct P;\nimpl A for P {}\nimpl P {\n    #[inline]\n    pub fn f() {}\n}\n"],
    ["a Rust field", "rs", "struct P {\n    x: u8,\n}\n", { into: "P" }, "y: u8", "struct P {\n    x: u8,\n    y: u8,\n}\n"],
    ["a test", "js", 'it("a", () => {});\n', { after: "a" }, 'it("b", () => {})', 'it("a", () => {});\nit("b", () => {});\n'],
  ])("%s", async (_, extension, text, place, body, expected) => {
    expect(await changed(insertSymbol, `a.${extension}`, text, { ...place, body })).toBe(expected);
  });

  test.each([
    ["ts", "let a;", {}, "exactly one"],
    ["ts", "let a;", { before: "a", after: "a" }, "exactly one"],
    ["ts", "function f() {}", { into: "f" }, "has no members"],
    ["rs", "struct P;", { into: "P" }, "no impl block"],
  ])("fails on %s %j %j", async (extension, text, place, message) => {
    await expect(
      changed(insertSymbol, `a.${extension}`, text, { ...place, body: "fn f() {}" }),
    ).rejects.toMatchObject(failure(message));
  });

  test("warns when it renumbers constants", async () => {
    const { warnings } = await planned(
      insertSymbol,
      { "a.go": IOTA },
      { file: "a.go", before: "C", body: "D" },
    );
    expect(warnings).toEqual([expect.stringContaining("their place")]);
  });
});

describe("delete-symbol", () => {
  // biome-ignore format: a table
  test.each([
    ["overloads and their doc", "ts", OVERLOADS, "f", "a();\n\nb();\n"],
    ["the first of a file", "ts", "\ufeff// Doc\r\nlet a; // why\r\n\r\nlet b;\r\n", "a", "\ufefflet b;\r\n"],
    ["the last of a file", "ts", "let a; // of a\n\nlet b;\n", "b", "let a; // of a\n"],
    ["the last, with no final newline", "ts", "let a;\nlet b;", "b", "let a;"],
    ["not a comment that stands apart", "ts", "// Part\n\nlet a;\nlet b;\n", "a", "// Part\n\nlet b;\n"],
    ["not a guarding semicolon", "js", "let a = 1\n;[b] = c\n", "a", ";[b] = c\n"],
    ["what parts two lines", "js", "let a = b\nfunction f() {}\n[a] = c\n", "f", "let a = b\n;[a] = c\n"],
    ["a first member", "ts", "class A {\n  @a\n  x = 1;\n\n  m() {}\n}\n", "x", "class A {\n  m() {}\n}\n"],
    ["a last member", "ts", "class A {\n  x = 1;\n\n  m() {}\n}\n", "m", "class A {\n  x = 1;\n}\n"],
    ["an inner decorated method", "ts", "function f() {\n  class A {\n    @a\n    m() {}\n  }\n}\n", "m", "function f() {\n  class A {\n  }\n}\n"],
    ["a member on one line", "ts", "enum E { A, B, C }", "B", "enum E { A, C }"],
    ["the last on one line", "ts", "enum E { A, B }", "B", "enum E { A }"],
    ["the only one on its line", "ts", "enum E { A }", "A", "enum E {}"],
    ["the end of a line", "ts", "let a; let b;\n", "b", "let a;\n"],
    ["the last, after a comment", "ts", "enum E {\n  A, // why\n  B\n}", "B", "enum E {\n  A // why\n}"],
    ["a first declarator", "ts", "export const a = 1,\n  b = 2;\n", "a", "export const b = 2;\n"],
    ["a last declarator", "ts", "const a = 1,\n  b = 2;\n", "b", "const a = 1;\n"],
    ["a spec", "go", GO_GROUP, "B", "package a\n\nconst (\n\tA = 1\n)\n"],
    ["the only spec", "go", "package a\n\nvar (\n\ta = 1\n)\n", "a", "package a\n"],
    ["the last of an iota", "go", IOTA, "C", IOTA.replace("\tC\n", "")],
    ["the only method", "py", "class A:\n    # Doc\n    @a\n    def f(s):\n        b()\n        # end\n", "f", "class A:\n    pass\n"],
    ["the only branch", "py", "if a:\n    X = 1\nelse:\n    Y = 2\n", "X", "if a:\n    pass\nelse:\n    Y = 2\n"],
    ["a last method", "py", "class A:\n    x = 1\n\n    def f(s): pass\n\n\nb()\n", "f", "class A:\n    x = 1\n\n\nb()\n"],
    ["a Rust item", "rs", "//! File\n/// Doc\n#[derive(Debug)]\nstruct P;\nstruct Q;\n", "P", "//! File\nstruct Q;\n"],
  ])("%s", async (_, extension, text, symbol, expected) => {
    expect(await changed(deleteSymbol, `a.${extension}`, text, { symbol })).toBe(expected);
  });

  test.each([
    ["go", IOTA, "B", "from their place"],
    ["go", "package a\nvar a, b int\n", "a", "in one piece with b"],
    ["py", "a = b = 1\n", "b", "in one piece with a"],
  ])("refuses %s %j", async (extension, text, symbol, message) => {
    await expect(changed(deleteSymbol, `a.${extension}`, text, { symbol })).rejects.toMatchObject(
      failure(message, 1),
    );
  });
});
