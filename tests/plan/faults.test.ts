import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { connect } from "../mcp/support";
import { commit, git } from "../support/git";
import { op, read, repository, snapshot } from "../support/ops";
import { isAlive } from "../support/processes";
import { checkout, project, writeFiles } from "../support/project";

const OP = join(checkout, "bin", "op");
const before = { "a.md": "a\n", "b.md": "b\n", "old/c.md": "c\n" };
const after = { "a.md": "A\n", "b.md": "B\n", "new/d.md": "d\n" };
const patch = `*** Begin Patch
*** Update File: a.md
-a
+A
*** Update File: b.md
-b
+B
*** Delete File: old/c.md
*** Add File: new/d.md
+d
*** End Patch
`;

function withFault(FAULT, at, cwd = repository(before)) {
  const argv = ["--require", join(__dirname, "fault.cjs"), OP, "apply-patch!", "--now"];
  const { stderr, status } = spawnSync(process.execPath, argv, {
    cwd,
    input: patch,
    encoding: "utf8",
    env: { ...process.env, FAULT, FAULT_AT: at },
  });
  return { cwd, status, stderr, happened: stderr.includes("fault\n") };
}

test.each(["SIGKILL", "ENOSPC"])(
  "%s at any step leaves all of the change or none, and history agrees",
  async (fault) => {
    const outcomes = new Set();
    for (let at = 1; ; at++) {
      const { cwd, status, happened } = withFault(fault, at);
      if (!happened) break;
      const isWritten = (await op(cwd, ["history"])).changes.length === 1;
      expect(snapshot(cwd), `step ${at}`).toEqual(isWritten ? after : before);
      expect(existsSync(join(cwd, "new"))).toBe(isWritten);
      if (fault !== "SIGKILL") expect(status, `step ${at}`).toBe(isWritten ? 0 : 2);
      outcomes.add(isWritten);
    }
    expect(outcomes).toEqual(new Set([false, true]));
  },
);

test.each([
  ["ENOSPC", "make room on the disk"],
  ["EROFS", "in a sandbox, ask to run this command outside it"],
  ["EIO", "correct that and run the command again"],
])("%s has its own remedy, from the lock and from the journal", (fault, remedy) => {
  for (const at of [1, 4])
    expect(withFault(fault, at).stderr).toMatch(new RegExp(`nothing was written: ${fault}; .*${remedy}\n$`));
});

test("a lock's folder that cannot be made is named", async () => {
  const cwd = repository(before);
  // Node reports this as it does a read-only file system.
  symlinkSync("nowhere", join(cwd, ".git", "ast-lens"));
  expect(await op(cwd, ["checkpoint", "a"])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/cannot create .*lock; .*in a sandbox, ask to run this command outside it/),
  });
});

describe("when a.md is written and b.md is not", () => {
  let step = 10;
  beforeAll(() => {
    while (step < 40 && read(withFault("SIGKILL", step).cwd, "a.md") === "a\n") step++;
  });
  const interrupt = (signal) => withFault(signal, step, commit(repository(before)));

  test.each(["SIGINT", "SIGTERM", "SIGHUP"])("%s waits for the write to finish", (signal) => {
    const { cwd, status, happened } = interrupt(signal);
    expect([happened, status, snapshot(cwd)]).toEqual([true, 0, after]);
  });

  test.each([
    ["nothing", [], "was taken back"],
    ["git checkout", [["checkout", "."]], "was dropped"],
    ["git checkout of one file", [["checkout", "a.md"]], "was taken back"],
    ["git clean", [["clean", "-fd"]], "was taken back"],
    ["git stash", [["stash", "--include-untracked"]], "was dropped"],
    [
      "git stash and its pop",
      [
        ["stash", "--include-untracked"],
        ["stash", "pop"],
      ],
      "was taken back",
    ],
  ])("after a kill and %s, the repair leaves none of the change", async (_name, commands, message) => {
    const { cwd } = interrupt("SIGKILL");
    for (const command of commands) git(cwd, ...command);
    expect(await op(cwd, ["history"])).toMatchObject({
      changes: [],
      stderr: expect.stringContaining(message),
    });
    expect(snapshot(cwd)).toEqual(before);
  });

  test("an edit to a file that was not written stays, and the rest is taken back", async () => {
    const { cwd } = interrupt("SIGKILL");
    writeFiles(cwd, { "b.md": "mine\n" });
    await op(cwd, ["list"]);
    expect(snapshot(cwd)).toEqual({ ...before, "b.md": "mine\n" });
  });

  test("a change that the user finished is recorded", async () => {
    const { cwd } = interrupt("SIGKILL");
    writeFiles(cwd, after);
    expect((await op(cwd, ["history"])).changes).toHaveLength(1);
    expect(snapshot(cwd)).toEqual(after);
  });

  test.each([
    ["a written file is edited", (cwd) => writeFiles(cwd, { "a.md": "A, mine\n" }), "changed since: a.md"],
    [
      "the part is committed",
      (cwd) => git(cwd, "commit", "--all", "--message", "Part"),
      "written: old/c.md, a.md",
    ],
  ])("if %s, the repair stops once, and the part can be undone", async (_name, act, found) => {
    const { cwd } = interrupt("SIGKILL");
    act(cwd);
    const a = read(cwd, "a.md");
    const { code, stderr } = await op(cwd, ["list"]);
    expect([code, stderr]).toEqual([3, expect.stringContaining(found)]);
    expect(snapshot(cwd)).toEqual({ "a.md": a, "b.md": "b\n" });
    expect((await op(cwd, ["undo!", /undo! (\w+)/.exec(stderr)[1]])).code).toBe(0);
    expect(read(cwd, "old/c.md")).toBe("c\n");
  });
});

test("an MCP call that is cancelled while the gate runs writes nothing", async () => {
  const [cwd, flags] = [repository(before), project()];
  vi.stubEnv("FLAGS", flags);
  vi.stubEnv("AST_LENS_CHECK", 'touch "$FLAGS/started"; until [ -e "$FLAGS/go" ]; do sleep 0.05; done');
  const { client, plan } = await connect(cwd);
  const args = { file: "a.md", old: "a", new: "A" };
  const cancel = new AbortController();
  const call = client.callTool(
    { name: "execute", arguments: { op: "edit", args } },
    { signal: cancel.signal },
  );
  await vi.waitUntil(() => existsSync(join(flags, "started")), 30_000);
  cancel.abort();
  await expect(call).rejects.toThrow();
  writeFiles(flags, { go: "" });
  // Calls take turns, so this one ends after the cancelled one.
  expect((await plan("edit", args)).isError).toBe(false);
  expect(snapshot(cwd)).toEqual(before);
});

test("eight executes at once on one file lose nothing", async () => {
  const names = Array.from({ length: 8 }, (_, i) => `line${i}`);
  const cwd = repository({ "a.md": names.join("\n") });
  const exits = names.map((name) =>
    once(spawn(OP, ["edit!", "a.md", "--old", name, "--new", name.toUpperCase(), "--now"], { cwd }), "exit"),
  );
  expect((await Promise.all(exits)).map(([code]) => code)).toEqual(Array(8).fill(0));
  expect(read(cwd, "a.md")).toBe(names.join("\n").toUpperCase());
  expect((await op(cwd, ["history"])).changes).toHaveLength(8);
});

test("no child or grandchild outlives an op that is killed", async () => {
  const PID = join(project(), "pid");
  const argv = [
    "edit!",
    "a.md",
    "--old",
    "a",
    "--new",
    "b",
    "--now",
    "--check",
    'sleep 60 & echo $! > "$PID"; wait',
  ];
  const child = spawn(OP, argv, { cwd: repository(before), env: { ...process.env, PID, TMPDIR: project() } });
  const pid = await vi.waitUntil(() => existsSync(PID) && readFileSync(PID, "utf8").trim(), 30_000);
  expect(isAlive(pid)).toBe(true);
  child.kill("SIGKILL");
  await vi.waitFor(() => expect(isAlive(pid)).toBe(false), 30_000);
});
