import { realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { git } from "../support/git";
import { lacks, repository } from "../support/ops";
import { project } from "../support/project";
import { mod, source, verdictOn } from "./go-projects";

const base = { "go.mod": mod("m"), "a/a.go": "package a\n\nfunc F(n int) int { return n }\n" };
const user = (name) => `package ${name}\n\nimport "example.com/m/a"\n\nvar V = a.F(1)\n`;
const dropParameter = { "a/a.go": ["F(n int) int { return n }", "F() int { return 0 }"] };
const hasNoGo = lacks("go");

describe.skipIf(hasNoGo)("the Go gate covers what the build covers", () => {
  test("ignored packages, submodules, and what only an import reaches", async () => {
    const dir = repository({
      ...base,
      ".gitignore": "gen/\n.cache/\n",
      "gen/gen.go": user("gen"),
      "sub/sub.go": user("sub"),
      "_old/used/used.go": user("used"),
      "_old/unused/unused.go": user("unused"),
      "c/c.go": 'package c\n\nimport _ "example.com/m/_old/used"\n',
      ".cache/copy/go.mod": mod("copy", "require example.com/m v0.0.0\nreplace example.com/m => ../..\n"),
      ".cache/copy/copy.go": user("copy"),
    });
    git(dir, "update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},sub`);
    const places = (await verdictOn(dir, dropParameter)).match(/\S+\.go:\d+/g);
    expect(places).toEqual(["_old/used/used.go:5", "gen/gen.go:5", "sub/sub.go:5"]);
  });

  test("a package that is imported through a link", async () => {
    const dir = repository({
      ...base,
      "a/old.go": "package a\n",
      "b/b.go": user("b").replace("m/a", "m/linked"),
    });
    symlinkSync("a", join(dir, "linked"));
    expect(await verdictOn(dir, dropParameter)).toMatch(/^rejected: b\/b.go:5 too many[^;]*$/);
    expect(await verdictOn(dir, { "a/new.go": "package a\n\nvar X = y\n" })).toBe(
      "rejected: a/new.go:3 undefined: y",
    );
  });

  test("embedded files", async () => {
    const dir = repository({
      "go.mod": mod("m"),
      "web/web.go": source`
        package web

        import "embed"

        //go:embed static/*.css "note.txt"
        var files embed.FS`,
      "web/web_test.go": source`
        package web

        import _ "embed"

        //go:embed testdata/want.txt
        var want string`,
      "web/static/a.css": "",
      "web/static/b.css": "",
      "web/note.txt": "",
      "web/testdata/want.txt": "",
    });
    const [a, b] = ["web/static/a.css", "web/static/b.css"];
    expect(await verdictOn(dir, { [a]: null })).toMatch(/^written/);
    expect(await verdictOn(dir, { [a]: null, [b]: null })).toMatch(/^rejected: web\/web.go:5 pattern static/);
    expect(await verdictOn(dir, { "web/testdata/want.txt": null })).toMatch(/^rejected: .*no matching files/);
  });

  test("an old bad pattern hides the loss of another embedded file", async () => {
    const dir = repository({
      ...base,
      "a/e.go": 'package a\n\nimport "embed"\n\n//go:embed dist note.txt\nvar files embed.FS\n',
      "a/note.txt": "",
    });
    expect(await verdictOn(dir, { "a/note.txt": null })).toMatch(/^exit 4: .*pattern dist/);
    expect(await verdictOn(dir, { "a/a.go": ["return n", "return n + 1"] })).toBe("written at types");
  });

  test("test data is ordinary work, unless a package imports it", async () => {
    const dir = repository({
      ...base,
      "a/testdata/lib/lib.go": "package lib\n",
      "a/a_test.go": 'package a\n\nimport _ "example.com/m/a/testdata/lib"\n',
    });
    const fixtures = {
      "a/testdata/bad/syntax.go": "package bad\n\nfunc {\n",
      "a/testdata/bad/types.go": "package other\n\nvar X int = y\n",
      "a/testdata/bad/go.mod": "nonsense\n",
    };
    expect(await verdictOn(dir, fixtures)).toMatch(/^written at syntax\n.*line 3 does not parse/s);
    expect(await verdictOn(dir, { "a/testdata/lib/x.go": "package lib\n\nvar X = y\n" })).toMatch(
      /^rejected/,
    );
  });

  test("a file of tools may import a command", async () => {
    const dir = repository({ ...base, "cmd/main.go": "package main\n\nfunc main() {}\n" });
    const tools = '//go:build tools\n\npackage tools\n\nimport _ "example.com/m/cmd"\n';
    expect(await verdictOn(dir, { "tools/tools.go": tools })).toBe("written at types");
  });
});

describe.skipIf(hasNoGo)("a changed Go file under a build tag", () => {
  const tagged = (tag, code) => `//go:build ${tag}\n\npackage a\n\n${code}\n`;

  test("is checked with its own twins", async () => {
    const tags = { old: "!go1.23", now: "go1.23 && !go1.99", next: "go1.99", pure: "!cgo", race: "race" };
    const files = Object.entries(tags).map(([name, tag]) => [
      `a/${name}.go`,
      tagged(tag, `var ${name} = 1${tag.includes("go1") ? "\nconst twin = 1" : ""}`),
    ]);
    const dir = repository({ ...base, ...Object.fromEntries(files) });
    const each = (text) => Object.fromEntries(files.map(([path]) => [path, [" = 1", text]]));
    expect(await verdictOn(dir, each(" = F(twin)"))).toBe("written at types");
    expect((await verdictOn(dir, each(" = F()"))).match(/\w+(?=\.go:5 not enough)/g)).toEqual(
      Object.keys(tags).sort(),
    );
  });

  test("exits 4 where it may need a later library, or where nothing here builds it", async () => {
    const dir = repository({ ...base, "a/g.go": tagged("gccgo", "var G = 1") });
    const later = tagged("go1.99", 'import "errors"\n\nvar E = errors.Later');
    expect(await verdictOn(dir, { "a/later.go": later })).toMatch(
      /^exit 4: .*a\/later.go:7 may need Go 1.99/,
    );
    expect(await verdictOn(dir, { "a/g.go": ["1", "2"] })).toMatch(/^exit 4: no build here meets/);
    expect(await verdictOn(dir, { "a/g.go": ["var", "// G is one.\nvar"] })).toMatch(/^written at syntax/);
    expect(await verdictOn(dir, { "a/a.go": ["return n", "return -n"] })).toBe(
      "written at types\nnot checked: 1 unchanged Go file that no build here compiles (a/g.go)",
    );
  });
});

describe.skipIf(hasNoGo || lacks("gcc"))("C in a Go package", () => {
  const files = {
    "go.mod": mod("m"),
    "include/limit.h": "#define LIMIT 3\n",
    "c/add.h": '#include "limit.h"\nint add(int a, int b);\n',
    "c/add.c": source`
      #include "add.h"
      int add(int a, int b) {
      #ifdef NEVER
        a = 7;
      #else
        b = 8;
      #endif
        return a + b;
      }`,
    "c/c.go": source`
      package c

      // #cgo CFLAGS: -I../include
      // #include "add.h"
      import "C"

      func Sum() int { return int(C.add(1, C.LIMIT)) }

      func Plain() int { return 5 }`,
  };

  test.each([
    ["an active branch", { "c/add.c": ["8", "9"] }, /^written/],
    ["an inactive branch", { "c/add.c": ["7", "9"] }, /^exit 4: c\/add.c:4 .*#if/],
    ["an error in a C file", { "c/add.c": ["a + b", "a + c"] }, /^rejected: .*c\/add.c:8/],
    ["a lost definition", { "c/add.c": ["int add(", "int plus("] }, /^exit 4: .*does not link/],
    [
      "a header in another folder",
      { "include/limit.h": ["LIMIT", "BOUND"] },
      /^rejected: c\/c.go:7 .*C.LIMIT/,
    ],
    ["a removed header", { "c/add.h": null }, /^rejected: .*add.h/],
    [
      "a header that is not installed",
      { "c/c.go": ['"add.h"', "<absent/lib.h>"] },
      /^exit 4: .*header absent\/lib.h/,
    ],
  ])("%s", async (_, changes, verdict) => {
    expect(await verdictOn(repository(files), changes)).toMatch(verdict);
  });

  test("without a C compiler, only what uses C is left open", async () => {
    const dir = repository(files);
    vi.stubEnv("CC", "absent-cc");
    expect(await verdictOn(dir, { "c/c.go": ["return 5", "return 6"] })).toBe("written at types");
    expect(await verdictOn(dir, { "c/c.go": ["(1,", "(2,"] })).toMatch(
      /^exit 4: c\/c.go:7 .*install absent-cc/,
    );
  });
});

describe.skipIf(hasNoGo)("assembly in a Go package", () => {
  test.each([
    ["a comment", ["RET", "RET // done"], /^written at types$/],
    ["an unknown instruction", ["RET", "RETT"], /^rejected: s\/s.s:2/],
    ["a lost function", ["Nop", "Nap"], /^rejected: s\/s.go:3 .*no assembly file defines Nop/],
  ])("%s", async (_, change, verdict) => {
    const dir = repository({
      "go.mod": mod("m"),
      "s/s.go": "package s\n\nfunc Nop()\n",
      "s/s.s": "TEXT ·Nop(SB),4,$0\n\tRET\n",
    });
    expect(await verdictOn(dir, { "s/s.s": change })).toMatch(verdict);
  });
});

describe.skipIf(hasNoGo)("a fresh linked worktree of a Go project", () => {
  function worktreeOf(files) {
    const main = repository(files);
    git(main, "add", ".");
    git(main, "commit", "--quiet", "--message", "Start");
    const dir = join(realpathSync(project()), "linked");
    git(main, "worktree", "add", "--quiet", "--detach", dir);
    return dir;
  }

  test("uses the main one's vendor folder while go.mod agrees", async () => {
    const dir = worktreeOf({
      ".gitignore": "vendor/\n",
      "go.mod": mod("m", "require example.com/lib v1.0.0\n"),
      "vendor/modules.txt": "# example.com/lib v1.0.0\n## explicit\nexample.com/lib\n",
      "vendor/example.com/lib/lib.go": "package lib\n\nfunc F(int) int { return 0 }\n",
      "a/a.go": 'package a\n\nimport "example.com/lib"\n\nvar V = lib.F(1)\n',
    });
    expect(await verdictOn(dir, { "a/a.go": ["(1)", "(2)"] })).toBe("written at types");
    expect(await verdictOn(dir, { "a/a.go": ["(1)", "()"] })).toMatch(/^rejected: a\/a.go:5 not enough/);
    expect(await verdictOn(dir, { "go.mod": ["v1.0.0", "v1.1.0"] })).toMatch(/^exit 4/);
  });

  test("uses the main one's go.work, with its own modules", async () => {
    const dir = worktreeOf({
      ...base,
      ".gitignore": "go.work\n",
      "go.work": "go 1.22\n\nuse (\n\t.\n\t./n\n)\n",
      "n/go.mod": mod("n"),
      "n/n.go": user("n"),
    });
    expect(await verdictOn(dir, dropParameter)).toMatch(/^rejected: n\/n.go:5 too many/);
  });
});
