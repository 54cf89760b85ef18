// The built commands at and past each limit of docs/limits.md, with a capped heap. One that hangs is killed.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { linkSync, mkdirSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { describe, expect, onTestFinished, test } from "vitest";
import { withParser } from "../src/syntax/parser";
import { clientOn } from "./mcp/support";
import { git } from "./support/git";
import { read, repository } from "./support/ops";
import { allSymbols } from "./support/outlines";
import { astLens, checkout, project, spawnBuilt } from "./support/project";

const MIB = 1024 * 1024;
const capped = (env = {}) => ({
  env: { ...process.env, NODE_OPTIONS: "--max-old-space-size=256", ...env },
  timeout: 90_000,
  killSignal: "SIGKILL",
});
const run = (cwd, line, { env = {}, input = "" } = {}) =>
  spawnBuilt("bin/ast-lens", line.split(" "), { cwd, input, ...capped(env) });
const oneLine = (text) => expect.stringMatching(new RegExp(`^ast-lens: .*${text}.*\n$`));
const refusal = (text) => ({ code: 2, stdout: "", stderr: oneLine(text) });

const F = "export function f() { g(1) }\n";

describe("file size", () => {
  const dir = repository({ "over.ts": F, "huge.ts": F, "small.ts": F });
  truncateSync(join(dir, "over.ts"), 16 * MIB + 1);
  // It takes no room on the disk, and could not be read into the heap.
  truncateSync(join(dir, "huge.ts"), 1024 * MIB);

  test("16 MiB is read", () => {
    const at = project({
      "a.md": `# A\n${"some words\n".repeat(2 * MIB)}`.slice(0, 16 * MIB - 5).concat("\n# Z\n"),
    });
    expect(run(at, "outline a.md").stdout).toMatch(/- Z L\d{7}\n/);
    expect(run(at, "op edit a.md --old Z --new Y").stdout).toContain("\n+# Y\n");
  });

  test.each([
    "outline over.ts",
    "show huge.ts f",
    "callers huge.ts f",
    "match g($A) huge.ts",
    "op edit huge.ts --old f --new h",
    "op apply huge.ts",
  ])("%s is refused", (line) => {
    expect(run(dir, line)).toEqual(refusal("over the 16 MiB limit"));
  });

  test("so is stdin", () => {
    const input = "x".repeat(16 * MIB + 1);
    expect(run(dir, "outline --lang ts -", { input })).toEqual(refusal("stdin is over the 16 MiB limit"));
  });

  test.each(["outline .", "search f", "inspect", "match g($A)"])("%s names it, and goes on", (line) => {
    const { code, stdout, stderr } = run(dir, line);
    expect([code, stdout]).toEqual([0, expect.stringContaining("small.ts")]);
    expect(stderr.match(/(over|huge)\.ts: .*16 MiB/g)).toHaveLength(2);
  });

  test("the hook leaves its Read alone", () => {
    const tool_input = { file_path: join(dir, "huge.ts") };
    const event = {
      hook_event_name: "PreToolUse",
      tool_name: "Read",
      session_id: "s",
      tool_use_id: "1",
      cwd: dir,
    };
    const options = { input: JSON.stringify({ ...event, tool_input }), ...capped() };
    expect(spawnBuilt("hooks/outline-on-read.sh", [], options)).toEqual({ code: 0, stdout: "", stderr: "" });
  });
});

describe("nesting", () => {
  const namespaces = (depth) => `${"namespace n {\n".repeat(depth)}${"}\n".repeat(depth)}`;
  const keys = (depth) => `${'{"a":\n'.repeat(depth)}1\n${"}\n".repeat(depth)}`;
  const dir = project({
    "at.ts": namespaces(25),
    "past.ts": namespaces(5000),
    "at.json": keys(200),
    "past.json": keys(5000),
    "deep.ts": `export function f() {\n  return ${"[\n".repeat(5000)}g(1)${"]\n".repeat(5000)}}\n`,
  });

  test("symbols are listed down to the limit, and the deepest covers the rest", () => {
    const { stdout } = run(dir, "outline --threshold 0 --format json at.ts past.ts at.json past.json");
    const deepest = stdout.match(/.+/g).map((line) => allSymbols(JSON.parse(line).symbols).at(-1));
    expect(deepest.map(({ startLine, endLine }) => [startLine, endLine])).toEqual([
      [25, 26],
      [25, 9976],
      [200, 201],
      [200, 9801],
    ]);
  });

  test.each(["show deep.ts f", "search f", "grep g\\(1", "inspect", "match g($A)"])(
    "%s reads 5,000 levels",
    (line) => {
      expect(run(dir, line)).toMatchObject({
        code: 0,
        stdout: expect.stringMatching(/deep\.ts|g\(1\)/),
        stderr: "",
      });
    },
  );
});

describe("file count", () => {
  test("100,000 files are listed, and one more is refused", () => {
    const dir = project({ "0.txt": "", "1.txt": "", "2.txt": "", "3.txt": "" });
    mkdirSync(join(dir, "d"));
    // Links are quicker to make than files, but a file can have only so many.
    const add = (i) => linkSync(join(dir, `${i % 4}.txt`), join(dir, "d", `${i}.txt`));
    for (let i = 4; i < 100_000; i++) add(i);
    expect(run(dir, "search f")).toEqual({
      code: 0,
      stdout: "No symbol has any of these words.\n",
      stderr: "",
    });
    add(100_000);
    expect(run(dir, "search f")).toEqual(refusal("has more than 100,000 files; .* raise AST_LENS_MAX_FILES"));
  });

  const dir = repository({
    "a.rb": "def f\nend\n",
    "b.ts": `${F}declare function g(n: number): void;\n`,
    "c.txt": "c\n",
  });
  const limit = (files) => ({ env: { AST_LENS_MAX_FILES: `${files}` } });
  git(dir, "commit", "--allow-empty", "--message", "a");

  test.each([
    "outline .",
    "grep f",
    "files *",
    "inspect",
    "diff",
    "callers a.rb f",
    "match g($A)",
    "op checkpoint a",
    "op edit b.ts --old 1 --new 2",
  ])("%s runs at a chosen limit, and is refused past it", (line) => {
    expect(run(dir, line, limit(2))).toEqual(refusal("has more than 2 files"));
    expect(run(dir, line, limit(3)).code).toBe(0);
  });

  test("0 is no limit, and a word is refused", () => {
    expect(run(dir, "files *", limit(0)).code).toBe(0);
    expect(run(dir, "files *", limit("many"))).toEqual(refusal("AST_LENS_MAX_FILES must be a whole number"));
  });

  test("the MCP server refuses it too, and goes on", async () => {
    const child = spawn(join(checkout, "bin/ast-lens"), ["mcp"], { cwd: dir, ...capped(limit(2).env) });
    onTestFinished(() => void child.kill("SIGKILL"));
    const { call } = await clientOn(new StdioServerTransport(child.stdout, child.stdin));
    expect(await call("find", { command: "search", args: { query: "f" } })).toEqual({
      isError: true,
      text: expect.stringContaining("has more than 2 files"),
    });
    expect((await call("show", { file: "b.ts", symbols: ["f"] })).text).toContain("g(1)");
  });
});

describe("time", () => {
  test("the hook gives up on an event that never ends", async () => {
    const child = spawn(join(checkout, "hooks/outline-on-read.sh"), [], capped());
    child.stdin.write("{");
    expect([await once(child, "exit"), child.stdout.read()]).toEqual([[0, null], null]);
  });

  test("a check that never ends lets nothing be written", () => {
    const dir = project({ "a.txt": "a\n" });
    const env = { AST_LENS_TIMEOUT: "1", AST_LENS_CHECK: "sleep 1000" };
    const { code, stderr } = run(dir, "op edit! a.txt --old a --new b --now", { env });
    expect([code, stderr, read(dir, "a.txt")]).toEqual([
      4,
      expect.stringContaining("timed out after 1 s"),
      "a\n",
    ]);
  });

  test("the parser stops at its deadline, and then parses again", async () => {
    const late = withParser("go", (parse) => parse("package p\n").type, 0);
    await expect(late).rejects.toThrow("it took too long");
    expect(await withParser("go", (parse) => parse("package p\n").type)).toBe("source_file");
  });
});

describe("lines that end in a bare CR", () => {
  const dir = project({ "a.ts": "// A\nexport function f() {\r  g(1)\r}\r", "b.ts": `${F}// \r.\n` });

  test.each([
    ["outline --threshold 0 a.ts", 0],
    ["search f", 0],
    ["show a.ts f", 2],
    ["op delete-symbol a.ts f", 2],
  ])("%s says so", async (line, code) => {
    expect(await astLens(dir, ...line.split(" "))).toMatchObject({
      code,
      stderr: expect.stringMatching(/^a\.ts: .*its lines end in a bare CR; save it with LF or CRLF$/),
    });
  });

  test("a stray CR does not count, nor does a file outside the search", async () => {
    expect(await astLens(dir, "search", "f", "b.ts")).toEqual({
      code: 0,
      stdout: "- b.ts:1 `function f()`\n",
      stderr: "",
    });
  });
});
