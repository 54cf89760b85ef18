// Reads the `*** Begin Patch` format.

import { Failure } from "../../base/errors";
import { oneLine, pathText, say, type Wording } from "../../base/message";
import { type FilePatch, type Hunk, hunkLines, isEmptyLine } from "./file-patch";

const FILE_HEADER = /^\*\*\* (Add|Update|Delete) File: *(\S.*)/;
const MOVE = /^\*\*\* Move to: *(\S.*)/;

export const beginsEnvelope = (line: string): boolean => line.trim() === "*** Begin Patch";

function unexpected(line: string, wanted: Wording): Failure {
  return new Failure(oneLine(say`the patch has "${line.slice(0, 80)}" where it needs ${wanted}`));
}

function withoutEmptyEnd(lines: string[]): string[] {
  return lines.slice(0, lines.findLastIndex((line) => !isEmptyLine(line)) + 1);
}

function readHunks(body: string[]): Hunk[] {
  const drafts: { anchors: string[]; lines: string[]; isAtEnd?: boolean }[] = [];
  for (const line of body) {
    let draft = drafts.at(-1);
    const isHeader = line.startsWith("@@");
    if (isEmptyLine(line) && (!draft || draft.isAtEnd)) continue;
    if (!draft || draft.isAtEnd || (isHeader && draft.lines.length)) {
      draft = { anchors: [], lines: [] };
      drafts.push(draft);
    }
    if (isHeader) {
      const anchor = line
        .replace(/^@@( -\d[\d,]* \+[\d,]+ @@)?/, "")
        .replace(/@@\s*$/, "")
        .trim();
      if (anchor) draft.anchors.push(anchor);
    } else if (line.trim() === "*** End of File") draft.isAtEnd = true;
    else if (line.startsWith("*** ")) throw unexpected(line, "a hunk or a file header");
    else draft.lines.push(line);
  }
  return drafts.map(({ anchors, lines: given, isAtEnd }) => {
    const lines = hunkLines(withoutEmptyEnd(given));
    const appends = !anchors.length && lines.every(({ sign }) => sign === "+");
    return { lines, anchors, anchorsAreBinding: true, isAtEnd: isAtEnd || appends };
  });
}

function readFile(action: string, path: string, given: string[]): FilePatch {
  const body = withoutEmptyEnd(given);
  if (action === "Delete") return { from: path, hunks: body.length ? readHunks(body) : [] };
  if (action === "Add") {
    const content = body.filter((line) => line.trim() !== "*** End of File");
    const stray = content.find((line) => !isEmptyLine(line) && !/^(\+|\\ )/.test(line));
    if (stray !== undefined) throw unexpected(stray, say`a line of ${pathText(path)} that starts with +`);
    return {
      to: path,
      hunks: [
        { anchors: [], lines: hunkLines(content.map((line) => (isEmptyLine(line) ? `+${line}` : line))) },
      ],
    };
  }
  const moved = MOVE.exec(body[0] ?? "")?.[1]?.trim();
  return { from: path, to: moved ?? path, hunks: readHunks(body.slice(moved ? 1 : 0)) };
}

export function readEnvelope(lines: string[]): FilePatch[] {
  const sections: { action: string; path: string; body: string[] }[] = [];
  let state: "outside" | "begun" | "in a file" = "outside";
  for (const line of lines) {
    const [, action, path] = FILE_HEADER.exec(line) ?? [];
    if (action && path) {
      sections.push({ action, path: path.trim(), body: [] });
      state = "in a file";
    } else if (state === "outside") state = beginsEnvelope(line) ? "begun" : state;
    else if (line.trimEnd() === "*** End Patch") state = "outside";
    else if (state === "in a file") sections.at(-1)?.body.push(line);
    else if (line.trim()) throw unexpected(line, "*** Add File:, *** Update File: or *** Delete File:");
  }
  if (state !== "outside")
    throw new Failure('the patch has no "*** End Patch" line, so it may be cut short; send all of it');
  return sections.map(({ action, path, body }) => readFile(action, path, body));
}
