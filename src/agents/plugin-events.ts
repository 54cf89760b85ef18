// The read policy for clients whose plugin can swap a tool's result, and whose read pages a large file
// instead of refusing it. So nothing is done before a read: the outline is made once the client has allowed it.
import { randomUUID } from "node:crypto";
import { readUserFile } from "../base/files";
import { logEvent } from "./event-log";
import { afterRead, beforeRead, type Call, type Client, type Decision } from "./read-policy";

/** Both clients page at these. */
const PAGE_BYTES = 50 * 1024;
/** OpenCode cuts a line here. */
const COMPARED_CHARACTERS = 2000;

const pagingClient: Client = {
  notice: () =>
    "This is an outline, not the file's text; the L numbers are file lines. " +
    "Read a range with offset and limit, or repeat this read for the whole file.",
  isLarge: () => false,
  tokensSent: (bytes, tokens) => Math.round(tokens * Math.min(1, PAGE_BYTES / bytes)),
};

type FileCall = Omit<Call, "id">;

/** What a read gave. */
export interface Page {
  isPlain: boolean;
  startLine: number;
  lines: string[];
  /** The whole result. */
  result: string;
  /** What the client added that must outlive the file's text. */
  appendix?: string;
}

export interface PluginDecision extends Decision {
  /** The new result. */
  text?: string;
}

/** Another plugin may have redacted the text, or read it on another machine, or be a second copy of ours. */
export function isFileText(path: string, { startLine, lines }: Pick<Page, "startLine" | "lines">): boolean {
  const onDisk = readUserFile(path).toString().split("\n");
  const start = (line = ""): string => line.replace(/^\ufeff|\r$/g, "").slice(0, COMPARED_CHARACTERS - 1);
  return lines.every((line, index) => start(line) === start(onDisk[startLine - 1 + index]));
}

export async function afterPage(call: FileCall, page: Page): Promise<PluginDecision | undefined> {
  if (!isFileText(call.path, page)) return undefined;
  const { isPlain, startLine, lines } = page;
  // Not the client's id, which some providers repeat.
  const read = { ...call, id: randomUUID(), isPlain, looksLimited: false };
  const before = await beforeRead(read, pagingClient);
  const span = { startLine, endLine: startLine + lines.length - 1 };
  const after = afterRead(read, { span, text: lines.join("\n") });
  if (before.context) return { ...before, text: `${before.context}\n${page.result}` };
  return { ...after, text: after.replacement && after.replacement.text + (page.appendix ?? "") };
}

/** The text for stdout. It is empty for an event of no use, and after any failure. */
export async function answerPlugin<Event>(
  json: string,
  idOf: (event: Event) => string,
  decide: (event: Event) => Promise<PluginDecision | undefined>,
): Promise<string> {
  try {
    const event: Event = JSON.parse(json);
    const decision = (await decide(event).catch(() => undefined)) ?? { action: "passed" };
    logEvent(idOf(event), decision);
    const { text, denial } = decision;
    return text || denial ? JSON.stringify({ text, denial }) : "";
  } catch {
    return "";
  }
}
