import { answerHookEvent } from "../../agents/claude";
import { runHook } from "../hook-process";

type Adapter = { answerHookEvent: typeof answerHookEvent };

/** By the hook's argument. Without one the client is Claude Code, which loads no further file. */
const adapters: Record<string, () => Promise<Adapter>> = {
  claude: async () => ({ answerHookEvent }),
  codex: () => import("../../agents/codex"),
  gemini: () => import("../../agents/gemini"),
  opencode: () => import("../../agents/opencode"),
  pi: () => import("../../agents/pi"),
};

runHook(async (event, deadline) =>
  (await adapters[process.argv[2] ?? "claude"]?.())?.answerHookEvent(event, deadline),
);
