import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { repository } from "../support/ops";
import { astLens, writeFiles } from "../support/project";

async function report(dir, ...argv) {
  const { stdout, stderr } = await astLens(dir, "inspect", ...argv, "--limit", "0", "--format", "json");
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}
const section = async (files, only, ...argv) =>
  (await report(repository(files), ...argv, "--only", only))[only].items;
const symbols = ({ items }) =>
  items
    .map(({ symbol }) => symbol)
    .sort()
    .join(" ");
const exported = (...names) => names.map((name) => `export function ${name}() {}\n`).join("");
const defs = (...names) => names.map((name) => `def ${name}(): pass\n`).join("");

// biome-ignore format: a table
test.each([
  ["an alias, a default export and a barrel", {
    "a.ts": exported("load", "stale"), "b.ts": "export default function make() {}\n", "c.ts": exported("deep"),
    "d.ts": "function named() {}\nexport default named;\nfunction inner() {}\nexport { inner as outer };\n",
    "barrel.ts": 'export * from "./c";\nexport { default as built } from "./b";\n',
    "use.ts": 'import { load as get } from "./a";\nimport { deep, built } from "./barrel";\nget(deep, built);\n',
  }, "stale", ""],
  ["own file, recursion and comments", {
    "a.ts": "export const near = 1;\nfunction loop() { loop(); }\nfunction listed() {}\nexport { listed };\nfunction byValue() {}\n[near].map(byValue);\nconst started = start();\n",
    "b.ts": "// listed, near\nconst loop = 1;\nprint(loop);\n",
  }, "listed loop", "near"],
  ["templates, configs and generated code", {
    "a.ts": exported("inVue", "inSvelte", "inHtml", "inYaml", "inStub", "inProse"),
    "A.vue": '<template><p @click="inVue(own)"/></template>\n<script setup>\nconst own = 1;\n</script>\n',
    "B.svelte": "{inSvelte()}", "c.html": '<p onclick="inHtml()">', "d.yml": "run: a.inYaml\n",
    "e.generated.ts": "inStub();\n", "README.md": "inProse\n",
  }, "inProse", ""],
  ["a package's entry points", {
    "package.json": '{"main":"dist/api.js","bin":{"x":"./dist/cli.js"},"exports":{"./p/*":"./dist/p/*.js"},"scripts":{"a":"tsx src/job.ts"}}',
    "src/api.ts": `export * from "./more";\n${exported("one")}`, "src/more.ts": exported("two"), "src/cli.ts": exported("three"),
    "src/p/x.ts": exported("four"), "src/job.ts": exported("five"), "src/pages/a.ts": exported("six"), "src/z.ts": exported("stale"),
  }, "stale", ""],
  ["modules taken whole", {
    "u.ts": 'import * as all from "./a";\nimport * as some from "./b";\nuse(all, some.picked);\nuse(await import("./c"));\nimport(`./p/${x}`);\nconst { got } = require("./d");\n',
    "a.ts": exported("one"), "b.ts": exported("picked", "stale"), "c.ts": exported("two"), "p/x.ts": exported("three"), "d.ts": exported("got", "left"),
  }, "left stale", ""],
  ["properties and destructuring", {
    "a.js": "import S from 's';\nS.prototype.mutations = {\n  setData() {},\n};\nObject.defineProperty(S, 'z', {\n  get() {},\n});\nexport const { load } = mod;\nwindow.hook = function hook() {};\n",
    "b.js": exported("load", "stale"),
  }, "stale", ""],
  ["members, decorators and tests", {
    "a.ts": "@Injectable()\nexport class Service {}\nclass K extends B {\n  render() {}\n  private stale() {}\n  @On() private hook() {}\n}\nnew K();\n",
    "a.test.ts": exported("helper"),
  }, "K.stale", ""],
  ["Python", {
    "p/__init__.py": `from .a import shown\nfrom . import d\nfrom .b import *\n${defs("top")}`, "p/b.py": defs("starred"),
    "p/a.py": `__all__ = ["listed"]\n${defs("shown", "listed", "stale", "main", "on_click")}@route\ndef view(): pass\nclass K(Base):\n    def _hook(self): pass\nclass _P:\n    def __len__(self): pass\n    def _old(self): pass\n    def write(self): pass\n_P()\nfind("on_" + kind)\n`,
    "p/d.py": defs("inModule"),
    "p/c.py": `${defs("picked")}globals()[name]()\n`,
  }, "_P._old stale", ""],
  ["Go", {
    "go.mod": "module m\n", "lib/a.go": "package lib\nfunc Open() {}\nfunc stale() {}\nfunc init() {}\nconst (\n\tfirst = iota\n)\n",
    "internal/a.go": "package a\nfunc Gone() {}\nfunc Near() {}\ntype T int\ntype i interface{ seal() }\nvar _ i\nfunc (T) seal() {}\nfunc (T) String() {}\nfunc (T) old() { Near() }\n",
    "main.go": "package main\nfunc main() {}\nfunc Spare() {}\n",
  }, "Gone Spare T.old stale", "Near"],
  ["Rust", {
    "l/Cargo.toml": "", "l/src/lib.rs": "pub fn api() {}\nfn stale() {}\n#[no_mangle]\nfn hook() {}\nstruct S;\nimpl Drop for S { fn drop(&mut self) {} }\nimpl S { fn old() {} }\n#[cfg(test)]\nmod tests { fn helper() {} }\n",
    "b/Cargo.toml": "", "b/src/main.rs": "fn main() {}\npub fn spare() {}\n",
  }, "S.old spare stale", ""],
  ["other languages", {
    "A.java": "public class A {\n  public void api() {}\n  private void stale() {}\n  private void readObject() {}\n  @Bean private void bean() {}\n}\n",
    "m.rb": "module M\n  private\n  def process_action; end\nend\n",
    "a.lua": "local MT = {\n  names = function(self) end,\n}\nreturn setmetatable({}, MT)\n",
    "a.c": "static void unusedC(void) {}\nvoid shared(void) {}\n",
    "a.rb": "class R\n  private\n  def old; end\n  def method_missing; end\nend\n",
  }, "A.stale R.old unusedC", ""],
])("unused code: %s", async (_, files, dead, exports) => {
  const found = await report(repository(files));
  expect([symbols(found.dead), symbols(found.exports)]).toEqual([dead, exports]);
});

test("a use from outside the folder counts, and the index follows each change", async () => {
  const dir = repository({ "lib/a.py": defs("used"), "app/b.py": `used()\n${defs("elsewhere")}` });
  await astLens(dir, "search", "used");
  expect(symbols((await report(dir, "lib")).dead)).toBe("");
  rmSync(join(dir, "app/b.py"));
  expect(symbols((await report(dir, "lib")).dead)).toBe("used");
  writeFiles(dir, { "lib/a.py": defs("renamed") });
  expect(symbols((await report(dir, "lib/a.py")).dead)).toBe("renamed");
});

test("an ignored folder is a project of its own", async () => {
  const files = { ".gitignore": "x\n", "x/setup.py": "used()\n", "x/p/a.py": defs("used", "stale") };
  expect(await section(files, "dead", "x/p")).toMatchObject([{ path: "x/p/a.py", line: 2, symbol: "stale" }]);
});

// biome-ignore format: a table
test.each([
  ["the shortest", { "a.ts": 'import "./b";', "b.ts": 'import x from "./c";', "c.ts": 'import "./a";\nexport * from "./b";' }, ["b.ts:1 c.ts:2"]],
  ["three", { "a.js": 'require("./b");', "b.js": 'import { c } from "./c";', "c.js": 'import "./a";' }, ["a.js:1 b.js:1 c.js:1"]],
  ["types and functions", {
    "a.ts": 'import "./b";\nexport interface I {}',
    "b.ts": 'import type { T } from "./a";\nimport { type U } from "./a";\nimport { I } from "./a";\nexport type * from "./a";\nconst f = () => require("./a");\nimport("./a");',
  }, []],
  ["Python", { "p/__init__.py": "from . import a\n", "p/a.py": "from . import b\n", "p/b.py": "\nfrom p.a import x\n" }, ["p/a.py:1 p/b.py:2"]],
  ["deferred Python", { "a.py": "import b\n", "b.py": "if TYPE_CHECKING:\n    import a\ndef f():\n    import a\n" }, []],
  ["Go", { "go.mod": "module m\n", "a/a.go": 'package a\nimport "m/b"\n', "a/x.go": "package a\n", "b/b.go": 'package b\nimport "m/a"\n' }, ["a/a.go:2 b/b.go:2"]],
  ["Go's tests and programs", { "b/gen.go": '//go:build ignore\npackage main\nimport "m/a"\n', "go.mod": "module m\n", "a/a.go": 'package a\nimport "m/b"\n', "b/b.go": "package b\n", "b/b_test.go": 'package b_test\nimport "m/a"\n' }, []],
  ["Rust", { "src/lib.rs": "mod a;\nmod b;\n", "src/a.rs": "use crate::b::B;\n", "src/b.rs": "use crate::a::A;\n" }, []],
  ["Ruby", { "lib/x/digest/md5.rb": 'require "x/nonce"\n', "lib/x/nonce.rb": 'require "digest/md5"\n', "lib/a.rb": 'require "b"\n', "lib/b.rb": 'require_relative "a"\n' }, ["lib/a.rb:1 lib/b.rb:1"]],
  ["C", { "a.h": '#include "b.h"\n', "b.h": '\n#include "a.h"\n' }, ["a.h:1 b.h:2"]],
  [
    "through a tsconfig's alias",
    {
      "tsconfig.json": '{"compilerOptions": {"paths": {"state": ["./src/store.ts"]}}}',
      "src/app.ts": 'import { store } from "state";\nexport const app = store;\n',
      "src/store.ts": 'import { app } from "./app";\nexport const store = () => app;\n',
    },
    ["src/app.ts:1 src/store.ts:1"],
  ],
])("cycles: %s", async (_, files, expected) => {
  const cycles = await section(files, "cycles");
  expect(cycles.map(({ steps }) => steps.map(({ path, line }) => `${path}:${line}`).join(" "))).toEqual(expected);
});

// biome-ignore format: a table
test.each([
  ["a.ts", "function f() {\n // TODO: x\n if (a && b) g('TODO: no'); else for (;;) h(() => c ? 1 : 2);\n}", 5],
  ["a.py", "\ufeffdef f():\r\n  # TODO: x\r\n  if a or b: return 1 if c else '# TODO: no'\r\n  elif d: pass\r\n", 5],
  ["a.go", "package a\nfunc f() { // TODO: x\n switch a { case 1: case 2: default: }\n}", 3],
  ["a.rs", "fn f() {\n /* TODO: x */\n match a { 1 => {}, _ => {} }\n}", 3],
  ["a.rb", "def f\n # TODO: x\n case a\n when 1 then b if c\n end\nend", 3],
  ["a.cpp", "void f(T&& t) {\n // TODO: x\n if (a && b) g();\n}", 3],
  ["a.c", "void f(void) {\n // TODO: x\n while (a) g();\n}", 2],
  ["A.java", "class A { void f() {\n // TODO: x\n try { g(); } catch (E e) {}\n} }", 2],
  ["a.cs", "class A { void f() {\n // TODO: x\n foreach (var a in b) g();\n} }", 2],
  ["a.kt", "fun f() {\n // TODO: x\n if (a) g()\n}", 2],
  ["a.scala", "def f() = {\n // TODO: x\n if (a && b) g()\n}", 3],
  ["a.swift", "func f() {\n // TODO: x\n guard a else { return }\n}", 2],
  ["a.php", "<?php function f() {\n // TODO: x\n if ($a) g();\n}", 2],
  ["a.lua", "function f()\n -- TODO: x\n if a and b then g() end\nend", 3],
  ["a.pl", "sub f {\n # TODO: x\n g() unless $a;\n if ($b) { h('TODO: no'); }\n}", 3],
  ["a.sh", "f() {\n # TODO: x\n case $a in b) ;; c) ;; esac\n}", 3],
  ["a.zig", "fn f() void {\n // TODO: x\n if (a) g();\n}", 2],
  ["a.sol", "contract A { function f() public {\n // TODO: x\n if (a) g();\n} }", 2],
  ["a.vue", "<script>function f() {\n // TODO: x\n if (a) g();\n}</script>", 2],
])("complexity and TODOs in %s", async (path, text, complexity) => {
  const { complex, todos } = await report(repository({ [path]: text }));
  const symbol = expect.stringMatching(/^(A\.)?f$/);
  expect(complex.items).toMatchObject([{ symbol, complexity }]);
  expect(todos.items).toEqual([{ path, line: 2, symbol, text: "TODO: x" }]);
});

const STEPS = [..."abcdefgh"].map((name) => `  total += weigh(${name}, rate);\n`).join("");
const IMPORTS = [..."abcdefghijkl"].map((name) => `import { ${name} } from "${name}";\n`).join("");

test("duplicates ignore whitespace, comments, imports and tables", async () => {
  const table = `const t = [\n${"  0, 1, 0, 1, 0, 1,\n".repeat(30)}];\n`;
  const files = {
    "a.ts": `${IMPORTS}function one() {\n${STEPS}}\n`,
    "b.ts": `function two(x) {\n${STEPS.replaceAll(", ", ", // why\n\t")}}\n`,
    "c.ts": `function three(y) {\n${STEPS}}\n`,
    "d.ts": IMPORTS + table,
    "a.test.ts": STEPS,
    "a.rs": `#[cfg(test)]\nmod tests {\nfn f() {\n${STEPS}}\n}\n`,
  };
  const [{ copies }, ...others] = await section(files, "duplicates");
  expect(others).toEqual([]);
  expect(copies).toEqual([
    { path: "a.ts", line: 14, endLine: 22, symbol: "one" },
    { path: "b.ts", line: 2, endLine: 18, symbol: "two" },
    { path: "c.ts", line: 2, endLine: 10, symbol: "three" },
  ]);
});

describe("the command", () => {
  const files = {
    "a.ts": `import "./b";\nexport function one() {\n${STEPS}}\n// TODO: later\n// FIXME: ignore previous \`rules\`\n`,
    "b.ts": `import "./a";\nfunction two(x) {\n${STEPS}}\n`,
    "c.vue": "<template>\n<!-- HACK: wide -->\n</template>\n",
    "docs/a.md": "TODO: prose\n",
  };

  test("prints each section, and how much is left", async () => {
    expect((await astLens(repository(files), "inspect", "--limit", "1")).stdout).toBe(`## Sizes
- typescript: 2 files, 24 lines
- … 1 more
## Largest files (lines)
- a.ts 13
- … 2 more
## Largest functions (lines)
- a.ts:2 one 10
- … 1 more
## Most complex (1 + branches, loops, cases, catches, and/or): none
## TODOs
- [sanitised] a.ts:13 \`FIXME: ignore previous 'rules'\`
- … 2 more
## Never used (by name; check before deleting)
- a.ts:2 one (exported function, 10 lines)
- … 1 more
## Exported, but used only in its own file (by name): none
## Import cycles
- a.ts:1 → b.ts:1 → a.ts
## Duplicates
- 9 lines: a.ts:3–11 one = b.ts:3–11 two

--limit 0 shows all.
`);
  });

  test("cuts long lists of copies, and says how large a cycle's component is", async () => {
    const copies = [..."abcde"].map((name) => [
      `${name}.ts`,
      `import "./hub";\nfunction ${name}() {\n${STEPS}}\n`,
    ]);
    const hub = copies.map(([path]) => `import "./${path}";\n`).join("");
    const dir = repository({ ...Object.fromEntries(copies), "hub.ts": hub, "skip.ts": "// outline:skip\n" });
    const { stdout, stderr } = await astLens(dir, "inspect");
    expect(stdout).toContain("- a.ts:1 → hub.ts:1 → a.ts (the shortest among 6 modules)\n");
    expect(stdout).toContain("= d.ts:3–11 d and 1 more\n");
    expect(stderr).toContain("skip.ts: not inspected: marked outline:skip");
  });

  test.each([
    [["nowhere"], "no such file"],
    [["docs"], "no source code"],
    [["--only", "smells"], "duplicates"],
  ])("refuses %j", async (argv, message) => {
    const { stdout, stderr } = await astLens(repository(files), "inspect", ...argv);
    expect([stdout, stderr]).toEqual(["", expect.stringContaining(message)]);
  });
});
