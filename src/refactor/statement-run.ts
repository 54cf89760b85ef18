// The whole statements that a span of lines holds, in Go and Rust.
import { Refusal } from "../base/errors";
import { formatSpan, type LineSpan, type Lines, type Range } from "../base/lines";
import type { Node } from "../syntax/outline-rules";

export class Run implements Range {
  readonly start: number;
  readonly end: number;
  readonly first: Node;
  readonly last: Node;

  private constructor(
    readonly statements: Node[],
    /** With the comments among them and beside them. */
    extent: Node[],
    private readonly lines: Lines,
  ) {
    [this.first, this.last] = [statements[0], statements.at(-1)] as [Node, Node];
    this.start = (extent[0] as Node).startIndex;
    this.end = (extent.at(-1) as Node).endIndex;
  }

  /** `statementsOf` gives nothing for a node that is not a block. */
  static at(root: Node, lines: Lines, span: LineSpan, statementsOf: (node: Node) => Node[]): Run {
    const [from, to] = [lines.startOf(span.startLine), lines.startOf(span.endLine + 1)];
    const source = lines.text.slice(from, to);
    const [start, end] = [to - source.trimStart().length, from + source.trimEnd().length];
    for (let node = start < end ? root.descendantForIndex(start, end) : null; node; node = node.parent) {
      const extent = statementsOf(node).filter((each) => each.endIndex > start && each.startIndex < end);
      const statements = extent.filter(({ type }) => !type.endsWith("comment"));
      const last = extent.at(-1) as Node;
      if (!statements.length || extent[0]?.startIndex !== start) continue;
      const lastEnd = last.startIndex + last.text.trimEnd().length;
      if (lastEnd <= end && /^[\s;]*(\/\/.*)?$/.test(lines.text.slice(lastEnd, end)))
        return new Run(statements, extent, lines);
    }
    throw new Refusal(
      `${formatSpan(span)} is not whole statements of one block in a function; change the range`,
    );
  }

  holds(node: Node): boolean {
    return node.startIndex >= this.start && node.endIndex <= this.end;
  }

  all(...types: string[]): Node[] {
    return this.statements.flatMap((statement) => statement.descendantsOfType(types));
  }

  lineOf(node: Node): string {
    return `L${this.lines.lineAt(node.startIndex)}`;
  }
}

/** A name like `wanted` that is not a word of `text`. */
export function freshName(wanted: string, text: string): string {
  let name = wanted;
  for (let n = 2; new RegExp(`\\b${name}\\b`).test(text); n++) name = wanted + n;
  return name;
}
