import { describe, expect, test } from "vitest";
import { rewrite } from "../../src/ops/patterns/rewrite";
import { failure, planned } from "../ops/planning";

const plan = (files, pattern, to, more = {}) => planned(rewrite, files, { path: ".", pattern, to, ...more });

describe("rewrite", () => {
  test.each([
    ["captures", "a.ts", "f(1, [2], 3);\n", "f($A, $$$R)", "g($$$R, $A)", "g([2], 3, 1);\n"],
    ["an empty list", "a.js", "f();\n", "f($$$A)", "g($$$A)", "g();\n"],
    ["signs that are no variable", "a.js", "f(1);\n", "f($A)", "$('$1', $A)", "$('$1', 1);\n"],
    [
      "a BOM, CRLF and any script",
      "a b.ts",
      "\ufeff'😀é';\r\nf(名);\r\n",
      "f($A)",
      "g(\n  $A,\n)",
      "\ufeff'😀é';\r\ng(\r\n  名,\r\n);\r\n",
    ],
    [
      "deeper lines",
      "a.ts",
      "{\n  f({\n    a,\n  });\n}\n",
      "f($A)",
      "g(\n  $A\n)",
      "{\n  g(\n    {\n      a,\n    }\n  );\n}\n",
    ],
    ["shallower lines", "a.py", "if a:\n    b()\n    c()\n", "if $C:\n    $$$B", "$$$B", "b()\nc()\n"],
    [
      "tabs",
      "a.py",
      "def f():\n\tif a:\n\t\tb()\n\t\tc()\n",
      "if $C:\n    $$$B",
      "$$$B",
      "def f():\n\tb()\n\tc()\n",
    ],
    [
      "a string's lines",
      "a.ts",
      "{\n  f(`a\nb`);\n}\n",
      "f($A)",
      "g(\n  $A\n)",
      "{\n  g(\n    `a\nb`\n  );\n}\n",
    ],
    [
      "an else that the pattern lacks",
      "a.ts",
      "if (a) { b(); } else { c(); }\n",
      "if ($C) { $$$B }",
      "if (!$C) { $$$B }",
      "if (!a) { b(); } else { c(); }\n",
    ],
    [
      "an optional semicolon",
      "a.js",
      "var a = 1;\n// b\nb();\n",
      "var $A = $B",
      "let $A = $B",
      "let a = 1\n// b\nb();\n",
    ],
    [
      "a needed semicolon",
      "a.js",
      "var a = b;\n// c\n[c].map(f);\n",
      "var $A = $B",
      "let $A = $B",
      "let a = b;\n// c\n[c].map(f);\n",
    ],
    [
      "a semicolon in the template",
      "a.js",
      "var a = 1; b();\n",
      "var $A = $B",
      "let $A = $B;",
      "let a = 1; b();\n",
    ],
    [
      "a call in Go",
      "a.go",
      "package a\nfunc f() { fmt.Println(1) }\n",
      "fmt.Println($A)",
      "log.Print($A)",
      "package a\nfunc f() { log.Print(1) }\n",
    ],
    ["a call in C", "a.c", "void f() { puts(s); }\n", "puts($A)", "say($A)", "void f() { say(s); }\n"],
    [
      "C++",
      "a.cpp",
      "int f() { return a + b; }\n",
      "$A + $B",
      "add($A, $B)",
      "int f() { return add(a, b); }\n",
    ],
    ["Rust", "a.rs", "fn f() { a.unwrap(); }\n", "$A.unwrap()", "$A?", "fn f() { a?; }\n"],
    [
      "Java",
      "A.java",
      "class A { int n = a.size(); }\n",
      "$A.size()",
      "$A.length",
      "class A { int n = a.length; }\n",
    ],
    [
      "Vue",
      "a.vue",
      '<template>f(0)</template>\n<script>f(1)</script>\n<script setup lang="ts">f(<T>a)</script>\n',
      "f($A)",
      "g($A)",
      '<template>f(0)</template>\n<script>g(1)</script>\n<script setup lang="ts">g(<T>a)</script>\n',
    ],
  ])("%s", async (_, file, before, pattern, to, after) => {
    expect((await plan({ [file]: before }, pattern, to)).texts).toEqual({ [file]: after });
  });

  test("rewrites the outermost of nested matches, and names the rest", async () => {
    const { texts, warnings } = await plan({ "a.ts": "f(\n  f(1));\n" }, "f($A)", "g($A)");
    expect(texts).toEqual({ "a.ts": "g(f(1));\n" });
    expect(warnings.map(String)).toEqual([expect.stringMatching(/^a.ts:2: not rewritten/)]);
  });

  const tree = {
    ".gitignore": "out\n",
    "out/a.js": "find(1)",
    "src/a.ts": "find(1)",
    "src/b.py": "find(1)",
    "src/c.txt": "find(1)",
    ...Object.fromEntries(Array.from({ length: 20 }, (_, i) => [`lib/${i}.ts`, "other(1)"])),
  };
  test.each([
    [{}, ["src/a.ts", "src/b.py"]],
    [{ lang: "Py" }, ["src/b.py"]],
    [{ path: "src" }, ["src/a.ts", "src/b.py"]],
    [{ path: "out" }, ["out/a.js"]],
    [{ path: "**/*.ts" }, ["src/a.ts"]],
    [{ path: "src/c.txt", lang: "js" }, ["src/c.txt"]],
  ])("covers %j", async (args, paths) => {
    expect(Object.keys((await plan(tree, "find($A)", "g($A)", args)).texts)).toEqual(paths);
  });

  test("names the files that it cannot read", async () => {
    const files = { "a.js": "f(1)", "b.js": Buffer.from("f('\xe9')", "latin1"), "c.hs": "" };
    const { texts, warnings } = await plan(files, "f($A)", "g($A)");
    expect(texts).toEqual({ "a.js": "g(1)" });
    expect(warnings.map(String)).toEqual([
      expect.stringContaining("lang-haskell"),
      expect.stringContaining("b.js: left alone"),
    ]);
  });

  test.each([
    [{ to: "g($B)" }, failure("$B, which nothing captures")],
    [{ pattern: " ", to: "" }, failure("the pattern is empty")],
    [{ pattern: "f($A); g()" }, failure("not one whole piece of typescript code")],
    [{ pattern: "f($A" }, failure("not one whole piece")],
    [{ path: "gone" }, failure("gone: no such file or folder")],
    [{ path: "a.txt" }, failure("pass --lang")],
    [{ lang: "go" }, failure("holds no go file")],
    [{ lang: "cobol" }, failure('no language "cobol"')],
    [{ lang: "hs" }, failure("npm install --no-save", 4)],
  ])("fails on %j", async (args, expected) => {
    await expect(plan({ "a.ts": "h(1)", "a.txt": "" }, "f($A)", "g($A)", args)).rejects.toMatchObject(
      expected,
    );
  });
});
