import type { Range } from "../base/lines";
import { indentAt, startsLine } from "./indentation";

/** The parts to cut from a text. They are added in the order of their ends. */
export class Holes {
  private readonly holes: (Range & { filler: string })[] = [];
  /** The comments above the first code may be the file's doc. */
  private endOfHead = 0;

  constructor(private readonly text: string) {}

  /** `filler` stands on the hole's last line. */
  add(start: number, end: number, filler: string): void {
    while ((this.holes.at(-1)?.start ?? -1) >= start) this.holes.pop();
    this.holes.push({ start, end, filler });
  }

  addComment(start: number, end: number): void {
    if (this.endOfHead >= 0 && !/^(?!#!)\s*\S/.test(this.text.slice(this.endOfHead, start))) {
      this.endOfHead = end;
      return;
    }
    this.endOfHead = -1;
    this.add(start, end, " ");
  }

  /** Only where the layout agrees that the two brackets are a pair, which guards against a misread token. */
  addBlock(open: number, close: number, filler: string): void {
    const { text } = this;
    if (startsLine(text, close) && indentAt(text, close) === indentAt(text, open))
      this.add(open + 1, close, filler);
  }

  cut(): string {
    const { text } = this;
    let kept = "";
    let at = 0;
    let newline = -1;
    for (const { start, end, filler } of this.holes) {
      if (newline < start) newline = (text.indexOf("\n", start) + 1 || text.length + 1) - 1;
      let count = 0;
      for (; newline < end; count++) newline = (text.indexOf("\n", newline + 1) + 1 || text.length + 1) - 1;
      kept += text.slice(at, start) + "\n".repeat(count) + filler;
      at = end;
    }
    return kept + text.slice(at);
  }
}
