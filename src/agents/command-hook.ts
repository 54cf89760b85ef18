// The read policy for clients that run a command after each tool, and let it block the result with a text.
// Nothing is done before a read: the outline is made once the client has allowed it.
import { join } from "node:path";
import { packageRoot } from "../base/folders";
import { findTools } from "../base/processes";
import { quote } from "../base/shell-words";
import { claimEvent } from "./conversation";
import { logEvent } from "./event-log";
import type { Call, Client, Decision, Received } from "./read-policy";

export interface CommandEvent {
  hook_event_name: string;
  session_id: string;
  cwd: string;
}

interface CommandClient<Event> {
  /** The same in every copy of the hook that sees this event. */
  idOf(event: Event): string;
  /** Undefined for an event of no use. Whatever is slow waits for the returned function. */
  planFor(event: Event, deadline: number): (() => Promise<Decision>) | undefined;
}

export const policy = (): Promise<typeof import("./read-policy")> => import("./read-policy");

export async function afterAllowedRead(
  call: Call,
  isPlain: boolean,
  received: Received,
  client: Client,
): Promise<Decision> {
  const { beforeRead, afterRead } = await policy();
  const read = { ...call, isPlain, looksLimited: false };
  const before = await beforeRead(read, client);
  const after = afterRead(read, received);
  return before.context ? before : after;
}

/** The skills say `ast-lens`, and a hook cannot change the PATH of these clients' shells. */
export function whereTheCommandIs(): string | undefined {
  if (findTools("ast-lens").length) return undefined;
  return `ast-lens is not on PATH. Where a skill says \`ast-lens\`, run ${quote(join(packageRoot, "bin", "ast-lens"))}`;
}

/** The text for stdout. It is empty for an event of no use, and after any failure. */
export async function answerCommandHook<Event extends CommandEvent>(
  json: string,
  deadline: number,
  client: CommandClient<Event>,
): Promise<string> {
  try {
    const event: Event = JSON.parse(json);
    const decide = event.session_id && client.planFor(event, deadline);
    if (!decide) return "";
    const hookEventName = event.hook_event_name;
    const id = `${hookEventName} ${event.session_id} ${client.idOf(event)}`;
    // The client would join the answers of the user's hook and the project's, so the second one throws here.
    // A write is guarded even where nothing can be recorded.
    if (!/^(Pre|Before)/.test(hookEventName)) claimEvent(id);
    const decision = await decide();
    logEvent(id, decision);
    const { replacement, denial, context } = decision;
    const reason = denial ?? replacement?.text;
    if (reason) return JSON.stringify({ decision: "block", reason });
    return context
      ? JSON.stringify({ hookSpecificOutput: { hookEventName, additionalContext: context } })
      : "";
  } catch {
    return "";
  }
}
