// The hook at the start and the end of an agent's turn. It sends the agent back if the turn has added errors.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { packageRoot } from "../base/folders";
import { TURN_CHECK_SECONDS } from "../base/hook-modes";
import { hasChanged, noteTurnStart, takeTurnStart } from "./turn-start";

export interface TurnEvent {
  hook_event_name: string;
  session_id: string;
  cwd: string;
  stop_hook_active?: boolean;
}

/** Claude Code, Codex and Gemini CLI take the same answer, and Pi's extension passes it on. */
function answerAtEnd(conversation: string, wasSentBack: boolean): object | undefined {
  const start = takeTurnStart(conversation);
  if (!start || wasSentBack || !hasChanged(start)) return undefined;
  const seconds = Math.min(Number(process.env.AST_LENS_TIMEOUT) || Infinity, TURN_CHECK_SECONDS);
  // In a process of its own, which can be ended whatever it is doing.
  const { status, stdout, stderr, signal } = spawnSync(
    process.execPath,
    [join(packageRoot, "dist/js/ast-lens.js"), "--judge-turn"],
    {
      input: JSON.stringify(start),
      env: { ...process.env, AST_LENS_TIMEOUT: undefined },
      encoding: "utf8",
      timeout: Math.ceil(seconds * 1000),
      killSignal: "SIGKILL",
    },
  );
  if (status === 0) return stdout ? { decision: "block", reason: stdout } : undefined;
  const cause = signal ? `ast-lens: gave up after ${seconds} s` : stderr.split("\n")[0];
  return { systemMessage: `${cause}, so this turn's edits were not checked` };
}

/** The text for stdout. It is empty if there is nothing to say, and after any failure. */
export function answerTurnEvent(client: string, json: string, isStart: boolean): string {
  try {
    const event: TurnEvent = JSON.parse(json);
    if (!event.session_id || process.env.AST_LENS_TURN_CHECK === "off") return "";
    const conversation = `${client} ${event.session_id}`;
    if (isStart) noteTurnStart(conversation, event.cwd);
    const answer = isStart ? undefined : answerAtEnd(conversation, event.stop_hook_active === true);
    return answer ? JSON.stringify(answer) : "";
  } catch {
    return "";
  }
}
