// The built executable, as a client starts it.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, watch } from "node:fs";
import { join } from "node:path";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { expect, it, onTestFinished, vi } from "vitest";
import { checkout, project } from "../support/project";
import { clientOn } from "./support";

async function started(dir) {
  const child = spawn(join(checkout, "bin/ast-lens"), ["mcp"], { cwd: dir });
  onTestFinished(() => void child.kill("SIGKILL"));
  child.stdin.on("error", () => {});
  // This transport is lines of JSON on any two streams, and leaves the process to the test.
  return {
    child,
    exit: once(child, "exit"),
    ...(await clientOn(new StdioServerTransport(child.stdout, child.stdin))),
  };
}

function living() {
  const rows = String(execFileSync("ps", ["-A", "-o", "pid=,ppid=,pgid=,stat="]))
    .trim()
    .split("\n");
  return rows.map((row) => row.trim().split(/\s+/)).filter(([, , , state]) => !state.startsWith("Z"));
}

it.each([
  ["stdin ends", (child) => child.stdin.end(), 0],
  ["a killed client's pipes close", (child) => [child.stdout.destroy(), child.stdin.destroy()], 0],
  ["it gets SIGTERM", (child) => child.kill("SIGTERM"), 0],
  ["it is killed", (child) => child.kill("SIGKILL"), null],
])("leaves no process when %s", async (_, end, code) => {
  const { child, exit, plan } = await started(project({ "a.ts": "export const a = 1;\n" }));
  expect((await plan("edit", { file: "a.ts", old: "1", new: "2" })).text).toContain("Accepted");
  const groups = living().flatMap(([, parent, group]) => (parent === `${child.pid}` ? group : []));
  expect(groups).not.toEqual([]);
  end(child);
  expect((await exit)[0]).toBe(code);
  await vi.waitFor(
    () => expect(living().filter(([, , group]) => groups.includes(group))).toEqual([]),
    30_000,
  );
});

it("finishes a write that SIGTERM meets", async () => {
  const names = Array.from({ length: 60 }, (_, n) => `${n}.txt`).sort();
  const dir = project(Object.fromEntries(names.map((name) => [name, "old"])));
  const { child, exit, execute } = await started(dir);
  const watcher = watch(dir, () => [watcher.close(), child.kill("SIGTERM")]);
  const steps = names.map((file) => ({ op: "edit", args: { file, old: "old", new: "new" } }));
  execute("batch", { body: JSON.stringify(steps) }).catch(() => {});
  await exit;
  expect(readdirSync(dir).sort()).toEqual(names);
  expect(names.map((name) => readFileSync(join(dir, name), "utf8"))).toEqual(names.map(() => "new"));
});
