import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { Task } from "../../src/shell/tasks";
import { lacks } from "../support/ops";
import { isAlive } from "../support/processes";
import { astLens, project } from "../support/project";

const task = (...argv) => astLens("/", "task", ...argv);
const json = async (...argv) => JSON.parse((await task(...argv, "--format", "json")).stdout);

async function start(argv, cwd = project()) {
  return JSON.parse((await astLens(cwd, "run", "--background", "--format", "json", "--", ...argv)).stdout).id;
}

afterEach(() => Promise.all(Task.all().map((one) => one.kill())));

describe.skipIf(lacks("tmux"))("a task", () => {
  test("drives a Python REPL", async () => {
    const id = await start(["python3", "-q"]);
    expect(await task("wait", id, "--pattern", "^>>>$")).toMatchObject({
      code: 0,
      stdout: `>>>\n[task ${id}: running]\n`,
    });
    await task("send", id, "print('größe; $HOME', 6 * 7);");
    expect((await json("wait", id, "--pattern", "^>>>$")).output).toBe(
      "print('größe; $HOME', 6 * 7);\ngröße; $HOME 42\n>>>",
    );
    expect((await task("status", id)).stdout).toBe(`[task ${id}: running; no new output]\n`);

    await task("send", id, "import time; print('a' + 'sleep'); time.sleep(100)");
    await task("wait", id, "--pattern", "asleep");
    expect(await task("wait", id, "--timeout", "0")).toMatchObject({
      code: 1,
      stderr: "still waiting after 0 s",
    });
    await task("send", id, "--key", "C-c");
    expect((await task("wait", id, "--pattern", "^>>>$")).stdout).toContain("KeyboardInterrupt");
    expect((await task("status", id, "--screen")).stdout).toContain("$HOME 42");

    await task("send", id, "exit(3)");
    expect(await task("wait", id)).toMatchObject({ code: 1, stdout: `exit(3)\n[task ${id}: exited 3]\n` });
    expect(await task("send", id, "1")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("has ended"),
    });
    expect((await task("list")).stdout).toContain(`- ${id} exited 3: python3 -q`);
  });

  test("gets its arguments, folder and environment as they are, and its output outlives it", async () => {
    vi.stubEnv("folder", "hi");
    const cwd = join(project({ "#{a} b;/f": "" }), "#{a} b;");
    const id = await start(
      ["sh", "-c", 'printf "%s|" "$folder" "$(pwd)" "$@"', "sh", ";", "a\\;", "#{b}", "$(c)"],
      cwd,
    );
    expect(await json("wait", id)).toEqual({
      id,
      running: false,
      exitCode: 0,
      output: `hi|${cwd}|;|a\\;|#{b}|$(c)|`,
    });
    expect((await json("list")).tasks).toMatchObject([{ id, cwd, running: false, exitCode: 0 }]);
    expect(statSync(join(process.env.AST_LENS_STATE_DIR, "tasks", id)).mode & 0o777).toBe(0o700);
  });

  test("from a later release is refused, and left alone", async () => {
    vi.stubEnv("AST_LENS_STATE_DIR", project({ "tasks/a/task.json": '{"version":2}', "tasks/a/exit": "0" }));
    for (const argv of [["list"], ["status", "a"], ["kill", "a"]])
      expect(await task(...argv)).toMatchObject({
        code: 2,
        stderr: expect.stringContaining("format version 2"),
      });
    const id = await start(["true"]);
    expect(await task("wait", id)).toMatchObject({ code: 0 });
    writeFileSync(join(process.env.AST_LENS_STATE_DIR, "tasks/a/task.json"), "null");
    expect((await json("list")).tasks).toMatchObject([{ id }]);
  });

  test("shortens long output, and says when the pattern never came", async () => {
    const result = await task("wait", await start(["seq", "3000"]), "--pattern", "never");
    expect(result).toMatchObject({ code: 1, stderr: "it ended without the pattern" });
    expect(result.stdout).toMatch(/^1\n.*\[cut 11-2980\].*3000\n\[ast-lens cut/s);
  });

  test("kill leaves no process behind: not a daemon, nor one that ignores signals, nor tmux", async () => {
    const family = `import os, signal, subprocess, time
for s in (signal.SIGTERM, signal.SIGHUP): signal.signal(s, signal.SIG_IGN)
bare = subprocess.Popen(["/bin/sleep", "100"], env={}, start_new_session=True).pid
daemon = subprocess.check_output("sleep 100 >/dev/null & echo $!", shell=True, start_new_session=True, text=True)
server = subprocess.check_output(["ps", "-o", "ppid=", "-p", str(os.getppid())], text=True)
print(os.getpid(), bare, int(daemon), int(server), "ready"); time.sleep(100)`;
    const id = await start(["python3", "-c", family]);
    const pids = (await json("wait", id, "--pattern", "ready")).output.match(/\d+/g);
    expect(pids.filter(isAlive)).toHaveLength(4);
    expect(await task("kill", id)).toMatchObject({ code: 0 });
    expect(pids.filter(isAlive)).toEqual([]);
    expect((await task()).stdout).toMatch(/^No tasks/);
  });

  test.each([
    [["status", "../x"], "there is no task"],
    [["send", "x", "--key", "hello"], "is not a key"],
    [["wait", "x", "--pattern", "("], "--pattern: Invalid"],
    [["stop"], "unknown command"],
  ])("task %j is refused", async (argv, message) => {
    expect(await task(...argv)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  });
});

test.each([[["run", "--background", "true"]], [["task", "list"]]])(
  "without tmux, %j exits 4",
  async (argv) => {
    vi.stubEnv("PATH", project());
    expect(await astLens("/", ...argv)).toMatchObject({
      code: 4,
      stderr: expect.stringContaining("tmux is not installed"),
    });
  },
);
