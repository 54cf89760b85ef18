// Text with a C-style preprocessor as tokens, and the copy of it that a mask rewrites.
import type { Range } from "../../../base/lines";

export interface Token extends Range {
  text: string;
  /** What lies between a bracket and its partner. `end` is then past the partner. */
  inner?: Token[];
  isUnclosed?: boolean;
}

const COMMENT = String.raw`//(?:\\\r?\n|.)*|/\*[^]*?(?:\*/|$(?![^]))`;
const QUOTED = String.raw`"(?:[^"\\\n]|\\\r?[^])*"|'(?:[^'\\\n]|\\.)+'`;
const STRING = String.raw`(?:u8|[uUL])?(?:R"(?<mark>[^\s()\\]{0,16})\([^]*?\)\k<mark>"|${QUOTED})`;
const WORD = String.raw`\d(?:'?[\w.])*|[\w$\u0080-\ufefe]+`;

/** `strings` and `comments` are the sources of regular expressions. */
export function tokenPattern(strings: string, comments: string, directiveText: string): RegExp {
  return new RegExp(String.raw`${comments}|#${directiveText}|${strings}|${WORD}|::|->|\S`, "gm");
}

export const C_LITERALS = new RegExp(String.raw`${COMMENT}|(?<!\w)${STRING}`, "gm");
export const C_TOKENS = tokenPattern(STRING, COMMENT, String.raw`(?:\\\r?\n|${QUOTED}|${COMMENT}|.)*`);

export const isDirective = ({ text }: Token): boolean => text[0] === "#";
export const isWord = (token?: Token): boolean => /^[A-Za-z_$\u0080-\ufefe][^"']*$/.test(token?.text ?? "");
export const isLiteral = (token?: Token): boolean => /^(\d|\w*["'])/.test(token?.text ?? "");

/** Without comments. A directive is one token. */
export function tokenise(text: string, pattern: RegExp): Token[] {
  const tokens: Token[] = [];
  for (const { 0: found, index } of text.matchAll(pattern))
    if (found[0] !== "/" || found.length === 1)
      tokens.push({ text: found, start: index, end: index + found.length });
  return tokens;
}

const OPENER: Record<string, string> = { ")": "(", "]": "[", "}": "{" };
export const depthChange = ({ text }: Token): number =>
  text.length > 1 ? 0 : Number("([{".includes(text)) - Number(")]}".includes(text));

/** Puts each bracket's contents inside it. Where braces do not add up, indentation tells which one is open. */
export function nest(tokens: Token[], text: string): Token[] {
  const top: Token[] = [];
  const open: Token[] = [];
  const isBroken = tokens.reduce((depth, token) => depth + depthChange(token), 0) !== 0;
  const indentOf = ({ start }: Token): number =>
    text.slice(text.lastIndexOf("\n", start) + 1, start + 1).search(/\S/);
  const isLeftOpen = (opener: Token, closer: Token): boolean =>
    closer.text === "}" && (opener.text !== "{" || (isBroken && indentOf(opener) > indentOf(closer)));
  for (const token of tokens) {
    const change = depthChange(token);
    while (change < 0 && open.length && isLeftOpen(open.at(-1) as Token, token)) open.pop();
    const around = open.at(-1);
    if (change < 0 && around?.text === OPENER[token.text]) {
      Object.assign(open.pop() as Token, { end: token.end, isUnclosed: false });
      continue;
    }
    (around?.inner ?? top).push(token);
    if (change > 0) open.push(Object.assign(token, { inner: [], isUnclosed: true }));
  }
  return top;
}

/** A text that is overwritten in place. Line breaks stay. */
export class Draft {
  private readonly units: Buffer;

  constructor(readonly source: string) {
    this.units = Buffer.from(source, "utf16le");
  }

  write(start: number, text: string): void {
    this.units.write(text, start * 2, "utf16le");
  }

  fill({ start, end }: Range, character: string = " "): void {
    const code = character.charCodeAt(0);
    for (let at = start; at < end; at++)
      if (this.source[at] !== "\n" && this.source[at] !== "\r") this.units.writeUInt16LE(code, at * 2);
  }

  /** Makes a comment of it where there is room, because a signature leaves comments out. */
  commentOut({ start, end }: Range): void {
    this.fill({ start, end });
    const from = start + this.source.slice(start, end).search(/[^\r\n]{2}/);
    if (end - from < 4 || /[\r\n]/.test(this.source.slice(end - 2, end))) return;
    this.write(from, "/*");
    this.write(end - 2, "*/");
  }

  /** Removes the tokens, and leaves the comments among them. */
  erase(tokens: Token[]): void {
    for (const token of tokens) {
      if (token.text.endsWith('"') && token.text !== '"C"') this.commentOut(token);
      else if (!token.inner) this.fill(token);
      else if (!token.isUnclosed) {
        this.eraseBrackets(token);
        this.erase(token.inner);
      }
    }
  }

  eraseBrackets({ start, end }: Token): void {
    this.write(start, " ");
    this.write(end - 1, " ");
  }

  toString(): string {
    return this.units.toString("utf16le");
  }
}
