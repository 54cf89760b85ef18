import { describe, expect, test, vi } from "vitest";
import { execute, lacks, op, read, repository, snapshot } from "../support/ops";
import { astLens } from "../support/project";
import { mod } from "./go-projects";

const base = { "go.mod": mod("m"), "a/a.go": "package a\n\nfunc F(n int) int { return n }\n" };
const user = (name, header = "") =>
  `${header}package ${name}\n\nimport "example.com/m/a"\n\nvar V = a.F(1)\n`;
const edit = (path, old, text) => ["edit", path, "--old", old, "--new", text];
const dropParameter = edit("a/a.go", "F(n int) int { return n }", "F() int { return 0 }");
const safe = edit("a/a.go", "return n", "return n + 1");
const remove = (path) => `*** Begin Patch\n*** Delete File: ${path}\n*** End Patch\n`;
const replaced = mod("n", "require example.com/m v0.0.0\nreplace example.com/m => ../\n");
const oldError = { "a/old.go": 'package a\n\nvar Old int = "x"\n' };
const notInstalled = {
  "go.mod": mod("m", "require example.com/gone/yaml.v3 v1.0.0\n"),
  "a/y.go": 'package a\n\nimport "example.com/gone/yaml.v3"\n\nvar Y = yaml.Load()\n',
};
const twins = {
  "a/a.go": "package a\n\nvar V = sep\n",
  "a/s_windows.go": "package a\n\nconst sep = 1\n",
  "a/s.go": "//go:build !windows\n\npackage a\n\nconst sep = 2\n",
};

describe.skipIf(lacks("go"))("the Go gate", () => {
  test("lists once an error that two platforms share", async () => {
    const dir = repository({
      ...base,
      "a/use.go": "package a\n\nvar V = F(1)\n",
      "a/w_windows.go": "package a\n",
    });
    const { verdict } = await op(dir, edit("a/a.go", "F(n int)", "F(n, m int)"));
    expect(verdict.errors.map(({ path, line }) => `${path}:${line}`)).toEqual(["a/use.go:3"]);
  });

  test.each([
    ["an importer", { "b/b.go": user("b") }, "b/b.go:5"],
    ["a test", { "a/a_test.go": user("a_test") }, "a/a_test.go:5"],
    [
      "the body of a test",
      {
        "a/a_test.go":
          'package a\n\nimport "testing"\n\nfunc TestF(t *testing.T) {\r\n\tt.Log(F(1), TestF)\r\n}\n',
      },
      "a/a_test.go:6",
    ],
    ["another platform", { "b/b_windows.go": user("b") }, "b/b_windows.go:5"],
    ["a build tag", { "b/b.go": user("b", "//go:build e2e && (!cgo || x)\n\n") }, "b/b.go:7"],
    ["an old-style tag", { "b/b.go": user("b", "// +build e2e,!x y\n\n") }, "b/b.go:7"],
    ["a generator", { "a/gen.go": `${user("main", "//go:build ignore\n\n")}func main() {}\n` }, "a/gen.go:7"],
    ["a module that replaces it", { "n/go.mod": replaced, "n/n.go": user("n") }, "n/n.go:5"],
    [
      "a module of its go.work",
      { "go.work": "go 1.22\nuse (\n.\n./n\n)\n", "n/go.mod": mod("n"), "n/n.go": user("n") },
      "n/n.go:5",
    ],
    ["an importer behind an old error", { ...oldError, "b/b.go": user("b") }, "b/b.go:5"],
    ["an importer behind a missing module", { ...notInstalled, "b/b.go": user("b") }, "b/b.go:5"],
    [
      "a test that another package has a copy of",
      {
        "a/a_test.go": "package a\n\nvar V = F(1)\n",
        "b/a.go": `package a\n\nimport _ "example.com/m/a"\n\nfunc F(int) int { return 0 }\n`,
        "b/a_test.go": "package a\n\nvar V = F(1)\n",
      },
      "a/a_test.go:3",
    ],
    [
      "generated code whose //line names no file, beside an old error",
      { ...oldError, "a/y.go": "package a\n\n//line yaccpar:1\nvar Y = F(1)\n" },
      "a/a.go:1",
    ],
    [
      "a file that git ignores",
      { ".gitignore": "z.go\n", "a/z.go": "package a\n\nvar Z = F(1)\n" },
      "a/z.go:3",
    ],
  ])("finds a break in %s", async (_, files, place) => {
    const dir = repository({ ...base, ...files });
    const before = snapshot(dir);
    const { code, verdict } = await execute(dir, dropParameter);
    expect(verdict.errors.map(({ path, line }) => `${path}:${line}`)).toEqual([place]);
    expect(verdict.errors[0].message).toMatch(files[".gitignore"] ? /git ignores/ : /too many arg/);
    expect([code, snapshot(dir)]).toEqual([1, before]);
  });

  const inTest = (code) => ({ "a/a_test.go": `package a\n\n${code}\n` });
  const callMin = ["return n", "return min(n, 1)"];
  const addG = ["func F", "func G() {}\nfunc F"];
  test.each([
    ["an error in the body", {}, ["return n", 'return "n"']],
    ["a name that only tests have", inTest("var k = 1"), ["return n", "return k"]],
    ["a test's own builtin function", inTest("func min() {}"), callMin],
    ["a test's own builtin in a group", inTest('var (\n\ts = "{"\n\tk, min = 1, 2\n)'), callMin],
    ["a test's function of the same name", inTest("func G() {}"), addG],
    ["a dot import", { "b/b.go": 'package b\n\nimport . "example.com/m/a"\n\nvar G = F(1)\n' }, addG],
    [
      "a method that a test adds",
      {
        "a/t.go": "package a\n\ntype E struct{ N int }\ntype T struct{ E }\n",
        ...inTest("func (t *T) N() {}"),
      },
      ["return n", "return new(T).N"],
    ],
    ["a build constraint", { "b/b.go": user("b") }, ["package a", "//go:build windows\n\npackage a"]],
    [
      "another platform's package",
      {
        "a/s_linux.go": "package a\n\nconst k = 1\n",
        "a/s_darwin.go": "package a\n\nconst k = 1\n",
        "a/s_windows_test.go": "package a\n",
      },
      ["return n", "return k"],
    ],
  ])("is not misled by a change that seems private, with %s", async (_, files, [old, text]) => {
    const { verdict } = await op(repository({ ...base, ...files }), edit("a/a.go", old, text));
    expect(verdict.errors.map(({ code }) => code)).not.toContain("checker-failed");
    expect(verdict.accepted).toBe(false);
  });

  test.each([
    ["a body", safe],
    ["a parameter's name", edit("a/a.go", "(n int) int { return n", "(count int) int { return count")],
  ])("compiles no importer and no test after a change to %s", async (_, argv) => {
    const broken = (name) => `${user(name)}func {\n`;
    const dir = repository({ ...base, "b/b.go": broken("b"), "a/a_test.go": broken("a_test") });
    expect((await op(dir, argv)).verdict).toMatchObject({ accepted: true, level: "types" });
  });

  test.each([
    ["a removed package", { "b/b.go": user("b") }, ["apply-patch"], remove("a/a.go"), /could not import/],
    ["a removed twin", twins, ["apply-patch"], remove("a/s_windows.go"), /undefined: sep/],
    ["a new package", {}, ["write", "c/d/d.go"], "package d\n\nvar X = y\n", /undefined: y/],
    [
      "a new module",
      {},
      ["apply-patch"],
      "*** Begin Patch\n*** Add File: n/go.mod\n+module n\n*** Add File: n/n.go\n+package n\n+var X = y\n*** End Patch\n",
      /undefined: y/,
    ],
    [
      "a cycle",
      { "b/b.go": user("b") },
      ["write", "a/c.go"],
      'package a\n\nimport _ "example.com/m/b"\n',
      /import cycle/,
    ],
    [
      "an internal import",
      { "b/internal/i/i.go": "package i\n" },
      ["write", "a/c.go"],
      'package a\n\nimport _ "example.com/m/b/internal/i"\n',
      /internal package/,
    ],
    [
      "a second test of one name",
      { "a/a_test.go": 'package a\n\nimport "testing"\n\nfunc TestF(t *testing.T) {\n}\n' },
      ["write", "a/c.go"],
      "package a\n\nvar TestF = 1\n",
      /TestF redeclared/,
    ],
    ["a second package", {}, ["write", "a/c.go"], "package c\n", /found packages/],
    ["no package clause", {}, ["write", "a/c.go"], "func G() {}\n", /package/],
    [
      "a command without main",
      {},
      ["write", "c/c.go"],
      "package main\n\n// func main() {}\n",
      /main is undeclared/,
    ],
    [
      "a bad test signature",
      {},
      ["write", "a/a_test.go"],
      "package a\n\nfunc TestF() {}\n",
      /wrong signature/,
    ],
    [
      "a missing embed",
      {},
      ["write", "a/c.go"],
      'package a\n\nimport _ "embed"\n\n//go:embed no.txt\nvar s string\n',
      /no matching files/,
    ],
    [
      "a missing body elsewhere",
      {},
      ["write", "a/c_windows.go"],
      "package a\n\nfunc g()\n",
      /missing function body/,
    ],
    [
      "a wrong call of the standard library elsewhere",
      {},
      ["write", "a/c_windows.go"],
      'package a\n\nimport "slices"\n\nvar found string = slices.Contains([]int{1}, 1)\n',
      /value of type bool/,
    ],
    ["a file that nothing builds", {}, ["write", "a/_c.go"], "package a\n\nfunc {\n", /expected/],
    ["a broken go.mod", {}, edit("go.mod", "go 1.22", "og 1.22"), "", /unknown directive/],
    [
      "an older Go in a module whose name ends in vendor",
      { "myvendor/go.mod": mod("n"), "myvendor/n.go": "package n\n\nfunc F() { for range 3 {} }\n" },
      edit("myvendor/go.mod", "1.22", "1.20"),
      "",
      /requires go1.22/,
    ],
    [
      "an initialisation cycle through an untouched function",
      { "a/b.go": "package a\n\nvar total = sum()\n\nfunc sum() int {\n\treturn F(1)\n}\n" },
      edit("a/a.go", "return n", "return total"),
      "",
      /initialization cycle/,
    ],
    ["a renamed module", { "b/b.go": user("b") }, edit("go.mod", "com/m", "com/x"), "", /could not import/],
  ])("rejects %s", async (_, files, argv, stdin, message) => {
    const { code, verdict } = await op(repository({ ...base, ...files }), argv, stdin);
    expect(verdict.errors.map((error) => error.message).join("\n")).toMatch(message);
    expect(verdict.errors[0].code).not.toBe("checker-failed");
    expect(code).toBe(1);
  });

  test.each([
    ["old errors", { ...oldError, "b/b.go": `${user("b")}var X, Y int = "", nil\n` }, safe, ""],
    [
      "a first file for a platform with old errors",
      {
        "a/u.go": "package a\n\nvar U = u\n",
        "a/u_linux.go": "package a\n\nvar u = 1\n",
        "a/u_darwin.go": "package a\n\nvar u = 1\n",
      },
      ["write", "a/w_windows.go"],
      "package a\n",
    ],
    [
      "untouched functions with braces in their headers, and code in a string",
      {
        "a/b.go": [
          "package a",
          "func pair(\n\tv interface{},\n) struct {\n\tA int\n} {\n\treturn struct{ A int }{1}\n}",
          "func calm(panic bool) bool {\n\treturn !panic\n}",
          "const code = `\nfunc f() {\n`",
          "var _ [12]int = [len(code)]int{}\n",
        ].join("\n\n"),
        "b/b.go": `${user("b")}\nfunc panic() {\n}\n`,
      },
      edit("a/a.go", "func F", "const K = 1\n\nfunc F"),
      "",
    ],
    ["the removal of an unused package", {}, ["apply-patch"], remove("a/a.go")],
    ["a new module", {}, ["write", "n/go.mod"], mod("n")],
    ["a broken package that does not import it", { "z/z.go": "package z\n\nfunc {\n" }, safe, ""],
  ])("accepts %s", async (_, files, argv, stdin) => {
    const { verdict } = await op(repository({ ...base, ...files }), argv, stdin);
    expect(verdict).toMatchObject({ accepted: true, level: "types", errors: [] });
  });

  test.each([
    ["a/c.go", "//go:build ignore\n\npackage a\n\nvar X = F(1)\n"],
    ["a/_c.go", "package a\n\nvar X = y\n"],
  ])("says that only the syntax of %s, which nothing builds, was checked", async (path, text) => {
    expect(await op(repository(base), ["write", path], text)).toMatchObject({
      verdict: { accepted: true, level: "syntax" },
      warnings: [`${path} is in no build, so only its syntax was checked`],
    });
  });

  test("checks code without a go.mod, and does not format it", async () => {
    const dir = repository({ "a/a.go": base["a/a.go"] });
    expect((await op(dir, edit("a/a.go", "return n", "return m"))).verdict.errors[0]).toMatchObject({
      code: "",
      message: "undefined: m",
    });
    await execute(dir, edit("a/a.go", "return n", "return n+1"));
    expect(read(dir, "a/a.go")).toContain("n+1");
  });

  test("formats in a module, and leaves go.mod alone under -mod=mod", async () => {
    vi.stubEnv("GOFLAGS", "-mod=mod");
    const dir = repository({ ...base, "go.mod": "module example.com/m\n" });
    await execute(dir, edit("a/a.go", "return n", "return n+1"));
    expect(snapshot(dir)).toEqual({
      "go.mod": "module example.com/m\n",
      "a/a.go": base["a/a.go"].replace("n }", "n + 1 }"),
    });
  });

  test("counts columns in UTF-16 units after a BOM, and skips test data", async () => {
    const dir = repository({
      "a/testdata/t.go": "broken",
      ...base,
      "a/c.go": '\uFEFFpackage a; var S = "é😀" + x\r\nvar T = "é😀" + y\r\n',
    });
    const { stdout } = await astLens(dir, "check", "--format", "json");
    expect(JSON.parse(stdout).errors.map(({ line, column }) => [line, column])).toEqual([
      [1, 28],
      [2, 17],
    ]);
  });

  test("exits 4 without go", async () => {
    const dir = repository(base);
    vi.stubEnv("PATH", dir);
    expect(await op(dir, safe)).toMatchObject({
      code: 4,
      stderr: expect.stringContaining("go is not installed"),
    });
  });
});

describe.skipIf(lacks("go"))("fix-imports in Go", () => {
  test.each([
    [
      "removes and sorts, and keeps comments and side effects",
      'import (\n\t"strings" // why\n\t// gone\n\t"os"\n\t_ "unsafe"\n\t_ "embed"\n\n\tx "example.com/m/a"\n)\n',
      'import (\n\t_ "unsafe"\n\t"strings" // why\n\t_ "embed"\n)\n',
      "strings.ToUpper",
    ],
    [
      "adds in groups",
      "",
      'import (\n\t"strings"\n\n\t"example.com/m/a"\n)\n',
      "[]any{strings.ToUpper, a.F}",
    ],
    ["replaces a lone import", 'import "os" // old\n', 'import "errors"\n', "errors.New"],
    ["removes the last import", 'import "os"\n', "", "1"],
    ["takes the one package that fits", "", 'import "math/rand/v2"\n', "rand.IntN(2)"],
  ])("%s", async (_, before, after, value) => {
    const file = (imports) =>
      `package b\n\n${imports}${imports && "\n"}var V = ${value}\n`.replaceAll("\n", "\r\n");
    const dir = repository({ ...base, "b/b.go": file(before) });
    expect((await execute(dir, ["fix-imports", "b/b.go", "--no-format"])).code).toBe(0);
    expect(read(dir, "b/b.go")).toBe(file(after));
  });

  test("leaves a tie open, unless another file settles it", async () => {
    const files = { ...base, "b/b.go": "package b\n\nvar V = rand.Int() + no.X\n" };
    expect((await op(repository(files), ["fix-imports", "b/b.go"])).warnings).toEqual([
      "b/b.go:3: rand was not imported: it could be math/rand or math/rand/v2",
      "b/b.go:3: no was not imported: no package fits its uses",
    ]);
    const dir = repository({ ...files, "b/c.go": 'package b\n\nimport "math/rand"\n\nvar W = rand.Int()\n' });
    expect((await op(dir, ["fix-imports", "b/b.go"])).diff).toContain('+import "math/rand"');
  });

  test.each([
    ["a/c.go", /fix that first/],
    ["a/_c.go", /no build compiles/],
  ])("refuses %s, which does not parse", async (path, message) => {
    const result = await op(repository({ ...base, [path]: "package a\n\nfunc {\n" }), ["fix-imports", path]);
    expect(result).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
  });
});
