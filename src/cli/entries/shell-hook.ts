// A bundle of its own, so that the Read hook loads none of it.
import { Worker } from "node:worker_threads";
import { shellClients } from "../../agents/shell-clients";
import { answerShellEvent } from "../../agents/shell-results";
import { SHORT_BYTES } from "../../shell/short";
import { runHook } from "../hook-process";

const client = shellClients[process.argv[2] ?? ""];

/** Shortening does not yield to a timer, and a project's filter may take for ever. */
function endFromAnotherThread(deadline: number): void {
  new Worker(`setTimeout(() => process.kill(process.pid, "SIGKILL"), ${deadline} - Date.now())`, {
    eval: true,
  });
}

runHook(async (event, deadline) => {
  if (Buffer.byteLength(event) > SHORT_BYTES) endFromAnotherThread(deadline);
  return client && answerShellEvent(event, client);
});
