// The statements of a stretch of code and how they nest, read from its indentation. It needs no parser and knows no
// language, so it may misjudge code that is not indented. It only decides what is folded away, and a fold is marked.
import type { LineSpan, Lines } from "../base/lines";
import { widthOf } from "./indentation";

export interface Statement extends LineSpan {
  /** Its lines without their indentation, joined by spaces. */
  text: string;
  /** One line of a comment or a docstring. */
  isComment: boolean;
  /** The head of the block that holds it. */
  parent?: Statement;
  /** What it goes on from, as an `else` does from its `if`. */
  continues?: Statement;
  /** The statements of the block that it opens. */
  children: Statement[];
}

/** A longer one is cut, so that a miscounted bracket does little harm. */
const MAX_LINES = 5;
/** Of a longer line, which is data or minified, only the start is read. */
const MAX_LINE_LENGTH = 400;
const LINE_COMMENT = /^(\/\/|#(?![\w[!])|--(\s|$))/;
const BLOCK_COMMENT = /^(?:\{?\/\*|[ru]?("""|'''))/;
const STRING_OR_COMMENT = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'(?!\w)|`[^`]*`|\s(?:\/\/|#\s).*|\/\*.*?\*\//g;
const GOES_ON = /(&&|\|\||[+=?.\\]|\band|\bor)$/;
const CARRIES_ON = /^(\??\.(?!\.)|&&|\|\||[?:]\s|\{$|(where|throws)\b)/;
const FOLLOWS = /^([)\]}]|(else|elif|elsif|except|catch|finally|rescue)\b)/;

/** The text without its strings and its comments. */
export const codeOf = (text: string): string => text.replace(STRING_OR_COMMENT, '""').replace(/""$/, "");

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

/** What ends the string that a line of code leaves open. */
function openQuote(text: string): string | undefined {
  const triple = ['"""', "'''"].find((quote) => text.split(quote).length % 2 === 0);
  return triple ?? (text.includes("`") && codeOf(text).includes("`") ? "`" : undefined);
}

function isUnfinished({ text, startLine, endLine }: Statement, next: string): boolean {
  if (endLine - startLine + 1 >= MAX_LINES) return false;
  const code = codeOf(text).trimEnd();
  if (code.endsWith("{")) return false;
  return count(code, /[([]/g) > count(code, /[)\]]/g) || GOES_ON.test(code) || CARRIES_ON.test(next);
}

export function statementsIn(lines: Lines, { startLine, endLine }: LineSpan): Statement[] {
  const statements: Statement[] = [];
  const open: { statement: Statement; depth: number }[] = [];
  let literal: { end: string; isComment: boolean } | undefined;
  for (let line = startLine; line <= endLine; line++) {
    const raw = lines.slice(line).slice(0, MAX_LINE_LENGTH);
    const text = raw.trim();
    if (!text) continue;
    const statement: Statement = { startLine: line, endLine: line, text, isComment: false, children: [] };
    const last = statements.at(-1);
    const depth = widthOf(raw.slice(0, raw.length - raw.trimStart().length));
    const block = BLOCK_COMMENT.exec(text);
    if (literal) {
      statement.isComment = literal.isComment;
      statement.parent = literal.isComment ? last?.parent : open.at(-1)?.statement;
      if (text.includes(literal.end)) literal = undefined;
    } else if (block || LINE_COMMENT.test(text)) {
      const end = block ? (block[1] ?? "*/") : "";
      if (!text.includes(end, block?.[0].length)) literal = { end, isComment: true };
      statement.isComment = true;
      statement.parent = open.findLast((outer) => outer.depth < depth)?.statement;
    } else {
      const end = openQuote(text);
      if (end) literal = { end, isComment: false };
      if (last && last === open.at(-1)?.statement && isUnfinished(last, text)) {
        Object.assign(last, { endLine: line, text: `${last.text} ${text}` });
        continue;
      }
      while ((open.at(-1)?.depth ?? -1) >= depth) {
        const closed = open.pop();
        if (closed?.depth === depth && FOLLOWS.test(text)) statement.continues = closed.statement;
      }
      statement.parent = open.at(-1)?.statement;
      open.push({ statement, depth });
    }
    statement.parent?.children.push(statement);
    statements.push(statement);
  }
  return statements;
}

/** The statement and all that leads to it: the conditions, loops and declarations around it. */
export function withGuards(statement: Statement): Statement[] {
  const found: Statement[] = [];
  for (let next: Statement | undefined = statement; next; next = next.continues ?? next.parent)
    found.push(next);
  return found;
}

/** The last line of the block that it opens. */
export function endOfBlock(statement: Statement): number {
  let last = statement;
  while (last.children.length) last = last.children.at(-1) as Statement;
  return last.endLine;
}
