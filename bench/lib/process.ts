import { spawnSync } from "node:child_process";

export interface Command {
  argv: [program: string, ...args: string[]];
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  input?: string;
  /** Exit codes that are answers and not failures. Only 0 by default. */
  statuses?: number[];
}

export interface Finished {
  /** Null after a signal or a timeout. */
  status: number | null;
  stdout: string;
  stderr: string;
}

/** Runs a command whose failure is itself a result. */
export function tryRun({ argv: [program, ...args], cwd, env, input }: Command, timeout?: number): Finished {
  const result = spawnSync(program, args, { cwd, env, input, timeout, encoding: "utf8", maxBuffer: 2 ** 30 });
  if (!result.pid) throw new Error(`cannot run ${program}: ${result.error?.message}`);
  return result;
}

/** Runs a command to its end. A failure throws, so that it is never measured as a fast or small answer. */
export function run(command: Command): Finished {
  const result = tryRun(command);
  const { argv, statuses = [0] } = command;
  if (result.status === null || !statuses.includes(result.status)) {
    const output = result.stderr.trim() || result.stdout.slice(0, 2000).trim();
    throw new Error(`${argv[0]} ended with ${result.status ?? "a signal"}: ${output}`);
  }
  return result;
}

export function runJsonLines<T>(command: Command): T[] {
  const lines = run(command).stdout.split("\n").filter(Boolean);
  return lines.map((line) => JSON.parse(line) as T);
}
