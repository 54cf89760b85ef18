// Tells one error from another.
import type { Diagnostic } from "./checker";

/** Equal for two reports of the same error in the same code, as from two builds. */
export function identityOf({ path, line, column, code, message, origin }: Diagnostic): string {
  return JSON.stringify([path, line, column, code, origin && [origin, message]]);
}

/** Marks a code that only serves to tell errors apart. */
export const madeUp = (code: string): string => `?${code}`;

/** What the user is shown: the compiler's own code or nothing, and any note after it. */
export const shownCode = (code: string): string => code.replace(/^\?\S* ?/, "");

/** Tells kinds of error apart where a checker has no codes: the message's first words, without names and numbers. */
export function codeFrom(kind: string, message: string): string {
  const words = message.replace(/\n.*/s, "").replace(/"[^"]*"|`[^`]*`|'[^']*'|‘[^’]*’|\d+/g, "");
  return madeUp([kind, ...(words.toLowerCase().match(/[a-z]+/g) ?? []).slice(0, 5)].join("-"));
}
