// File text is untrusted: everything of it that an outline shows passes through here.
import { printable } from "../base/text";

export const MAX_ITEM_LENGTH = 240;
const INSTRUCTION = /ignore\s+(all\s+)?previous/i;
const ROLE_MARKER =
  /SYSTEM:|ASSISTANT:|USER:|Human:|Assistant:|<\|im_(start|end)\|>|<\/?s>|\[\/?INST\]|<\/?system-reminder>/;

const PLAIN = /^#?[\w$@./\xc0-\uffff](?:[\w$@./:#\xc0-\uffff()[\]{}*-]|, )*$/;
const MARKUP = /\]\(|^\d+[.)]|^_{3,}$/;

/** One visible line of limited length. */
export function clean(text: string): string {
  const line = printable(text);
  if (line.length <= MAX_ITEM_LENGTH) return line;
  return `${line.slice(0, MAX_ITEM_LENGTH - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** Marks a cleaned line that speaks to the model. `phrases` are the user's own additions. */
export function flag(line: string, phrases: readonly string[]): string {
  const isSuspect =
    INSTRUCTION.test(line) ||
    ROLE_MARKER.test(line) ||
    phrases.some((phrase) => line.toLowerCase().includes(phrase.toLowerCase()));
  return isSuspect ? `[sanitised] ${line}` : line;
}

export function codeSpan(text: string): string {
  return `\`${clean(text).replaceAll("`", "'").trim() || "…"}\``;
}

/** Names and paths stand bare, which saves tokens. Anything that could be markup goes in a code span. */
export function inline(text: string): string {
  const line = clean(text);
  return PLAIN.test(line) && !MARKUP.test(line) ? line : codeSpan(line);
}

/** A line of prose that cannot open a heading, a list, a fence or an HTML block. */
export function prose(text: string): string {
  return clean(text)
    .trim()
    .replace(/^(\d*)([#>*+=_~<|-]|```|(?<=\d)[.)])/, "$1\\$2");
}
