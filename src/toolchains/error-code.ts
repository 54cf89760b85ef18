/** A code for a checker that gives none: the message's first words, without the names and numbers in it. */
export function codeFrom(kind: string, message: string): string {
  const words = message.replace(/\n.*/s, "").replace(/"[^"]*"|`[^`]*`|'[^']*'|‘[^’]*’|\d+/g, "");
  return [kind, ...(words.toLowerCase().match(/[a-z]+/g) ?? []).slice(0, 5)].join("-");
}
