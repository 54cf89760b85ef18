import { createHash } from "node:crypto";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { editsBetween } from "../../src/base/edits";
import { Workspace } from "../../src/base/workspace";
import { tokenOf } from "../../src/plan/token";
import { op, read, snapshot } from "../support/ops";
import { astLens, project, writeFiles } from "../support/project";
import { alterBead, beads, cloneOf, committed, enterCity, useBeadStore } from "./store";

useBeadStore();

const FILES = { "docs/my notes.txt": "one\r\ntwo\r\n" };
const EDIT = ["edit", "docs/my notes.txt", "--old", "two", "--new", "три"];
const APPLY = ["apply!", "--bead", "al-1"];
const metadata = () => beads()["al-1"].metadata;
const noise = (bytes) => createHash("shake256", { outputLength: bytes }).digest("base64");

async function filed() {
  const dir = project(FILES);
  expect(await op(dir, [...EDIT, "--bead"])).toMatchObject({ code: 0, bead: "al-1" });
  return dir;
}

test("a plan from one clone applies in a second, and is stale in a third", async () => {
  const first = committed(FILES);
  const [second, third] = [cloneOf(first), cloneOf(first)];
  const { stdout } = await astLens(
    join(first, "docs"),
    "op",
    "edit",
    "my notes.txt",
    ...EDIT.slice(2),
    "--bead",
  );
  expect(stdout).toMatch(/^Filed as bead al-1\.\n.*\n {4}ast-lens op apply! --bead al-1\n$/s);
  expect(snapshot(first)).toEqual(FILES);

  const before = beads();
  expect(await op(second, ["apply", "--bead", "al-1"])).toMatchObject({ code: 0, bead: "al-1" });
  expect([beads(), snapshot(second)]).toEqual([before, FILES]);

  expect(await op(second, APPLY)).toMatchObject({ code: 0, bead: "al-1", written: true, stderr: "" });
  expect(read(second, "docs/my notes.txt")).toBe("one\r\nтри\r\n");
  expect(metadata()["ast_lens.outcome"]).toBe("applied");
  const appliedAt = metadata()["ast_lens.applied_at"];

  writeFiles(third, { "docs/my notes.txt": "zero\r\ntwo\r\n" });
  expect(await op(third, APPLY)).toMatchObject({
    code: 3,
    stderr: expect.stringContaining(`already applied at ${appliedAt}`),
  });
  expect(read(third, "docs/my notes.txt")).toBe("zero\r\ntwo\r\n");
  expect(beads()["al-1"]).toMatchObject({ status: "open", labels: ["ast-lens-plan"] });
  expect(metadata()).toMatchObject({
    "ast_lens.outcome": "stale",
    "ast_lens.cause": expect.stringContaining("stale token"),
    "ast_lens.applied_at": appliedAt,
  });
  expect(Object.values(metadata()).filter((value) => typeof value !== "string")).toEqual([]);
});

describe("filing", () => {
  test.each([
    ["a rejected plan", ["write", "a.json"], "{", 1, "no bead was filed"],
    ["no change", ["write", "a.txt", "--overwrite"], "a\n", 0, "no bead was filed"],
    ["a ! form", ["write!", "b.txt", "--now"], "b", 2, "leave out either it or the !"],
    ["large arguments", ["write", "b.txt"], noise(16_000), 2, "too large for a bead"],
  ])("files and writes nothing for %s", async (_name, argv, stdin, code, message) => {
    const dir = project({ "a.txt": "a\n" });
    const result = await op(dir, [...argv, "--bead"], stdin);
    expect(result).toMatchObject({ code, stderr: expect.stringContaining(message) });
    expect([beads(), snapshot(dir)]).toEqual([{}, { "a.txt": "a\n" }]);
  });

  test.each([
    ["shell and Markdown", "--rig=x $(touch no) 'a' \"b\" {{plan}}\n```\n# Head\n\u001b[0m\u2028"],
    ["a long text that compresses", "a line <&> 😀\n".repeat(20_000)],
    ["nearly too much", `${"<".repeat(3000)}${noise(14_500)}`],
    ["a long fence", "`".repeat(9000)],
  ])("%s comes back unchanged, from a bead under 32 KiB", async (_name, body) => {
    const paths = Array.from({ length: 12 }, (_, index) => `${"名<".repeat(55)}/${index}.txt`);
    const steps = paths.map((file, index) => ({ op: "write", args: { file, body: index ? "x" : body } }));
    await op(project(), ["batch", "--bead"], JSON.stringify(steps));
    const dir = project();
    expect((await op(dir, APPLY)).code).toBe(0);
    expect(read(dir, paths[0])).toBe(body);
    const asGoWritesIt = JSON.stringify(beads()["al-1"]).replace(/[<>&]/g, "\\u0000");
    expect(Buffer.byteLength(asGoWritesIt)).toBeLessThan(30 * 1024);
    expect(beads()["al-1"].description).toMatch(/\n(`{3,})diff\n(?:(?!\1).)*\n\1$/s);
  });

  test("a check is neither put on a bead nor taken from one", async () => {
    const dir = project(FILES);
    const { stdout } = await astLens(dir, "op", ...EDIT, "--bead", "--check", "exit 7");
    expect(stdout).toContain("ast-lens op apply! --bead al-1 --check 'exit 7'\n");
    expect(JSON.stringify(beads())).not.toContain("exit 7");
    alterBead({ metadata: { check: "exit 7", "ast_lens.check": "exit 7" } });
    expect((await op(dir, APPLY)).code).toBe(0);
  });
});

describe("applying", () => {
  test("records a rejection, without the check's output", async () => {
    const dir = await filed();
    expect((await op(dir, [...APPLY, "--check", "echo secret; exit 1"])).code).toBe(1);
    expect(snapshot(dir)).toEqual(FILES);
    expect(metadata()).toMatchObject({
      "ast_lens.outcome": "rejected",
      "ast_lens.cause": "1 new error: the check command failed",
    });
  });

  test("records the errors of a rejection", async () => {
    const dir = project({ "a.json": "[1]\n" });
    const plan = await op(dir, ["edit", "a.json", "--old", "1", "--new", "2", "--bead"]);
    // A sender whose gate let a broken change through.
    const args = { ...plan.args, new: "{" };
    const change = {
      target: "a.json",
      files: new Map([["a.json", { edits: editsBetween("[1]\n", "[{]\n") }]]),
    };
    const token = tokenOf("edit", args, Workspace.open(dir).with(change));
    alterBead({ metadata: { "ast_lens.args": JSON.stringify(args), "ast_lens.token": token } });
    expect((await op(dir, APPLY)).code).toBe(1);
    expect(read(dir, "a.json")).toBe("[1]\n");
    expect(metadata()["ast_lens.cause"]).toMatch(/^\d+ new errors?: a\.json:1:/);
  });

  test("records nothing when this machine lacks a checker", async () => {
    const dir = project();
    await op(dir, ["write", "a.cobol", "--bead", "--check", "true"], "puts 1\n");
    const before = beads();
    expect((await op(dir, APPLY)).code).toBe(4);
    expect(beads()).toEqual(before);
  });

  test("keeps its exit code when the outcome cannot be recorded", async () => {
    const dir = await filed();
    vi.stubEnv("BD_FAIL", "update");
    const complaint = (outcome) => expect.stringMatching(`"${outcome}" was not recorded.*locked Hint`);
    expect(await op(dir, APPLY)).toMatchObject({ code: 0, written: true, stderr: complaint("applied") });
    expect(await op(dir, APPLY)).toMatchObject({ code: 3, stderr: complaint("stale") });
  });

  test.each([
    [{ status: "closed" }, "bd reopen al-1"],
    [{ metadata: { "ast_lens.version": undefined } }, "holds no plan"],
    [{ metadata: { "ast_lens.version": "v2" } }, "upgrade ast-lens"],
    [{ metadata: { "ast_lens.args": "gzip:AAAA" } }, "damaged"],
    [{ metadata: { "ast_lens.token": undefined } }, "damaged"],
    [{ metadata: { "ast_lens.args": '{"check": "true"}' } }, 'unknown argument "check"'],
    [
      { metadata: { "ast_lens.args": '{"file": "../a.txt", "old": "a", "new": "b"}' } },
      "outside the project",
    ],
  ])("refuses a bead with %j", async (change, message) => {
    const dir = await filed();
    alterBead(change);
    expect(await op(dir, APPLY)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
    expect(snapshot(dir)).toEqual(FILES);
  });

  test.each([
    [[], "either a plan's file or --bead"],
    [["plan.json", "--bead", "al-1"], "either a plan's file or --bead"],
    [["--bead=--help"], "not a bead's id"],
    [["--bead", "al-9"], "bd show failed: Error fetching al-9: no issue found"],
  ])("apply! %j is bad usage", async (argv, message) => {
    const result = await op(project(), ["apply!", ...argv]);
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  });
});

describe("the store", () => {
  test.each([
    ["an envelope", "1", ""],
    ["a list of issues", "", "issues"],
    ["both", "1", "issues"],
  ])("may answer with %s", async (_name, envelope, shape) => {
    vi.stubEnv("BD_JSON_ENVELOPE", envelope);
    vi.stubEnv("FAKE_BD_SHAPE", shape);
    expect(await op(await filed(), APPLY)).toMatchObject({ code: 0, written: true, stderr: "" });
  });

  test.each([
    ["BD_FAIL", "create", 2, "bd create failed: Error: database is locked Hint: try again"],
    ["FAKE_BD_SHAPE", "silent", 2, "it printed no bead"],
    ["PATH", "", 4, "bd is not installed"],
  ])("fails in one line with %s=%s", async (name, value, code, message) => {
    vi.stubEnv(name, value);
    const result = await op(project(FILES), [...EDIT, "--bead"]);
    expect(result).toEqual({ code, stderr: expect.stringContaining(message) });
  });

  test.each([
    ["shop", "shop"],
    ["", "city"],
  ])("is Gas City's choice with GC_RIG=%s", async (rig, scope) => {
    enterCity(rig);
    await op(await filed(), APPLY);
    expect(beads(scope)["al-1"].metadata["ast_lens.outcome"]).toBe("applied");
    expect(beads()).toEqual({});
  });
});
