import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { outline as go } from "../../src/languages/go/outline";
import { longModule } from "../support/outlines";
import { astLens, checkout, project, spawnBuilt } from "../support/project";

const long = longModule(20);

describe("nothing to say", () => {
  test.each([
    ["a.ts", "let a\n", "1 line, under the threshold of 200"],
    ["a.xyz", long, "unsupported language"],
    ["a.ts", `\n// outline:skip\n${long}`, "marked outline:skip"],
    ["a.ts", Buffer.from([0, 1, 2, 255]), "binary"],
    ["a.ts", Buffer.from(`\ufeff${long}`, "utf16le"), "UTF-16"],
    ["a.ts", long.replaceAll("\n", "\r"), "bare CR"],
    ["a.js", "function a(){b();c()};".repeat(500), "minified"],
    ["a.py", "print(1)\n".repeat(300), "no declarations"],
    ["a.js", "if (a) {\n".concat("  b()\n".repeat(300), "}\n"), "no declarations"],
  ])("%s %#", async (name, content, reason) => {
    const dir = project({ [name]: content });
    expect(await astLens(dir, "outline", name)).toEqual({
      stdout: "",
      stderr: expect.stringContaining(reason),
      code: 0,
    });
    const json = JSON.parse((await astLens(dir, "outline", "--format=json", name)).stdout);
    expect(json).toEqual({ path: name, skipped: expect.stringContaining(reason) });
  });

  test.each([
    ["the marker in a string", `const a = "x // outline:skip"\n${long}`],
    ["one long line of data", `const a = "${"A".repeat(100_000)}"\n${long}`],
    ["Latin-1", Buffer.from(`// Größe\n${long}`, "latin1")],
  ])("is not the answer to %s", async (_name, content) => {
    expect((await astLens(project({ "a.ts": content }), "outline", "a.ts")).stdout).toMatch(
      /step19.*L230–241/,
    );
  });
});

describe("bad input exits 2 with one line", () => {
  test.each([
    [["outline", "gone.ts"], "gone.ts: no such file"],
    [["outline", "pipe.ts"], "not a regular file"],
    [["outline", "huge.ts"], "over the 16 MiB limit"],
    [["outline"], "missing PATH (files, directories, or - for stdin); see ast-lens outline --help"],
    [["outline", "--nope", "a.ts"], "unknown option --nope"],
    [["outline", "--budget", "-1", "a.ts"], '--budget must be a whole number, 0 or more, not "-1"'],
    [["outline", "a.ts", "--budget"], "--budget needs a value"],
    [["outline", "--format", "xml", "a.ts"], '--format must be md or json, not "xml"'],
    [["outline", "--help=1"], "--help takes no value"],
    [["stats", "x"], 'unexpected argument "x"'],
    [["constructor"], 'unknown command "constructor"'],
  ])("%j", async (argv, message) => {
    const dir = project({ "a.ts": long, "huge.ts": "" });
    execFileSync("mkfifo", [join(dir, "pipe.ts")]);
    truncateSync(join(dir, "huge.ts"), 17 * 1024 * 1024);
    expect(await astLens(dir, ...argv)).toEqual({
      stdout: "",
      stderr: expect.stringContaining(message),
      code: 2,
    });
  });

  test.each([
    ["budget: many", "budget must be a whole number"],
    ["bugdet: 1", "bugdet must be one of the keys budget"],
    ["hook: [", "line 1"],
    ["just text", "each entry must be one of the keys"],
  ])("config %j", async (config, message) => {
    const { stderr, code } = await astLens(
      project({ "a.ts": long, ".ast-lens.yml": config }),
      "outline",
      "a.ts",
    );
    expect(stderr).toMatch(/^[^\n]*\.ast-lens\.yml: [^\n]*$/);
    expect([stderr, code]).toEqual([expect.stringContaining(message), 2]);
  });

  test.each(["AST_LENS_BUDGET", "AST_LENS_HOOK"])("%s", async (variable) => {
    vi.stubEnv(variable, "x");
    expect(await astLens(project({ "a.ts": long }), "outline", "a.ts")).toMatchObject({
      stderr: expect.stringContaining(variable),
      code: 2,
    });
  });
});

test("a flag beats the environment, which beats the nearest config", async () => {
  const dir = project({
    ".ast-lens.yml": "threshold: 1",
    "sub/.ast-lens.yml": "\ufeffthreshold: 500\r\n",
    "sub/deep/a.ts": long,
  });
  const reason = async (...flags) => (await astLens(dir, "outline", ...flags, "sub/deep/a.ts")).stderr;
  expect(await reason()).toContain("threshold of 500");
  vi.stubEnv("AST_LENS_THRESHOLD", "600");
  expect(await reason()).toContain("threshold of 600");
  expect(await reason("--threshold", "700")).toContain("threshold of 700");
});

test("of several files, one that fails does not stop the others", async () => {
  const dir = project({ "a.ts": long, "b/a.ts": long });
  const { stdout, code } = await astLens(dir, "outline", "a.ts", "gone.ts", "b/a.ts");
  expect([stdout.match(/^# \S+/gm), code]).toEqual([["# a.ts", "# b/a.ts"], 2]);
  const objects = (await astLens(dir, "outline", "--format", "json", "a.ts", "b/a.ts")).stdout
    .trim()
    .split("\n")
    .map(JSON.parse);
  expect(Object.keys(objects[1])).toEqual([
    "path",
    "language",
    "lines",
    "doc",
    "imports",
    "symbols",
    "unparsed",
  ]);
  expect(Object.keys(objects[1].symbols[0])).toEqual([
    "name",
    "kind",
    "signature",
    "startLine",
    "endLine",
    "public",
    "children",
  ]);
});

test("a file that aborts the wasm runtime is reported, and the next gets a new runtime", async () => {
  // The grammars at hand survive every input tried, so the trap is raised from within the parse.
  vi.spyOn(go.declarations, "function_declaration").mockImplementationOnce(() => {
    throw new WebAssembly.RuntimeError("Aborted(). Build with -sASSERTIONS");
  });
  const dir = project({ "a.go": "package p\nfunc A() {}\n" });
  const { stdout, stderr, code } = await astLens(dir, "outline", "--threshold", "0", "a.go", "./a.go");
  expect([stderr, code]).toEqual(["a.go: no outline: the parser gave up (Aborted())", 0]);
  expect(stdout).toContain("`func A()` (L2)");
});

describe("the cache", () => {
  const entries = () =>
    readdirSync(process.env.AST_LENS_CACHE_DIR, { recursive: true })
      .map((name) => join(process.env.AST_LENS_CACHE_DIR, name))
      .filter((path) => statSync(path).isFile());

  test("is private, shared by copies of a file, and misses after a one-byte change", async () => {
    await astLens(project({ "a.ts": long }), "outline", "a.ts");
    expect((await astLens(project({ "b.ts": long }), "outline", "b.ts")).stdout).toMatch(/^# b\.ts/);
    expect(entries()).toHaveLength(1);
    expect(statSync(process.env.AST_LENS_CACHE_DIR).mode & 0o777).toBe(0o700);
    expect(
      (await astLens(project({ "a.ts": long.replace("step7", "stepX") }), "outline", "a.ts")).stdout,
    ).toContain("stepX");
  });

  test("changes no output when it is corrupt or cannot be written", async () => {
    const dir = project({ "a.ts": long });
    const expected = await astLens(dir, "outline", "a.ts");
    const [entry] = entries();
    writeFileSync(entry, readFileSync(entry, "utf8").replace("step3", "wrong"));
    expect(await astLens(dir, "outline", "a.ts")).toEqual(expected);
    vi.stubEnv("AST_LENS_CACHE_DIR", join(dir, "a.ts", "cache"));
    expect(await astLens(dir, "outline", "a.ts")).toEqual(expected);
  });
});

test("help has an example, and the version is the package's", async () => {
  expect((await astLens(".", "outline", "-h")).stdout).toMatch(
    /PATH\.\.\..*--budget N.*Example:\n {2}ast-lens outline/s,
  );
  expect((await astLens(".")).stdout).toMatch(/outline.*stats/s);
  expect((await astLens(".", "--version")).stdout.trim()).toBe(
    JSON.parse(readFileSync(join(checkout, "package.json"))).version,
  );
});

test("the built executables agree, and keep results and messages apart", async () => {
  const cwd = project({ "a.ts": long });
  mkdirSync(join(cwd, "home"));
  const env = { PATH: process.env.PATH, HOME: join(cwd, "home") };
  const expected = {
    stdout: (await astLens(cwd, "outline", "a.ts")).stdout,
    stderr: "ast-lens: b.ts: no such file; check the path\n",
    code: 2,
  };
  expect(spawnBuilt("bin/outline", ["a.ts", "b.ts"], { cwd, env })).toEqual(expected);
  expect(spawnBuilt("bin/ast-lens", ["outline", "a.ts", "b.ts"], { cwd, env })).toEqual(expected);
});
