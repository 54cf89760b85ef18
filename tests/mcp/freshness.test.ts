// A kept server must answer as a new one would.
import { rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { LanguageServer } from "../../src/lsp/client";
import { lacks, repository } from "../support/ops";
import { project, writeFiles } from "../support/project";
import { connect } from "./support";
import "../toolchains/python-program";

// In each, `use` has a spare line, which the probe turns into a call of a function of `lib`, or of `dependency`.
const PROJECTS = [
  {
    name: "TypeScript",
    tools: [],
    files: {
      "tsconfig.json": "{}",
      "lib.ts": "export function aaa() {}\nexport function keep() {}\n",
      "use.ts": 'import * as lib from "./lib";\nimport * as dep from "dep";\nlib.keep();\n// spare\n',
      "node_modules/dep/index.d.ts": "export function aaa(): void;\n",
    },
    lib: "lib.ts",
    use: "use.ts",
    spare: "// spare",
    calls: (name, from = "lib") => `${from}.${name}();`,
    dependency: "node_modules/dep/index.d.ts",
    added: ["more.ts", 'import { keep } from "./lib";\nkeep();\n'],
    strict: [{ "tsconfig.json": '{"compilerOptions":{"noUnusedLocals":true}}' }, "{ const unused = 1; }"],
  },
  {
    name: "Python",
    tools: [],
    files: {
      "pyproject.toml": "[tool.pyright]\n",
      "lib.py": "def aaa(): pass\ndef keep(): pass\n",
      "use.py": "import lib\nimport dep\nlib.keep()\n# spare\n",
      ".venv/pyvenv.cfg": "version = 3.12.0\n",
      ".venv/lib/python3.12/site-packages/dep/__init__.py": "def aaa(): pass\n",
    },
    lib: "lib.py",
    use: "use.py",
    spare: "# spare",
    calls: (name, from = "lib") => `${from}.${name}()`,
    dependency: ".venv/lib/python3.12/site-packages/dep/__init__.py",
    added: ["more.py", "from lib import keep\nkeep()\n"],
    strict: [{ "pyproject.toml": '[tool.pyright]\nreportUnusedImport = "error"\n' }, "import os"],
  },
  {
    name: "Go",
    tools: ["go", "gopls"],
    files: {
      "go.mod": "module m\n\ngo 1.22\n",
      "lib.go": "package m\n\nfunc aaa()  {}\nfunc keep() {}\n",
      "use.go": "package m\n\nfunc use() {\n\tkeep()\n\t// spare\n}\n",
    },
    lib: "lib.go",
    use: "use.go",
    spare: "// spare",
    calls: (name) => `${name}()`,
    added: ["more.go", "package m\n\nfunc more() { keep() }\n"],
    strict: [{ "go.mod": "module m\n\ngo 1.20\n" }, "for range 3 {\n\t}"],
  },
  {
    name: "Rust",
    tools: ["cargo", "rust-analyzer"],
    files: {
      "Cargo.toml": '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n',
      "src/lib.rs": "pub mod user;\npub fn aaa() {}\npub fn keep() {}\n",
      "src/user.rs": "pub fn user() {\n    crate::keep();\n    // spare\n}\n",
    },
    lib: "src/lib.rs",
    use: "src/user.rs",
    spare: "// spare",
    calls: (name) => `crate::${name}();`,
    added: ["tests/more.rs", "fn more() {\n    m::keep();\n}\n"],
    strict: [
      { "Cargo.toml": '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2015"\n' },
      "let _ = async {};",
    ],
  },
];

describe.each(PROJECTS)("$name", ({ tools, files, lib, use, spare, calls, dependency, added, strict }) => {
  async function open() {
    const dir = project(files);
    const starts = vi.spyOn(LanguageServer, "start");
    const mcp = await connect(dir);
    return {
      ...mcp,
      dir,
      starts,
      verdict: async (line) =>
        /Accepted|Rejected(?![\s\S]*checker-failed)|[\s\S]+/.exec(
          (await mcp.plan("edit", { file: use, old: spare, new: line })).text.replace(
            /[\s\S]*## Verdict\n/,
            "",
          ),
        )[0],
      refs: async () =>
        (await mcp.call("graph", { command: "refs", args: { file: lib, symbol: "keep" } })).text,
      /** Neither the size nor the modification time shows it. */
      swap(path, from, to) {
        const { atime, mtime } = statSync(join(dir, path));
        writeFiles(dir, { [path]: files[path].replace(from, to) });
        utimesSync(join(dir, path), atime, mtime);
      },
    };
  }

  it.skipIf(lacks(...tools))("the gate sees edits, its own writes, dependencies and settings", async () => {
    const { dir, starts, verdict, swap, execute } = await open();
    expect(await verdict(calls("aaa"))).toBe("Accepted");
    const started = starts.mock.calls.length;
    swap(lib, "aaa", "bbb");
    expect([await verdict(calls("aaa")), await verdict(calls("bbb"))]).toEqual(["Rejected", "Accepted"]);
    expect((await execute("edit", { file: lib, old: "bbb", new: "ccc" })).isError).toBe(false);
    expect([await verdict(calls("bbb")), await verdict(calls("ccc"))]).toEqual(["Rejected", "Accepted"]);
    expect(starts.mock.calls.length).toBe(started);

    if (dependency) {
      expect(await verdict(calls("aaa", "dep"))).toBe("Accepted");
      swap(dependency, "aaa", "bbb");
      expect(await verdict(calls("aaa", "dep"))).toBe("Rejected");
    }
    expect(await verdict(strict[1])).toBe("Accepted");
    writeFiles(dir, strict[0]);
    expect(await verdict(strict[1])).toBe("Rejected");
  });

  it.skipIf(lacks(...tools))("refs and the gate see files come and go, and outlive a server", async () => {
    const { dir, starts, refs, plan } = await open();
    const [more, text] = added;
    const breakKeep = () => plan("edit", { file: lib, old: "keep", new: "kept" });
    writeFiles(dir, { [more]: text });
    expect(await refs()).toContain(more);
    expect((await breakKeep()).text).toContain(`${more}:`);
    const started = starts.mock.calls.length;
    writeFiles(dir, { [use]: files[use].replace(spare, `\n\n\n${calls("keep")}`) });
    const line = files[use].slice(0, files[use].indexOf(spare)).split("\n").length + 3;
    expect(await refs()).toContain(`:${line} `);
    expect(starts.mock.calls.length).toBe(started);

    rmSync(join(dir, more));
    expect(await refs()).not.toContain(more);
    expect((await breakKeep()).text).not.toContain(more);
    writeFiles(dir, { [more]: text });
    const expected = await refs();
    expect(expected).toContain(more);

    const server = await starts.mock.results.at(-1).value;
    server.child.stop();
    await server.exit.catch(() => {});
    expect(await refs()).toBe(expected);
  });
});

it.skipIf(lacks("cargo", "rust-analyzer"))(
  "one rust-analyzer serves a workspace whose modules come and go",
  async () => {
    const member = (name, rest = "") =>
      `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n${rest}`;
    const CALL = "fn more() {\n    crate::keep();\n}\n";
    const lib = (modules) => ({ "a/src/lib.rs": `pub fn keep() {}\npub fn shared() {}\n${modules}` });
    const dir = repository({
      "Cargo.toml": '[workspace]\nmembers = ["a", "b"]\n',
      "a/Cargo.toml": member("a"),
      "b/Cargo.toml": member("b", '[dependencies]\na = { path = "../a" }\n'),
      "b/src/lib.rs": "pub fn user() {\n    a::shared();\n}\n",
      ...lib(""),
    });
    const starts = vi.spyOn(LanguageServer, "start").mockClear();
    const { call } = await connect(dir);
    const refs = async (symbol = "keep") =>
      (await call("graph", { command: "refs", args: { file: "a/src/lib.rs", symbol } })).text;
    expect(await refs("shared")).toContain("b/src/lib.rs");

    writeFiles(dir, { ...lib("mod more;\n"), "a/src/more.rs": CALL });
    expect(await refs()).toContain("a/src/more.rs");
    rmSync(join(dir, "a/src/more.rs"));
    writeFiles(dir, { ...lib("mod other;\n"), "a/src/other.rs": CALL });
    expect((await refs()).match(/(more|other)\.rs/g)).toEqual(["other.rs"]);
    expect(starts).toHaveBeenCalledTimes(1);

    rmSync(join(dir, "a/src/other.rs"));
    writeFiles(dir, { "a/src/other/mod.rs": CALL });
    expect(await refs()).toContain("a/src/other/mod.rs");
  },
);

it("sees an edit to a Python library outside the project", async () => {
  const library = project({ "far.py": "def aaa(): pass\n" });
  const config = JSON.stringify({ extraPaths: [library] });
  const { plan } = await connect(project({ "pyrightconfig.json": config, "a.py": "import far\n# spare\n" }));
  const edit = { file: "a.py", old: "# spare", new: "far.aaa()" };
  expect((await plan("edit", edit)).text).toContain("Accepted");
  writeFiles(library, { "far.py": "def bbb(): pass\n" });
  expect((await plan("edit", edit)).text).toContain("reportAttributeAccessIssue");
});

it.each([
  ["an extended config", { "base.json": '{"compilerOptions":{"noUnusedLocals":true}}' }],
  ["a package's entry point", { "node_modules/dep/package.json": '{"types":"other.d.ts"}' }],
  ["a package that is installed nearer", { "src/node_modules/dep/index.d.ts": "export {};" }],
  ["a new ignored file", { "src/made.d.ts": 'declare module "dep" {}' }],
])("TypeScript sees %s", async (_, change) => {
  const dir = project({
    ".gitignore": "made.d.ts",
    "base.json": "{}",
    "tsconfig.json": '{"extends":"./base.json"}',
    "src/a.ts": 'import * as dep from "dep";\n// spare\n',
    "node_modules/dep/package.json": '{"types":"index.d.ts"}',
    "node_modules/dep/index.d.ts": "export function aaa(): void;",
    "node_modules/dep/other.d.ts": "export {};",
  });
  const { plan } = await connect(dir);
  const edit = { file: "src/a.ts", old: "// spare", new: "const unused = dep.aaa();" };
  expect((await plan("edit", edit)).text).toContain("Accepted");
  writeFiles(dir, change);
  expect((await plan("edit", edit)).text).toMatch(/Rejected.*\n.* TS(6133|2339) /);
});
