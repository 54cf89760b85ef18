/** Control, bidirectional, zero-width and tag characters. */
const INVISIBLE =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it removes
  /[\x00-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]|\udb40[\udc00-\udc7f]/g;

/** Untrusted text as one visible line. */
export function printable(text: string): string {
  // Two halves of a character would join once what stands between them is gone.
  const whole = text.replace(/\p{Surrogate}/gu, "\ufffd");
  return whole.replace(/[\t\n\r\u2028\u2029]+/g, " ").replace(INVISIBLE, "");
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** By code unit, so the order is the same in every locale. */
export const compareText = (a: string, b: string): number => Number(a > b) - Number(a < b);

export const withLf = (text: string): string => text.replaceAll("\r\n", "\n");

export function escapeRegExp(text: string): string {
  return text.replace(/[$^\\.*+?()[\]{}|]/g, "\\$&");
}

/** A NUL near the start, as in UTF-16 too. */
export function looksBinary(text: string): boolean {
  return text.slice(0, 8000).includes("\0");
}
