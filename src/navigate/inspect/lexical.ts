// Comments and strings for languages whose syntax tree may lack bodies: macros hide C's, and Perl's is a sketch.
import type { Range } from "../../base/lines";
import { C_LITERALS } from "../../languages/c/outline/tokens";
import { Tokens } from "../../languages/perl/tokens";

export type Literal = Range & { isComment: boolean };

const PATTERNS: Record<string, RegExp> = {
  c: C_LITERALS,
  cpp: C_LITERALS,
  scala: new RegExp(`"""[^]*?"""|${C_LITERALS.source}`, "gm"),
};

function perlLiterals(text: string): Literal[] {
  const tokens = new Tokens(text);
  const found: Literal[] = [];
  for (let token = tokens.next(); token; token = tokens.next())
    if (token.type !== "code") found.push({ ...token, isComment: /comment|text/.test(token.type) });
  return found;
}

/** Nothing where the tree has them all. */
export function literalsOf(text: string, languageName: string): Literal[] | undefined {
  if (languageName === "perl") return perlLiterals(text);
  const pattern = PATTERNS[languageName];
  if (!pattern) return undefined;
  return [...text.matchAll(pattern)].map(({ 0: found, index }) => ({
    start: index,
    end: index + found.length,
    isComment: found[0] === "/",
  }));
}

/** `ranges` are sorted, and may nest. */
export function blanked(text: string, ranges: Range[]): string {
  let result = "";
  for (const { start, end } of ranges)
    if (start >= result.length)
      result += text.slice(result.length, start) + text.slice(start, end).replace(/[^\n]/g, " ");
  return result + text.slice(result.length);
}
