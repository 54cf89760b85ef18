// Cuts Perl into tokens. Only running it tells `/` from a pattern for sure, so the token before decides.

export interface Token {
  /** `text` is POD, a format or the data section. `heredoc` is the lines below the statement that opens it. */
  type: "code" | "comment" | "string" | "heredoc" | "text";
  start: number;
  end: number;
  /** A string or heredoc that is never closed. */
  isOpen?: boolean;
}

const SPACE = /[^\S\n]*/y;
const COMMENT = /#.*/y;
const POD = /=[a-zA-Z][\s\S]*?(?:^=cut\b.*|$(?![\s\S]))/my;
const DATA = /__(?:END|DATA)__\b(?!\s*=>)[\s\S]*/y;
const FORMAT = /format\b[ \t\w:]*=[ \t]*\r?\n[\s\S]*?^\.[ \t]*$/my;
const HEREDOC = /<<(~?)(?:[ \t]*(["'`])(.*?)\2|\\?([A-Za-z_]\w*))/y;
const GLOB = /<[^\s<>;=][^\n<>;]*>/y;
const WORD = /(?:[\p{L}\p{M}\d_]|::)+/uy;
const VARIABLE = /(?:\$#|[$@%&*])\$*(?:[\p{L}\p{M}\d_]|::|'(?<=\w')(?=[a-zA-Z]))+/uy;
const SPECIAL_VARIABLE = /\$\$|\$[^\s{}]|\*["'`/](?=\s*[=;])/y;
const OPERATOR = /&&|->\$?[$@%&#]\*|->|<<|\/\/|\+\+|--|[\s\S]/y;
const QUOTE_WORD = /^(q[qwrx]?|[msy]|tr)$/;
const IS_KEY = /\s*(=>|\})/y;
const GAP = /(?:\s+(?:#.*)?)*/y;
const TAKES_TERM =
  /^(if|elsif|unless|while|until|when|and|or|not|xor|return|split|grep|map|join|push|print|say|scalar|x|eq|ne|cmp|ok|for|foreach)$/;
export const STARTS_ANEW = /\n?(?<=\n)(sub|package) +\w/y;
const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}", "<": ">" };

export class Tokens {
  /** Whether a value comes next, and no operator. Only the reader of blocks knows that after a `}`. */
  expectsTerm = true;
  private at = 0;
  private previous = "";
  /** In the head of a sub, `$)` and `$,` are no variables. */
  private isInHead = false;
  private readonly heredocs: { tag: string; isIndented: boolean }[] = [];

  private isOpen = false;

  /** With `trustsIndentation`, no string goes on past a sub in the first column. */
  constructor(
    private readonly text: string,
    private readonly trustsIndentation: boolean = false,
  ) {}

  next(): Token | undefined {
    const { text } = this;
    for (this.take(SPACE); text[this.at] === "\n"; this.take(SPACE)) {
      const start = this.at++;
      if (this.heredocs.length) return this.heredocBodies(start);
    }
    const start = this.at;
    if (start >= text.length) return undefined;
    this.isOpen = false;
    const type = this.read();
    const token = { type, start, end: Math.min(this.at, text.length), isOpen: this.isOpen };
    if (type === "string") this.expectsTerm = false;
    if (type === "code" || type === "string") this.previous = text.slice(start, token.end);
    return token;
  }

  private read(): Token["type"] {
    const { text, at, previous } = this;
    const sign = text.charAt(at);
    if (this.take(COMMENT)) return "comment";
    if ((at === 0 || text[at - 1] === "\n") && this.take(POD)) return "text";
    if (/^[;{}]?$/.test(previous) && (this.take(DATA) || this.take(FORMAT))) return "text";
    if (/["'`]/.test(sign) || (sign === "/" && this.expectsTerm)) return this.quoted(1);
    if (sign === "<" && !/^[\d)]/.test(previous)) {
      const [, tilde, , quoted, bare] = this.take(HEREDOC) ?? [];
      if (tilde !== undefined) this.heredocs.push({ tag: quoted ?? bare ?? "", isIndented: tilde === "~" });
      if (tilde !== undefined || (this.expectsTerm && this.take(GLOB))) return "string";
    }
    const word = this.take(WORD)?.[0];
    if (word) return this.afterWord(word);
    if (this.take(VARIABLE) || (!this.isInHead && this.take(SPECIAL_VARIABLE))) this.expectsTerm = false;
    else this.expectsTerm = !/^([)\]}]|\+\+|--|->.+)$/.test(this.take(OPERATOR)?.[0] ?? "");
    if (sign === "{" || sign === ")" || (sign === ";" && !/[($@%&*\\_\]]/.test(previous)))
      this.isInHead = false;
    return "code";
  }

  private afterWord(word: string): Token["type"] {
    const { previous, text } = this;
    const isFileTest = word === "s" && text[this.at - 2] === "-";
    const isName = previous === "->" || previous === "sub" || isFileTest;
    this.expectsTerm = !isName && TAKES_TERM.test(word);
    if (isName || this.sees(IS_KEY)) return "code";
    this.isInHead ||= word === "sub";
    if (!QUOTE_WORD.test(word)) return "code";
    this.take(GAP);
    this.quoted(/^(s|y|tr)$/.test(word) ? 2 : 1);
    // The whitespace in a list of words is no part of a value.
    return word === "qw" ? "code" : "string";
  }

  private quoted(parts: number): "string" {
    const { text } = this;
    const open = text.charAt(this.at++);
    const close = CLOSERS[open] ?? open;
    let depth = 1;
    for (; depth && !this.isAtLimit(); this.at++) {
      if (text[this.at] === "\\") this.at++;
      else if (text[this.at] === close) depth--;
      else if (text[this.at] === open) depth++;
    }
    this.isOpen = depth > 0;
    if (this.isOpen) return "string";
    if (parts > 1) {
      if (open === close) this.at--;
      else this.take(GAP);
      return this.quoted(1);
    }
    if (open !== '"' && open !== "'") this.take(/[a-z]*/y);
    return "string";
  }

  private heredocBodies(start: number): Token {
    let [end, isOpen] = [start, false];
    for (const { tag, isIndented } of this.heredocs.splice(0))
      for (isOpen = true; isOpen && !this.isAtLimit(); ) {
        const line = this.take(/([^\n]*?)\r?(?:\n|$)/y) as RegExpExecArray;
        const content = line[1] as string;
        if (content) end = line.index + content.length;
        isOpen = (isIndented ? content.trimStart() : content) !== tag;
      }
    return { type: "heredoc", start, end, isOpen };
  }

  private isAtLimit(): boolean {
    return this.at >= this.text.length || (this.trustsIndentation && this.sees(STARTS_ANEW) !== null);
  }

  private sees(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    return pattern.exec(this.text);
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    const found = this.sees(pattern);
    if (found) this.at += found[0].length;
    return found;
  }
}

/** The code of `text` on one line, with `…` for each string. */
export function withoutStrings(text: string): string {
  const tokens = new Tokens(text);
  let [shown, at] = ["", 0];
  for (let token = tokens.next(); token; token = tokens.next()) {
    if (token.start > at) shown += " ";
    const source = text.slice(token.start, token.end);
    if (token.type === "string" || /^qw\b\s*[^\s\w]/.test(source)) shown += "…";
    else if (token.type === "code") shown += source;
    at = token.end;
  }
  return shown.replace(/ +/g, " ");
}
