// The statements of a stretch of code and how they nest, read from its indentation. It needs no parser and knows no
// language, so it may misjudge code that is not indented. It only decides what is folded away, and a fold is marked.
import type { LineSpan, Lines } from "../base/lines";
import { widthOf } from "./indentation";

export interface Statement extends LineSpan {
  /** Its lines as one, without their indentation and the comments between them. */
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
const MAX_LINES = 24;
/** Of a longer line, which is data or minified, only the start is read. */
const MAX_LINE_LENGTH = 400;
const LINE_COMMENT = /^(\/\/|#(?![\w[!])|--(\s|$))/;
const BLOCK_COMMENT = /^(?:\{?\/\*|[ru]?("""|'''))/;
const CODE_AFTER_COMMENT = /^\/\*(?:(?!\*\/).)*\*\/\s*\S/;
const STRING_OR_COMMENT = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'(?!\w)|`[^`]*`|\s(?:\/\/|#\s).*|\/\*.*?\*\//g;
const GOES_ON = /(&&|\|\||(?<!\+)\+|[=?.\\]|\band|\bor)$|^#\[cfg\(.*\]$|[\w)>] where(?: .*[^;:])?$/;
const CARRIES_ON = /^(\??\.(?!\.)|&&|\|\||[?:]\s|(where|throws)\b)/;
const ENDS_PARAMETERS = /^([)>\]]|\}([:)]| \{$))/;
const FOLLOWS = /^([)\]}]|(else|elif|elsif|except|catch|finally|rescue)\b)/;

/** The text with its strings emptied and its comments gone. */
export const codeOf = (text: string): string =>
  text.replace(STRING_OR_COMMENT, (found) => (/^["'`]/.test(found) ? '""' : ""));

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

const openBrackets = (code: string): number => count(code, /[([]/g) - count(code, /[)\]]/g);

/** What ends the string that a line of code leaves open. */
function openQuote(text: string): string | undefined {
  const triple = ['"""', "'''"].find((quote) => text.split(quote).length % 2 === 0);
  return triple ?? (text.includes("`") && codeOf(text).includes("`") ? "`" : undefined);
}

/** `isInside` says that the next line is indented further than the statement's first. */
function isUnfinished({ text, startLine, endLine }: Statement, next: string, isInside: boolean): boolean {
  if (endLine - startLine + 1 >= MAX_LINES) return false;
  const code = codeOf(text).trimEnd();
  if (code.endsWith("{")) return false;
  if (openBrackets(code) > 0 && (isInside || /^[)\]{]/.test(next))) return true;
  // A brace on a line of its own opens the block of the line above, unless that is a whole statement.
  if (next === "{") return !/([;}]|\+\+)$/.test(code);
  return GOES_ON.test(code) || CARRIES_ON.test(next);
}

/** As a formatter would put them on one line. */
function joined(text: string, next: string): string {
  const code = text.replace(STRING_OR_COMMENT, (found) => (/^\s/.test(found) ? "" : found)).trimEnd();
  if (/^[)\]]/.test(next)) return code.replace(/,$/, "") + next;
  return /[([.]$/.test(code) || /^\??\.\w/.test(next) ? code + next : `${code} ${next}`;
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
    const block = CODE_AFTER_COMMENT.test(text) ? null : BLOCK_COMMENT.exec(text);
    const top = open.at(-1);
    const goesOn = !!top && last === top.statement && isUnfinished(last, text, depth > top.depth);
    if (literal) {
      statement.isComment = literal.isComment;
      statement.parent = literal.isComment ? last?.parent : open.at(-1)?.statement;
      if (text.includes(literal.end)) literal = undefined;
    } else if (goesOn && LINE_COMMENT.test(text) && openBrackets(codeOf(last.text)) > 0) continue;
    else if (block || LINE_COMMENT.test(text)) {
      const end = block ? (block[1] ?? "*/") : "";
      if (!text.includes(end, block?.[0].length)) literal = { end, isComment: true };
      statement.isComment = true;
      statement.parent = open.findLast((outer) => outer.depth < depth)?.statement;
    } else {
      const end = openQuote(goesOn ? `${last.text} ${text}` : text);
      if (end && !(goesOn && openQuote(last.text))) literal = { end, isComment: false };
      if (goesOn) {
        Object.assign(last, { endLine: line, text: joined(last.text, text) });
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

/** A function's statements without its signature and what stands above that. A function on one line stays whole. */
export function bodyOf(statements: Statement[]): Statement[] {
  const heads = statements.filter(({ parent, children }) => !parent && children.length);
  // A long signature comes in pieces, each of which closes a bracket of the one before.
  const last = heads.find(
    (head, i) => head.text[0] !== "@" && !ENDS_PARAMETERS.test(heads[i + 1]?.text ?? ""),
  );
  const signature = last ? statements.slice(0, statements.indexOf(last) + 1) : [];
  if (!last || signature.reduce((sum, { text }) => sum + openBrackets(codeOf(text)), 0) > 0)
    return statements;
  for (const statement of last.children) statement.parent = undefined;
  const body = statements.slice(signature.length);
  for (const statement of body) if (statement.continues === last) statement.continues = undefined;
  return body;
}

/** The statement and all that leads to it: the conditions, loops and declarations around it. */
export function withGuards(statement: Statement): Statement[] {
  const found: Statement[] = [];
  for (let next: Statement | undefined = statement; next; next = next.continues ?? next.parent)
    found.push(next);
  return found;
}

/** All that stands in the block that it opens, at any depth. */
export const blockOf = ({ children }: Statement): Statement[] =>
  children.flatMap((child) => [child, ...blockOf(child)]);
