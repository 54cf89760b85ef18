import fc from "fast-check";
import { expect } from "vitest";
import { renderWithin } from "../../src/outline/budget";
import { markdownOf } from "../../src/outline/outline";
import { escapesIn, MARKUP } from "./markdown-judge";
import { property, textOf } from "./support";

const text = textOf(MARKUP, 5);
const symbol = (kinds, children) =>
  fc
    .tuple(text, fc.constantFrom(...kinds), fc.boolean(), fc.boolean(), children)
    .map(([name, kind, isPublic, isMethod, members]) => ({
      ...{ name, kind, signature: name, public: isPublic, children: members },
      ...(isMethod && { parameters: [name], owner: kind === "method" ? `${name}.` : undefined }),
      ...{ startLine: 1, endLine: 2, start: 0, end: 1 },
    }));
const few = (arbitrary) => fc.array(arbitrary, { maxLength: 2 });
const tree = (...kinds) => symbol(kinds, few(symbol(kinds, fc.constant([]))));
const file = fc.record({
  doc: fc.array(text, { maxLength: 3 }),
  imports: few(text),
  symbols: few(fc.oneof(tree("class", "method", "constant", "block"), tree("heading", "key"))),
  unparsed: fc.constant([]),
});
const budget = fc.constantFrom(
  { tokens: Infinity, isChosen: false },
  { tokens: 40, isChosen: false },
  { tokens: 1, isChosen: true },
);

property(
  "no text escapes the Markdown, at any level of detail",
  fc.tuple(text, file, budget),
  ["marked", "plain"],
  ([name, symbols, limit]) => {
    const body = renderWithin(symbols, limit, []);
    const markdown = markdownOf(name, { lines: 2, declarations: 1, body }, { sanitise: [] });
    expect(escapesIn(markdown), markdown).toEqual([]);
    return markdown.includes("[sanitised]") ? "marked" : "plain";
  },
);
