import { readFile } from "node:fs";
import { answerHookEvent } from "../../agents/claude";
import { printAndExit } from "../print";

type Adapter = { answerHookEvent: typeof answerHookEvent };

/** By the hook's argument. Without one the client is Claude Code, which loads no further file. */
const adapters: Record<string, () => Promise<Adapter>> = {
  claude: async () => ({ answerHookEvent }),
  codex: () => import("../../agents/codex"),
  gemini: () => import("../../agents/gemini"),
  opencode: () => import("../../agents/opencode"),
  pi: () => import("../../agents/pi"),
};

const TIME_LIMIT_MS = 2000;
const deadline = Date.now() + TIME_LIMIT_MS;

// A plain exit would wait for a read of stdin that may never end. The shell script turns this into exit 0.
setTimeout(() => process.kill(process.pid, "SIGKILL"), TIME_LIMIT_MS);

readFile(0, "utf8", async (_error, event = "") => {
  const adapter = await adapters[process.argv[2] ?? "claude"]?.();
  await printAndExit({ output: (await adapter?.answerHookEvent(event, deadline)) ?? "" });
});
