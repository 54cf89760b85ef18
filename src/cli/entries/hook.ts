import { readFile } from "node:fs";
import { answerHookEvent } from "../../agents/claude";
import { printAndExit } from "../print";

const TIME_LIMIT_MS = 2000;
const deadline = Date.now() + TIME_LIMIT_MS;

// A plain exit would wait for a read of stdin that may never end. The shell script turns this into exit 0.
setTimeout(() => process.kill(process.pid, "SIGKILL"), TIME_LIMIT_MS);

readFile(0, "utf8", async (_error, event = "") => {
  await printAndExit({ output: await answerHookEvent(event, deadline) });
});
