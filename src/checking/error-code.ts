// Tells one error from another.
import type { Diagnostic } from "./checker";

/** Equal for two reports of the same error in the same code, as from two builds. */
export function identityOf({ path, line, column, code, message, origin }: Diagnostic): string {
  return JSON.stringify([path, line, column, code, origin && [origin, message]]);
}

/** A code for a checker that gives none: the message's first words, without the names and numbers in it. */
export function codeFrom(kind: string, message: string): string {
  const words = message.replace(/\n.*/s, "").replace(/"[^"]*"|`[^`]*`|'[^']*'|‘[^’]*’|\d+/g, "");
  return [kind, ...(words.toLowerCase().match(/[a-z]+/g) ?? []).slice(0, 5)].join("-");
}
