// File text is untrusted: everything of it that an outline shows passes through here.
import { printable } from "../base/text";

export const MAX_ITEM_LENGTH = 240;
const INSTRUCTION = /ignore\s+(all\s+)?previous/i;
const ROLE_MARKER =
  /SYSTEM:|ASSISTANT:|USER:|Human:|Assistant:|<\|im_(start|end)\|>|<\/?s>|\[\/?INST\]|<\/?system-reminder>/;

const PLAIN = /^#?[\w$@./\xc0-\uffff](?:[\w$@./:#\xc0-\uffff()[\]{}*?!=-]|, |&(?=\w*\)))*$/;
const MARKUP = /\]\(|^\d+[.)]|^_{3,}$/;
/** The first group, an escape or a whole code span, stays as it is. */
const INLINE_MARKUP = /(\\.|(`+)(?!`).*?(?<!`)\2(?!`))|`+|<(?![ =])|<(?==\S*@)|\]\(/g;
/** A `[` may start a link's definition, unless it is closed and no colon follows. */
const BLOCK_START = /^(\d*)([#>*+=_~<|-]|(?<=\d)[.)]|\[(?![^\]\\]*\](?!:)))/;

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

/** A line of prose that opens no block, link, image or HTML, and leaves no code span open. */
export function prose(text: string): string {
  return clean(text)
    .trim()
    .replace(INLINE_MARKUP, (found, harmless) => (harmless ? found : found.replace(/[`<(]/g, "\\$&")))
    .replace(BLOCK_START, "$1\\$2");
}
