// Edits that may lie inside one another, as a call does in another's argument.

import type { TextEdit } from "../../base/edits";
import { countBefore } from "../../base/edits";
import type { Range } from "../../base/lines";
import { append } from "../../base/maps";
import type { SourceFile } from "../../syntax/tree";
import type { Renaming } from "./rules";

export type TextOf = (range: Range) => string;

/** The outermost of the sorted rewrites from `first` on that lie in `range`. */
function editsIn(source: string, sorted: Renaming[], range: Range, first: number): TextEdit[] {
  const edits: TextEdit[] = [];
  for (let i = Math.max(first, countBefore(sorted, range.start)); i < sorted.length; i++) {
    const { start, end, text } = sorted[i] as Renaming;
    if (start > range.end) break;
    if (end > range.end || end <= (edits.at(-1)?.end ?? -1)) continue;
    const textOf: TextOf = (part) => {
      let [result, at] = ["", part.start];
      for (const edit of editsIn(source, sorted, part, i + 1)) {
        result += source.slice(at, edit.start) + edit.text;
        at = edit.end;
      }
      return result + source.slice(at, part.end);
    };
    edits.push({ start, end, text: typeof text === "string" ? text : text(textOf) });
  }
  return edits;
}

export class Rewrites {
  private readonly byPath = new Map<string, Renaming[]>();
  private readonly texts = new Map<string, string>();

  /** Of two rewrites of one range, the later is the outer. */
  add({ path, text: source }: SourceFile, { start, end }: Range, text: Renaming["text"]): void {
    append(this.byPath, path, { start, end, text });
    this.texts.set(path, source);
  }

  edits(): Map<string, TextEdit[]> {
    return new Map(
      [...this.byPath].map(([path, all]) => {
        const source = this.texts.get(path) as string;
        const sorted = all.toReversed().sort((a, b) => a.start - b.start || b.end - a.end);
        return [path, editsIn(source, sorted, { start: 0, end: source.length }, 0)];
      }),
    );
  }
}
