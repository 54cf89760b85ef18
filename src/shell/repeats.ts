// Prints a failure once, however many tests share it.
import type { Filter } from "./filter-file";

export interface FailureShape {
  from: RegExp;
  until: RegExp;
  /** What may differ between two reports of one failure. */
  ignore: RegExp[];
}

interface Report {
  name: string;
  shape: FailureShape;
  lines: string[];
  /** The heading before it had no text of its own, and may share this one's. */
  isShared: boolean;
}

/** A longer report is printed as it comes. */
const MAX_LINES = 500;

export function shapeOf({ from, until, ignore }: NonNullable<Filter["failures"]>): FailureShape {
  return {
    from: new RegExp(from),
    until: new RegExp(until),
    ignore: ignore.map((one) => new RegExp(one, "gm")),
  };
}

export class Repeats {
  /** Lines that were left out. */
  hidden = 0;
  private report: Report | undefined;
  /** The tests' names, by what their reports say. A runner may report one test twice. */
  private readonly names = new Map<string, Set<string>>();

  constructor(private readonly print: (line: string) => void) {}

  add(line: string, shapes: FailureShape[]): void {
    const { report } = this;
    const shape = shapes.find(({ from }) => from.test(line));
    const name = shape?.from.exec(line)?.[1] ?? line;
    if (shape && (name !== report?.name || line === report.lines[0])) {
      this.close();
      this.report = { name, shape, lines: [line], isShared: report?.lines.length === 1 };
    } else if (report && (shape || !report.shape.until.test(line)) && report.lines.length < MAX_LINES)
      report.lines.push(line);
    else {
      this.close();
      this.print(line);
    }
  }

  end(): void {
    this.close();
    for (const [first, ...others] of this.names.values())
      if (others.length) this.print(`[the same as ${first} in ${others.length} more: ${others.join(", ")}]`);
  }

  private close(): void {
    if (!this.report) return;
    const { name, shape, lines, isShared } = this.report;
    this.report = undefined;
    const body = `${lines.filter((line) => !shape.from.test(line)).join("\n")}\n`;
    const substance = shape.ignore.reduce((text, regex) => text.replace(regex, ""), body).trim();
    const names = this.names.get(substance);
    if (names && !isShared && lines.length < MAX_LINES) {
      names.add(name);
      this.hidden += lines.length;
      return;
    }
    if (substance && !names) this.names.set(substance, new Set([name]));
    for (const line of lines) this.print(line);
  }
}
