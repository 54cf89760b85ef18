// Child processes. None outlives this process, even if it is killed.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { basename } from "node:path";
import { MissingTool } from "./errors";
import { deniesSockets } from "./sandbox";
import { TimedOut, timeLimitMs } from "./time-limit";

/** Waits for descriptor 3 to close, as it does when the parent ends in any way, then kills the group. */
const WITH_WATCHDOG = '(read _ <&3; kill -KILL 0) </dev/null >/dev/null 2>&1 & exec "$@" 3<&-';
/** Gives the program real pipes in place of Node's sockets, and keeps its exit code. */
const WITH_PIPES = 'set -o pipefail; { "$@" < <(exec cat 2>&- 4>&-) 2>&1 >&4 4>&- | cat >&2; } 4>&1 | cat';
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

export interface ProcessOptions {
  cwd: string;
  /** Added to this process's environment. */
  env?: Record<string, string | undefined>;
}

export interface Child {
  process: ChildProcessWithoutNullStreams;
  /** Kills it and all that it started. */
  stop(): void;
}

export interface Finished {
  /** Null if a signal ended it. */
  code: number | null;
  stdout: string;
  stderr: string;
}

/** How to end each child that is running. */
const running = new Set<() => void>();
let cancellation: AbortSignal | undefined;

/** If `signal` is aborted while `work` runs, every child ends, and `work` can start or hear from no other. */
export async function cancelledBy<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  const stopAll = (): void => {
    for (const stop of running) stop();
  };
  cancellation = signal;
  signal.addEventListener("abort", stopAll);
  try {
    return await work();
  } finally {
    signal.removeEventListener("abort", stopAll);
    cancellation = undefined;
  }
}

export function start(command: string, args: readonly string[], { cwd, env }: ProcessOptions): Child {
  cancellation?.throwIfAborted();
  const relay = deniesSockets() ? ["bash", "-c", WITH_PIPES, "bash"] : [];
  const child = spawn("/bin/sh", ["-c", WITH_WATCHDOG, "sh", ...relay, command, ...args], {
    cwd,
    env: { ...process.env, PWD: cwd, ...env },
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  const stop = (): void => {
    running.delete(stop);
    child.stdio[3]?.destroy();
  };
  running.add(stop);
  child.on("exit", stop);
  child.stdin.on("error", () => {});
  return { process: child, stop };
}

/** Runs a program to its end. It throws on a timeout, but not on a failing exit code. `latin1` keeps
 * the bytes of stdout. `watch` sees stdout as it comes, and ends the program by throwing. */
export async function run(
  command: string,
  args: readonly string[],
  options: ProcessOptions & { input?: string; encoding?: "latin1"; watch?: (chunk: Buffer) => void },
): Promise<Finished> {
  const { process: child, stop } = start(command, args, options);
  const signal = cancellation;
  let problem: unknown;
  const fail = (error: unknown): void => {
    problem ??= error;
    stop();
  };
  const timer = setTimeout(() => fail(new TimedOut(basename(command))), timeLimitMs());
  let size = 0;
  const [stdout, stderr] = [child.stdout, child.stderr].map((stream) => {
    const chunks: Buffer[] = [];
    stream.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size > MAX_OUTPUT_BYTES) fail(new Error(`${basename(command)} printed more than 256 MiB`));
      else chunks.push(chunk);
    });
    return chunks;
  }) as [Buffer[], Buffer[]];
  child.stdout.on("data", (chunk: Buffer) => {
    try {
      options.watch?.(chunk);
    } catch (error) {
      fail(error);
    }
  });
  child.stdin.end(options.input);
  const [code] = await once(child, "close").finally(() => clearTimeout(timer));
  if (problem) throw problem;
  signal?.throwIfAborted();
  return {
    code,
    stdout: Buffer.concat(stdout).toString(options.encoding),
    stderr: Buffer.concat(stderr).toString(),
  };
}

/** Every program of this name on PATH, in order. */
export function findTools(name: string): string[] {
  // Loading it would cost every listing and search 2 ms.
  const which: typeof import("which") = require("which");
  return which.sync(name, { all: true, nothrow: true })?.slice() ?? [];
}

export function requireTool(name: string, howToInstall: string): string {
  const [path] = findTools(name);
  if (!path) throw new MissingTool(name, howToInstall);
  return path;
}

/** The first program of this name that runs. Version managers put shims on PATH for programs that they lack. */
export async function workingTool(
  name: string,
  options: ProcessOptions,
  versionArguments: string[] = ["--version"],
): Promise<string | undefined> {
  const env = { RUSTUP_AUTO_INSTALL: "0", GOTOOLCHAIN: "local", ...options.env };
  for (const path of findTools(name))
    if ((await run(path, versionArguments, { ...options, env })).code === 0) return path;
  return undefined;
}
