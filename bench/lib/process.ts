import { spawnSync } from "node:child_process";

export interface Command {
  argv: [program: string, ...args: string[]];
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  input?: string;
}

/** Runs a command to its end. A failure throws, so that it is never measured as a fast or small answer. */
export function run({ argv: [program, ...args], ...options }: Command): { stdout: string; stderr: string } {
  const result = spawnSync(program, args, { ...options, encoding: "utf8", maxBuffer: 2 ** 30 });
  if (result.error) throw new Error(`cannot run ${program}: ${result.error.message}`);
  if (result.status !== 0) {
    throw new Error(`${program} ended with ${result.status ?? result.signal}: ${result.stderr.trim()}`);
  }
  return result;
}

export function runJsonLines<T>(command: Command): T[] {
  const lines = run(command).stdout.split("\n").filter(Boolean);
  return lines.map((line) => JSON.parse(line) as T);
}
