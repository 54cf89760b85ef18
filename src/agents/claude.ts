// Claude Code's hook messages, to and from the read policy.
import { appendFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { attempt } from "../base/errors";
import { packageRoot } from "../base/folders";
import { literal } from "../base/shell-words";
import { mayBeCode } from "../languages/registry";
import { logEvent } from "./event-log";
import type { Client, Decision, Received } from "./read-policy";

interface HookEvent {
  hook_event_name: string;
  session_id: string;
  agent_id?: string;
  cwd?: string;
  source?: string;
  tool_name?: string;
  tool_use_id?: string;
  tool_input?: { file_path?: string; offset?: number; limit?: number; allow_large?: boolean };
  tool_response?: {
    type?: string;
    file?: {
      filePath?: string;
      content: string;
      startLine: number;
      numLines: number;
      truncatedByTokenCap?: boolean;
    };
  };
}

/** The client refuses larger files. */
const MAX_READ_BYTES = 256 * 1024;
/** The client counts more tokens than the estimate does: its tokenizer differs, and it numbers the lines. */
const CLIENT_TOKENS_PER_ESTIMATED = 1.3;
const LIMITED = { offset: 1, limit: 1 };

const tokenCap = (): number => Number(process.env.CLAUDE_CODE_FILE_READ_MAX_OUTPUT_TOKENS) || 25_000;

const claudeCode: Client = {
  notice: (isLarge) =>
    "This is an outline, not the file's text; only the L numbers are file lines. " +
    `Read a range with offset and limit, or repeat this Read for ${isLarge ? "as much as one Read gives of " : ""}the whole file.`,
  isLarge: (bytes, tokens) => bytes > MAX_READ_BYTES || tokens * CLIENT_TOKENS_PER_ESTIMATED > tokenCap(),
  tokensSent: (bytes, tokens) => (bytes > MAX_READ_BYTES ? 0 : Math.min(tokens, tokenCap())),
  mayBeRedacted: async (root) => (await import("./claude-hooks")).competingHook("Read", root) !== undefined,
};

function receivedBy({ tool_input: input, tool_response: response }: HookEvent): Received | undefined {
  const file = response?.type === "text" ? response.file : undefined;
  if (!file && response?.type !== "file_unchanged") return undefined;
  const startLine = Math.max(1, Number(file?.startLine ?? input?.offset ?? 1));
  const endLine = startLine + Number(file?.numLines ?? input?.limit ?? Infinity) - 1;
  return { span: { startLine, endLine }, text: file?.content };
}

/** The skills say `ast-lens`, so the agent's shell must find it. Going last, it shadows no other `op`. */
function putOnShellPath(): void {
  const file = process.env.CLAUDE_ENV_FILE;
  if (file) appendFileSync(file, `export PATH="$PATH":${literal(join(packageRoot, "bin"))}\n`);
}

async function decide(event: HookEvent, deadline: number): Promise<Decision | undefined> {
  const { hook_event_name: name, tool_name: tool, tool_input: input, tool_use_id: id } = event;
  const conversation = JSON.stringify([event.session_id, event.agent_id]);
  if (name === "SessionStart") attempt(putOnShellPath);
  if (name === "SessionStart" && event.source === "compact")
    return (await import("./read-policy")).afterCompaction(conversation);
  if (name === "SessionStart" && event.source === "fork")
    return (await import("./read-policy")).afterFork(conversation);
  if (!id || !input?.file_path || !mayBeCode(input.file_path) || (tool !== "Read" && tool !== "Write"))
    return undefined;

  const policy = await import("./read-policy");
  const cwd = event.cwd ?? process.cwd();
  const projectRoot = process.env.CLAUDE_PROJECT_DIR || cwd;
  const call = { conversation, id, path: resolve(cwd, input.file_path), projectRoot, deadline };
  const read = {
    ...call,
    isPlain: (input.offset ?? input.limit ?? null) === null && !input.allow_large,
    looksLimited: input.offset === LIMITED.offset && input.limit === LIMITED.limit,
  };
  if (name === "PreToolUse")
    return tool === "Read" ? policy.beforeRead(read, claudeCode) : policy.beforeWrite(call);
  if (name !== "PostToolUse") return undefined;
  if (tool === "Write") return policy.afterWrite(call);
  const received = receivedBy(event);
  return received && policy.afterRead(read, received);
}

function outputFor(
  event: HookEvent,
  { action, limit, replacement, context, denial }: Decision,
): object | undefined {
  if (limit) return { updatedInput: { ...event.tool_input, ...LIMITED } };
  if (denial) return { permissionDecision: "deny", permissionDecisionReason: denial };
  if (context) return { additionalContext: context };
  if (!replacement) return undefined;
  const original = event.tool_response?.file;
  const { text, startLine, totalLines } = replacement;
  // The client's own notice of a partial view survives the replacement.
  const isPaged = action === "replaced" && original?.truncatedByTokenCap;
  const content = isPaged
    ? `${text}\n\nThis outline covers the whole file, whatever a notice of a partial view says.`
    : text;
  const filePath = original?.filePath ?? event.tool_input?.file_path;
  const file = { filePath, content, numLines: content.split("\n").length, startLine, totalLines };
  return { updatedToolOutput: { type: "text", file } };
}

/** The text for stdout. It is empty for an event of no use, and after any failure. */
export async function answerHookEvent(json: string, deadline: number): Promise<string> {
  try {
    const event: HookEvent = JSON.parse(json);
    const hookEventName = event.hook_event_name;
    if (!hookEventName || !event.session_id) return "";
    const decision = (await decide(event, deadline).catch(() => undefined)) ?? { action: "passed" };
    const id = `${hookEventName} ${event.session_id} ${event.tool_use_id ?? Date.now()}`;
    logEvent(id, decision);
    const output = outputFor(event, decision);
    return output ? JSON.stringify({ hookSpecificOutput: { hookEventName, ...output } }) : "";
  } catch {
    return "";
  }
}
