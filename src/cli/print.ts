import { writeSync } from "node:fs";
import { errorCode } from "../base/errors";
import { printable } from "../base/text";
import type { Result } from "../commands/command";

/** Writes to the descriptor itself, because setting up `process.stdout` takes milliseconds. */
async function write(descriptor: 1 | 2, text: string): Promise<void> {
  let rest = Buffer.from(text);
  try {
    while (rest.length) rest = rest.subarray(writeSync(descriptor, rest));
  } catch (error) {
    if (errorCode(error) === "EPIPE") return;
    if (errorCode(error) !== "EAGAIN") throw error;
    const stream = descriptor === 1 ? process.stdout : process.stderr;
    await new Promise((done) => stream.on("error", done).write(rest, done));
  }
}

export async function printAndExit({ output, messages = [], exitCode = 0, signal }: Result): Promise<never> {
  await write(1, output);
  await write(2, messages.map((message) => `ast-lens: ${printable(message)}\n`).join(""));
  if (signal) {
    // Node ignores or handles a few signals. For those the exit code is the one that a shell would give.
    if (signal !== "SIGUSR1") process.kill(process.pid, signal);
    process.exit(128 + process.getBuiltinModule("node:os").constants.signals[signal]);
  }
  // Quicker than letting Node take its heap apart.
  process.exit(exitCode);
}
