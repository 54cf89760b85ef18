import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test, vi } from "vitest";
import { findTools } from "../../src/base/processes";
import { Session } from "../../src/base/session";
import { renameSymbol } from "../../src/ops/rename-symbol";
import { workspaceOf } from "../ops/planning";
import { execute, lacks, op, repository, snapshot } from "../support/ops";
import { program } from "../support/program";
import { project } from "../support/project";
import { expectRename, unmarked } from "../support/renames";
import { mod } from "./go-projects";

const IMPORT = 'import "example.com/m/a"';
const nested = mod("n", "require example.com/m v0.0.0\nreplace example.com/m => ../\n");

describe.skipIf(lacks("go", "gopls"))("rename-symbol in Go", () => {
  // § stands for each use that is to be renamed, and the first is in a/a.go.
  test.each([
    [
      "a function, across builds and modules",
      "Old",
      {
        "a/a.go":
          '\uFEFF//go:build !windows\r\n\r\npackage a\r\n\r\n// § is one.\r\nfunc §() int { return len("😀Old") }\r\n',
        "a/a_windows.go": "package a\n\nfunc §() int { return 2 }\n",
        "a/doc.go": "package a\n\n// T goes with [§].\ntype T struct{ Old int }\n",
        "a/gen.go": `//go:build ignore\n\npackage main\n\n${IMPORT}\n\nfunc main() { a.§() }\n`,
        "b/b.go": `//go:build e2e\n\npackage b\n\n${IMPORT}\n\nvar V, W = "😀", a.§() + a.T{}.Old\n`,
        "n/go.mod": nested,
        "n/n.go": `package n\n\n${IMPORT}\n\nvar V = a.§()\n`,
      },
    ],
    [
      "a method, its interfaces and their implementations, past an old error",
      "T.Old",
      {
        "a/a.go":
          "package a\n\ntype T[X any] struct{}\n\n/* § runs. */\nfunc (T[X]) §() {}\n\nvar bad int = nil\n",
        "b/b.go": `package b\n\n${IMPORT}\n\ntype I interface{ §() }\n\nvar V I = a.T[int]{}\n\nfunc F(x any) { x.(interface{ §() }).§() }\n`,
        "c/c.go": "package c\n\ntype U int\n\nfunc (*U) §() {}\n\ntype W int\n\nfunc (W) Old(int) {}\n",
      },
    ],
    [
      "an embedded type and its example",
      "Old",
      {
        "a/a.go":
          "package a\n\n// Old is Fresh, so this comment could not be restored.\ntype § int\n\ntype T struct{ *§ }\n",
        "a/a_test.go": `package a_test\n\n${IMPORT}\n\nfunc Example§() { _ = a.T{§: nil}.§ }\n`,
      },
    ],
    [
      "one receiver, in a go.work",
      "Old@5",
      {
        "go.work": "go 1.22\n\nuse .\n",
        "a/a.go":
          "package a\n\ntype T int\n\nfunc (§ T) A() T { return § }\nfunc (Old T) B() T { return Old }\n",
      },
    ],
  ])("renames %s, and back", async (_, selector, files) => {
    const named = (name) => ({
      "go.mod": mod("m"),
      ...Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replaceAll("§", name)])),
    });
    const dir = repository(named("Old"));
    for (const [from, to] of [
      ["Old", "Fresh"],
      ["Fresh", "Old"],
    ]) {
      const result = await execute(dir, [
        "rename-symbol",
        "a/a.go",
        selector.replace("Old", from),
        to,
        "--no-format",
      ]);
      expect(result).toMatchObject({ code: 0 });
      expect(snapshot(dir)).toEqual(named(to));
    }
  });

  const marked = {
    "shop/shop.go": program`
      package shop

      import (
        "reflect"
        _ "unsafe"
      )

      type Till struct{ §drawer, §Float, §Total int }
      type Ledger struct{ Total int }
      type Left struct{ §lean int }
      type Right struct{ §lean int }

      const page = "{{ .§Float }}"

      var _ = reflect.ValueOf(Till{}).FieldByName("§drawer")

      func show(till, ledger reflect.Value) {
        till.FieldByName("¿Total")
        ledger.FieldByName("¡Total")
      }

      //go:linkname §fastSum
      func §fastSum()
    `,
    "shop/sum.s": "TEXT ·§fastSum(SB),0,$0\n  RET\n",
    "shop/till.tmpl": "{{ .Till.¿Total }}\n",
  };
  const files = {
    ...unmarked(marked),
    "go.mod": mod("m"),
    "a.go": [
      "package a",
      "const rate = 2",
      "func F() int { const tax = 3; return rate * tax }",
      "type T struct {",
      '\tName string `json:",omitempty"`',
      '\tAge int `json:"age"`',
      "}",
      "func (t T) String() string { return t.Name }",
      "func init() {}",
      "type Plain struct{ Size int }",
      "func (Plain) Value() int { return 0 }",
    ].join("\n"),
    "a_windows.go": "package a\nfunc G() int { const fee = 3; return rate * fee }\n",
    "_draft.go": "package a\nvar X int\n",
    "pipe.go": [
      "package a",
      'import "io"',
      "type Pipe struct{}",
      "func (*Pipe) Read([]byte) (int, error) { return 0, io.EOF }",
      "func (*Pipe) WriteTo(io.Writer) (int64, error) { return 0, nil }",
      "type Door struct{}",
      "func (Door) Close() error { return nil }",
    ].join("\n"),
  };
  // These cases share their servers.
  const context = { workspace: workspaceOf(files), session: new Session() };
  const plan = (file, symbol, to) => renameSymbol.plan({ file, symbol, new: to }, context);
  afterAll(() => context.session.close());

  test.each([
    ["a.go", "rate", "tax", /shadow/],
    ["a.go", "rate", "fee", /capture the use at a_windows.go:2/],
    ["a.go", "rate", "F", /conflict/],
    ["a.go", "rate", "func", /keyword/],
    ["a.go", "rate", "a-b", /not a valid/],
    ["a.go", "init", "start", /by its name/],
    ["a.go", "T.String", "Text", /at run time/],
    ["pipe.go", "Pipe.WriteTo", "Drain", /the package io has an interface with the method "WriteTo"/],
    ["_draft.go", "X", "Y", /cannot tell/],
  ])("refuses %s %s to %s", async (path, from, to, message) => {
    await expect(plan(path, from, to)).rejects.toMatchObject({
      exitCode: 1,
      message: expect.stringMatching(message),
    });
  });

  test.each([
    ["T.Name", "Title", []],
    ["Plain.Size", "Bulk", [/^a.go:10: .*marshalled/]],
    ["T.Age", "Years", []],
    ["T.Age", "years", [/^a.go:6: .*no longer marshalled/]],
    ["Plain.Value", "Worth", [/^a.go:11: .*run time/]],
  ])("says what changes at run time when %s becomes %s", async (from, to, warnings) => {
    expect((await plan("a.go", from, to)).warnings.map(String)).toEqual(
      warnings.map((text) => expect.stringMatching(text)),
    );
  });

  test.each([
    ["a field that reflection looks up", "Till.drawer"],
    ["a field in a template", "Till.Float"],
    ["a field with a namesake", "Till.Total"],
    ["a function in assembly", "fastSum"],
    ["two fields with --also", "Left.lean", ["Right.lean"]],
  ])("renames %s", (_, symbol, also) =>
    expectRename(context, marked, { file: "shop/shop.go", symbol, also, new: "Fresh" }),
  );

  test("only warns of a method that happens to fit one interface of a library", async () => {
    expect(String((await plan("pipe.go", "Door.Close", "Shut")).warnings)).toContain("at run time");
  });

  test("a tag keeps the key of a field that is marshalled", async () => {
    const renamed = context.workspace.with(await plan("a.go", "T.Name", "Title"));
    expect(renamed.read("a.go")).toContain('Title string `json:"Name,omitempty"`');
  });

  test("exits 4 without gopls", async () => {
    const [dir, bin] = [repository(files), project()];
    symlinkSync(findTools("go")[0], join(bin, "go"));
    vi.stubEnv("PATH", bin);
    vi.stubEnv("GOPATH", bin);
    const result = await op(dir, ["rename-symbol", "a.go", "F", "H"]);
    expect(result).toMatchObject({ code: 4, stderr: expect.stringContaining("go install") });
  });
});
