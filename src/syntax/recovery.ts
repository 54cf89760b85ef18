// Reads around syntax errors. The grammar's own recovery lets one open brace swallow the rest of a file,
// so broken code is cut into statements by its indentation, and each is parsed without its neighbours.
import { type LineSpan, type Lines, mergeSpans, type Range } from "../base/lines";
import type { Node, OutlineRules } from "./outline-rules";
import type { Parse } from "./parser";

const MAX_NESTING = 3;
/** Ruby's methods often lie several modules deep. */
const MAX_MODULE_NESTING = 7;
const MAX_HEADER_LINES = 30;
const NOT_CODE = /^\s*($|\/[/*]|\*|--\s|---|#(?![[\w]))/;
const STARTS_STATEMENT =
  /^(?!(else|elif|except|catch|finally|end|elsif|elseif|rescue|ensure|fi|done|esac)\b|(\w+:|private|protected|public)\s*$)([\w$@"'[*]|#[[\w]|[^\0-\x7f])/;
const CONTINUES_BLOCK = /^\s*(\.|(else|catch|finally|while|elsif|elseif)\b)/;
const CLOSES_BLOCK = /^\}(\)?;)?\s*$/;
const ATTRIBUTE = /^\s*(@|#\[)/;
const OPENS_BLOCK = /([{:])\s*((\/\/|#).*)?\s*$/;

/** Part of the text to parse. With `stands`, that character is parsed in place of the one at `start`. */
interface Part extends Range {
  stands?: string;
}

interface Recovered {
  nodes: Node[];
  unparsed: LineSpan[];
}

export function parseAroundErrors(parse: Parse, lines: Lines, language: OutlineRules): Recovered {
  let text = language.mask?.(lines.text) ?? lines.text;
  let root = parse(text);
  if (root.hasError && language.maskBodies) {
    const first = root;
    const isSound = ({ start, end }: Range): boolean => {
      const node = first.descendantForIndex(start, end);
      return node !== null && !node.hasError && node.endIndex <= end + 1;
    };
    text = language.maskBodies(lines.text, (body) => !isSound(body));
    root = parse(text);
    // A body can look sound and still derail the code after it.
    const bare = root.hasError ? language.maskBodies(lines.text, () => true) : text;
    const last = bare === text ? root : parse(bare);
    if (!last.hasError) root = last;
  }
  if (!root.hasError) return { nodes: root.namedChildren, unparsed: [] };
  return new Recovery(parse, text, lines, language, root).run();
}

function errorsIn(root: Node): Node[] {
  const errors: Node[] = [];
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const broken = node.isError ? [] : node.children.filter((child) => child.hasError || child.isError);
    if (broken.length) for (const child of broken) pending.push(child);
    else if (node.hasError || node.isError) errors.push(node);
  }
  return errors;
}

const isBalanced = (text: string): boolean => text.split(/[([{]/).length === text.split(/[)\]}]/).length;

/** An error within one line leaves the structure around it intact; a missing bracket does not. */
const isSlight = (error: Node): boolean =>
  error.isMissing
    ? !/[)\]}]/.test(error.type)
    : error.startPosition.row === error.endPosition.row && isBalanced(error.text);

class Recovery {
  private readonly unparsed: LineSpan[] = [];
  private readonly linesInStrings = new Set<number>();

  constructor(
    private readonly parse: Parse,
    private readonly text: string,
    private readonly lines: Lines,
    private readonly language: OutlineRules,
    private readonly root: Node,
  ) {
    for (const match of language.stringsAndComments ? text.matchAll(language.stringsAndComments) : []) {
      const last = lines.lineAt(match.index + match[0].length - 1);
      for (let line = lines.lineAt(match.index) + 1; line <= last; line++) this.linesInStrings.add(line);
    }
  }

  run(): Recovered {
    const original = this.root.isError ? [this.root] : this.root.namedChildren;
    const nodes: Node[] = [];
    let next = 0;
    for (const statement of this.statements({ startLine: 1, endLine: this.lines.count }, 0)) {
      const { start, end } = this.rangeOf(statement);
      while ((original[next]?.endIndex ?? Infinity) <= start) next++;
      let last = next;
      while ((original[last]?.startIndex ?? Infinity) < end) last++;
      const overlapping = original.slice(next, last);
      const isIntact = overlapping.every((node) => !node.hasError && !node.isError);
      for (const node of isIntact ? overlapping : this.reparse(statement))
        if (node !== nodes.at(-1)) nodes.push(node);
    }
    // An error between statements, such as a missing separator, belongs to none of them.
    if (!this.unparsed.length)
      this.noteErrors(
        errorsIn(this.root).filter((error) => error.parent?.id === this.root.id && error.isMissing),
      );
    return { nodes, unparsed: mergeSpans(this.unparsed) };
  }

  private reparse(statement: LineSpan): Node[] {
    const parts = this.readableParts(statement, [], [], 0);
    return this.parseParts(parts.length ? parts : [this.rangeOf(statement)]).namedChildren;
  }

  /** The parts of `statement` that parse between `before` and `after`. The rest is noted as unparsed. */
  private readableParts(statement: LineSpan, before: Part[], after: Part[], nesting: number): Part[] {
    const whole = this.rangeOf(statement);
    const root = this.parseParts([...before, whole, ...after]);
    const errors = errorsIn(root);
    if (errors.every(isSlight) && (!errors.length || root.namedChildren.some((node) => !node.isError))) {
      this.noteErrors(errors);
      return [whole];
    }
    const code = this.withoutTrailingComments(statement);
    const shape =
      nesting < (this.language.closer ? MAX_MODULE_NESTING : MAX_NESTING) ? this.shapeOf(code) : undefined;
    const noted = this.unparsed.length;
    if (shape) {
      const { header, body, footer } = shape;
      const members = this.statements(body, this.indentOf(this.firstCodeLine(body))).flatMap((member) =>
        this.readableParts(member, [...before, header], [...footer, ...after], nesting + 1),
      );
      const parts = [header, ...members, ...footer];
      if (errorsIn(this.parseParts([...before, ...parts, ...after])).every(isSlight)) {
        if (this.unparsed.length === noted) this.unparsed.push(code);
        return parts;
      }
    }
    this.unparsed.push(code);
    return [];
  }

  /** A block's opening lines, body and closing line. A closing brace that is missing is supplied. */
  private shapeOf({
    startLine,
    endLine,
  }: LineSpan): { header: Part; body: LineSpan; footer: Part[] } | undefined {
    const { closer, offside, optionalBraces } = this.language;
    const first = this.firstCodeLine({ startLine, endLine });
    const indent = this.indentOf(first);
    if (closer && first < endLine && this.lines.slice(endLine).startsWith(closer, indent))
      return {
        header: this.rangeOf({ startLine, endLine: first }),
        body: { startLine: first + 1, endLine: endLine - 1 },
        footer: [this.rangeOf({ startLine: endLine, endLine })],
      };
    for (let line = startLine; line < Math.min(endLine, startLine + MAX_HEADER_LINES); line++) {
      const source = this.lines.slice(line);
      const opener =
        NOT_CODE.test(source) || ATTRIBUTE.test(source) ? undefined : OPENS_BLOCK.exec(source)?.[1];
      if (optionalBraces ? !opener : opener !== (offside ? ":" : "{")) continue;
      const header = this.rangeOf({ startLine, endLine: line });
      if (opener === ":") return { header, body: { startLine: line + 1, endLine }, footer: [] };
      if (this.lines.slice(endLine).charAt(indent) === "}")
        return {
          header,
          body: { startLine: line + 1, endLine: endLine - 1 },
          footer: [this.rangeOf({ startLine: endLine, endLine })],
        };
      const end = this.lines.startOf(endLine + 1);
      const start = this.text.charAt(end - 1) === "\n" ? end - 1 : end;
      return {
        header,
        body: { startLine: line + 1, endLine },
        footer: [{ start, end: start + 1, stands: "}" }],
      };
    }
    return undefined;
  }

  /** Cuts `span` before each line that starts a statement at `indent`. */
  private statements({ startLine, endLine }: LineSpan, indent: number): LineSpan[] {
    const found: LineSpan[] = [];
    let awaitsDeclaration = false;
    for (let line = startLine; line <= endLine; line++) {
      const source = this.lines.slice(line);
      // What is left of a statement whose start is damaged is no part of the block that ends above it.
      const isBelowBlock = line > startLine && CLOSES_BLOCK.test(this.lines.slice(line - 1).slice(indent));
      const starts =
        ((this.indentOf(line) === indent && STARTS_STATEMENT.test(source.slice(indent))) ||
          (isBelowBlock && !NOT_CODE.test(source) && !CONTINUES_BLOCK.test(source))) &&
        !this.continuesNode(line, indent);
      const current = found.at(-1);
      if (current && (!starts || awaitsDeclaration)) current.endLine = line;
      else found.push({ startLine: line, endLine: line });
      if (starts) awaitsDeclaration = ATTRIBUTE.test(source);
    }
    return found;
  }

  /** Whether the line lies within a string or a comment, or within a top-level node that has no error. */
  private continuesNode(line: number, indent: number): boolean {
    if (this.linesInStrings.has(line)) return true;
    const offset = this.lines.startOf(line) + indent;
    const top = indent === 0 && !this.root.isError ? this.root.firstChildForIndex(offset) : null;
    if (top && !top.hasError && !top.isError) return top.startIndex < offset;
    const node = this.root.descendantForIndex(offset, offset + 1);
    return node !== null && node.startIndex < offset && /string|comment|text/.test(node.type);
  }

  private parseParts(parts: Part[]): Node {
    const { opening } = this.language;
    const opensAt = opening ? this.text.indexOf(opening) : -1;
    const isOpenedAbove = opening && opensAt >= 0 && opensAt < (parts[0]?.start ?? 0);
    const ranges: Part[] = isOpenedAbove ? [{ start: opensAt, end: opensAt + opening.length + 1 }] : [];
    for (const part of parts) {
      const previous = ranges.at(-1);
      if (previous && part.start <= previous.end) previous.end = Math.max(previous.end, part.end);
      else ranges.push({ ...part });
    }
    const supplied = parts.filter((part) => part.stands);
    const pointAt = (offset: number) => {
      const line = this.lines.lineAt(offset);
      return { row: line - 1, column: offset - this.lines.startOf(line) };
    };
    return this.parse(
      (offset) => {
        const next = supplied.find((part) => part.start >= offset);
        return next?.start === offset ? next.stands : this.text.slice(offset, next?.start);
      },
      ranges.map(({ start, end }) => ({
        startIndex: start,
        endIndex: end,
        startPosition: pointAt(start),
        endPosition: pointAt(end),
      })),
    );
  }

  private noteErrors(errors: Node[]): void {
    for (const error of errors) {
      const line = Math.min(this.lines.lineAt(error.startIndex), this.lines.count);
      this.unparsed.push({ startLine: line, endLine: line });
    }
  }

  private withoutTrailingComments({ startLine, endLine }: LineSpan): LineSpan {
    let last = endLine;
    while (last > startLine && NOT_CODE.test(this.lines.slice(last))) last--;
    return { startLine, endLine: last };
  }

  private firstCodeLine({ startLine, endLine }: LineSpan): number {
    let line = startLine;
    while (line < endLine && NOT_CODE.test(this.lines.slice(line))) line++;
    return line;
  }

  private indentOf(line: number): number {
    return this.lines.slice(line).search(/[^ \t]|$/);
  }

  private rangeOf({ startLine, endLine }: LineSpan): Range {
    return { start: this.lines.startOf(startLine), end: this.lines.startOf(endLine + 1) };
  }
}
