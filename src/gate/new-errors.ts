// Tells a change's own errors from those that were there before it. It never goes by count.
import { editsBetween, filledRanges, mapOffset, type TextEdit } from "../base/edits";
import { holds, Lines, type Range } from "../base/lines";
import { append, remembered } from "../base/maps";
import type { Workspace } from "../base/workspace";
import type { Diagnostic } from "../checking/checker";

interface FileChange {
  before: Lines;
  after: Lines;
  edits: TextEdit[];
  isRemoved: boolean;
  /** In the new text: each stretch of changed lines, joined where one piece of written text spans them. */
  regions: Range[];
}

/** The whole lines that hold text which was written by hand. */
function writtenLines(workspace: Workspace, path: string, lines: Lines): Range[] {
  return workspace
    .writtenRanges(path)
    .filter(({ start, end }) => end > start)
    .map(({ start, end }) => ({
      start: lines.startOf(lines.lineAt(start)),
      end: lines.startOf(lines.lineAt(end - 1) + 1),
    }));
}

function joined(ranges: Range[]): Range[] {
  const result: Range[] = [];
  for (const { start, end } of ranges.toSorted((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else result.push({ start, end });
  }
  return result;
}

const regionAt = (regions: Range[], offset: number): number =>
  regions.findIndex(({ start, end }) => start <= offset && offset <= end);

/** A line that is moved within its file, as by sorting imports, takes its error along. */
const lineKey = ({ path, line }: Diagnostic, lines: Lines, kind: string): string =>
  `line ${path} ${kind} ${lines.slice(line).trim()}`;

export class Comparison {
  private readonly files = new Map<string, FileChange>();

  constructor(
    private readonly before: Workspace,
    private readonly after: Workspace,
  ) {}

  isInWrittenText({ path, line }: Diagnostic): boolean {
    const { after } = this.changeOf(path);
    const offset = after.startOf(line);
    return writtenLines(this.after, path, after).some((range) => holds(range, offset));
  }

  isInChangedLines({ path, line, column }: Diagnostic): boolean {
    const { after, regions } = this.changeOf(path);
    return regionAt(regions, after.offsetOf(line, column)) >= 0;
  }

  /** Those of `current` that match none of `earlier`. An earlier error accounts for one current error. */
  newErrors(earlier: Diagnostic[], current: Diagnostic[]): Diagnostic[] {
    const unmatched = new Map<string, { isUsed: boolean }[]>();
    // Reversed, so that the first of each list is the cheap one to take.
    for (const error of earlier.toReversed()) {
      const entry = { isUsed: false };
      for (const key of this.keysOfEarlier(error)) append(unmatched, key, entry);
    }
    const take = (key: string): boolean => {
      const entries = unmatched.get(key) ?? [];
      while (entries.at(-1)?.isUsed) entries.pop();
      const entry = entries.pop();
      if (entry) entry.isUsed = true;
      return entry !== undefined;
    };
    return current.filter((error) => !this.keysOfCurrent(error).some(take));
  }

  private keysOfEarlier(error: Diagnostic): string[] {
    const { path, line, column } = error;
    const { before, edits, regions, isRemoved } = this.changeOf(path);
    const { offset, isReplaced } = mapOffset(before.offsetOf(line, column), edits);
    const region = regionAt(regions, offset);
    const kind = isReplaced || isRemoved || region >= 0 ? this.kindOf(error) : "";
    return [
      isReplaced ? `moved ${kind}` : this.keyAt(offset, error),
      ...(region < 0 ? [] : [`in ${path} ${region} ${kind}`]),
      ...(isReplaced ? [lineKey(error, before, kind)] : []),
      ...(isRemoved ? [`removed ${kind}`] : []),
    ];
  }

  private keysOfCurrent(error: Diagnostic): string[] {
    const { path, line, column } = error;
    const { after, regions } = this.changeOf(path);
    const offset = after.offsetOf(line, column);
    const region = regionAt(regions, offset);
    const keys = [this.keyAt(offset, error)];
    if (region < 0) return keys;
    const kind = this.kindOf(error);
    keys.push(`in ${path} ${region} ${kind}`, lineKey(error, after, kind));
    // Code that a tool moved, or a file that was renamed, takes its errors along.
    if (!this.isInWrittenText(error)) keys.push(`moved ${kind}`);
    else if (!this.before.exists(path)) keys.push(`removed ${kind}`);
    return keys;
  }

  private keyAt(offset: number, error: Diagnostic): string {
    return `at ${error.path} ${offset} ${error.origin ? this.kindOf(error) : error.code}`;
  }

  private kindOf({ code, message }: Diagnostic): string {
    const words = message.split(/([^\p{ID_Continue}$]+)/u);
    const renamed = (word: string): string =>
      this.after.renames.reduce((name, { from, to }) => (name === from ? to : name), word);
    return `${code} ${words.map(renamed).join("")}`;
  }

  private changeOf(path: string): FileChange {
    return remembered(this.files, path, () => {
      const before = new Lines(this.before.read(path) ?? "");
      const after = new Lines(this.after.read(path) ?? "");
      const edits = before.text === after.text ? [] : editsBetween(before.text, after.text);
      const regions = joined([...filledRanges(edits), ...writtenLines(this.after, path, after)]);
      return { before, after, edits, regions, isRemoved: !this.after.exists(path) };
    });
  }
}
