// Reads many files on several threads. Each takes the next job from a shared counter, the main one too.

import { availableParallelism } from "node:os";
import { join } from "node:path";
import type { Worker } from "node:worker_threads";
import { packageRoot } from "../base/folders";
import { tuneForShortRun } from "../base/optimisers";
import { languageOf } from "../languages/registry";
import { skipWasmOptimiser } from "../syntax/parser";
import { type Job, type Reading, readRecord } from "./file-record";

interface SharedWork {
  jobs: Job[];
  next: Int32Array;
}

/** Less than this is read before another thread has started and warmed up. */
const BYTES_A_THREAD = 1_000_000;
/** Each has its own heap and wasm memory. */
const MAX_THREADS = 4;
const OPTIMISER_PAYS_BYTES = 5_000_000;
/** About this much of a text is left in its skeleton. */
const SKELETON_SHARE = 0.3;

export async function takeJobs(
  { jobs, next }: SharedWork,
  deliver: (index: number, reading: Reading) => void,
): Promise<void> {
  for (let index = Atomics.add(next, 0, 1); index < jobs.length; index = Atomics.add(next, 0, 1))
    deliver(index, await readRecord(jobs[index] as Job));
}

/** V8 shares the compiled code of equal wasm modules among a process's threads. */
function startWorker(workerData: SharedWork): Worker {
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  return new Worker(join(packageRoot, "dist", "js", "worker.js"), { workerData, execArgv: [] });
}

function bytesToParse(jobs: Job[]): number {
  const share = (path: string): number => (languageOf(path)?.indexing ? SKELETON_SHARE : 1);
  return jobs.reduce((sum, { path, size }) => sum + size * share(path), 0);
}

/** On a job of a second or so, V8's optimisers take a third of the processor and finish too late to help. */
function skipOptimisers(threads: number): void {
  skipWasmOptimiser();
  if (threads > 1) tuneForShortRun("--no-turbo-inlining");
}

/** `take` gets each job's index and reading once, in any order. */
export async function readAll(jobs: Job[], take: (index: number, reading: Reading) => void): Promise<void> {
  const bytes = jobs.reduce((sum, { size }) => sum + size, 0);
  const work = { jobs, next: new Int32Array(new SharedArrayBuffer(4)) };
  const threads = Math.min(
    availableParallelism(),
    MAX_THREADS,
    jobs.length,
    Math.ceil(bytes / BYTES_A_THREAD),
  );
  if (bytesToParse(jobs) < OPTIMISER_PAYS_BYTES) skipOptimisers(threads);
  const workers = Array.from({ length: threads - 1 }, () => startWorker(work));
  const missing = new Set(jobs.keys());
  let running = workers.length + 1;
  try {
    await new Promise<void>((done, fail) => {
      const deliver = (index: number, reading: Reading): void => {
        try {
          if (missing.delete(index)) take(index, reading);
          if (!missing.size) done();
        } catch (error) {
          Atomics.store(work.next, 0, jobs.length);
          missing.clear();
          fail(error);
        }
      };
      const ended = (): void => void (--running || done());
      for (const worker of workers)
        worker
          .on("message", ([index, reading]: [number, Reading]) => deliver(index, reading))
          .on("error", () => {})
          .on("exit", ended);
      takeJobs(work, deliver).then(ended, fail);
    });
  } finally {
    for (const worker of workers) void worker.terminate();
  }
  // What a worker took and did not live to deliver.
  for (const index of missing) take(index, await readRecord(jobs[index] as Job));
}
