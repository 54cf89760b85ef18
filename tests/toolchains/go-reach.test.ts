import { describe, expect, test } from "vitest";
import { Session } from "../../src/base/session";
import { Workspace } from "../../src/base/workspace";
import { filesThatSeeRename } from "../../src/languages/go/check/renamed";
import { Layout } from "../../src/languages/go/project/layout";
import { lacks, repository } from "../support/ops";
import { mod, verdictOn } from "./go-projects";

const user = (name, code) => `package ${name}\n\nimport "example.com/m/a"\n\n${code}\n`;

/** Renames only the declaration of a method. */
async function reachOf(from, to, files = {}) {
  const text = `package a\n\ntype T struct{}\n\nfunc (T) ${from}() {}\n`;
  const dir = repository({ "go.mod": mod("m"), "a/a.go": text, "b/b.go": user("b", "var V a.T"), ...files });
  const start = text.lastIndexOf(from);
  const workspace = Workspace.open(dir).with({
    files: new Map([["a/a.go", { edits: [{ start, end: start + from.length, text: to }] }]]),
    isMechanical: true,
    renamed: { from, to },
  });
  const session = new Session();
  return filesThatSeeRename(session, await Layout.ofBuild(workspace), ["a/a.go"]).finally(() =>
    session.close(),
  );
}

describe.skipIf(lacks("go"))("the files that can see a Go rename", () => {
  test("are those that spell one of its names", async () => {
    const missed = { "c/c.go": user("c", "var F = a.T.Weigh") };
    expect(await reachOf("Weigh", "Gauge", missed)).toEqual(["a/a.go", "c/c.go"]);
  });

  test.each([
    ["an interface has the old name", "Weigh", "Gauge", "type I interface{ Weigh() }\n\nvar V I = a.T{}"],
    ["a field has the new name", "Weigh", "Gauge", "type S struct {\n\ta.T\n\tn, Gauge int\n}"],
    ["a library has the old name", "Close", "Gauge", 'import "io"\n\nvar _, _ = io.EOF, a.T{}'],
    ["a library is missing", "Weigh", "Gauge", 'import _ "example.com/gone"\n\nvar V a.T'],
    ["the name is no longer exported", "Weigh", "gauge", "var V a.T"],
  ])("may be any if %s", async (_, from, to, code) => {
    expect(await reachOf(from, to, { "c/c.go": user("c", code) })).toBeUndefined();
  });
});

test.skipIf(lacks("go"))(
  "a nested module that lacks its parent's release is told to download it",
  async () => {
    const dir = repository({
      "demo/go.mod": mod("m/demo", "require example.com/m v1.0.0\n"),
      "demo/go.sum": `example.com/m v1.0.0 h1:${"A".repeat(43)}=\nexample.com/m v1.0.0/go.mod h1:${"A".repeat(43)}=\n`,
      "demo/a/a.go": "package a\n\nvar V = 1\n",
    });
    expect(await verdictOn(dir, { "demo/a/a.go": ["1", "2"] })).toMatch(/exit 4.*go -C demo mod download/);
  },
);
