// The stretches of a text that are not code.
import type { Range } from "../base/lines";
import type { Node, OutlineRules } from "./outline-rules";
import { grammarOf, withParser } from "./parser";

export interface Literal extends Range {
  /** Only a string's whitespace is part of a value. */
  kind: "string" | "docstring" | "comment";
}

/** What is a string in nearly every kind of file. */
const QUOTED = /(?<!\\)"(?:[^"\\\n]|\\.)*"/g;

/** The outermost strings and comments under `root`, in order. */
export function literalsUnder(root: Node, text: string, language: OutlineRules): Literal[] {
  const { comments, opaque, strings = opaque.filter((type) => /string|heredoc|char/.test(type)) } = language;
  const isDocstring = (node: Node | null): boolean => node !== null && language.isDocstring?.(node) === true;
  if (root.hasError && language.stringsAndComments)
    return [...text.matchAll(language.stringsAndComments)].map(({ 0: found, index: start }) => {
      const end = start + found.length;
      if (!/^\w*["'`]/.test(found)) return { start, end, kind: "comment" };
      return { start, end, kind: isDocstring(root.descendantForIndex(start, end)) ? "docstring" : "string" };
    });

  const found: Literal[] = [];
  for (const node of root.descendantsOfType([...comments, ...strings])) {
    const start = node.startIndex;
    if (!node.isNamed || start < (found.at(-1)?.end ?? 0)) continue;
    // Some grammars count the line's ending into a comment.
    const end = start + text.slice(start, node.endIndex).trimEnd().length;
    if (comments.includes(node.type)) found.push({ start, end, kind: "comment" });
    else found.push({ start, end, kind: isDocstring(node) ? "docstring" : "string" });
  }
  return found;
}

export async function literalsOf(text: string, language: OutlineRules | undefined): Promise<Literal[]> {
  if (!language || language.scan)
    return [...text.matchAll(language?.stringsAndComments ?? QUOTED)].map(({ 0: found, index }) => ({
      start: index,
      end: index + found.length,
      kind: /^["']/.test(found) ? "string" : "comment",
    }));
  // Code that is cut from a file lacks the file's opening.
  const { opening = "" } = language;
  const added = text.includes(opening) ? "" : `${opening} `;
  const whole = added + text;
  const found = await withParser(grammarOf(language, text), (parse) =>
    literalsUnder(parse(language.mask?.(whole) ?? whole), whole, language),
  );
  return found.map(({ start, end, kind }) => ({
    start: start - added.length,
    end: end - added.length,
    kind,
  }));
}

/** The literal that holds the character at `offset`. */
export function literalAt(literals: readonly Literal[], offset: number): Literal | undefined {
  let [low, high] = [0, literals.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((literals[middle] as Literal).end <= offset) low = middle + 1;
    else high = middle;
  }
  const found = literals[low];
  return found && found.start <= offset ? found : undefined;
}

/** `ranges` are sorted, and may nest. */
export function blanked(text: string, ranges: Range[]): string {
  let result = "";
  for (const { start, end } of ranges)
    if (start >= result.length)
      result += text.slice(result.length, start) + text.slice(start, end).replace(/[^\n]/g, " ");
  return result + text.slice(result.length);
}

/** The comments and strings that `pattern` matches, in a language whose comments start with a slash. */
export function literalsMatching(pattern: RegExp, text: string): Literal[] {
  return Array.from(text.matchAll(pattern), ({ 0: found, index: start }) => ({
    start,
    end: start + found.length,
    kind: found[0] === "/" ? "comment" : "string",
  }));
}
