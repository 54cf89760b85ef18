// Shortens the result of an agent's shell command, once it has run. It knows no client's message format.
import { readFileSync, statSync } from "node:fs";
import { estimateFileTokens } from "../outline/tokens";
import { shortenText } from "../shell/shorten-text";
import { claimEvent } from "./conversation";
import { logEvent } from "./event-log";

/** A command that ran to its end. */
interface ShellResult {
  /** The same in every copy of the hook that sees this result. */
  id: string;
  command: string;
  cwd: string;
  /** The output in the result, without the client's own notes. */
  shown: string;
  /** All the output, where the client has cut it. Undefined from this leaves the result alone. */
  whole?(): string | undefined;
  /** How much of the output the model would get, where that is less than `shown`. */
  sentCharacters?: number;
  /** The hook's answer, which puts this text in the output's place. */
  answer(text: string): object;
}

export interface ShellClient<Event> {
  /** Undefined for a result that must stay as it is. */
  resultOf(event: Event): ShellResult | undefined | Promise<ShellResult | undefined>;
  /** The client would cut a longer answer, and lose failures or call it the whole output. */
  maxBytes: number;
  /** Each copy of the hook gets the result as the one before left it. Otherwise all get the original. */
  isChained?: boolean;
}

/** More could not be shortened within the hook's time. */
const MAX_SAVED_BYTES = 16 * 1024 * 1024;
const ALREADY_SHORTENED = /^\[ast-lens .*\bast-lens log \w+/m;

/** The client's own copy of an output. It lacks `shown` if it is unfinished, or a plugin redacted the result. */
export function savedOutput(path: string, shown: string, bytes?: number): string | undefined {
  const { size } = statSync(path);
  if (size > MAX_SAVED_BYTES || size !== (bytes ?? size)) return undefined;
  const whole = readFileSync(path, "utf8");
  // The cut may have split a character.
  return whole.includes(shown.trim().replace(/^\ufffd+|\ufffd+$/g, "")) ? whole : undefined;
}

/** The text for stdout. It is empty for a result that stays, and after any failure. */
export async function answerShellEvent<Event>(json: string, client: ShellClient<Event>): Promise<string> {
  try {
    const result = await client.resultOf(JSON.parse(json));
    if (!result || ALREADY_SHORTENED.test(result.shown)) return "";
    const whole = result.whole ? result.whole() : result.shown;
    const text = whole && (await shortenText(result.command, result.cwd, whole));
    if (!text || Buffer.byteLength(text) > client.maxBytes) return "";
    const id = `shell ${result.id}`;
    if (!client.isChained) claimEvent(id);
    const sent = result.shown.slice(0, result.sentCharacters);
    logEvent(id, { action: "shortened", cut: estimateFileTokens(sent) - estimateFileTokens(text) });
    return JSON.stringify(result.answer(text.trimEnd()));
  } catch {
    return "";
  }
}
