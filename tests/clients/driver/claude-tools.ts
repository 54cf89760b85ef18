// Claude Code's tools as script steps, and the way back from a Read result to plain lines.
import type { Conversation, ToolCall, ToolResult } from "./scripted-model";

export function read(path: string, options: { offset?: number; limit?: number; allow_large?: true } = {}) {
  return { name: "Read", input: { file_path: path, ...options } };
}

export function write(path: string, content: string): ToolCall {
  return { name: "Write", input: { file_path: path, content } };
}

export function edit(path: string, from: string, to: string): ToolCall {
  return { name: "Edit", input: { file_path: path, old_string: from, new_string: to } };
}

export const bash = (command: string): ToolCall => ({ name: "Bash", input: { command } });

export function delegate({ marker }: Conversation<unknown>): ToolCall {
  const input = { description: "Follow a script", prompt: marker, subagent_type: "general-purpose" };
  return { name: "Agent", input: { ...input, run_in_background: false } };
}

/** The numbered lines of a Read result, without their numbers. */
export function shownText({ text }: ToolResult): string {
  return Array.from(text.matchAll(/^ *\d+(?:\t(.*))?$/gm), (match) => match[1] ?? "").join("\n");
}
