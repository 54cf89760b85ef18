import { readFile } from "node:fs";
import { printAndExit } from "./print";

const TIME_LIMIT_MS = 2000;

/** Prints the answer to the event on stdin, or nothing once the time is up. */
export function runHook(
  answer: (event: string, deadline: number, dropDeadline: () => void) => Promise<string | undefined>,
): void {
  const deadline = Date.now() + TIME_LIMIT_MS;
  // A plain exit would wait for a read of stdin that may never end. The shell script turns this into exit 0.
  const timer = setTimeout(() => process.kill(process.pid, "SIGKILL"), TIME_LIMIT_MS);
  readFile(0, "utf8", async (_error, event = "") => {
    await printAndExit({ output: (await answer(event, deadline, () => clearTimeout(timer))) ?? "" });
  });
}
