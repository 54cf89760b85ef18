// No wasm grammar reads real Perl, so the parser gets only its skeleton, spelled as Ruby: each statement is a
// pair of brackets around the statements in its blocks, or a string if its whitespace matters. Comments stay.
import type { Range } from "../../base/lines";
import { STARTS_ANEW, type Token, Tokens } from "./tokens";

interface Statement extends Range {
  /** Its first words. */
  head: string[];
  /** The brackets that are open in it, other than blocks. */
  depth: number;
  last: string;
  children: Statement[];
  /** It is, or directly holds, a string of several lines. */
  isVerbatim?: boolean;
  isBroken?: boolean;
}

const HEAD_WORDS = 3;
const ENDS_WITH_BLOCK =
  /^(\w+ : )?(\{|(if|unless|while|until|for|foreach|given|when|package|BEGIN|END|INIT|CHECK|UNITCHECK|AUTOLOAD|DESTROY|ADJUST|try|defer)( |$)|((my|our|state|async) )?(sub|method|class) [\p{L}_:])/u;
const GOES_ON = /^(elsif|else|continue|catch|finally)$/;
const TAKES_BLOCK = /^(\)|sub|do|eval|map|grep|sort)$/;

const statementAt = ({ start, end }: Range): Statement => ({
  start,
  end,
  head: [],
  depth: 0,
  last: "",
  children: [],
});

class StatementReader {
  readonly file = statementAt({ start: 0, end: 0 });
  readonly comments: Range[] = [];
  isBalanced = true;
  /** The statements whose blocks are open. */
  private readonly open: Statement[] = [];
  private current: Statement | undefined;
  private readonly tokens: Tokens;

  /** With `trustsIndentation`, a sub in the first column closes whatever was left open above it. */
  constructor(text: string, trustsIndentation: boolean) {
    this.tokens = new Tokens(text, trustsIndentation);
    for (let token = this.tokens.next(); token; token = this.tokens.next()) {
      const { start, end, type } = token;
      STARTS_ANEW.lastIndex = start;
      if (trustsIndentation && STARTS_ANEW.test(text)) this.closeAll();
      if (type === "comment") this.comments.push(token);
      else if (type === "heredoc" || type === "text") this.addLines(token);
      else if (text[start] === "}" && !this.current?.depth && this.open.length) this.closeBlock(token);
      else this.add(token, text.slice(start, end));
      if (token.isOpen) this.blame(this.open[0] ?? this.siblings.at(-1) ?? this.file);
    }
    this.closeAll();
  }

  private get siblings(): Statement[] {
    return (this.open.at(-1) ?? this.file).children;
  }

  private closeAll(): void {
    const broken = this.open[0] ?? (this.current?.depth ? this.current : undefined);
    for (const statement of this.open.splice(0).reverse())
      statement.end = Math.max(statement.end, statement.children.at(-1)?.end ?? 0);
    if (broken) this.blame(broken);
    this.current = undefined;
  }

  private blame(statement: Statement): void {
    statement.isBroken = true;
    this.isBalanced = false;
  }

  private addLines(token: Token): void {
    const holder = token.type === "heredoc" ? (this.current ?? this.siblings.at(-1)) : this.current;
    if (holder && token.type === "heredoc") holder.end = token.end;
    if (holder && !holder.children.length && holder.last !== "}") holder.isVerbatim = true;
    else
      (holder?.children ?? this.siblings).push({
        ...statementAt(token),
        start: token.start + (token.type === "heredoc" ? 1 : 0),
        isVerbatim: true,
      });
  }

  private add(token: Token, source: string): void {
    const above = this.siblings.at(-1);
    if (!this.current && above?.last === "}" && (GOES_ON.test(source) || source === ";"))
      this.current = above;
    if (!this.current) this.siblings.push(statementAt(token));
    const statement = this.current ?? (this.siblings.at(-1) as Statement);
    const { head, last } = statement;
    if (head.length < HEAD_WORDS) head.push(source);
    Object.assign(statement, { end: token.end, last: source });
    this.current = statement;
    if (token.type === "string" && source.includes("\n")) statement.isVerbatim = true;
    if (source === "{" && (TAKES_BLOCK.test(last) || endsWithBlock(statement))) {
      this.open.push(statement);
      this.current = undefined;
    } else if (/^[([{]$/.test(source)) statement.depth++;
    else if (/^[)\]}]$/.test(source)) {
      if (statement.depth) statement.depth--;
      else this.blame(statement);
    } else if (source === ";" && !statement.depth) this.current = undefined;
    else if (source.startsWith("qw")) this.tokens.expectsTerm = false;
  }

  private closeBlock({ end }: Token): void {
    const statement = Object.assign(this.open.pop() as Statement, { end, last: "}" });
    this.current = endsWithBlock(statement) ? undefined : statement;
    this.tokens.expectsTerm = true;
  }
}

const endsWithBlock = ({ depth, head }: Statement): boolean => !depth && ENDS_WITH_BLOCK.test(head.join(" "));

export function skeletonOf(text: string): string {
  let reader = new StatementReader(text, false);
  if (!reader.isBalanced) reader = new StatementReader(text, true);
  const drawn = text.replace(/[^\r\n]/g, " ").split("");
  const isFree = (offset: number): boolean => drawn[offset] === " ";
  const strings: Range[] = [];
  const pending = reader.file.children.toReversed();
  for (let statement = pending.pop(); statement; statement = pending.pop()) {
    const { children, isVerbatim, isBroken } = statement;
    let { start, end } = statement;
    // With no space before the next statement, its own semicolon must part the two.
    const touchesNext = pending.at(-1)?.start === end;
    if (touchesNext && text[end - 1] === ";") end--;
    // A statement may share its last character with the one around it.
    while (start < end && !isFree(start)) start++;
    while (end > start && !isFree(end - 1)) end--;
    if (end - start < 2) {
      if (isBroken && start < end) drawn[start] = ",";
      continue;
    }
    const isString = isVerbatim && !isBroken && !declaresBlock(statement);
    drawn[start] = isString ? "'" : "(";
    drawn[end - 1] = isString ? "'" : ")";
    if (isFree(end) && pending.at(-1)?.start !== end) drawn[end] = ";";
    if (isBroken && isFree(start + 1)) drawn[start + 1] = ",";
    if (isString) strings.push({ start, end });
    else for (const child of children.toReversed()) pending.push(child);
  }
  let next = 0;
  for (const { start, end } of reader.comments) {
    while ((strings[next]?.end ?? Infinity) <= start) next++;
    if (start < (strings[next]?.start ?? Infinity))
      for (let at = start; at < end; at++) drawn[at] = text.charAt(at);
  }
  return drawn.join("");
}

const declaresBlock = ({ head, children }: Statement): boolean =>
  children.length > 0 && /^(package|class|BEGIN|\{)$/.test(head[0] ?? "");
