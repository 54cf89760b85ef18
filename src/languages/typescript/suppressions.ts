// `@ts-expect-error` and `@ts-ignore` cover one line. When a formatter breaks that line up, they follow its errors.

import * as ts from "typescript/ast";
import type { Context } from "../../base/context";
import { applyEdits, editsBetween, type TextEdit } from "../../base/edits";
import { type LineSpan, Lines } from "../../base/lines";
import { ancestorOf } from "./nodes";
import { openFile, programsOf } from "./project/programs";

const DIRECTIVE = /^[ \t]*\/\/\s*@ts-(expect-error|ignore)\b.*\r?\n/gm;
const NO_CODE = /^\s*(\/\/|$)/;

interface Suppression extends LineSpan {
  comment: TextEdit;
}

/** A formatter changes spaces and punctuation, but keeps the letters. */
const lettersIn = (text: string): number => text.match(/\p{L}/gu)?.length ?? 0;

function suppressionsIn(lines: Lines): Suppression[] {
  return Array.from(lines.text.matchAll(DIRECTIVE), ({ 0: text, index: start }) => {
    let line = lines.lineAt(start) + 1;
    while (line < lines.count && NO_CODE.test(lines.slice(line))) line++;
    return { comment: { start, end: start + text.length, text }, startLine: line, endLine: line };
  });
}

/** Those whose one line has become several, with the span of these. */
function brokenUp(before: Lines, after: Lines): Suppression[] {
  const old = suppressionsIn(before);
  return suppressionsIn(after).flatMap((each, i) => {
    const letters = lettersIn(old[i] ? before.slice(old[i].startLine) : "");
    let { endLine } = each;
    while (endLine < after.count && lettersIn(after.slice(each.startLine, endLine)) < letters) endLine++;
    return endLine > each.startLine ? { ...each, endLine } : [];
  });
}

/** Among an element's children, `//` starts no comment. */
function isAmongChildren(file: ts.SourceFile, offset: number): boolean {
  const isChild = (node: ts.Node): node is ts.Node =>
    Boolean(node.parent) && (ts.isJsxElement(node.parent) || ts.isJsxFragment(node.parent));
  const child = ancestorOf(ts.getTokenAtPosition(file, offset), isChild);
  return Boolean(child && child.getStart() >= offset && child.parent.getStart() < offset);
}

/** The formatted text with its directives above their errors, or nothing if one has no place to stand. */
export async function withSuppressionsKept(
  context: Context,
  path: string,
  text: string,
  formatted: string,
): Promise<string | undefined> {
  const lines = new Lines(formatted);
  const broken = brokenUp(new Lines(text), lines);
  if (!broken.length) return formatted;

  const blanked = broken.map(({ comment }) => ({ ...comment, text: comment.text.replace("@", " ") }));
  const edits = editsBetween(context.workspace.text(path), applyEdits(formatted, blanked));
  const workspace = context.workspace.with({ files: new Map([[path, { edits }]]) });
  const opened = await openFile(await programsOf({ ...context, workspace }, [path]), path);
  if (!opened) return formatted;
  const errors = await opened.project.program.getSemanticDiagnostics(workspace.absolute(path));
  const failing = [...new Set(errors.map(({ pos }) => lines.lineAt(pos)))];

  const moves: TextEdit[] = [];
  for (const { comment, startLine, endLine } of broken) {
    const later = failing.filter((line) => line > startLine && line <= endLine);
    if (later.length && !failing.includes(startLine)) moves.push({ ...comment, text: "" });
    for (const line of later) {
      const start = lines.startOf(line);
      const indent = /^[ \t]*/.exec(lines.slice(line))?.[0] ?? "";
      if (isAmongChildren(opened.file, start + indent.length)) return undefined;
      moves.push({ start, end: start, text: indent + comment.text.trimStart() });
    }
  }
  return applyEdits(formatted, moves);
}
