// When a Read becomes an outline, and what follows from that. It knows no client's message format.
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { attempt, errorCode } from "../base/errors";
import { decode, readUserFile } from "../base/files";
import { fingerprint } from "../base/fingerprint";
import { formatSpan, type LineSpan, Lines, mergeSpans } from "../base/lines";
import { relativeWithin } from "../base/project";
import { type Settings, settingsFor } from "../base/settings";
import { markdownOf, outlineOf } from "../outline/outline";
import { estimateFileTokens } from "../outline/tokens";
import { Conversation, type Fact } from "./conversation";
import type { Outcome } from "./event-log";

const MAX_OUTLINE_TOKENS = 8000;
const MAX_CONTEXT_CHARACTERS = 9500;

/** What the policy needs to know of a client. */
export interface Client {
  /** The outline's first line: what it is, and how this client gets a range or the whole file. */
  notice(isLarge: boolean): string;
  /** Whether the client would page or refuse this file. */
  isLarge(bytes: number, tokens: number): boolean;
  /** How many of the file's tokens the client would have sent. */
  tokensSent(bytes: number, tokens: number): number;
  /** The client would cut a longer outline. */
  maxOutlineBytes?: number;
  /** Whether another hook may be redacting this project's reads, which a replacement would undo. */
  mayBeRedacted?(projectRoot: string): Promise<boolean>;
}

export interface Call {
  conversation: string;
  id: string;
  /** Absolute. */
  path: string;
  projectRoot: string;
  deadline: number;
}

export interface Read extends Call {
  /** No range was asked for, nor the full text of a large file. */
  isPlain: boolean;
  /** It looks like a Read that the policy limited. */
  looksLimited: boolean;
}

export interface Decision extends Outcome {
  /** Before a Read: cut it short, as its result will be replaced. */
  limit?: boolean;
  /** To go in place of the result. */
  replacement?: { text: string; startLine: number; totalLines: number };
  /** To go beside the result. */
  context?: string;
  /** Before a Write: why it is denied. */
  denial?: string;
}

interface Prepared {
  text: string;
  version: string;
  totalLines: number;
  isLimited: boolean;
  withheld: number;
  outline: number;
}
type CallNote = Prepared | "untouched";

const PASS: Decision = { action: "passed" };
const WRITE_ADVICE = "Use Edit, or first Read the whole file again (or those lines, with offset and limit).";
const UNDELIVERED =
  "ast-lens cut this Read to one line to put an outline in its place, but could not deliver the outline. " +
  "The file is longer: Read it with offset and limit.";

/** Two paths to one file share their state. */
const identity = (path: string): string => attempt(() => realpathSync.native(path)) ?? path;
const has = (facts: Fact[], kind: Fact["kind"]): boolean => facts.some((fact) => fact.kind === kind);

const fits = (text: string, { maxOutlineBytes = Infinity }: Client): boolean =>
  Buffer.byteLength(text) <= maxOutlineBytes;

/** Stands for every conversation at once. */
const anyone = (file: string): Conversation => new Conversation(file);

/** A fork inherits its parent's outlines and is not told who that was, so any conversation counts. */
function wasOutlined(facts: Fact[], file: string): boolean {
  return has(facts, "outlined") || (has(facts, "forked") && has(anyone(file).factsAbout(file), "outlined"));
}

export async function beforeRead(read: Read, client: Client): Promise<Decision> {
  const conversation = new Conversation(read.conversation);
  if (read.looksLimited) conversation.noteCall(read.id, "untouched");
  if (!read.isPlain) return PASS;
  const settings = await settingsFor(dirname(read.path));
  if (settings.hook === "off") return PASS;
  if (settings.hook === "prepend") return prepend(read, settings, conversation, client);

  const facts = conversation.factsAbout(identity(read.path));
  if (has(facts, "outlined") || has(facts, "read-whole") || has(facts, "wrote")) return PASS;
  const bytes = readUserFile(read.path);
  // No token is shorter than a byte.
  if (bytes.length < settings.minSaving) return PASS;
  const outline = await outlineOf(read.path, bytes, {
    form: "markdown",
    settings,
    filesInProcess: 1,
    deadline: read.deadline,
  });
  if ("skipped" in outline || outline.tokens >= MAX_OUTLINE_TOKENS) return PASS;
  if (outline.fileTokens - outline.tokens < settings.minSaving || Date.now() > read.deadline) return PASS;

  const isLimited = client.isLarge(bytes.length, outline.fileTokens);
  const text = `${client.notice(isLimited)}\n${markdownOf(basename(read.path), outline, settings)}`.trimEnd();
  if (!fits(text, client) || (await client.mayBeRedacted?.(read.projectRoot))) return PASS;
  const prepared: Prepared = {
    text,
    version: fingerprint(bytes),
    totalLines: outline.lines,
    isLimited,
    withheld: client.tokensSent(bytes.length, outline.fileTokens),
    outline: Math.round((outline.tokens * text.length) / outline.body.length),
  };
  try {
    conversation.noteCall(read.id, prepared);
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
    // Another copy of the hook was first. It may be one that prepends.
    if (conversation.callNote(read.id) === "untouched") return PASS;
  }
  return { action: "prepared", limit: isLimited };
}

/** The user may yet refuse this Read, so only files that are plainly the project's own are described. */
async function prepend(
  read: Read,
  settings: Settings,
  conversation: Conversation,
  client: Client,
): Promise<Decision> {
  const inProject = relativeWithin(read.projectRoot, read.path);
  if (!inProject) return PASS;
  if (identity(read.path) !== join(identity(read.projectRoot), inProject)) return PASS;
  const request = { form: "signatures", settings, filesInProcess: 1, deadline: read.deadline } as const;
  const outline = await outlineOf(read.path, readUserFile(read.path), request);
  if ("skipped" in outline || Date.now() > read.deadline) return PASS;
  const context = markdownOf(basename(read.path), outline, settings);
  if (context.length > MAX_CONTEXT_CHARACTERS || !fits(context, client)) return PASS;
  try {
    conversation.noteCall(read.id, "untouched");
  } catch (error) {
    if (errorCode(error) === "EEXIST") return PASS;
  }
  return { action: "prepended", context, outline: outline.tokens };
}

export interface Received {
  /** The lines that the client sent, or that were asked for if it sent none. */
  span: LineSpan;
  /** Undefined where the client only said that the file is unchanged. */
  text: string | undefined;
}

export function afterRead(read: Read, received: Received): Decision {
  const conversation = new Conversation(read.conversation);
  const note = conversation.callNote<CallNote>(read.id);
  if (typeof note === "object") {
    const delivered = attempt(() => deliver(read, note, conversation));
    if (delivered) return delivered;
  }
  if (read.looksLimited && note !== "untouched") return { action: "undelivered", context: UNDELIVERED };

  const file = identity(read.path);
  const bytes = readUserFile(read.path);
  const lines = new Lines(decode(bytes));
  const isReadBack = wasOutlined(conversation.factsAbout(file), file);
  if (received.text === undefined && !isReadBack) return PASS;

  const { startLine } = received.span;
  const endLine = Math.min(received.span.endLine, lines.count);
  attempt(() => {
    conversation.record(file, {
      kind: "received",
      version: fingerprint(bytes),
      totalLines: lines.count,
      startLine,
      endLine,
    });
    if (read.isPlain || (startLine === 1 && endLine === lines.count))
      conversation.record(file, { kind: "read-whole" });
  });
  if (!isReadBack) return PASS;
  const text = received.text ?? lines.slice(startLine, endLine).replaceAll("\r\n", "\n");
  // "Unchanged" would point the agent back at the outline.
  const replacement = received.text === undefined ? { text, startLine, totalLines: lines.count } : undefined;
  return { action: "read-back", readBack: estimateFileTokens(text), replacement };
}

function deliver(read: Read, prepared: Prepared, conversation: Conversation): Decision | undefined {
  // The file that the user allowed must be the one that was outlined.
  if (fingerprint(readUserFile(read.path)) !== prepared.version) return undefined;
  // Recorded first: without the record, a repeated Read would give the outline again.
  const file = identity(read.path);
  for (const recipient of [anyone(file), conversation]) recipient.record(file, { kind: "outlined" });
  const { text, totalLines, withheld, outline } = prepared;
  return { action: "replaced", replacement: { text, startLine: 1, totalLines }, withheld, outline };
}

/** The lines of one version of a file that the agent has not received. */
function unseen(facts: Fact[], version: string, totalLines: number): LineSpan[] {
  const seen = facts.flatMap((fact) => (fact.kind === "received" && fact.version === version ? [fact] : []));
  const gaps: LineSpan[] = [];
  let next = 1;
  for (const { startLine, endLine } of [
    ...mergeSpans(seen),
    { startLine: totalLines + 1, endLine: Infinity },
  ]) {
    if (startLine > next && next <= totalLines)
      gaps.push({ startLine: next, endLine: Math.min(startLine - 1, totalLines) });
    next = endLine + 1;
  }
  return gaps;
}

/** `advice` ends the denial, in the words of the client's tools. */
export async function beforeWrite(call: Call, advice: string = WRITE_ADVICE): Promise<Decision> {
  const file = identity(call.path);
  const facts = new Conversation(call.conversation).factsAbout(file);
  if (!wasOutlined(facts, file) || has(facts, "wrote") || !existsSync(call.path)) return PASS;
  if (facts.some((fact) => fact.kind === "received" && !unseen(facts, fact.version, fact.totalLines).length))
    return PASS;
  if ((await settingsFor(dirname(call.path))).hook === "off") return PASS;
  const bytes = readUserFile(call.path);
  const gaps = unseen(facts, fingerprint(bytes), new Lines(decode(bytes)).count);
  if (!gaps.length) return PASS;
  const denial =
    `You received an outline of this file, and not ${gaps.slice(0, 10).map(formatSpan).join(", ")}` +
    `${gaps.length > 10 ? " and more" : ""}, which a Write would destroy. ` +
    advice;
  return { action: "denied", denial };
}

export function afterWrite(call: Call): Decision {
  new Conversation(call.conversation).record(identity(call.path), { kind: "wrote" });
  return PASS;
}

export function afterFork(conversation: string): Decision {
  new Conversation(conversation).record("", { kind: "forked" });
  return PASS;
}

export function afterCompaction(conversation: string): Decision {
  new Conversation(conversation).forget();
  return { action: "reset" };
}
