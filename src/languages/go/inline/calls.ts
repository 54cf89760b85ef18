// gopls inlines one call at a time, and keeps the order of effects, conversions and imports right.

import type { Context } from "../../../base/context";
import { applyEdits, editsBetweenPieces, splitLines, type TextEdit } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import { Lines } from "../../../base/lines";
import { pathText, say } from "../../../base/message";
import type { Place } from "../../../base/places";
import { textAfterAction } from "../../../lsp/code-actions";
import { Declined } from "../../../refactor/inline/rules";
import { enclosing } from "../../../syntax/nodes";
import type { Node } from "../../../syntax/outline-rules";
import { serverForFile } from "../gopls";
import { FUNCTIONS, withTree } from "../tree";
import { conversions, operandTypes, untypedResult } from "./constants";

interface Callee {
  path: string;
  /** How many function literals its body calls. */
  literals: number;
  result?: string;
  types: (string | undefined)[];
}

const calledLiterals = (node: Node): number =>
  node.descendantsOfType("call_expression").filter((call) => /^\(*func\b/.test(call.firstChild?.text ?? ""))
    .length;

/** Each mention of the name, with the end of the call that it is in. */
function survey(
  text: string,
  name: string,
): Promise<{ mentions: { start: number; end: number }[]; literals: number }> {
  return withTree(text, (root) => ({
    mentions: root
      .descendantsOfType(["identifier", "field_identifier"])
      .filter((node) => node.text === name)
      .map((node) => ({
        start: node.startIndex,
        end: (enclosing(node, ["call_expression"]) ?? node).endIndex,
      })),
    literals: calledLiterals(root),
  }));
}

/** gopls formats the whole file, so lines that differ only in spacing are kept as they were. */
const changes = (before: string, after: string): TextEdit[] =>
  editsBetweenPieces(splitLines(before), splitLines(after), (line) =>
    line.replace(/("(?:\\.|[^"\\])*"|'.+?'|`.*)|\s+/g, "$1"),
  );

async function inlineInFile(
  context: Context,
  path: string,
  name: string,
  offsets: number[],
  callee: Callee,
): Promise<TextEdit[]> {
  const original = context.workspace.text(path);
  let text = original;

  // Offsets move, so a call is known by its rank among the mentions. Inner calls go first.
  const pending = (await survey(text, name)).mentions
    .map((mention, rank) => ({ ...mention, rank }))
    .filter(({ start }) => offsets.includes(start))
    .sort((a, b) => a.end - b.end);
  for (const call of pending) {
    const offset = (await survey(text, name)).mentions[call.rank]?.start as number;
    text = applyEdits(text, await withTree(text, (root) => conversions(root, offset, path, callee)));
    const edits = [{ start: 0, end: original.length, text }];
    const workspace = context.workspace.with({ files: new Map([[path, { edits }]]) });
    text = workspace.text(path);
    const before = await survey(text, name);
    const start = before.mentions[call.rank]?.start as number;
    const server = await serverForFile({ ...context, workspace }, path);
    const next = await textAfterAction(server, workspace, {
      path,
      range: { start, end: start },
      kind: "refactor.inline.call",
    });
    const where = say`${pathText(path)}:${new Lines(original).lineAt(call.start)}`;
    if (next === undefined)
      throw new Refusal(say`${where}: gopls cannot inline this call of ${name}; use edit`);
    const after = await survey(next, name);
    if (after.literals > before.literals + callee.literals)
      throw new Declined(
        say`${where}: the body of ${name} fits here only inside a function literal; keep the function`,
      );
    for (const other of pending)
      if (other.rank > call.rank) other.rank += after.mentions.length - before.mentions.length;
    text = next;
  }
  return changes(original, text);
}

export async function inlineCalls(
  context: Context,
  declaration: Place,
  name: string,
  calls: Place[],
): Promise<Map<string, TextEdit[]>> {
  const callee = await withTree(context.workspace.text(declaration.path), (root) => {
    const node = enclosing(root.descendantForIndex(declaration.offset) as Node, FUNCTIONS) ?? root;
    return {
      path: declaration.path,
      literals: calledLiterals(node),
      types: operandTypes(node),
      result: untypedResult(node),
    };
  });
  const edits = new Map<string, TextEdit[]>();
  for (const path of new Set(calls.map((call) => call.path))) {
    const offsets = calls.filter((call) => call.path === path).map(({ offset }) => offset);
    edits.set(path, await inlineInFile(context, path, name, offsets, callee));
  }
  return edits;
}
