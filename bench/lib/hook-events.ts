// Hook input in the shape that Claude Code sends.
import { dirname, join } from "node:path";

export interface ReadCall {
  session: string;
  path: string;
  text: string;
}

function event(name: string, { session, path }: ReadCall, fields: object): string {
  return JSON.stringify({
    session_id: session,
    transcript_path: join(dirname(path), `${session}.jsonl`),
    cwd: dirname(path),
    permission_mode: "default",
    hook_event_name: name,
    tool_name: "Read",
    tool_use_id: `toolu_${session}`,
    tool_input: { file_path: path },
    ...fields,
  });
}

export const preRead = (call: ReadCall): string => event("PreToolUse", call, {});

export function postRead(call: ReadCall): string {
  const lines = call.text.split("\n").length;
  const file = { filePath: call.path, content: call.text, numLines: lines, startLine: 1, totalLines: lines };
  return event("PostToolUse", call, { tool_response: { type: "text", file } });
}
