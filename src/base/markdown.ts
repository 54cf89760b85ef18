// Users' text in Markdown stays text.
import { printable } from "./text";

export function fenceFor(text: string, shortest: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return "`".repeat(Math.max(shortest, longest + 1));
}

export function codeBlock(text: string, language: string = ""): string {
  const fence = fenceFor(text, 3);
  const visible = text.replace(/\r?\n$/, "").replace(/[^\t\n]+/g, (run) => printable(run.replace(/\r$/, "")));
  return `${fence}${language}\n${visible}\n${fence}`;
}

/** A list item on one line, which cannot open a block of its own. */
export function bullet(text: string): string {
  return `- ${printable(text)
    .trim()
    .replace(/^[#>`~<*+-]/, "\\$&")}`;
}

/** At most `limit` items, and a count of the rest. */
export function bullets(
  items: readonly string[],
  limit: number = Infinity,
  howToSeeAll: string = "",
): string {
  const rest =
    items.length > limit ? [`${items.length - limit} more${howToSeeAll && ` (${howToSeeAll})`}`] : [];
  return [...items.slice(0, limit), ...rest].map(bullet).join("\n");
}
