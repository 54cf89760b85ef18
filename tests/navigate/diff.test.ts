import { createHash } from "node:crypto";
import { chmodSync, existsSync, readFileSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { ParserGaveUp } from "../../src/base/errors";
import * as reading from "../../src/syntax/read-symbols";
import { commit, git } from "../support/git";
import { repository } from "../support/ops";
import { astLens, project, writeFiles } from "../support/project";

/** A star marks the public API. */
async function changes(dir, ...argv) {
  const { stdout, stderr } = await astLens(dir, "diff", ...argv, "--format=json", "--limit=0");
  expect(stderr).toBe("");
  const { api, declarations, files } = JSON.parse(stdout);
  const said = ({ change, name, path, from }) => `${change} ${name ?? path}${from ? ` from ${from}` : ""}`;
  return [...api.map((one) => `*${said(one)}`), ...[...declarations, ...files].map(said)];
}

const F = "export function f(a: number) {\n  const b = a * a;\n  return b + 1;\n}\n";
const G = "export function g() {\n  one();\n  two();\n  three();\n  four();\n}\n";
const CLASS = "export class A {\n  size = 1;\n  m() { return 1; }\n}\n";
const PY = "def f(a):\n    if a:\n        g(a, 1)\n    h()\n";
const latin = (text) => Buffer.from(text, "latin1");

// biome-ignore format: one line for each case
const CASES: [string, string, string | Buffer, string | Buffer, string[]][] = [
  ["a signature", "a.ts", F, F.replace("number", "bigint"), ["*signature f"]],
  ["the kind of export", "a.ts", F, F.replace("export", "export default"), ["*signature f"]],
  ["an alias", "a.ts", 'export type T = "a";\n', 'export type T = "b";\n', ["*signature T"]],
  ["broken syntax", "a.ts", F, "export function f( { return 1;\n", ["unparsed a.ts"]],
  ["a break between commands", "a.sh", "f() { x; }\nb\nc\n", "f() { x; }\nb c\n", ["outside a.sh"]],
  ["a body", "a.ts", F, F.replace("+ 1", "+ 2"), ["body f"]],
  ["visibility", "a.ts", CLASS + F, CLASS.replace("export ", "") + F, ["*visibility A"]],
  ["a function in a wrapper", "a.js", "(function () {\n  function f() { return 1; }\n})();\n", "(function () {\n  function f() { return 2; }\n})();\n", ["body f"]],
  ["a member", "a.ts", CLASS, CLASS.replace("return 1", "return 2"), ["body A.m"]],
  ["a documented member", "a.ts", CLASS, CLASS.replace("  m()", "  /** New. */\n  n() {}\n  m()"), ["*added A.n"]],
  ["a field", "a.ts", CLASS, CLASS.replace("  size = 1;\n", ""), ["*removed A.size"]],
  ["a whole class", "a.ts", F, F + CLASS, ["*added A"]],
  ["a private class", "a.ts", `${F}class P { m() {} }\n`, `${F}class P { m(a) {} }\n`, ["signature P.m"]],
  ["a test", "a.test.ts", F, F.replace("number", "bigint"), ["signature f"]],
  ["a doc", "a.ts", `/** Old. */\n${F}`, `/** New. */\n${F}`, ["comments f"]],
  ["layout", "a.ts", F + CLASS, `\ufeff${(F + CLASS).replaceAll("\n", "\r\n\r\n\t").replace("a * a", "a*a").replace("(a: n", "( a:n")}`, []],
  ["space in a string", "a.ts", 'function f() { return "a b"; }\n', 'function f() { return "a  b"; }\n', ["body f"]],
  ["a break that is syntax", "a.ts", F, F.replace("return ", "return\n"), ["body f"]],
  ["an import", "a.ts", `import "a";\n${F}`, `import "b";\n${F}`, ["outside a.ts"]],
  ["a last statement", "a.ts", `${F}x = 1;\n`, F, ["outside a.ts"]],
  ["order", "a.ts", F + G, G + F, ["reordered a.ts"]],
  ["an enum's order", "a.ts", "export enum E { A, B }\n", "export enum E { B, A }\n", ["body E"]],
  ["indentation", "a.py", PY, PY.replace("    h", "        h"), ["body f"]],
  ["indentation's width", "a.py", PY, PY.replaceAll("    ", "\t").replace("a, ", "a,\n "), []],
  ["top-level indentation", "a.py", `${PY}if x:\n  a = b\n  del c\n`, `${PY}if x:\n  a = b\ndel c\n`, ["outside a.py"]],
  ["a dataclass field", "a.py", "class A:\n    x: int\n", "class A:\n    x: str\n", ["*signature A.x"]],
  ["Latin-1", "a.py", latin("def f():\n  return '\xe9'\n"), latin("def f():\n  return '\xe8'\n"), ["body f"]],
  ["Go's private type", "a.go", "package a\nfunc (p *p) M() {}\n", "package a\nfunc (p *p) M(a int) {}\n", ["signature p.M"]],
  ["Rust's private type", "a.rs", "struct P;\nimpl P { pub fn m() {} }\n", "struct P;\nimpl P { pub fn m(a: u8) {} }\n", ["signature P.m"]],
  ["Rust's tests", "a.rs", "#[cfg(test)]\nmod t { pub fn m() {} }\n", "#[cfg(test)]\nmod t { pub fn n() {} }\n", ["renamed t.n"]],
  ["an overload", "A.java", "public class A { public void m(int a) {} }\n", "public class A { public void m() {} public void m(int a) {} }\n", ["*added A.m"]],
  ["prose", "a.md", "# A\nold\n", "# A\nnew\n", ["changed a.md"]],
  ["prose's line ends", "a.md", "# A\nold\n", "# A\r\nold\r\n", []],
  ["YAML's indentation", "a.yml", "a:\n  b: 1\nc: 2\n", "a:\n  b: 1\n  c: 2\n", ["changed a.yml"]],
  ["code that turns binary", "a.ts", F, "\0", ["changed a.ts"]],
  ["code that is marked as generated", "a.ts", F, `// @generated\n${F}`, ["changed a.ts"]],
];
const filesOf = (side) => Object.fromEntries(CASES.map((row, at) => [`${at}/${row[1]}`, row[side]]));
const shared = commit(repository(), filesOf(2));
writeFiles(shared, filesOf(3));

test.each(CASES.map((row, at) => [row[0], at, row[4]] as const))("a change of %s", async (_, at, expected) =>
  expect(await changes(join(shared, `${at}`), "--path", ".")).toEqual(expected),
);

test("renamed files and moved symbols are not removed and added", async () => {
  const dir = commit(repository(), {
    "old é.ts": CLASS,
    "a.ts": F + G,
    "b.ts": "function main() { a(b, c, d); }\n",
    "x.bin": "\0x",
    "gone.txt": "gone\n",
    "run.sh": "ls\n",
  });
  for (const path of ["old é.ts", "x.bin", "gone.txt"]) rmSync(join(dir, path));
  writeFiles(dir, {
    "new.ts": CLASS.replace("return 1", "return 2"),
    "a.ts": "function main() { x(y, z, w); }\n",
    "b.ts": F,
    "c.ts": G.replace("four", "five"),
    "y.bin": "\0x",
  });
  symlinkSync("a.ts", join(dir, "link.ts"));
  chmodSync(join(dir, "run.sh"), 0o755);
  expect(await changes(dir)).toEqual([
    ...[
      "*moved f from a.ts",
      "*renamed new.ts from old é.ts",
      "*body g from a.ts",
      "removed main",
      "added main",
      "body A.m",
    ],
    ...["removed gone.txt", "added link.ts", "mode run.sh", "renamed y.bin from x.bin"],
  ]);
});

test("revisions, ranges and the text", async () => {
  const dir = commit(repository(), { "a.ts": F });
  expect((await astLens(dir, "diff")).stdout).toBe("No changes.\n");
  git(dir, "branch", "side");
  commit(dir, { "b.ts": G });
  git(dir, "tag", "tip");
  git(dir, "checkout", "-q", "side");
  commit(dir, { "a.ts": `${F.replace("number", "bigint")}function h() {}\n`, "c.txt": "c\n" });
  expect(await changes(dir, "tip..")).toEqual(["*removed g", "*signature f", "added h", "added c.txt"]);
  expect(await changes(dir, "...tip")).toEqual(["*added g"]);
  expect(await changes(dir, "tip", "--path", "b.ts")).toEqual(["*removed g"]);
  expect((await astLens(dir, "diff", "HEAD~", "--limit", "2")).stdout).toBe(
    "Public API:\n- signature a.ts:1–4 f: `function f(a: number)` → `function f(a: bigint)`\n\nOther declarations:\n- added a.ts:5 `function h()`\n\n3 changes, 1 to the public API; 1 more not shown (--limit 0 shows all).\n",
  );
});

test("a version is parsed once, unless the parser gave up on it", async () => {
  const dir = commit(repository(), { "a.ts": CLASS });
  writeFiles(dir, { "a.ts": CLASS.replace("return 1", "return 2") });
  const parses = vi.spyOn(reading, "withParsedFile").mockRejectedValueOnce(new ParserGaveUp("too slow"));
  expect(await changes(dir)).toEqual(["changed a.ts"]);
  expect(await changes(dir)).toEqual(["body A.m"]);
  parses.mockClear();
  expect(await changes(dir)).toEqual(["body A.m"]);
  writeFiles(dir, { "a.ts": CLASS.replace("m()", "m(a)") });
  expect(await changes(dir)).toEqual(["*signature A.m"]);
  expect(parses).toHaveBeenCalledTimes(1);
});

test("with SHA-256 names, a file that was only touched is no change", async () => {
  const dir = project();
  git(dir, "init", "-q", "--object-format=sha256");
  commit(dir, { "a.bin": "\0", "a.ts": F });
  utimesSync(join(dir, "a.bin"), 1, 1);
  writeFiles(dir, { "a.ts": F + G });
  expect(await changes(dir, ":/.")).toEqual(["*added g"]);
  vi.stubEnv("PATH", dir);
  expect(await astLens(dir, "diff")).toMatchObject({
    code: 4,
    stderr: expect.stringMatching(/^git is not inst/),
  });
});

test("no program of the repository runs, and the index stays as it is", async () => {
  const dir = commit(repository(), { ".gitattributes": "* filter=x diff=x\n", "a.ts": F, "b.ts": G });
  for (const key of [
    "filter.x.clean",
    "filter.x.process",
    "diff.x.textconv",
    "diff.external",
    "core.fsmonitor",
  ])
    git(dir, "config", key, "touch ran; false");
  git(dir, "config", "filter.x.required", "true");
  // Git reads every file that is newer than the index.
  utimesSync(join(dir, ".git/index"), 1, 1);
  writeFiles(dir, { "a.ts": F.replace("+ 1", "+ 2") });
  const index = readFileSync(join(dir, ".git/index"));
  expect(await changes(dir)).toEqual(["body f"]);
  expect(existsSync(join(dir, "ran"))).toBe(false);
  expect(readFileSync(join(dir, ".git/index"))).toEqual(index);
});

test.each([
  [project(), [], /is not in a git repository/],
  [repository(), [], /has no commit yet/],
  [shared, ["nope..HEAD"], /^unknown revision "nope"/],
  [shared, ["--", "--output=x"], /^unknown revision "--output=x"/],
  [shared, ["--path", "nope"], /^nope: no such file/],
  [shared, ["--path", "../nope/x"], /no such file|outside/],
])("bad input %#", async (dir, argv, message) =>
  expect(await astLens(dir, "diff", ...argv)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  }),
);

test("a file under Git LFS that was only touched is no change", async () => {
  const hash = createHash("sha256").update("image").digest("hex");
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${hash}\nsize 5\n`;
  const dir = commit(repository(), { "same.png": pointer, "other.png": pointer });
  writeFiles(dir, { "same.png": "image", "other.png": "other" });
  const { files } = JSON.parse((await astLens(dir, "diff", "--format", "json")).stdout);
  expect(files).toMatchObject([{ change: "changed", path: "other.png" }]);
});
