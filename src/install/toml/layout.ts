// Where text goes in a TOML file. Each cut is the exact inverse of an insertion, so no backup is needed.
import type { AST } from "toml-eslint-parser";
import { lineEndingOf, type TextEdit } from "../../base/edits";
import { indentAt, lineStart } from "../../syntax/indentation";
import type { Item, TomlDocument } from "./document";

type List = AST.TOMLArray | AST.TOMLInlineTable;

const insertion = (at: number, text: string): TextEdit => ({ start: at, end: at, text });
const cut = (start: number, end: number): TextEdit => ({ start, end, text: "" });
const membersOf = (list: List): Item["node"][] => (list.type === "TOMLArray" ? list.elements : list.body);
const lengthOf = (pattern: RegExp, text: string): number => pattern.exec(text)?.[0].length ?? 0;

export const lineEnd = (text: string, at: number): number => at + lengthOf(/^[^\r\n]*/, text.slice(at));

/** Lines bring their line break in front, which keeps a missing final one missing. */
export function insertLines(text: string, after: number, lines: string[]): TextEdit {
  return insertion(lineEnd(text, after), lines.map((line) => lineEndingOf(text) + line).join(""));
}

/** After the comments that close the block at `after`, but before those that head the next one. */
export function insertBlock(text: string, after: number, lines: string[]): TextEdit {
  const end = lineEnd(text, after);
  const comments = lengthOf(/^(\r?\n[ \t]*#[^\r\n]*)+(?=\r?\n[ \t]*\r?\n|(\r?\n)?$)/, text.slice(end));
  return insertLines(text, end + comments, ["", ...lines]);
}

/** A header goes with one blank line above it. */
function cutLines(text: string, [from, to]: AST.Range, isHeader: boolean = false): TextEdit {
  const [start, end] = [lineStart(text, from), lineEnd(text, to)];
  if (start === 0) return cut(0, end + lengthOf(/^\r?\n/, text.slice(end)));
  const above = text.slice(Math.max(0, start - 4), start);
  return cut(start - lengthOf(isHeader ? /(\r?\n){1,2}$/ : /\r?\n$/, above), end);
}

const commaBetween = ({ commas }: TomlDocument, from: number, to: number): number | undefined =>
  commas.find((comma) => comma >= from && comma < to);

export function insertMember(document: TomlDocument, list: List, member: string): TextEdit[] {
  const { text } = document;
  const last = membersOf(list).at(-1);
  if (!last) return [insertion(list.range[0] + 1, member)];
  const end = last.range[1];
  const comma = commaBetween(document, end, list.range[1]);
  const startsLine = !text.slice(lineStart(text, last.range[0]), last.range[0]).trim();
  if (!startsLine || lineEnd(text, comma ?? end) >= list.range[1]) return [insertion(end, `, ${member}`)];
  const line = indentAt(text, last.range[0]) + member;
  return comma === undefined
    ? [insertion(end, ","), insertLines(text, end, [line])]
    : [insertLines(text, comma, [`${line},`])];
}

function cutMember(document: TomlDocument, list: List, node: Item["node"]): TextEdit[] {
  const { text } = document;
  const [start, end] = node.range;
  const members = membersOf(list);
  const index = members.indexOf(node);
  const before = commaBetween(document, members[index - 1]?.range[1] ?? start, start);
  const after = commaBetween(document, end, members[index + 1]?.range[0] ?? list.range[1]);
  if (before !== undefined && before >= lineStart(text, start)) return [cut(before, end)];

  const isAlone =
    !text.slice(lineStart(text, start), start).trim() && /^[ \t]*,?[ \t]*\r?\n/.test(text.slice(end));
  const own = isAlone
    ? cutLines(text, node.range)
    : cut(start, end + lengthOf(/^[ \t]*,[ \t]*/, text.slice(end)));
  const comma = after ?? before;
  return comma === undefined || (comma >= own.start && comma < own.end)
    ? [own]
    : [own, cut(comma, comma + 1)];
}

/** Comment lines inside a table stay. */
export function cutItem(document: TomlDocument, { node }: Item): TextEdit[] {
  const { text } = document;
  const { parent } = node;
  if (parent.type === "TOMLArray" || parent.type === "TOMLInlineTable")
    return cutMember(document, parent, node);
  if (node.type !== "TOMLTable") return [cutLines(text, node.range)];
  // Its keys go first, one at a time, so that no two cuts claim the same line break.
  const last = node.body.at(-1);
  return [last ? cutLines(text, last.range) : cutLines(text, node.key.range, true)];
}
