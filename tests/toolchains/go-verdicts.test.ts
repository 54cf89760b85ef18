import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { lacks, read, repository } from "../support/ops";
import { project } from "../support/project";
import { mod, source, verdictOn } from "./go-projects";

const HASH = `h1:${"A".repeat(43)}=`;
const SUMS = `example.com/yaml v1.0.0 ${HASH}\nexample.com/yaml v1.0.0/go.mod ${HASH}\n`;
const WRITTEN = /^written at types$/;
const hasNoGo = lacks("go");

describe.skipIf(hasNoGo)("a Go module that is not downloaded", () => {
  const files = {
    "go.mod": mod("m", "require example.com/yaml v1.0.0\n"),
    "go.sum": SUMS,
    "name/name.go": source`
      package name

      type Name struct{ Text string }

      func (n Name) String() string { return n.Text }

      func Upper(text string) string { return text }`,
    "a/a.go": source`
      package a

      import (
        "example.com/m/name"
        "example.com/yaml"
      )

      type Config struct {
        Node *yaml.Node
        Size int
      }

      func Save(c Config, who name.Name) int {
        indent := 2
        total := c.Size + 1
        yaml.Write(who, indent)
        return total
      }`,
    "b/b.go": source`
      package b

      import "example.com/m/a"

      func Size(c a.Config) int {
        return c.Size
      }`,
  };
  const open = (place) =>
    new RegExp(
      `^exit 4: ${place} cannot be checked: the module of example.com/yaml is not downloaded; run .go mod download`,
    );

  test.each([
    ["a statement that has nothing to do with it", { "a/a.go": ["Size + 1", "Size + 2"] }, WRITTEN],
    [
      "a declaration that it never sees",
      { "name/name.go": ["text string)", "text string, _ int)"] },
      WRITTEN,
    ],
    ["a call into it", { "a/a.go": ["Write(who, ", "Write("] }, open("a/a.go:16")],
    ["a variable that is passed to it", { "a/a.go": ["indent := 2", 'indent := "  "'] }, open("a/a.go:16")],
    [
      "a method that it may need",
      { "name/name.go": ["func (n Name) String() string { return n.Text }\n", ""] },
      open("a/a.go:16"),
    ],
    [
      "its type, in a file that does not import it",
      { "b/b.go": ["c.Size", "c.Node.Line"] },
      open("b/b.go:6"),
    ],
    [
      "a new import of it",
      { "c/c.go": 'package c\n\nimport _ "example.com/yaml"\n' },
      /^exit 4: .*go mod download/,
    ],
    [
      "a variable that is only a key for it",
      { "a/a.go": ["(who, indent)", "(who, yaml.Map{indent: 1})"] },
      /^exit 4/,
    ],
    [
      "a new version of it",
      { "go.mod": ["v1.0.0", "v1.1.0"] },
      /^exit 4: .*go.sum has no entry.*go mod tidy/,
    ],
    [
      "a certain error beside a call",
      { "a/a.go": ["(who,", "(whom,"] },
      /^rejected: a\/a.go:16 undefined: whom/,
    ],
    ["a removed package of the project", { "name/name.go": null }, /^rejected: a\/a.go:4 could not import/],
  ])("with a change to %s", async (_, changes, verdict) => {
    expect(await verdictOn(repository(files), changes)).toMatch(verdict);
  });

  test("in a module so old that Go needs every go.mod", async () => {
    const dir = repository({ ...files, "go.mod": files["go.mod"].replace("1.22", "1.16") });
    expect(await verdictOn(dir, { "a/a.go": ["Size + 1", "Size + 2"] })).toMatch(WRITTEN);
    expect(await verdictOn(dir, { "a/a.go": ["Write(who, ", "Write("] })).toMatch(open("a/a.go:16"));
  });
});

describe.skipIf(hasNoGo)("an old error in Go", () => {
  const files = {
    "go.mod": mod("m"),
    "a.go": source`
      package a

      var client = connect()

      func Run() int {
        client.Send(1)
        return 2
      }`,
  };

  test.each([
    [
      "hides the errors in a call that has no type",
      ["Send(1)", "Send()"],
      /^exit 4: a.go:6 .*old error at a.go:3/,
    ],
    ["hides none in the next statement", ["return 2", "return 3"], WRITTEN],
  ])("%s", async (_, change, verdict) => {
    expect(await verdictOn(repository(files), { "a.go": change })).toMatch(verdict);
  });

  test("matters for an unchanged file only if that file's package has none itself", async () => {
    const size = { "size/size.go": "package size\n\nconst K = 1\n" };
    const send = (name, imports, client) =>
      `package ${name}\n\nimport "example.com/m/size"\n${imports}\nvar V = ${client}.Send(size.K)\n`;
    const change = { "size/size.go": ["1", '""'] };
    const broken = { ...files, ...size, "b.go": `${send("a", "", "client")}var Client = client\n` };
    expect(await verdictOn(repository(broken), change)).toMatch(WRITTEN);
    const withUser = { ...broken, "c/c.go": send("c", 'import a "example.com/m"', "a.Client") };
    expect(await verdictOn(repository(withUser), change)).toMatch(/^exit 4: c\/c.go:5 /);
  });

  test("in the go.mod of a dependent module hides none", async () => {
    const dir = repository({
      "go.mod": mod("m"),
      "m.go": "package m\n\nconst K = 1\n",
      // Go wants the go line raised to that of the module which it requires.
      "example/go.mod":
        "module example\n\ngo 1.21\nrequire example.com/m v0.0.0\nreplace example.com/m => ../\n",
      "example/e.go": 'package e\n\nimport "example.com/m"\n\nvar V int = m.K\n',
    });
    expect(await verdictOn(dir, { "m.go": ["1", "2"] })).toMatch(WRITTEN);
    expect(await verdictOn(dir, { "m.go": ["1", '""'] })).toMatch(/^rejected: example\/e.go:5 [^;]*$/);
  });

  test("of syntax hides whatever follows", async () => {
    const dir = repository({ ...files, "b.go": "package a\n\nfunc {\n" });
    expect(await verdictOn(dir, { "a.go": ["return 2", "return 3"] })).toMatch(/^exit 4: .*b.go:3/);
  });
});

describe.skipIf(hasNoGo)("a go.mod that asks for a newer Go", () => {
  const withGoMod = (lines) =>
    repository({ "go.mod": `module m\n\n${lines}\n`, "a.go": "package a\n\nvar V = 1\n" });
  const change = { "a.go": ["1", "2"] };

  test("exits 4 if that is not here, but not for a toolchain line", async () => {
    expect(await verdictOn(withGoMod("go 1.99.0"), change)).toMatch(
      /^exit 4: go.mod needs Go 1.99.0.*GOTOOLCHAIN=auto go version/,
    );
    expect(await verdictOn(withGoMod("go 1.22\ntoolchain go1.99.0"), change)).toMatch(WRITTEN);
  });

  test("gets the one in the module cache", async () => {
    const [root, os, arch] = execFileSync("go", ["env", "GOROOT", "GOHOSTOS", "GOHOSTARCH"], {
      encoding: "utf8",
    }).split("\n");
    // The installed Go stands in for the newer one.
    const bin = `golang.org/toolchain@v0.0.1-go1.99.0.${os}-${arch}/bin`;
    const cache = project({
      [`${bin}/go`]: `#!/bin/sh\necho "$@" >> "$GOMODCACHE/calls"\nGOROOT='${root}' exec '${root}/bin/go' "$@"\n`,
    });
    chmodSync(join(cache, bin, "go"), 0o755);
    vi.stubEnv("GOMODCACHE", cache);
    const dir = withGoMod("go 1.22\ntoolchain go1.99.0");
    expect(await verdictOn(dir, change)).toMatch(WRITTEN);
    expect(read(cache, "calls")).toMatch(/^list /m);
  });
});
