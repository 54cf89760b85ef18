import { spawn } from "node:child_process";
import { once } from "node:events";
import { text as readAll } from "node:stream/consumers";

const GIVE_UP_MS = 150_000;

/** Resolves to stdout, and rejects with all the output unless the program exits 0. `env` is all that it sees. */
export async function runToEnd(
  program: string,
  args: string[],
  cwd: string,
  env: NodeJS.ProcessEnv,
): Promise<string> {
  const child = spawn(program, args, {
    cwd,
    env,
    stdio: ["ignore", "pipe", "pipe"],
    timeout: GIVE_UP_MS,
    killSignal: "SIGKILL",
  });
  const [[code, signal], stdout, stderr] = await Promise.all([
    once(child, "close"),
    readAll(child.stdout),
    readAll(child.stderr),
  ]);
  if (code !== 0)
    throw new Error(`${program} ${args.join(" ")} ended with ${signal ?? code}:\n${stdout}${stderr}`);
  return stdout;
}
