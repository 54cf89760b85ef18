// What stands around a stretch of code: its doc, its separator, its comments and blank lines.
import type { Range } from "../base/lines";
import { LICENCE } from "./file-doc";
import { indentAt, startsLine, widthOf } from "./indentation";
import { type Literal, literalAt } from "./literals";
import type { OutlineRules } from "./outline-rules";

/** Code with all that belongs to it. */
export interface Stretch extends Range {
  code: Range;
  doc: Range[];
  /** The `,` or `;` after the code, or "". */
  separator: string;
  /** The end of the separator, or of the code if there is none. */
  separatorEnd: number;
}

export class Layout {
  constructor(
    readonly text: string,
    readonly literals: Literal[],
    readonly language: OutlineRules,
  ) {}

  slice({ start, end }: Range): string {
    return this.text.slice(start, end);
  }

  /** The offset after the whitespace at `offset`. */
  skip(offset: number, space: RegExp = /\s/): number {
    let at = offset;
    while (space.test(this.text.charAt(at))) at++;
    return at;
  }

  /** The offset before the whitespace that ends at `offset`. */
  skipBack(offset: number, space: RegExp = /\s/): number {
    let at = offset;
    while (space.test(this.text.charAt(at - 1))) at--;
    return at;
  }

  /** Where the next code starts, past comments. */
  codeAfter(offset: number): number {
    let at = this.skip(offset);
    for (let comment = this.commentAt(at); comment; comment = this.commentAt(at)) at = this.skip(comment.end);
    return at;
  }

  /** Where the last code ends, before comments. */
  codeBefore(offset: number): number {
    let at = this.skipBack(offset);
    for (let comment = this.commentAt(at - 1); comment; comment = this.commentAt(at - 1))
      at = this.skipBack(comment.start);
    return at;
  }

  endsLine(offset: number): boolean {
    return /^[\r\n]?$/.test(this.text.charAt(this.skip(offset, /[ \t]/)));
  }

  lineBreaks(start: number, end: number): number {
    return this.text.slice(start, end).split("\n").length - 1;
  }

  depthAt(offset: number): number {
    return widthOf(indentAt(this.text, offset));
  }

  /** Without `takesSemicolon`, a `;` after the code is left to the statement around it. */
  stretchOf({ start, end: given }: Range, takesSemicolon: boolean = true): Stretch {
    // A semicolon that starts a line guards the statement after it.
    const endsInGuard =
      this.text[given - 1] === ";" && startsLine(this.text, given - 1) && !this.endsLine(given);
    const code = { start, end: endsInGuard ? this.codeBefore(given - 1) : given };
    const doc = this.docOf(code.start);
    const next = this.codeAfter(code.end);
    const sign = this.text.charAt(next);
    const isOwn = sign === "," || (sign === ";" && takesSemicolon && !this.lineBreaks(code.end, next));
    const separatorEnd = isOwn ? next + 1 : code.end;
    const end = this.endOfComments(separatorEnd, code.start);
    return { start: doc[0]?.start ?? code.start, end, code, doc, separator: isOwn ? sign : "", separatorEnd };
  }

  /** The comments directly above `start`. */
  docOf(start: number): Range[] {
    const { notDoc, directive } = this.language.editing ?? {};
    const doc: Range[] = [];
    let isComplete = false;
    for (let at = start; ; ) {
      const comment = this.commentAt(this.skipBack(at) - 1);
      if (!comment) break;
      const [text, breaks] = [this.slice(comment), this.lineBreaks(comment.end, at)];
      if (breaks > 1 || (breaks && !startsLine(this.text, comment.start)) || notDoc?.test(text)) break;
      if (isComplete && !directive?.test(text)) break;
      isComplete ||= text.startsWith("/**");
      doc.unshift(comment);
      at = comment.start;
    }
    const opensFile = this.codeAfter(0) === start;
    return opensFile && doc.some((comment) => LICENCE.test(this.slice(comment)))
      ? doc.filter((comment, i) => i > 0 && this.slice(comment).startsWith("/**"))
      : doc;
  }

  /** Past the comments that end the line, and those that close an indented body. */
  private endOfComments(offset: number, start: number): number {
    let end = offset;
    for (let comment = this.commentAt(this.skip(end)); comment; comment = this.commentAt(this.skip(end))) {
      const isInBody = this.language.offside && this.depthAt(comment.start) > this.depthAt(start);
      if (this.lineBreaks(end, comment.start) && !isInBody) break;
      end = comment.end;
    }
    return this.endsLine(end) ? end : offset;
  }

  private commentAt(offset: number): Literal | undefined {
    const literal = literalAt(this.literals, offset);
    return literal?.kind === "comment" ? literal : undefined;
  }
}
