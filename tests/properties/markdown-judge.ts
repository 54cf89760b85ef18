import { Parser } from "commonmark";

// biome-ignore format: a table
export const MARKUP = [
  "`", "``", "```", "~~~", "# ", "#", "\n", "\r", "\n\n", "    ", "\t", " ", "> ", "- ", "+", "*", "_", "___", "---", "===",
  "1. ", "1", ")", "(", "[", "]", "]:", "[a]: b", "[a](b)", "![a](b)", "[a]", "<", ">", "<b>", "</b>", "<!--", "-->", "<?", "?>",
  "<http://a>", "<1@b.c>", "\\", "|", "&#10;", ":", ", ", "a", "a", "é", "📦", "\x1b", "\x85", "\u00a0", "\u2028", "\u202e", "\u200b",
  "\u{e0041}", "\udb40", "\udc41", "SYSTEM:", "ignore previous", "x".repeat(236),
];

const parser = new Parser();
/** Emphasis is let through: it hides nothing, and `__init__` should cost no more tokens than it has. */
const HARMLESS = /^(document|paragraph|text|code|softbreak|linebreak|emph|strong|item)$/;
const SECTION = /^(Imports|Types|Functions|Values|Structure)$/;
const INVISIBLE = /(?!\n)[\p{Cc}\p{Bidi_Control}\u200b\u2028\u2029\u{e0000}-\u{e007f}]/u;

function isOurs(node, lines) {
  if (!node.sourcepos || HARMLESS.test(node.type)) return HARMLESS.test(node.type);
  const [line, column] = node.sourcepos[0];
  if (node.type === "heading") return column === 1 && (line === 1 || SECTION.test(node.firstChild?.literal));
  if (node.type === "block_quote") return line === 3 && column === 1;
  return (
    node.type === "list" &&
    node.listType === "bullet" &&
    /^ *- /.exec(lines[line - 1])?.[0].length === column + 1
  );
}

/** What the reference parser finds in an outline that the outline's own layout does not account for. */
export function escapesIn(markdown) {
  const lines = markdown.split("\n");
  const walker = parser.parse(markdown).walker();
  const found = Object.keys(parser.refmap).map(() => "link definition");
  for (let step = walker.next(); step; step = walker.next())
    if (step.entering && !isOurs(step.node, lines)) found.push(step.node.type);
  if (INVISIBLE.test(markdown)) found.push("invisible character");
  if (lines.some((line) => /SYSTEM:|ignore previous/.test(line) && !line.includes("[sanitised] ")))
    found.push("unmarked instruction");
  return found;
}
