import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { op, read, repository, snapshot } from "../support/ops";
import { isAlive } from "../support/processes";
import { checkout, project } from "../support/project";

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

function withFault(FAULT, at) {
  const cwd = repository(before);
  const argv = ["--require", join(__dirname, "fault.cjs"), OP, "apply-patch!", "--now"];
  const { stderr, status } = spawnSync(process.execPath, argv, {
    cwd,
    input: patch,
    encoding: "utf8",
    env: { ...process.env, FAULT, FAULT_AT: at },
  });
  return { cwd, status, stderr, happened: stderr.includes("fault\n") };
}

test.each(["kill", "ENOSPC"])(
  "%s at any step leaves all of the change or none, and history agrees",
  async (fault) => {
    const outcomes = new Set();
    for (let at = 1; ; at++) {
      const { cwd, status, happened } = withFault(fault, at);
      if (!happened) break;
      const isWritten = (await op(cwd, ["history"])).changes.length === 1;
      expect(snapshot(cwd), `step ${at}`).toEqual(isWritten ? after : before);
      expect(existsSync(join(cwd, "new"))).toBe(isWritten);
      if (fault !== "kill") expect(status, `step ${at}`).toBe(isWritten ? 0 : 2);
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

test("a repair keeps an edit that was made after the crash, and says so", async () => {
  for (let at = 10; at < 40; at++) {
    const { cwd } = withFault("kill", at);
    if (read(cwd, "a.md") === "a\n") continue;
    writeFileSync(join(cwd, "b.md"), "mine\n");
    expect((await op(cwd, ["list"])).stderr).toContain("b.md was edited after the interruption");
    expect(snapshot(cwd)).toEqual({ ...after, "b.md": "mine\n" });
    return;
  }
  expect.unreachable();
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
