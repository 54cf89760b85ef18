// Where each client's after-tool event holds a shell command's output, and how the hook replaces it.
import { resolve } from "node:path";
import { competingHook } from "./claude-hooks";
import { commandRecord } from "./codex-transcript";
import { readsIn } from "./shell-reads";
import { type ShellClient, savedOutput } from "./shell-results";

interface CommandEvent<Response> {
  session_id: string;
  cwd: string;
  tool_use_id?: string;
  timestamp?: string;
  transcript_path: string;
  tool_input: { command: string; dir_path?: string };
  tool_response: Response;
}

interface BashResponse {
  stdout: string;
  interrupted?: boolean;
  isImage?: boolean;
  backgroundTaskId?: string;
  persistedOutputPath?: string;
  persistedOutputSize?: number;
}

/** A failed command fires another event, whose result no hook can replace. */
const claude: ShellClient<CommandEvent<BashResponse>> = {
  maxBytes: 29_000,
  resultOf({ session_id, tool_use_id, cwd, tool_input: { command }, tool_response }) {
    // With the path left in, the client would present the new text as a preview of that file.
    const { persistedOutputPath: path, persistedOutputSize: bytes, ...response } = tool_response;
    if (response.interrupted || response.isImage || response.backgroundTaskId) return undefined;
    if (competingHook("Bash", process.env.CLAUDE_PROJECT_DIR || cwd)) return undefined;
    return {
      id: `${session_id} ${tool_use_id}`,
      command,
      cwd,
      shown: response.stdout,
      ...(path && { whole: () => savedOutput(path, response.stdout, bytes), sentCharacters: 2000 }),
      answer: (stdout) => ({
        hookSpecificOutput: { hookEventName: "PostToolUse", updatedToolOutput: { ...response, stdout } },
      }),
    };
  },
};

const CODEX_CUT = /^Warning: truncated output.*\nTotal output lines: (\d+)\n/;

/** The answer replaces the exit code too, and only the transcript tells that. */
const codex: ShellClient<CommandEvent<string>> = {
  maxBytes: 9900,
  async resultOf({ session_id, tool_use_id = "", cwd, transcript_path, tool_input, tool_response: shown }) {
    const { command } = tool_input;
    // The Read hook answers these, and counts their lines as received.
    if (readsIn(command).reads.length) return undefined;
    const record = await commandRecord(transcript_path, tool_use_id, shown);
    if (!record) return undefined;
    const { output, exitCode } = record;
    const lines = Number(CODEX_CUT.exec(shown)?.[1]);
    // A command that went on in the background shows only its last part, and the transcript has a limit too.
    const isWhole = lines ? output.replace(/\n$/, "").split("\n").length === lines : output === shown;
    return {
      id: `${session_id} ${tool_use_id}`,
      command,
      cwd,
      shown,
      whole: () => (isWhole ? output : undefined),
      answer: (text) => ({
        decision: "block",
        reason: `Process exited with code ${exitCode}\nOutput:\n${text}`,
      }),
    };
  },
};

/** A command that was cancelled or moved to the background has another form. */
const GEMINI_RESULT =
  /^(<untrusted_context>\nOutput: )(.*?)((?:\nExit Code: \d+)?\nProcess Group PGID: \d+\n<\/untrusted_context>)$/s;
const GEMINI_NOT_WHOLE = /^(Signal: \w+$|Background PIDs: |\[GEMINI_CLI_WARNING: Output truncated)/m;

const gemini: ShellClient<CommandEvent<{ llmContent: string; error?: unknown }>> = {
  maxBytes: 39_000,
  resultOf({ session_id, timestamp, cwd, tool_input: { command, dir_path = "" }, tool_response }) {
    const [, opening, shown, closing = ""] = GEMINI_RESULT.exec(tool_response.llmContent) ?? [];
    if (!shown || tool_response.error || GEMINI_NOT_WHOLE.test(shown)) return undefined;
    // The client presents a replaced result as an error.
    const outcome = `The command ${closing.includes("Exit Code") ? "failed" : "succeeded"}.`;
    return {
      id: `${session_id} ${timestamp} ${closing}`,
      command,
      cwd: resolve(cwd, dir_path),
      shown,
      sentCharacters: 40_000,
      answer(text) {
        // Taking colour codes out could put a closing tag together.
        const inert = text.replace(/<(?=\/untrusted_context)/gi, "&lt;");
        return { decision: "block", reason: `${outcome}\n${opening}${inert}${closing}` };
      },
    };
  },
};

interface OpenCodeEvent {
  sessionID: string;
  callID: string;
  directory: string;
  args: { command: string; workdir?: string };
  output: string;
  /** An interrupted command has no exit code. */
  metadata: { exit?: number | null; truncated?: boolean; outputPath?: string };
}

const OPENCODE_CUT = /^\.\.\.output truncated\.\.\.\n\nFull output saved to: .*\n\n/;
/** Both plugins' clients send this much of an output. */
const PLUGIN_BYTES = 50 * 1024;

const opencode: ShellClient<OpenCodeEvent> = {
  maxBytes: PLUGIN_BYTES,
  isChained: true,
  resultOf({ sessionID, callID, directory, args, output, metadata: { exit, truncated, outputPath = "" } }) {
    if (typeof exit !== "number") return undefined;
    const shown = output.replace(OPENCODE_CUT, "");
    return {
      id: `${sessionID} ${callID}`,
      command: args.command,
      cwd: resolve(directory, args.workdir ?? ""),
      shown,
      whole: truncated ? () => savedOutput(outputPath, shown) : undefined,
      answer: (text) => ({ text }),
    };
  },
};

interface PiEvent {
  sessionId: string;
  toolCallId: string;
  /** Set where a script made the call. */
  parentToolCallId?: string;
  cwd: string;
  input: { command: string };
  content: { text?: string }[];
  details?: { fullOutputPath?: string };
  isError?: boolean;
}

const PI_STATUS = /\n\nCommand exited with code \d+$/;
const PI_CUT = /\n\n\[Showing .* Full output: .*\]$/;

const pi: ShellClient<PiEvent> = {
  maxBytes: PLUGIN_BYTES,
  isChained: true,
  resultOf({ sessionId, toolCallId, parentToolCallId, cwd, input, content, details, isError }) {
    const result = content.length === 1 ? content[0]?.text : undefined;
    const status = isError ? PI_STATUS.exec(result ?? "")?.[0] : "";
    // An error with no exit code is a timeout or an abort.
    if (!result || status === undefined || parentToolCallId) return undefined;
    const output = result.slice(0, result.length - status.length);
    const shown = output.replace(PI_CUT, "");
    return {
      id: `${sessionId} ${toolCallId}`,
      command: input.command,
      cwd,
      shown,
      whole: shown === output ? undefined : () => savedOutput(details?.fullOutputPath ?? "", shown),
      answer: (text) => ({ text: text + status }),
    };
  },
};

export const shellClients: Record<string, ShellClient<never>> = { claude, codex, gemini, opencode, pi };
