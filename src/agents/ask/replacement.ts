// An answer as a call of an op.
import { applyEdits } from "../../base/edits";
import { Failure } from "../../base/errors";
import type { Arguments } from "../../base/parameters";
import { fileTypeOf } from "../../languages/registry";
import { fit } from "../../refactor/fit";
import { indentOf } from "../../syntax/indentation";
import type { Selection } from "./selection";

/** The text of each fenced block, as CommonMark reads them. One that never closes is undefined. */
function codeBlocksIn(answer: string): (string | undefined)[] {
  const blocks: (string | undefined)[] = [];
  let open: { margin: RegExp; closing: RegExp; text: string } | undefined;
  for (const line of answer.split("\n")) {
    if (!open) {
      const [, indent = "", fence] = /^( *)(`{3,}(?=[^`]*$)|~{3,})/.exec(line) ?? [];
      const closing = fence && new RegExp(`^ {0,${indent.length + 3}}${fence}${fence[0]}*\\s*$`);
      if (closing) open = { margin: new RegExp(`^ {0,${indent.length}}`), closing, text: "" };
    } else if (open.closing.test(line)) {
      blocks.push(open.text);
      open = undefined;
    } else open.text += `${line.replace(open.margin, "")}\n`;
  }
  return open ? [...blocks, undefined] : blocks;
}

function onlyCodeBlock(answer: string): string {
  const blocks = codeBlocksIn(answer);
  const [code] = blocks;
  if (blocks.length === 1 && code?.trim()) return code;
  let problem = blocks.length ? `${blocks.length} code blocks` : "no code block";
  if (blocks.length === 1) problem = code === undefined ? "an unfinished code block" : "an empty code block";
  const start = answer.length > 200 ? `${answer.slice(0, 200)}…` : answer;
  throw new Failure(`the answer has ${problem}; ask for one with --continue --replace. It says: ${start}`);
}

const firstIndent = (text: string): string => /^[ \t]*(?=\S)/m.exec(text)?.[0] ?? "";

/** The arguments lack only `file`. */
export async function replacementOf(
  answer: string,
  selection: Selection,
): Promise<{ op: string; args: Arguments }> {
  const code = onlyCodeBlock(answer);
  const { path, lines, selector } = selection;
  if (selection.isSymbol) return { op: "replace-symbol", args: { symbol: selector, body: code } };
  const old = lines.slice(selection.startLine, selection.endLine);
  const start = lines.startOf(selection.startLine);
  const text = old && !old.endsWith("\n") ? code.slice(0, -1) : code;
  const edit = { start, end: start + old.length, text };
  // Models often start at the margin, which in Python would move the code out of its block.
  const lost = firstIndent(code) ? "" : firstIndent(old);
  const indented = { ...edit, lines: text.split("\n"), indentFor: (line: string) => lost + indentOf(line) };
  const edits = lost
    ? await fit(lines.text, await fileTypeOf(path, () => lines.text)?.outline(), [indented])
    : [edit];
  const body = applyEdits(lines.text, edits);
  return { op: "write", args: { body, overwrite: true } };
}
