// Gemini CLI's hook messages, to and from the read policy.
import { resolve } from "node:path";
import { mayBeCode } from "../languages/registry";
import {
  afterAllowedRead,
  answerCommandHook,
  type CommandEvent,
  policy,
  whereTheCommandIs,
} from "./command-hook";
import type { Call, Client, Decision, Received } from "./read-policy";

interface HookEvent extends CommandEvent {
  timestamp: string;
  tool_name?: string;
  tool_input?: { file_path?: string; start_line?: number; end_line?: number };
  tool_response?: { llmContent?: unknown; error?: unknown };
}

/** After the hook has run, the client cuts a result at 64 KiB, less a note that names a path. */
const MAX_RESULT_BYTES = 63 * 1024;
const PAGE_HEADER =
  /^\nIMPORTANT: The file content has been truncated\.\nStatus: Showing lines (\d+)-.*\n.*\n\n---.*\n/;
/** The GEMINI.md of the file's folder. The client sends it only once, so it must outlive the file's text. */
const FOLDER_CONTEXT = /\n\n--- Newly Discovered Project Context ---\n[\s\S]*\n--- End Project Context ---$/;
const ADVICE =
  "Use replace, or first read the whole file again (or those lines, with start_line and end_line).";

function clientThatSent(text: string): Client {
  return {
    // The client presents a replaced result as an error.
    notice: () =>
      "The read succeeded. This is an outline, not the file's text; the L numbers are file lines. " +
      "Read a range with start_line and end_line, or repeat this read_file for the whole file.",
    isLarge: () => false,
    tokensSent: (bytes, tokens) => Math.round(tokens * Math.min(1, Buffer.byteLength(text) / bytes)),
  };
}

function receivedIn(result: string): Received & { text: string } {
  const bytes = Buffer.from(result);
  const kept = bytes.length > MAX_RESULT_BYTES ? bytes.lastIndexOf("\n", MAX_RESULT_BYTES) : bytes.length;
  const startLine = Number(PAGE_HEADER.exec(result)?.[1] ?? 1);
  const text = bytes.subarray(0, kept).toString().replace(PAGE_HEADER, "");
  return { span: { startLine, endLine: startLine + text.split("\n").length - 1 }, text };
}

async function afterReadFile(call: Call, isPlain: boolean, result: string): Promise<Decision> {
  const received = receivedIn(result.replace(FOLDER_CONTEXT, ""));
  const { isFileText } = await import("./plugin-events");
  // A relative path may have led to another folder of the workspace.
  const page = { startLine: received.span.startLine, lines: received.text.split("\n") };
  if (!isFileText(call.path, page)) return { action: "passed" };
  const decision = await afterAllowedRead(call, isPlain, received, clientThatSent(received.text));
  if (decision.replacement) decision.replacement.text += FOLDER_CONTEXT.exec(result)?.[0] ?? "";
  return decision;
}

/** The client gives its calls no id. */
const idOf = ({ timestamp, tool_input }: HookEvent): string =>
  JSON.stringify([timestamp, tool_input?.file_path, tool_input?.start_line, tool_input?.end_line]);

function planFor(event: HookEvent, deadline: number): (() => Promise<Decision>) | undefined {
  const { hook_event_name: name, tool_name: tool, tool_input: input, tool_response: response, cwd } = event;
  if (name === "SessionStart") return async () => ({ action: "passed", context: whereTheCommandIs() });
  if (!input?.file_path || !mayBeCode(input.file_path) || response?.error) return undefined;
  const conversation = `gemini ${event.session_id}`;
  const call = {
    conversation,
    id: idOf(event),
    path: resolve(cwd, input.file_path),
    projectRoot: cwd,
    deadline,
  };
  if (tool === "write_file")
    return async () =>
      name === "BeforeTool" ? (await policy()).beforeWrite(call, ADVICE) : (await policy()).afterWrite(call);
  const result = response?.llmContent;
  if (tool !== "read_file" || typeof result !== "string") return undefined;
  return () => afterReadFile(call, (input.start_line ?? input.end_line ?? null) === null, result);
}

export const answerHookEvent = (json: string, deadline: number): Promise<string> =>
  answerCommandHook(json, deadline, { idOf, planFor });
