import { printable } from "./text";

/** In single quotes, which every POSIX shell reads back unchanged. */
export function literal(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** A word for a printed command line. It stays on one line, and a shell reads it back unchanged. */
export function quote(word: string): string {
  if (/^[\w@%+:,./-][\w@%+=:,./-]*!?$/.test(word)) return word;
  if (printable(word) === word) return literal(word);
  const escaped = [...word].map((character) => {
    if (character === "\n") return "\\n";
    if (printable(character) === character) return character.replace(/['\\]/, "\\$&");
    return Buffer.from(character).toString("hex").replace(/../g, "\\x$&");
  });
  return `$'${escaped.join("")}'`;
}
