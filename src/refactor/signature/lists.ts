// Writes a list anew, in its old layout. Comments go where their items go.

import type { Range } from "../../base/lines";
import { indentAt, usualUnit } from "../../syntax/indentation";
import type { Syntax } from "../../syntax/tree";
import type { Entry, List } from "./rules";

/** The text between two items. It holds only comments, white space and a comma. */
interface Gap {
  /** The comments of the item above that stand before its comma, and those that end its line. */
  attached: string;
  hasComma: boolean;
  trailing: string;
  space: string;
  /** The comments of the item below. */
  leading: string;
}

const COMMENT = /(\/\*[\s\S]*?\*\/)|(?:\/\/|#)[^\r\n]*/g;

export const listOf = (node: Syntax, items: Range[] = node.children): List => ({
  start: node.start,
  end: node.end,
  items,
});

function gapOf(text: string, followsItem: boolean, margin?: RegExp): Gap {
  const plain = margin ? text.replace(margin, (found) => found.replace(/\S/g, " ")) : text;
  const mask = plain.replace(COMMENT, (found, block) => (block ? "B" : "L").repeat(found.length));
  const pattern = followsItem
    ? /^((?:[ \t]*B)*)(\s*,)?((?:[^\r\n]*[BL])?(?=[ \t]*[\r\n]))?([\s\\]*)(.*)$/s
    : /^()()((?:[^\r\n]*[BL])?(?=[ \t]*[\r\n]))?([\s\\]*)(.*)$/s;
  let at = 0;
  const [attached, comma, trailing, space, leading] = (pattern.exec(mask) as RegExpExecArray)
    .slice(1)
    .map((part = "") => {
      at += part.length;
      return text.slice(at - part.length, at);
    }) as [string, string, string, string, string];
  // The comma may stand below a comment.
  const late = mask.indexOf(",", text.length - leading.length) - (text.length - leading.length);
  const rest = late < 0 ? leading : (leading.slice(0, late) + leading.slice(late + 1)).trimStart();
  return { attached, hasComma: comma !== "" || late >= 0, trailing, space, leading: rest };
}

/** `source` is the file's text. */
export function relisted(source: string, list: List, entries: Entry[]): string {
  const { items, margin } = list;
  const [start, end] = list.isBare ? [list.start, list.end] : [list.start + 1, list.end - 1];
  const gaps = [...items, undefined].map((item, i) =>
    gapOf(source.slice(items[i - 1]?.end ?? start, item?.start ?? end), i > 0, margin),
  );
  const [first, last] = [gaps[0] as Gap, gaps.at(-1) as Gap];
  const tail = last.space + last.leading;
  if (!entries.length) return `(${first.trailing}${first.trailing || last.leading ? tail : ""})`;

  const breaks = (text: string): boolean => text.includes("\n");
  const indent = indentAt(source, start);
  const newLine = (): string =>
    gaps.slice(0, -1).find(({ space }) => breaks(space))?.space ?? `\n${indent}${usualUnit(source) ?? "  "}`;
  const usual = (at: number): string =>
    items.length > 1
      ? (gaps[Math.min(at, items.length - 1)] as Gap).space
      : items.length && breaks(first.space)
        ? first.space
        : " ";
  const indexes = new Map(items.map((item, i) => [item.start, i]));
  let result = `(${first.trailing}`;
  let [previous, endsLine] = [-1, first.trailing !== ""];
  for (const [i, { text, origin }] of entries.entries()) {
    const own = indexes.get(origin?.start ?? -1) ?? -1;
    const [before, after] = own < 0 ? [] : [gaps[own], gaps[own + 1]];
    const leading = before?.leading ?? "";
    const opening = items.length ? first.space : "";
    const space = i === 0 ? opening : before && own > Math.max(0, previous) ? before.space : usual(i);
    result += (endsLine || breaks(leading)) && !breaks(space) ? newLine() : space;
    endsLine = Boolean(after?.trailing);
    // JavaScript allows no comma after a rest parameter.
    const mayTrail = (last.hasComma || (endsLine && !breaks(tail))) && !text.startsWith("...");
    const comma = i < entries.length - 1 || mayTrail ? "," : "";
    result += leading + text + (after?.attached ?? "") + comma + (after?.trailing ?? "");
    previous = Math.max(previous, own);
  }
  return `${result}${endsLine && !breaks(tail) ? `\n${indent}` : ""}${tail})`;
}
