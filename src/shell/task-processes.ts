// Ends all that a task started. A daemon leaves its parent and its terminal, but keeps the environment.
import { setTimeout as sleep } from "node:timers/promises";
import { attempt, Failure } from "../base/errors";
import { run } from "../base/processes";

export const MARK = "AST_LENS_TASK";
const [GRACE_MS, GIVE_UP_MS] = [2000, 10_000];

/** Those that have the mark or are `known`, and their descendants. */
async function processesOf(mark: string, known: number[]): Promise<number[]> {
  const { stdout } = await run("ps", ["axeww", "-o", "pid=,ppid=,stat=,command="], { cwd: "/" });
  const all = [...stdout.matchAll(/^\s*(\d+)\s+(\d+)\s+[^Z\s](.*)/gm)].map(([, pid, parent, rest]) => ({
    pid: Number(pid),
    parent: Number(parent),
    isMarked: rest?.includes(` ${MARK}=${mark}`),
  }));
  const found = new Set(
    all.filter(({ pid, isMarked }) => isMarked || known.includes(pid)).map(({ pid }) => pid),
  );
  for (const owner of found) for (const { pid, parent } of all) if (parent === owner) found.add(pid);
  return [...found];
}

export async function endProcesses(mark: string): Promise<void> {
  const started = Date.now();
  let pids = await processesOf(mark, []);
  for (const pid of pids) attempt(() => process.kill(pid, "SIGTERM"));
  while (pids.length) {
    if (Date.now() - started > GIVE_UP_MS)
      throw new Failure(`processes ${pids.join(", ")} could not be killed`);
    if (Date.now() - started > GRACE_MS) for (const pid of pids) attempt(() => process.kill(pid, "SIGKILL"));
    await sleep(20);
    pids = await processesOf(mark, pids);
  }
}
