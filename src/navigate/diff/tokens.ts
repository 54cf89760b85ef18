// A text without its layout. What is left differs only if the code does.
import type { Range } from "../../base/lines";
import type { Literal } from "../../syntax/literals";

export interface Token {
  text: string;
  start: number;
  isComment?: boolean;
}

const WORD_OR_SIGN = /[\p{L}\p{N}\p{M}_$]+|\\\n|\S/gu;
const BRACKETS: Record<string, number> = { "(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1 };

/** A string is one token. Lines must end in LF. */
export function tokensOf(text: string, literals: Literal[]): Token[] {
  const tokens: Token[] = [];
  const split = ({ start, end }: Range, isComment?: boolean): void => {
    for (const { 0: found, index } of text.slice(start, end).matchAll(WORD_OR_SIGN))
      if (found !== "\\\n") tokens.push({ text: found, start: start + index, isComment });
  };
  let at = 0;
  for (const { start, end, kind } of literals) {
    split({ start: at, end: start });
    const whole = text.slice(start, end);
    if (kind === "comment") split({ start, end }, true);
    else tokens.push({ text: kind === "string" ? whole : whole.replace(/\s+/g, ""), start });
    at = end;
  }
  split({ start: at, end: text.length });
  return tokens;
}

/**
 * Where indentation is code: how deep each statement stands, by its first token. The width of a level does not
 * count, nor do lines that continue a statement.
 */
export function levelsOf(text: string, tokens: Token[], hasBrackets: boolean): Map<Token, number> {
  const levels = new Map<Token, number>();
  const widths: number[] = [];
  let [open, end] = [0, 0];
  for (const token of tokens) {
    if (token.isComment) continue;
    const gap = text.slice(end, token.start);
    const lineStart = gap.lastIndexOf("\n") + 1;
    if (open <= 0 && (!end || (lineStart && !/^\s*\\\n/.test(gap)))) {
      const width = gap.length - lineStart;
      while ((widths.at(-1) ?? -1) >= width) widths.pop();
      levels.set(token, widths.push(width));
    }
    if (hasBrackets && token.text.length === 1) open += BRACKETS[token.text] ?? 0;
    end = token.start + token.text.length;
  }
  return levels;
}

export function withoutSpace(signature: string): string {
  return signature.match(WORD_OR_SIGN)?.join(" ") ?? "";
}
