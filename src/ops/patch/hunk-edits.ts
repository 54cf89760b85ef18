// Turns the hunks of one file into edits.

import { splitLines, type TextEdit } from "../../base/edits";
import { Failure } from "../../base/errors";
import { Lines } from "../../base/lines";
import { pathText, say, type Wording } from "../../base/message";
import { fileTypeOf } from "../../languages/registry";
import { type Fitting, fit, literally } from "../../refactor/fit";
import { usualUnit } from "../../syntax/indentation";
import { indentLike } from "../text/refit";
import type { Hunk } from "./file-patch";
import { type Located, Locator, oldLinesOf } from "./locate";

/** One fitting for each run of changed lines, so that context lines stay as they are. */
function runsOf(hunk: Hunk, { at, indents }: Located, lines: Lines): Fitting[] {
  const runs: { first: number; from: number; to: number; added: string[] }[] = [];
  let line = at + 1;
  for (const [i, { sign, text }] of hunk.lines.entries()) {
    if (sign !== " " && (hunk.lines[i - 1]?.sign ?? " ") === " ")
      runs.push({ first: i + 1, from: line, to: line, added: [] });
    const run = runs.at(-1);
    // The file keeps its own BOM and line endings.
    if (sign === "+") run?.added.push(text.replace(run.from === 1 ? /^\ufeff|\r$/g : /\r$/, ""));
    else line++;
    if (sign === "-" && run) run.to = line;
  }
  const indentFor = indents && indentLike(indents, oldLinesOf(hunk), usualUnit(lines.text) ?? "  ");
  return runs.map(({ first, from, to, added }) => {
    const [start, end] = [lines.startOf(from), lines.startOf(to)];
    if (!indentFor || !added.length) return literally(start, end, added.map((text) => `${text}\n`).join(""));
    return {
      start,
      end,
      lines: added,
      after: "\n",
      indentFor: (text, i, unit) => indentFor(text, first + i, unit),
    };
  });
}

/** `edits` were made for `text` with a final newline, which it may lack and may be meant to lack. */
function withFinalNewline(text: string, edits: TextEdit[], isWanted: boolean, length: number): TextEdit[] {
  const kept = [...edits];
  const tail = { start: length, end: text.length, text: "" };
  for (let last = kept.at(-1); last?.end === tail.start; last = kept.at(-1)) {
    kept.pop();
    Object.assign(tail, { start: last.start, text: last.text + tail.text });
  }
  if (tail.start > text.length) Object.assign(tail, { start: text.length, text: `\n${tail.text}` });
  if (!isWanted && tail.text) tail.text = tail.text.slice(0, -1);
  else if (!isWanted)
    tail.start -= /\r?\n$/.exec(text.slice(Math.max(0, tail.start - 2), tail.start))?.[0].length ?? 0;
  return [...kept, tail];
}

export async function hunkEdits(
  path: string,
  text: string,
  hunks: Hunk[],
  warnings: Wording[],
): Promise<TextEdit[]> {
  let wantsNewline = text === "" || text.endsWith("\n");
  const lines = new Lines(wantsNewline ? text : `${text}\n`);
  const locator = new Locator(
    splitLines(text).map((line) => line.replace(/\r?\n$/, "")),
    path,
  );
  const runs = hunks
    .flatMap((hunk, i) => {
      const found = locator.locate(hunk, i + 1);
      if (found.at + oldLinesOf(hunk).length === lines.count && hunk.lines.some((line) => line.lacksNewline))
        wantsNewline = !hunk.lines.findLast(({ sign }) => sign !== "-")?.lacksNewline;
      if (found.indents) warnings.push(say`${pathText(path)}: hunk ${i + 1} was re-indented to fit`);
      return runsOf(hunk, found, lines).map((run) => ({
        ...run,
        number: i + 1,
        isLoose: Boolean(found.indents),
      }));
    })
    .sort((a, b) => a.start - b.start || a.end - b.end);
  const clash = runs.findIndex((run, i) => run.start < (runs[i - 1]?.end ?? 0));
  if (clash > 0)
    throw new Failure(
      say`${pathText(path)}: hunks ${runs[clash - 1]?.number} and ${runs[clash]?.number} change the same lines; join them`,
    );
  const language = runs.some(({ isLoose }) => isLoose)
    ? await fileTypeOf(path, () => lines.text)?.outline()
    : undefined;
  return withFinalNewline(text, await fit(lines.text, language, runs), wantsNewline, lines.text.length);
}
