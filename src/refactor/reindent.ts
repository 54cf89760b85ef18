// Moves code to another indentation, except where that would change a string.
import type { Range } from "../base/lines";
import { indentAt } from "../syntax/indentation";
import type { Layout } from "../syntax/layout";
import { type Literal, literalAt } from "../syntax/literals";

export function startsInString(literals: Literal[], offset: number): boolean {
  const literal = literalAt(literals, offset);
  return literal !== undefined && literal.kind !== "comment" && literal.start < offset;
}

/** The text of a range, with `indent` in place of the indentation of its first line. */
export function reindented(layout: Layout, range: Range, indent: string): string {
  const margin = indentAt(layout.text, range.start);
  return layout
    .slice(range)
    .replace(/(?<=^|\n)[ \t]*(?=\S)/g, (own, at) =>
      startsInString(layout.literals, range.start + at) ? own : indent + own.slice(margin.length),
    );
}
