// Reads the list that `edits` takes: `@@ FILE`, the old text, `==`, the new text, and so on.
import { Failure } from "../../base/errors";
import { withLf } from "../../base/text";

export interface ListedEdit {
  /** Where its header stands, from 1. */
  line: number;
  file: string;
  symbol?: string;
  all: boolean;
  /** Unset where the new text is to be appended. */
  old?: string;
  /** The end of the old text, if its middle was left out. */
  through?: string;
  text: string;
}

const FORM = 'give "@@ FILE", the old text, a line "==", and the new text';

/** The first header sets how long the marks are, so that any text can be written with no escapes. */
export function readEditList(body: string): ListedEdit[] {
  const lines = withLf(body.replace(/^\ufeff/, ""))
    .replace(/\n$/, "")
    .split("\n");
  const first = lines.findIndex((line) => line.trim());
  const mark = /^@{2,}(?= \S)/.exec(lines[first] ?? "")?.[0];
  if (!mark) throw new Failure(`the list must start with a file; ${FORM}`);
  const [divider, ellipsis] = ["=".repeat(mark.length), ".".repeat(mark.length + 1)];
  const starts = lines.flatMap((line, i) => (line === mark || line.startsWith(`${mark} `) ? i : []));
  let file = "";
  return starts.map((start, i) => {
    const header = (lines[start] as string).slice(mark.length).trim();
    const [, path, symbol, all] = /^(.*?)(?:(?:^| )in (\S+))?((?:^| )all)?$/.exec(header) ?? [];
    file = path || file;
    const own = lines.slice(start + 1, starts[i + 1]);
    const marks = own.map((line) => line.trimEnd());
    const at = marks.indexOf(divider);
    if (at < 0 || marks.lastIndexOf(divider) !== at)
      throw new Failure(
        `the edit at line ${start + 1} needs one line "${divider}"; if the text has such a line, use ${mark}@ and ${divider}= throughout`,
      );
    const old = own.slice(0, at);
    const gap = old.indexOf(ellipsis, 1);
    const hasGap = gap > 0 && gap < old.length - 1;
    return {
      line: start + 1,
      file,
      symbol,
      all: all !== undefined,
      old: old.length ? old.slice(0, hasGap ? gap : undefined).join("\n") : undefined,
      through: hasGap ? old.slice(gap + 1).join("\n") : undefined,
      text: own.slice(at + 1).join("\n"),
    };
  });
}
