// What a test prints comes before the runner says whether it passed, so those lines wait here for the verdict.

import { append } from "../base/maps";
import { Queue } from "./queue";

export type Runner = Record<"starts" | "passes" | "fails", RegExp>;

/** `muted` is noise even in a failing test's output. */
export type Kind = "kept" | "error" | "ordinary" | "noise" | "muted";

export interface SortedLine {
  number: number;
  text: string;
  kind: Kind;
}

interface Test {
  passed?: boolean;
  /** The line that started it, until it is shown. */
  title?: SortedLine;
}

/** Past this many, the oldest line is taken for a failure's. */
const MAX_WAITING_LINES = 5000;
/** Where nothing says whose they are, so many lines before a failure are taken for its output. */
const LINES_BEFORE_FAILURE = 40;

const namesIn = (regex: RegExp, text: string): string[] | undefined =>
  regex.exec(text)?.slice(1).filter(Boolean);

export class Verdicts {
  private current: Test | undefined;
  /** The tests that have started, by each of their names. */
  private readonly open = new Map<string, Test[]>();
  private started = 0;
  private readonly waiting = new Queue<{ line: SortedLine; test: Test | undefined }>();
  /** The last lines, if they belong to no test. They come after those that wait. */
  private readonly loose = new Queue<SortedLine>();

  /** `release` gets every line, in order. */
  constructor(private readonly release: (line: SortedLine) => void) {}

  add(line: SortedLine, runners: Runner[]): void {
    let isVerdict = false;
    for (const { starts, passes, fails } of runners) {
      const failed = namesIn(fails, line.text);
      const ended = failed ?? namesIn(passes, line.text);
      const begun = namesIn(starts, line.text);
      if (ended) this.close(ended[0], !failed);
      if (begun) this.start(begun, line);
      isVerdict ||= Boolean(ended);
    }
    if (isVerdict || this.current) this.waiting.push({ line, test: isVerdict ? undefined : this.current });
    else this.loose.push(line);
    this.queueLoose(LINES_BEFORE_FAILURE);
    this.flush(MAX_WAITING_LINES);
  }

  /** A test without a verdict may have crashed the runner, so it counts as failed. */
  end(): void {
    this.queueLoose(0);
    this.flush(0);
  }

  private start(names: string[], line: SortedLine): void {
    this.queueLoose(0);
    // Some names never get a verdict, and must not pile up.
    if (++this.started % (10 * MAX_WAITING_LINES) === 0) this.open.clear();
    const test: Test = names.length && line.kind === "noise" ? { title: line } : {};
    for (const name of names.length ? names : [""]) append(this.open, name, test);
    this.current = test;
  }

  /** A verdict without a name is that of all that have started. */
  private close(name: string | undefined, passed: boolean): void {
    for (const each of name === undefined ? [...this.open.keys()] : [name]) {
      for (const test of this.open.get(each) ?? []) test.passed ??= passed;
      this.open.delete(each);
    }
    if (!passed)
      for (const line of this.loose.all()) if (/ordinary|error/.test(line.kind)) line.kind = "kept";
    this.queueLoose(0);
    this.current = undefined;
  }

  private queueLoose(room: number): void {
    while (this.loose.length > room) this.waiting.push({ line: this.loose.shift(), test: undefined });
  }

  private flush(room: number): void {
    for (let first = this.waiting.first; first; first = this.waiting.first) {
      const { line, test } = first;
      if (test && test.passed === undefined && this.waiting.length <= room) return;
      this.waiting.shift();
      if (!test || line.kind === "muted") this.release(line);
      else if (test.passed) this.releasePassed(line, test);
      else this.release({ ...line, kind: "kept" });
    }
  }

  /** What a passing test printed is no error, and comes with the test's name so that it is not taken for another's. */
  private releasePassed(line: SortedLine, test: Test): void {
    if (line.kind === "noise") return;
    if (test.title) this.release({ ...test.title, kind: "ordinary" });
    test.title = undefined;
    this.release(line.kind === "error" ? { ...line, kind: "ordinary" } : line);
  }
}
