// Cuts a script into statements. No grammar knows all dialects, but they agree on quotes, comments and blocks.
import type { Range } from "../../base/lines";

export interface Token extends Range {
  text: string;
}

export interface Statement extends Range {
  /** Without comments. Only a `CREATE` keeps the middle of a long one. */
  tokens: Token[];
  /** Those between the statement before and this one. */
  comments: string[];
}

const COMMENT = String.raw`--.*|/\*[^]*?(?:\*/|$(?![^]))`;
const DOLLAR_QUOTED = String.raw`(?<tag>\$(?:[\p{L}_]\w*)?\$)[^]*?\k<tag>`;
const NAME = String.raw`"[^"]*"|\x60[^\x60]*\x60|\[[^\]\n'"]*\]|[\p{L}\p{N}_@][\p{L}\p{M}\p{N}_@#]*`;
/** Lines for the client: psql's commands, SQL Server's `GO`, Oracle's `/` and MySQL's `DELIMITER`. */
const CLIENT_LINE = String.raw`^(?<client>\\.*|(?:GO(?: \d+)?|/)(?=[ \t;]*$)|DELIMITER[ \t]+(?<delimiter>\S+))`;
const ESCAPED_STRING = String.raw`'[^'\\]*(?:\\[^][^'\\]*)*'`;
/** A doubled quote reads as two strings in a row, which serves as well. */
const STANDARD_STRING = String.raw`\bE${ESCAPED_STRING}|'[^']*'`;
const ROUTINE = /^(FUNCTION|PROC(EDURE)?|TRIGGER|EVENT|PACKAGE|DECLARE)$/i;
/** `END IF` and the like close what no `BEGIN` or `CASE` opened. */
const OTHER_END = /^(IF|LOOP|WHILE|REPEAT|FOR)$/i;
const TRANSACTION = /^(;|TRAN(SACTION)?|WORK|DISTRIBUTED)$/i;
const HEAD_TOKENS = 12;
const MAX_TOKENS = 200;

class Splitter {
  readonly statements: Statement[] = [];
  private tokens: Token[] = [];
  private comments: string[] = [];
  private depth = 0;
  private isRoutine = false;

  comment(text: string): void {
    if (!this.tokens.length) this.comments.push(text);
  }

  /** Whether a semicolon here would end a statement within a routine's body. */
  get isInBody(): boolean {
    return this.depth > 0;
  }

  add(token: Token): void {
    const last = this.tokens.at(-1)?.text.toUpperCase();
    const word = token.text.toUpperCase();
    this.isRoutine ||= this.tokens.length < HEAD_TOKENS && ROUTINE.test(word) && last !== "(" && last !== ",";
    if (this.tokens.length > MAX_TOKENS && !/^create$/i.test(this.tokens[0]?.text ?? "")) this.tokens.pop();
    this.tokens.push(token);
    if (!this.isRoutine) return;
    if (word === "BEGIN" || (word === "CASE" && last !== "END")) this.depth++;
    else if (word === "END") this.depth--;
    else if (last === "END" && OTHER_END.test(word)) this.depth++;
    else if (last === "BEGIN" && TRANSACTION.test(word)) this.depth--;
  }

  end(at?: number): void {
    const { tokens, comments } = this;
    const [first, last] = [tokens[0], tokens.at(-1)];
    if (!first || !last) return;
    this.statements.push({ start: first.start, end: at ?? last.end, tokens, comments });
    Object.assign(this, { tokens: [], comments: [], depth: 0, isRoutine: false });
  }
}

export function statementsIn(text: string): Statement[] {
  // Only MySQL has both backticks and backslashes that escape a quote.
  const isMySql = /^[^-*/#'\n]*`\w+`/m.test(text);
  const pattern = new RegExp(
    `(?<comment>${COMMENT}|^#.*)|${CLIENT_LINE}|${DOLLAR_QUOTED}|${isMySql ? ESCAPED_STRING : STANDARD_STRING}|${NAME}|\\S`,
    "gimu",
  );
  const splitter = new Splitter();
  let delimiter = ";";
  for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
    const { 0: token, index: start, groups = {} } = found;
    if (groups.comment) splitter.comment(token);
    else if (groups.client) {
      splitter.end();
      delimiter = groups.delimiter ?? delimiter;
    } else if (text.startsWith(delimiter, start) && (delimiter !== ";" || !splitter.isInBody)) {
      pattern.lastIndex = start + delimiter.length;
      splitter.end(pattern.lastIndex);
      const { tokens = [] } = splitter.statements.at(-1) ?? {};
      // The rows of a dump follow their `COPY` as they are.
      if (tokens[0]?.text.toUpperCase() === "COPY" && tokens.some(({ text }) => /^stdin$/i.test(text))) {
        const rowsEnd = text.indexOf("\n\\.", start);
        pattern.lastIndex = rowsEnd < 0 ? text.length : rowsEnd + "\n\\.".length;
        (splitter.statements.at(-1) as Statement).end = pattern.lastIndex;
      }
    } else splitter.add({ text: token, start, end: start + token.length });
  }
  splitter.end();
  return splitter.statements;
}
