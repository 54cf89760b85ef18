// Puts new text before or after a stretch of code, spaced and separated as its neighbours are.
import type { Range } from "../../base/lines";
import { type Fitting, literally } from "../../refactor/fit";
import { endsList, type Site } from "../../refactor/site";
import { indentAt, startsLine } from "../../syntax/indentation";
import type { Node } from "../../syntax/outline-rules";
import { endingWith, isOneLine, type NewText, placed, terminatedLike, unitAt } from "./new-text";

export type Side = "before" | "after";

const NEIGHBOURS_ASKED = 30;
const SPACE = /[ \t]/;

/** The inside of a node's braces. */
export function insideBraces(node: Node | null): Range | undefined {
  const open = node?.children.find(({ type }) => type === "{");
  const close = node?.lastChild;
  return open && close?.type === "}" ? { start: open.endIndex, end: close.startIndex } : undefined;
}

/** Neighbours of one line each often stand closer than longer ones, so like is compared with like. */
function blankLinesFor(site: Site, isLong: boolean): number {
  const { layout, siblings, stretch, editing, separator } = site;
  const distance = ({ start }: Range): number => Math.abs(start - stretch.start);
  const pairs = siblings
    .slice(1)
    .map((below, i) => ({ above: siblings[i] as typeof below, below }))
    .filter(
      ({ above, below }) => isLong === (above.endLine > above.startLine || below.endLine > below.startLine),
    )
    .sort((a, b) => distance(a.below) - distance(b.below));
  for (const { above, below } of pairs.slice(0, NEIGHBOURS_ASKED)) {
    const [{ end }, { start }] = [layout.stretchOf(above), layout.stretchOf(below)];
    const breaks = layout.skip(end) === start ? layout.lineBreaks(end, start) : 0;
    if (breaks) return breaks - 1;
  }
  const isTopLevel = layout.depthAt(stretch.start) === 0;
  if (separator === "," || site.group || !(isLong || (isTopLevel && site.symbol.parameters))) return 0;
  return isTopLevel ? (editing.blankLines ?? 1) : 1;
}

/** The line break between the new text and the code beside it, or a space where one line holds them all. */
function jointOf(
  site: Site,
  text: NewText,
): { joint: string; indent: string; opened: Fitting[]; closed: Fitting[] } {
  const { layout, stretch, node, separator } = site;
  const outer = indentAt(layout.text, stretch.start);
  const isLong = !isOneLine(text) || layout.lineBreaks(stretch.code.start, stretch.code.end) > 0;
  const plain = { indent: outer, opened: [], closed: [] };
  const braces = insideBraces(node.parent);
  const isInline = braces && !layout.lineBreaks(braces.start, stretch.start);
  const followsHeader =
    node.parent?.type === site.editing.filler?.block &&
    !startsLine(layout.text, node.parent?.startIndex ?? 0);
  if (!isInline && !(site.editing.filler && followsHeader))
    return { ...plain, joint: "\n".repeat(1 + blankLinesFor(site, isLong)) + outer };

  const endsBlock = [text.code, layout.slice(stretch.code)].some((code) => code.endsWith("}"));
  if (separator && isOneLine(text) && !text.tail && (separator === "," || !endsBlock))
    return { ...plain, joint: " " };
  const indent = outer + unitAt(site, text);
  const first = layout.skip(braces?.start ?? node.parent?.startIndex ?? 0);
  const closes = braces && !startsLine(layout.text, braces.end);
  return {
    indent,
    joint: (isLong && separator !== "," ? "\n\n" : "\n") + indent,
    opened: [literally(layout.skipBack(first), first, `\n${indent}`)],
    closed: closes ? [literally(layout.skipBack(braces.end), braces.end, `\n${outer}`)] : [],
  };
}

/** Long new text is set off on its far side too, unless the block ends there. */
function padding({ layout, stretch }: Site, side: Side, joint: string): string {
  const [from, to] =
    side === "after"
      ? [stretch.end, layout.skip(stretch.end)]
      : [layout.skipBack(stretch.start), stretch.start];
  const neighbour = side === "after" ? to : from - 1;
  if (from === 0 || to === layout.text.length || layout.depthAt(neighbour) < layout.depthAt(stretch.start))
    return "";
  const breaks = layout.lineBreaks(from, to);
  return breaks === 1 ? "\n".repeat(Math.max(0, joint.split("\n").length - 2)) : "";
}

export function beside(site: Site, side: Side, given: NewText): Fitting[] {
  const { layout, stretch, separator } = site;
  const { joint, indent, opened, closed } = jointOf(site, given);
  const isSeparated = separator === "," || joint === " ";
  const sign = endsList(site) ? "," : stretch.separator || (separator as string);
  const pad = opened.length ? "" : padding(site, side, joint);
  const ended = (by: string): NewText => {
    if (site.editing.unseparated?.test(given.code)) return given;
    return isSeparated ? endingWith(given, by) : terminatedLike(given, stretch.separator);
  };

  if (side === "before") {
    const text = ended(sign);
    const start = pad ? stretch.start - indent.length : stretch.start;
    const added = {
      start,
      end: stretch.start,
      before: pad && pad + indent,
      ...placed(text, indent, site),
      after: joint,
    };
    return [...opened, added, ...closed];
  }
  const text = ended(stretch.separator);
  const needsSign = isSeparated && !stretch.separator && text.code;
  const signs = needsSign ? [literally(stretch.code.end, stretch.code.end, sign)] : [];
  if (endsList(site) && text.code)
    signs.push(literally(stretch.separatorEnd - 1, stretch.separatorEnd, sign));
  const next = layout.skip(stretch.end, SPACE);
  const isFollowed = joint !== " " && !layout.endsLine(stretch.end) && next !== closed[0]?.end;
  const start = layout.endsLine(stretch.end) ? next : stretch.end;
  const added = { start, end: isFollowed ? next : start, before: joint, ...placed(text, indent, site) };
  return [...opened, ...signs, { ...added, after: isFollowed ? `\n${indent}` : pad }, ...closed];
}
