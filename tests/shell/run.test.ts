import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { runShortened } from "../../src/shell/run";
import { shortenText } from "../../src/shell/shorten-text";
import { isAlive } from "../support/processes";
import { astLens, checkout, project, spawnBuilt } from "../support/project";

const BIN = join(checkout, "bin/ast-lens");
const numbers = (from, to) => Array.from({ length: to - from + 1 }, (_, i) => `${from + i}\n`).join("");
const idIn = (text) => /ast-lens log (\w+)/.exec(text)[1];
const logs = () => join(process.env.AST_LENS_STATE_DIR, "logs");

async function ran(argv, { cwd = project(), ...outlet } = {}) {
  const chunks = { 1: [], 2: [] };
  const write = (stream, bytes) => chunks[stream].push(bytes);
  const ending = await runShortened(argv, cwd, { write, isTerminal: false, isJoined: true, ...outlet });
  return {
    ...ending,
    stdout: Buffer.concat(chunks[1]).toString(),
    stderr: Buffer.concat(chunks[2]).toString(),
  };
}
const script = (text, options) => ran(["sh", "-c", text], options);

describe("the command behaves as it would alone", () => {
  test.each([
    [
      ["--", "sh", "-c", "wc -c | tr -d ' '; echo e >/dev/stderr; exit 3"],
      { stdout: "3\n", stderr: "e\n", code: 3 },
    ],
    [["printf", "%s|", "--help", "$(a) b", "", "--"], { stdout: "--help|$(a) b||--|", stderr: "", code: 0 }],
    [["sh", "-c", "printf '\\033[31ma\\r'"], { stdout: "\x1b[31ma\r", code: 0 }],
    [
      ["no-such-program"],
      { stderr: expect.stringContaining("no-such-program: command not found; "), code: 127 },
    ],
    [["--"], { stderr: expect.stringContaining("missing COMMAND"), code: 2 }],
  ])("run %j", (argv, expected) => {
    expect(spawnBuilt("bin/ast-lens", ["run", ...argv], { input: "abc" })).toMatchObject(expected);
  });

  test.each(["SIGTERM", "SIGINT", "SIGHUP", "SIGKILL"])("%s reaches it, and ends both", async (signal) => {
    const child = spawn(BIN, ["run", "sh", "-c", "echo $$; seq 9000; exec sleep 100"]);
    const [start] = await once(child.stdout, "data");
    child.kill(signal);
    expect(await once(child, "exit")).toEqual([null, signal]);
    await vi.waitFor(() => expect(isAlive(Number.parseInt(start, 10))).toBe(false), 10_000);
  });

  test.each([true, false])("its variables are the user's (joined: %s)", async (isJoined) => {
    for (const name of ["out", "err", "second"]) vi.stubEnv(name, name);
    expect((await script("echo $out $err $second", { isJoined })).stdout).toBe("out err second\n");
  });

  test("without a temporary folder, nothing is added to its output", async () => {
    const cwd = project();
    vi.stubEnv("TMPDIR", join(cwd, "gone"));
    expect(await script("echo a", { cwd })).toMatchObject({ stdout: "a\n", stderr: "", code: 0 });
  });

  test("it may handle a signal", async () => {
    const child = spawn(BIN, [
      "run",
      "sh",
      "-c",
      "trap 'echo bye; exit 7' TERM; seq 9000; while :; do sleep 0.05; done",
    ]);
    let output = "";
    child.stdout.on("data", (chunk) => {
      if (!output) child.kill();
      output += chunk;
    });
    expect(await once(child, "close")).toEqual([7, null]);
    expect(output).toContain("9000\nbye\n");
  });

  test("a daemon that keeps the output open is not waited for, and lives on", async () => {
    const pid = Number((await script("sleep 100 & echo $!")).stdout);
    expect(isAlive(pid)).toBe(true);
    process.kill(pid);
  });

  test("on a terminal, a prompt is shown while the command waits", async () => {
    const cwd = project();
    const write = (_, bytes) => writeFileSync(join(cwd, "seen"), bytes);
    const waiting = "printf 'Name? '; until [ -s seen ]; do sleep 0.05; done; exit 5";
    expect(await script(waiting, { cwd, write, isTerminal: true })).toMatchObject({ code: 5 });
  });
});

describe("long output", () => {
  test("keeps the head, the errors in their place, and the tail; the log has the rest", async () => {
    const { stdout, code } = await script("seq 1000; echo 'Error: no' >&2; seq 1002 2000; exit 1");
    const id = idIn(stdout);
    expect([stdout, code]).toEqual([
      `${numbers(1, 10)}[cut 11-999]\n1000\nError: no\n${numbers(1002, 1004)}[cut 1005-1980]\n${numbers(1981, 2000)}` +
        `[ast-lens cut 1965 of 2000 lines; for all: ast-lens log ${id} [START-END] [--grep REGEX]]\n`,
      1,
    ]);
    const log = async (...argv) => (await astLens(project(), "log", id, ...argv)).stdout;
    expect(await log()).toBe(`${numbers(1, 1000)}Error: no\n${numbers(1002, 2000)}`);
    expect(await log("11-13")).toBe(numbers(11, 13));
    expect(await log("--grep", "^5.0$", "--limit", "2")).toMatch(/^500: 500\n510: 510\n2 matches; 8 more/);
    expect(JSON.parse(await log("7", "--format", "json"))).toEqual({
      lines: [{ line: 7, text: "7" }],
      omitted: 0,
    });
    expect([logs(), join(logs(), id)].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
  });

  test("two streams are not mixed within a line", async () => {
    const text = "seq 2000; printf 'Error: ab'; sleep 0.1; printf 'other\\nlast' >&2; sleep 0.1; printf 'c'";
    expect((await script(text, { isJoined: false })).stdout).toContain("other\nError: abc\nlast\n[ast-lens");
  });

  test.each([
    ["repeats", `${"again\n".repeat(900)}end\n`, "again\n[repeated 899 more times]\nend\n[ast"],
    ["redraws and CRLF", `${"\x1b[2K\x1b[1G 5%\r".repeat(900)}\x1b[1mGröße\x1b[0m\r\n`, "Größe\n[ast"],
    ["a long line", `${"x".repeat(3_000_000)}\nend`, "x… [line cut]\nend\n[ast"],
    [
      "countless errors",
      numbers(1, 900).replaceAll("\n", " error\n"),
      "cut 677 of 900 lines, 677 of them errors",
    ],
    [
      "a traceback",
      `${numbers(1, 900)}Traceback (most recent call last):\n${numbers(1, 9).replace(/^\d/gm, "  f$&")}KeyError: 1\n${numbers(1, 900)}`,
      "  f8\n  f9\nKeyError: 1\n[cut",
    ],
  ])("%s", async (_, text, expected) => {
    expect((await ran(["./print"], { cwd: printing(text) })).stdout).toContain(expected);
  });

  test.each([
    "cat f",
    "/bin/cat f",
    "A=1 npx tool --json",
    "cd x && kubectl get pods -o yaml",
    "tool | head -900",
  ])("%s is data, and stays whole", async (command) =>
    expect(await shortenText(command, project(), numbers(1, 2000))).toBeUndefined(),
  );

  test("data, binary output and output with nowhere to be kept pass whole", async () => {
    expect((await ran(["cat", "text"], { cwd: printing(numbers(1, 99_000)) })).stdout).toBe(
      numbers(1, 99_000),
    );
    expect((await ran(["./print"], { cwd: printing(`\0${numbers(1, 2000)}`) })).stdout).toBe(
      `\0${numbers(1, 2000)}`,
    );
    vi.stubEnv("AST_LENS_STATE_DIR", "/dev/null/state");
    expect((await ran(["seq", "2000"])).stdout).toBe(numbers(1, 2000));
  });

  test("a huge output keeps its two ends, with their true numbers, and old logs make room", async () => {
    const old = idIn(await shortenText("x", project(), numbers(1, 2000)));
    truncateSync(join(logs(), old), 200 * 2 ** 20);
    const { stdout } = await ran(["./print"], {
      cwd: printing(`${`${"x".repeat(999)}\n`.repeat(80_000)}the end\n`),
    });
    expect(stdout).toContain("for its first 60 and last 4 MiB: ast-lens log");
    expect(readdirSync(logs())).toEqual([idIn(stdout)]);
    expect(statSync(join(logs(), idIn(stdout))).size).toBeLessThan(65 * 2 ** 20);
    expect((await astLens(project(), "log", idIn(stdout), "--grep", "end$")).stdout).toBe("80001: the end\n");
  });
});

function printing(text) {
  const cwd = project({ text });
  writeFileSync(join(cwd, "print"), "#!/bin/sh\ncat text\n", { mode: 0o755 });
  return cwd;
}

test.each([
  [["../x"], "there is no log"],
  [["a", "9-1"], "not a range"],
  [["a", "--grep", "("], "--grep: Invalid"],
])("log %j is refused", async (argv, message) => {
  expect(await astLens(project(), "log", ...argv)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});

describe("a project's filter", () => {
  const FILE = ".ast-lens/filters/mine.yml";
  const mine =
    "\ufeffcommands: ['^tool ']\r\noutput: ['^TOOL v1']\r\ndrop: ['^\\d+$']\r\nkeep: ['^77$']\r\nmute: ['^  at lib']\r\nsections: [{from: '^Broken', until: '^$'}]\r\ntail: 0\r\nhead: 0\r\n";

  test.each(["tool check", "make all"])("applies to %s", async (command) => {
    const text = `TOOL v1\n${numbers(1, 900)}Broken\n  at lib\n5\n\n6\n`;
    expect(await shortenText(command, project({ [FILE]: mine }), text)).toMatch(
      /^TOOL v1\n77\nBroken\n5\n\[ast-lens cut 901 of/,
    );
  });

  test("has patterns whose groups are their own", async () => {
    const cwd = project({
      [FILE]: String.raw`{commands: [tool], head: 0, tail: 0, keep: ['^(?<n>x)', '^(?<n>y)', '^(z)', '^(5)\1$']}`,
    });
    expect(await shortenText("tool", cwd, numbers(1, 2000))).toMatch(/^\[cut 1-54\]\n55\n\[cut 56-2000\]/);
  });

  test("applies at once after an edit", async () => {
    const cwd = project({ [FILE]: "" });
    for (const line of ["500", "600", "500"]) {
      writeFileSync(join(cwd, FILE), `{commands: [tool], keep: ['^${line}$']}`);
      expect(await shortenText("tool", cwd, numbers(1, 2000))).toContain(`]\n${line}\n[`);
    }
  });

  test("that cannot be read is named, and the others apply", async () => {
    const cwd = project({ [FILE]: mine, ".ast-lens/filters/a.yml/b": "" });
    expect(await shortenText("tool a", cwd, numbers(1, 2000))).toMatch(/a\.yml: is a directory.*\n77\n/);
  });

  test.each([
    ["keep: *gone", "mine.yml:1: Unresolved alias"],
    ["keep: [a]\ndrop: ['(']", "mine.yml:2: drop.0: Invalid regular expression"],
    ["keep: [a]\ndorp: []", "mine.yml:2: dorp: unknown key"],
    ["keep: [a]\nkeep: [b]", "mine.yml:2: Map keys must be unique"],
  ])("that is bad is named, and left out: %j", async (yaml, message) => {
    const cwd = project({ [FILE]: yaml });
    expect(await astLens(cwd, "filters")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
    expect(await ran(["seq", "2000"], { cwd })).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(message),
    });
  });

  test("has its examples tested, as the shipped ones have", async () => {
    expect(await astLens(project(), "filters")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("general: "),
    });
    const cwd = project({ [FILE]: "examples: [{command: a, input: b, output: c}]" });
    expect(await astLens(cwd, "filters")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("mine: FAILED"),
    });
  });
});
