/** First and last line. Lines count from 1, and both ends are included. */
export interface LineSpan {
  startLine: number;
  endLine: number;
}

/** String offsets; `end` is not included. */
export interface Range {
  start: number;
  end: number;
}

export function holds({ start, end }: Range, offset: number): boolean {
  return start <= offset && offset < end;
}

/** As it stands after `path:`. */
export function bareSpan({ startLine, endLine }: LineSpan): string {
  return startLine === endLine ? `${startLine}` : `${startLine}–${endLine}`;
}

export const formatSpan = (span: LineSpan): string => `L${bareSpan(span)}`;

/** Reads `START-END` or one line number, also as an outline prints them. */
export function parseSpan(text: string): LineSpan | undefined {
  const [, from, to = from] = /^(?:L(?=\d+[-–]))?(\d+)(?:[-–](\d+))?$/.exec(text) ?? [];
  return from ? { startLine: Number(from), endLine: Number(to) } : undefined;
}

/** Sorts spans, and joins those that overlap or touch. */
export function mergeSpans(spans: readonly LineSpan[]): LineSpan[] {
  const merged: LineSpan[] = [];
  for (const { startLine, endLine } of spans.toSorted((a, b) => a.startLine - b.startLine)) {
    const last = merged.at(-1);
    if (last && startLine <= last.endLine + 1) last.endLine = Math.max(last.endLine, endLine);
    else merged.push({ startLine, endLine });
  }
  return merged;
}

export const BARE_CR = "its lines end in a bare CR; save it with LF or CRLF";

/** Most of them do. To git, ripgrep and the agents' tools such a text is one line, so no span would fit. */
export function endsLinesInCr({ text, count }: Lines): boolean {
  return (text.match(/\r(?![\r\n]|$)/g)?.length ?? -1) >= count;
}

/** Converts between string offsets and line numbers. */
export class Lines {
  private readonly starts: number[] = [0];
  /** A final newline does not start another line. */
  readonly count: number;

  constructor(readonly text: string) {
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) this.starts.push(at + 1);
    this.count = this.starts.length - (this.starts.at(-1) === text.length ? 1 : 0);
  }

  lineAt(offset: number): number {
    let low = 0;
    let high = this.starts.length;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((this.starts[middle] as number) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }

  /** The end of the text for a line past the last. */
  startOf(line: number): number {
    return this.starts[line - 1] ?? this.text.length;
  }

  /** The column counts UTF-16 units from 1. */
  positionOf(offset: number): { line: number; column: number } {
    const line = this.lineAt(offset);
    return { line, column: offset - this.startOf(line) + 1 };
  }

  offsetOf(line: number, column: number): number {
    return Math.min(this.startOf(line) + column - 1, this.startOf(line + 1));
  }

  /** The text of these lines, with their endings. */
  slice(startLine: number, endLine: number = startLine): string {
    return this.text.slice(this.startOf(startLine), this.startOf(endLine + 1));
  }
}
