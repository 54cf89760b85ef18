import { structuredPatch } from "diff";
import { splitLines } from "../base/edits";
import { MAX_FILE_BYTES } from "../base/files";
import type { Workspace } from "../base/workspace";

const MAX_DIFFERENCES = 2000;

export interface FileDiff {
  path: string;
  status: "new" | "removed" | "changed";
  added: number;
  removed: number;
  /** In the unified format. */
  text: string;
}

function hunksOf(before: string, after: string): string[] {
  const marked = (text: string, mark: string): string[] =>
    splitLines(text).flatMap((line) =>
      line.endsWith("\n") ? mark + line.slice(0, -1) : [mark + line, "\\ No newline at end of file"],
    );
  const hunks = structuredPatch("", "", before, after, "", "", { context: 2, maxEditLength: MAX_DIFFERENCES })
    ?.hunks ?? [
    {
      oldStart: 1,
      oldLines: splitLines(before).length,
      newStart: 1,
      newLines: splitLines(after).length,
      lines: [...marked(before, "-"), ...marked(after, "+")],
    },
  ];
  const range = (start: number, count: number): string => `${count ? start : start - 1},${count}`;
  return hunks.flatMap((hunk) => [
    `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
    ...hunk.lines,
  ]);
}

export function diffsOf(workspace: Workspace): FileDiff[] {
  return workspace.changed.map((path) => {
    const [before, after] = [workspace.original, workspace].map((side) => side.state(path)?.bytes);
    const isBinary = [before, after].some(
      (bytes) => bytes && (bytes.length > MAX_FILE_BYTES || bytes.includes(0)),
    );
    const lines = isBinary
      ? ["Binary files differ"]
      : hunksOf(before?.toString() ?? "", after?.toString() ?? "");
    const header = [`--- ${before ? `a/${path}` : "/dev/null"}`, `+++ ${after ? `b/${path}` : "/dev/null"}`];
    return {
      path,
      status: before ? (after ? "changed" : "removed") : "new",
      added: lines.filter((line) => line.startsWith("+")).length,
      removed: lines.filter((line) => line.startsWith("-")).length,
      text: `${[...header, ...lines].join("\n")}\n`,
    };
  });
}
