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

/** The first group is set for the start of a turn. Inside a JSON string, these quotes would be escaped. */
const TURN_EVENT = /"hook_event_name": ?"(?:(UserPromptSubmit|BeforeAgent)|Stop|AfterAgent)"/;

runHook(async (event, deadline, dropDeadline) => {
  const client = process.argv[2] ?? "claude";
  const turn = TURN_EVENT.exec(event);
  if (!turn) return (await adapters[client]?.())?.answerHookEvent(event, deadline);
  // It keeps its own time.
  dropDeadline();
  return (await import("../../agents/turn")).answerTurnEvent(client, event, turn[1] !== undefined);
});
