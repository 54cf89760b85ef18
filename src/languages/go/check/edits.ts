// A change in the terms that blind.go needs, to tell which code it reaches.
import { dirname, join } from "node:path";
import { editsBetween, filledRanges } from "../../../base/edits";
import type { Workspace } from "../../../base/workspace";

export interface Edits {
  Edits: Record<string, [start: number, end: number][]>;
  Lost: Record<string, true>;
}

const WORD = /[\p{L}\p{N}_]+/gu;
const RECEIVER = /^func\s*\((?:[^\s*()[]+\s+)?[\s*]*([^\s)[]+)[^)]*\)[^{\n]*/gm;
const DECLARED = /\b(?:func|type|var|const)\s+([\p{L}\p{N}_, ]+)|([\p{L}\p{N}_, ]+):=/gu;

/** The names that `before` declares, or gives a method, and `after` does not. */
function lostNames(before: string, after: string): string[] {
  const declared = (text: string): string[] =>
    [...text.matchAll(DECLARED)].flatMap(([, listed, short]) => (listed ?? short)?.match(WORD) ?? []);
  const kept = new Set(declared(after));
  const methods = [...before.matchAll(RECEIVER)].filter(([header]) => !after.includes(header));
  return [
    ...declared(before).filter((name) => !kept.has(name)),
    ...methods.map(([, type]) => type as string),
  ];
}

/** How much two different texts share at their start and at their end. */
function sharedEnds(a: string, b: string): [number, number] {
  const most = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < most && a[head] === b[head]) head++;
  while (head + tail < most && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return [head, tail];
}

const constraintsIn = (text: string): string => String(text.match(/^\/\/(go:build| \+build).*/gm));

export function editsOf(workspace: Workspace): Edits {
  const result: Edits = { Edits: {}, Lost: {} };
  for (const path of workspace.changed.filter((each) => each.endsWith(".go"))) {
    const [before, after] = [workspace.original.read(path) ?? "", workspace.read(path) ?? ""];
    const absolute = workspace.absolute(path);
    // Under another constraint, the whole file comes or goes.
    const isWhole = constraintsIn(before) !== constraintsIn(after);
    const edits = isWhole ? [{ start: 0, end: before.length, text: after }] : editsBetween(before, after);
    const bom = (workspace.state(path)?.bytes.length ?? 0) - Buffer.byteLength(after);
    const inBytes = (offset: number): number => bom + Buffer.byteLength(after.slice(0, offset));
    result.Edits[absolute] = filledRanges(edits).map(({ start, end }, index) => {
      const edit = edits[index] as (typeof edits)[number];
      const old = before.slice(edit.start, edit.end);
      for (const name of lostNames(old, isWhole ? "" : edit.text))
        result.Lost[join(dirname(absolute), name)] = true;
      if (isWhole || !edit.text) return [inBytes(start), inBytes(end)];
      const [head, tail] = sharedEnds(old, edit.text);
      // A removal within a line counts for what follows it too.
      return [inBytes(start + head), inBytes(Math.max(end - tail, start + head + 1))];
    });
  }
  return result;
}
