import { spawnSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { extractToPackage, moveFile, moveSymbol } from "../../src/ops/move";
import { execute, lacks, read, repository } from "../support/ops";
import { failure, planned } from "./planning";

const MOD = { "go.mod": "module x.io/m\n\ngo 1.22\n" };
const go = (name, ...parts) => `${[`package ${name}`, ...parts].join("\n\n")}\n`;
const a = (...parts) => go("a", ...parts);
const b = (...parts) => go("b", ...parts);
const [A, B] = ['import "x.io/m/a"', 'import "x.io/m/b"'];
const F = "func F() int { return 1 }";
const KEEP = "func Keep() {}";
const COUNTER = "var n int\n\nfunc next() int { n++; return n }";
const WINDOWS = "// Copyright X.\n\n//go:build windows\n\n";

const extract = (files, symbols = "F", to = "b", file = "a/a.go") =>
  planned(extractToPackage, { ...MOD, ...files }, { file, symbols: symbols.split(" "), to });
const move = (files, symbol, dest = "z.go", file = "a.go") =>
  planned(moveSymbol, { ...MOD, ...files }, { file, symbol, dest });
const rename = (files, from, to) => planned(moveFile, { ...MOD, ...files }, { from, to });

describe.skipIf(lacks("go"))("extract-to-package", () => {
  it.each([
    [
      "a type, with its docs and its methods in other files",
      {
        "a/a.go": a("// T is 😀.\ntype T struct{ n int } // small", "func New() T { return T{} }"),
        "a/m.go": a("// N counts.\nfunc (t *T) N() int { return t.n }"),
        "a/w.go": WINDOWS + a("func (T) W() {}", "var _ T"),
      },
      "T",
      {
        "a/a.go": a(B, "func New() b.T { return b.T{} }"),
        "a/m.go": undefined,
        "a/w.go": WINDOWS + a(B, "var _ b.T"),
        "b/a.go": b("// T is 😀.\ntype T struct{ n int } // small"),
        "b/m.go": b("// N counts.\nfunc (t *T) N() int { return t.n }"),
        "b/w.go": WINDOWS + b("func (T) W() {}"),
      },
    ],
    [
      "users of every kind",
      {
        "a/a.go": a(F, KEEP),
        "a/x_test.go": go("a_test", A, "var _ = a.F"),
        "b/a.go": b(A, "var V = a.F()"),
        "c/alias.go": go("c", 'import q "x.io/m/a"', "var _, _ = q.F, q.Keep"),
        "c/dot.go": go("c", 'import . "x.io/m/a"', "var _ = F"),
        "c/hidden.go": go("c", A, "func h(b int) int { return a.F() + b }"),
        "c/later.go": go("c", A, "func l() int { b := a.F(); return b }"),
        "c/gen.go": `//go:build ignore\n\n${go("main", A, "func main() { a.F() }")}`,
      },
      "F",
      {
        "a/a.go": a(KEEP),
        "a/x_test.go": go("a_test", B, "var _ = b.F"),
        "b/a.go": b("var V = F()", F),
        "c/alias.go": go("c", 'import (\n\tq "x.io/m/a"\n\t"x.io/m/b"\n)', "var _, _ = b.F, q.Keep"),
        "c/dot.go": go("c", B, "var _ = b.F"),
        "c/hidden.go": go("c", 'import bpkg "x.io/m/b"', "func h(b int) int { return bpkg.F() + b }"),
        "c/later.go": go("c", B, "func l() int { b := b.F(); return b }"),
        "c/gen.go": `//go:build ignore\n\n${go("main", B, "func main() { b.F() }")}`,
      },
    ],
    [
      "code that needs what stays, and an aliased import",
      { "a/a.go": a('import u "unicode/utf8"', "func F() int { Keep(); return u.UTFMax }", KEEP) },
      "F",
      {
        "a/a.go": a(KEEP),
        "b/a.go": b(
          'import (\n\tu "unicode/utf8"\n\n\t"x.io/m/a"\n)',
          "func F() int { a.Keep(); return u.UTFMax }",
        ),
      },
    ],
    [
      "members of groups, and an iota group whole",
      {
        "a/a.go": a(
          "const (\n\tX = iota\n\tY\n)",
          "var (\n\t// Long is long.\n\tLong = 1 // one\n\tS    = 2\n)",
          "type (\n\tP int\n\tQ int\n\tR int\n)",
        ),
      },
      "Y Long P R",
      {
        "a/a.go": a("var (\n\tS = 2\n)", "type (\n\tQ int\n)"),
        "b/a.go": b(
          "const (\n\tX = iota\n\tY\n)",
          "// Long is long.\nvar Long = 1 // one",
          "type (\n\tP int\n\tR int\n)",
        ),
      },
    ],
    [
      "a user that must still start the old package",
      { "a/a.go": a(F, "func init() {}"), "c/c.go": go("c", A, "var _ = a.F") },
      "F",
      {
        "a/a.go": a("func init() {}"),
        "b/a.go": b(F),
        "c/c.go": go("c", 'import (\n\t_ "x.io/m/a"\n\t"x.io/m/b"\n)', "var _ = b.F"),
      },
    ],
    [
      "twins, beside a file of that name for another build",
      {
        "a/a.go": `//go:build !e2e\n\n${a(F)}`,
        "a/e.go": `//go:build e2e\n\n${a(F, KEEP)}`,
        "b/a.go": go("other"),
      },
      "F",
      {
        "a/a.go": undefined,
        "a/e.go": `//go:build e2e\n\n${a(KEEP)}`,
        "b/a-a.go": `//go:build !e2e\n\n${go("other", F)}`,
        "b/e.go": `//go:build e2e\n\n${go("other", F)}`,
      },
    ],
    [
      "a file with a BOM and CRLF",
      { "a/a.go": `\uFEFF${a("// é\nvar V = F()", `// F.\n${F}`).replaceAll("\n", "\r\n")}` },
      "F",
      {
        "a/a.go": `\uFEFF${a(B, "// é\nvar V = b.F()").replaceAll("\n", "\r\n")}`,
        "b/a.go": b(`// F.\n${F}`).replaceAll("\n", "\r\n"),
      },
    ],
  ])("moves %s", async (_, files, symbols, texts) => {
    expect((await extract(files, symbols)).texts).toEqual(texts);
  });

  it.each([
    ["stay behind: g (a/a.go:3)", a("func F() { g() }", "func g() {}")],
    ["would move: F.n (a/a.go:5)", a("type F struct{ n int }", "var _ = F{1}")],
    ["would move: F.m", a("type F int", "func (F) m() {}", "var _ = F.m")],
    ["no longer satisfy", a("type F int", "func (F) m() {}", "type I interface{ m() }")],
    ["the moved code uses Keep", a("func F() { Keep() }", "func Keep() { F() }")],
    ["a/a_test.go imports x.io/m/b", a("func F() { Keep() }", KEEP), { "a/a_test.go": a("var _ = F") }],
    ["F already means something else", a(F), { "b/b.go": b("var F int") }],
    ["len already means", a('var F = len("")'), { "b/b.go": b("func len() {}") }],
    ["a local F would hide", a(F), { "b/b.go": b(A, "func g(F int) { a.F() }") }],
    ["package main", go("main", "func F() { Keep() }", KEEP, "func main() {}")],
    ["internal to x.io/m/a", a(F), { "c/c.go": go("c", A, "var _ = a.F") }, "F", "a/internal/b"],
    ["does not reach", a(F, "var _ = F"), { "b/go.mod": "module y.io/b\n" }],
    ["embeds files", a('import _ "embed"', "//go:embed a.go\nvar F string")],
    ["has its body elsewhere", a("func F()")],
    ["run for its own package", a("func init() {}"), {}, "init"],
    ["name T instead", a("type T int", "func (T) M() {}"), {}, "T.M"],
    ["not a top-level", a("type T interface {\n\tM()\n}"), {}, "T.M"],
    ["would lose", a("var F = func() int { println(); return 1 }()")],
    [
      "initialised before",
      a("func P() int { println(); return 1 }", "var E = P()", "var F = P()"),
      {},
      "F P",
    ],
    ["example of nothing", a(F), { "a/a_test.go": a("func ExampleF() {}") }],
    ["tests that stay", a("type F int"), { "a/a_test.go": a("func (F) M() {}", "var _ = F.M") }],
    ["no build compiles a/g.go", a(F), { "a/g.go": `//go:build gccgo\n\n${a("var _ = F")}` }],
    ["fix that first", a(F), { "a/g.go": a("func (") }],
  ])("refuses: %s", async (message, text, others = {}, symbols = "F", to = "b") => {
    await expect(extract({ "a/a.go": text, ...others }, symbols, to)).rejects.toMatchObject(
      failure(message, 1),
    );
  });

  it.each([
    ["a", "already in"],
    ["b/b.go", "names a file"],
    ["go.mod/b", "names a file"],
    ["_b", "does not build"],
    ["type", "cannot name a package"],
  ])("rejects the folder %s", async (to, message) => {
    await expect(extract({ "a/a.go": a(F) }, "F", to)).rejects.toMatchObject(failure(message));
  });

  it("keeps the output of a program in another module of the workspace", async () => {
    const dir = repository({
      ...MOD,
      "go.work": "go 1.22\n\nuse (\n\t.\n\t./app\n)\n",
      "app/go.mod": "module x.io/app\n\ngo 1.22\n",
      "app/main.go": go(
        "main",
        A,
        "func main() { println(a.New(2).Get(), a.Outer{}.Box.Get(), a.Err.Error()) }",
      ),
      "a/a.go": a(
        'import "errors"',
        'var Err = errors.New("no")',
        "type Box[T any] struct{ v T }",
        "func New[T any](v T) Box[T] { return Box[T]{v} }",
        "type Outer struct{ Box[int] }",
      ),
      "a/get.go": a("func (b Box[T]) Get() T { return b.v }"),
    });
    const output = () => spawnSync("go", ["run", "./app"], { cwd: dir, encoding: "utf8" }).stderr;
    expect(output()).toBe("2 0 no\n");
    const result = await execute(dir, [
      "extract-to-package",
      "a/a.go",
      "Box",
      "New",
      "Err",
      "--to",
      "lib/box",
    ]);
    expect(result).toMatchObject({ code: 0 });
    expect(read(dir, "app/main.go")).toContain("box.New(2)");
    expect(output()).toBe("2 0 no\n");
  });
});

describe.skipIf(lacks("go"))("moves within a Go package", () => {
  it.each([
    [
      "a type with the methods beside it, into a file whose import has the same name",
      {
        "a.go": a('import "math/bits"', "type T int", KEEP, "func (T) M() int { return bits.UintSize }"),
        "z.go": a('import bits "unicode/utf8"', "var _ = bits.UTFMax"),
      },
      "T",
      {
        "a.go": a(KEEP),
        "z.go": a(
          'import (\n\tbitspkg "math/bits"\n\tbits "unicode/utf8"\n)',
          "var _ = bits.UTFMax",
          "type T int",
          "func (T) M() int { return bitspkg.UintSize }",
        ),
      },
    ],
    [
      "an embedded file, and leaves the package's doc",
      { "a.go": `// Package a is.\n${a('import _ "embed"', "//go:embed go.mod\nvar s string")}` },
      "s",
      {
        "a.go": `// Package a is.\n${a()}`,
        "z.go": a('import _ "embed"', "//go:embed go.mod\nvar s string"),
      },
    ],
    [
      "a variable past one with side effects that it cannot see",
      { "a.go": a("var x = one()", "var y = next()", "func one() int { return 1 }", COUNTER) },
      "x",
      { "a.go": a("var y = next()", "func one() int { return 1 }", COUNTER), "z.go": a("var x = one()") },
    ],
  ])("moves %s", async (_, files, symbol, texts) => {
    expect((await move(files, symbol)).texts).toEqual(texts);
  });

  it.each([
    ["is not built as a.go is", { "a.go": a(F) }, "F", "b/b_windows.go"],
    ["build constraints", { "a.go": a(F) }, "F", "z_windows.go"],
    ["tests only", { "a.go": a(F) }, "F", "z_test.go"],
    ["build constraints", { "a.go": a(F), "z.go": WINDOWS + a() }, "F"],
    ["is in package a_test", { "a.go": a(F), "z_test.go": go("a_test") }, "F", "z_test.go"],
    [
      "y (a.go:5) would be initialised before x",
      { "a.go": a("var x = next()", "var y = next()", COUNTER) },
      "x",
    ],
    ["initialised before", { "a.go": a("var x = n", "var y = next()", COUNTER) }, "x"],
    ["initialised before", { "a.go": a("func init() {}"), "b.go": a("func init() {}") }, "init"],
    ["cgo preamble", { "a.go": a('// int one;\nimport "C"', "func F() { _ = C.one }") }, "F"],
  ])("refuses: %s", async (message, files, symbol, dest = "z.go") => {
    await expect(move(files, symbol, dest)).rejects.toMatchObject(failure(message, 1));
  });

  const INITS = { "b.go": a("func init() {}"), "d.go": a("func init() {}") };
  it("renames a file", async () => {
    expect((await rename(INITS, "b.go", "c.go")).texts).toEqual({ "b.go": undefined, "c.go": INITS["b.go"] });
  });

  it.each([
    ["e.go", "initialised before", 1],
    ["b_linux.go", "build constraints", 1],
    ["sub", "extract-to-package", 1],
    ["_b.go", "Go ignores", 2],
  ])("does not rename a file to %s", async (to, message, code) => {
    await expect(rename(INITS, "b.go", to)).rejects.toMatchObject(failure(message, code));
  });
});

describe.skipIf(lacks("go"))("move-symbol in Go", () => {
  it("moves several declarations, also to a file of another package", async () => {
    const files = { "a/a.go": a(F, KEEP, "type T int"), "c/c.go": go("c", A, "var _ a.T = a.T(a.F())") };
    expect((await move(files, ["T", "F"], "b/types.go", "a/a.go")).texts).toEqual({
      "a/a.go": a(KEEP),
      "b/types.go": b(F, "type T int"),
      "c/c.go": go("c", B, "var _ b.T = b.T(b.F())"),
    });
  });
});

describe("move-file of a Go package", () => {
  it("changes import paths and the package's name, and takes its other files along", async () => {
    const { texts } = await rename(
      {
        "a/a.go": `// Package a counts.\n${a(F)}`,
        "a/a_test.go": go("a_test", A, 'var _, _, _ = a.F, "../go.mod", "../input"'),
        "a/sub/s.go": go("sub"),
        "a/testdata/in.txt": "in",
        "c/plain.go": go("c", A, 'import "x.io/m/a/sub"', "func g() { a.F(); a := sub.T{}; a.M() }"),
        "c/hidden.go": go("c", A, "func h(b int) int { return a.F() + b }"),
        "c/alias.go": go("c", 'import q "x.io/m/a"', "var _ = q.F"),
        "d/user.go": go("d", A, "var _ = a.F"),
        "d/rival.go": go("d", "var b int"),
      },
      "a",
      "lib/b",
    );
    const LIB = 'import "x.io/m/lib/b"';
    expect(texts).toEqual({
      "lib/b/a.go": `// Package b counts.\n${b(F)}`,
      "lib/b/a_test.go": go("b_test", LIB, 'var _, _, _ = b.F, "../../go.mod", "../input"'),
      "lib/b/sub/s.go": go("sub"),
      "lib/b/testdata/in.txt": "in",
      "c/plain.go": go("c", LIB, 'import "x.io/m/lib/b/sub"', "func g() { b.F(); a := sub.T{}; a.M() }"),
      "c/hidden.go": go("c", 'import a "x.io/m/lib/b"', "func h(b int) int { return a.F() + b }"),
      "c/alias.go": go("c", 'import q "x.io/m/lib/b"', "var _ = q.F"),
      "d/user.go": go("d", 'import a "x.io/m/lib/b"', "var _ = a.F"),
    });
  });

  it("warns of a test that expects the old name in a type's", async () => {
    const test = a('var _ = fmt.Sprintf("%T", T{}) == "a.T"');
    const { warnings } = await rename({ "a/a.go": a("type T struct{}"), "a/a_test.go": test }, "a", "b");
    expect(warnings.join()).toContain("the new package name; see b/a_test.go");
  });

  it("keeps a name that was not the folder's", async () => {
    const { texts } = await rename(
      { "a/a.go": go("other", F), "c/c.go": go("c", A, "var _ = other.F") },
      "a",
      "b",
    );
    expect(texts).toEqual({ "b/a.go": go("other", F), "c/c.go": go("c", B, "var _ = other.F") });
  });

  it("keeps the import paths of a whole module, and points go.work and replace at it", async () => {
    const module = (path) => `module x.io/tool\n\nreplace x.io/m => ${path}\n`;
    const work = (path) => `use (\n\t.\n\t${path}\n)\n`;
    const files = { "tool/go.mod": module(".."), "tool/t.go": go("tool"), "go.work": work("./tool") };
    expect((await rename(files, "tool", "x/y")).texts).toEqual({
      "x/y/go.mod": module("../.."),
      "x/y/t.go": go("tool"),
      "go.work": work("./x/y"),
    });
  });
});
