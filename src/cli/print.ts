import { writeSync } from "node:fs";
import { errorCode } from "../base/errors";
import { printable } from "../base/text";
import type { Result } from "../commands/command";

/** Writes to the descriptor itself, because setting up `process.stdout` takes milliseconds. */
export function write(descriptor: 1 | 2, text: string): void {
  let rest = Buffer.from(text);
  try {
    while (rest.length) rest = rest.subarray(writeSync(descriptor, rest));
  } catch (error) {
    if (errorCode(error) === "EAGAIN")
      (descriptor === 1 ? process.stdout : process.stderr).on("error", () => {}).write(rest);
    else if (errorCode(error) !== "EPIPE") throw error;
  }
}

export function print({ output, messages = [], exitCode = 0 }: Result): void {
  write(1, output);
  write(2, messages.map((message) => `ast-lens: ${printable(message)}\n`).join(""));
  process.exitCode = exitCode;
}
