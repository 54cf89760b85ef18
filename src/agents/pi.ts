// Pi's extension events, as hooks/pi.mjs passes them on, to and from the read policy.
import { homedir } from "node:os";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { mayBeCode } from "../languages/registry";
import { afterPage, answerPlugin, type Page, type PluginDecision } from "./plugin-events";
import { afterCompaction, afterFork, afterWrite, beforeWrite } from "./read-policy";

interface ExtensionEvent {
  type: string;
  sessionId: string;
  cwd: string;
  isFork?: boolean;
  toolName?: string;
  toolCallId?: string;
  /** Set where a script made the call. It needs the real text, which the model does not receive. */
  parentToolCallId?: string;
  input?: { path?: string; offset?: number; limit?: number };
  content?: { text?: string }[];
  isError?: boolean;
}

const PAGE_FOOTER = /\n\n\[(Showing lines \d|\d+ more lines in file).*Use offset=\d+ to continue\.\]$/;

function pageOf({ input, content = [] }: ExtensionEvent): Page {
  const result = content.map(({ text }) => text).join("\n");
  return {
    isPlain: (input?.offset ?? input?.limit ?? null) === null,
    startLine: Math.max(1, input?.offset ?? 1),
    lines: result.replace(PAGE_FOOTER, "").split("\n"),
    result,
  };
}

const expanded = (path: string): string =>
  path.startsWith("file://") ? fileURLToPath(path) : path.replace(/^~(?=\/)/, homedir);

async function decide(event: ExtensionEvent, deadline: number): Promise<PluginDecision | undefined> {
  const { type, toolName, input, cwd } = event;
  const conversation = `pi ${event.sessionId}`;
  if (type === "session_compact") return afterCompaction(conversation);
  // Going back in the session's tree may keep an outline and drop the text that followed it.
  if (type === "session_tree") afterCompaction(conversation);
  if (type === "session_tree" || event.isFork) return afterFork(conversation);
  if (!input?.path || event.parentToolCallId || event.isError) return undefined;
  const path = resolve(cwd, expanded(input.path));
  if (!mayBeCode(path)) return undefined;
  const call = { conversation, id: "", path, projectRoot: cwd, deadline };
  if (toolName === "read") return afterPage(call, pageOf(event));
  return type === "tool_call" ? beforeWrite(call) : afterWrite(call);
}

export const answerHookEvent = (json: string, deadline: number): Promise<string> =>
  answerPlugin<ExtensionEvent>(
    json,
    ({ type, sessionId, toolCallId }) => `${type} ${sessionId} ${toolCallId ?? Date.now()}`,
    (event) => decide(event, deadline),
  );
