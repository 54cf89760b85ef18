// Codex's hook messages, to and from the read policy. It has no read tool: it reads with shell commands.
import { resolve } from "node:path";
import { attempt } from "../base/errors";
import { decode, readUserFile } from "../base/files";
import { Lines } from "../base/lines";
import { withLf } from "../base/text";
import { mayBeCode } from "../languages/registry";
import {
  afterAllowedRead,
  answerCommandHook,
  type CommandEvent,
  policy,
  whereTheCommandIs,
} from "./command-hook";
import type { Call, Client, Decision, Received } from "./read-policy";
import { overwritesIn, readsIn, type ShellRead } from "./shell-reads";

interface HookEvent extends CommandEvent {
  agent_id?: string;
  source?: string;
  tool_use_id?: string;
  tool_input?: { command?: string };
  tool_response?: string;
}

/** The client cuts the middle out of a hook's longer answer. */
const MAX_ANSWER_BYTES = 10_000;
/** Likewise out of a command's output. */
const MAX_OUTPUT_TOKENS = 10_000;
const BEFORE_THE_CUT = /^Warning: truncated output.*\n.*\n\n([\s\S]*?)…\d+ \w+ truncated…/;
const ADVICE = "Patch it with Update File, or first print those lines with sed -n 'FIRST,LASTp' FILE.";

const codex: Client = {
  // In a script, the client presents a replaced result as an error.
  notice: () =>
    "The command succeeded. This is an outline, not the file's text; the L numbers are file lines. " +
    "Print a range with sed -n 'FIRST,LASTp' FILE, or repeat this command for the whole file.",
  isLarge: () => false,
  tokensSent: (_bytes, tokens) => Math.min(tokens, MAX_OUTPUT_TOKENS),
  maxOutlineBytes: MAX_ANSWER_BYTES,
};

const normalised = (text: string): string => withLf(text.replace(/^\ufeff/, ""));

/** The hook is told no exit code, so only the file's text in the output shows that the read was allowed. */
function receivedIn(output: string, path: string, { span, isNumbered }: ShellRead): Received | undefined {
  const lines = new Lines(normalised(decode(readUserFile(path))));
  const { startLine, endLine } = span ?? { startLine: 1, endLine: lines.count };
  const wanted = lines.slice(startLine, endLine);
  const printed = (text: string): string =>
    normalised(isNumbered ? text.replace(/^ *\d+\t\ufeff?/gm, "") : text);
  const head = printed(BEFORE_THE_CUT.exec(output)?.[1] ?? "");
  const text = printed(output).includes(wanted) ? wanted : head.slice(0, head.lastIndexOf("\n") + 1);
  if (!text || !wanted.startsWith(text)) return undefined;
  return { span: { startLine, endLine: startLine + new Lines(text).count - 1 }, text };
}

type CallFor = (file: string) => Call;

async function afterReads(
  reads: ShellRead[],
  isAlone: boolean,
  output: string,
  callFor: CallFor,
): Promise<Decision> {
  let outcome: Decision = { action: "passed" };
  for (const read of reads) {
    const call = callFor(read.file);
    const received = attempt(() => receivedIn(output, call.path, read));
    const decision = received && (await afterAllowedRead(call, isAlone && !read.span, received, codex));
    if (decision && decision.action !== "passed")
      outcome = { ...decision, readBack: decision.readBack && decision.readBack + (outcome.readBack ?? 0) };
  }
  return outcome;
}

async function aroundWrites(files: string[], isBefore: boolean, callFor: CallFor): Promise<Decision> {
  const { beforeWrite, afterWrite } = await policy();
  for (const file of files) {
    const decision = isBefore ? await beforeWrite(callFor(file), ADVICE) : afterWrite(callFor(file));
    if (decision.denial) return { ...decision, denial: `${file}: ${decision.denial}` };
  }
  return { action: "passed" };
}

async function atSessionStart({ source }: HookEvent, conversation: string): Promise<Decision> {
  const context = whereTheCommandIs();
  if (source === "compact") return { ...(await policy()).afterCompaction(conversation), context };
  if (source === "fork") (await policy()).afterFork(conversation);
  return { action: "passed", context };
}

/** A session starts again after each compaction, and its events hold nothing to tell those apart. */
const idOf = ({ tool_use_id }: HookEvent): string => tool_use_id ?? `${process.pid} ${performance.now()}`;

function planFor(event: HookEvent, deadline: number): (() => Promise<Decision>) | undefined {
  const { hook_event_name: name, tool_response: output, cwd } = event;
  const conversation = JSON.stringify(["codex", event.session_id, event.agent_id]);
  if (name === "SessionStart") return () => atSessionStart(event, conversation);
  const command = event.tool_input?.command ?? "";
  const callFor: CallFor = (file) => ({
    conversation,
    id: idOf(event),
    path: resolve(cwd, file),
    projectRoot: cwd,
    deadline,
  });
  const overwritten = overwritesIn(command).filter(mayBeCode);
  if (overwritten.length) return () => aroundWrites(overwritten, name === "PreToolUse", callFor);
  const { reads, isAlone } = readsIn(command);
  const ofCode = reads.filter(({ file }) => mayBeCode(file));
  return output && ofCode.length ? () => afterReads(ofCode, isAlone, output, callFor) : undefined;
}

export const answerHookEvent = (json: string, deadline: number): Promise<string> =>
  answerCommandHook(json, deadline, { idOf, planFor });
