// Keeps the comments that stand in a match but in none of the captures that the template takes over.

import type { SgNode } from "@ast-grep/napi";
import { applyEdits, type TextEdit } from "../../base/edits";
import type { Range } from "../../base/lines";
import { gapBeforeComment, needsLastComma } from "../../languages/ast-grep";
import { indentAt, lineStart, startsLine, usualUnit } from "../../syntax/indentation";
import { type Rule, variablesIn } from "./rule";

const MAY_HOLD_COMMENT = /\/[/*]|#|--/;
/** Noncharacters, which stand around a comment's number while the template is filled in. */
const PLACEHOLDER = /\ufdd1(\d+)\ufdd2/g;
const TEMPLATE_TOKEN = /(["'`])(?:\\.|(?!\1).)*\1|[()[\]{},]/gs;

interface Capture extends Range {
  name: string;
}

interface Comment extends Range {
  text: string;
  /** The capture that it is about, and whether it follows that. */
  owner?: string;
  isAfter: boolean;
}

/** A bracketed list of the template, on one line. Its range leaves out the brackets. */
interface List extends Range {
  items: string[];
}

export interface Commented {
  template: string;
  /** Puts the comments into the filled template. */
  restore(text: string): string;
  /** Puts those that have no place there above the code. */
  above?: TextEdit;
}

const rangeOf = (node: SgNode): Range => {
  const { start, end } = node.range();
  return { start: start.index, end: end.index };
};
const contains = (outer: Range, inner: Range): boolean =>
  outer.start <= inner.start && inner.end <= outer.end;
const fitsInLine = ({ text }: Comment): boolean => /^\/\*.*\*\/$/.test(text);

function commentsUnder(node: SgNode, source: string): Range[] {
  const { start, end } = rangeOf(node);
  const text = source.slice(start, end);
  if (!MAY_HOLD_COMMENT.test(text)) return [];
  if (String(node.kind()).includes("comment")) return [{ start, end: start + text.trimEnd().length }];
  return node.children().flatMap((child) => commentsUnder(child, source));
}

function capturesOf(match: SgNode, names: string[]): Capture[] {
  return [...new Set(names)].flatMap((name) => {
    const single = match.getMatch(name);
    const [first, ...rest] = single ? [single] : match.getMultipleMatches(name);
    return first ? { name, start: rangeOf(first).start, end: rangeOf(rest.at(-1) ?? first).end } : [];
  });
}

/** A comment in a capture shares that capture's fate. */
function looseComments(match: SgNode, range: Range, source: string, rule: Rule, template: string): Comment[] {
  const whole = rangeOf(match);
  const all = commentsUnder(match, source).filter((each) => contains(range, each) && !contains(each, whole));
  if (!all.length) return [];
  const captures = capturesOf(match, variablesIn(rule.config));
  const taken = variablesIn([template, rule.config.transform]);
  const kept = captures.filter(({ name }) => taken.includes(name));
  const dropped = captures.filter(
    (each) => !contains(each, whole) && !kept.some((one) => contains(each, one)),
  );
  return all
    .filter((each) => ![...kept, ...dropped].some((capture) => contains(capture, each)))
    .map(({ start, end }) => {
      const text = source.slice(start, end);
      const before = kept.find(
        (each) => each.end <= start && /^[ \t,]*$/.test(source.slice(each.end, start)),
      );
      const after = kept.find((each) => each.start >= end && !source.slice(end, each.start).trim());
      // In `a, /* b */ b` it is about what follows.
      const isAfter = Boolean(before) && !(after && !source.slice(end, after.start).includes("\n"));
      return { start, end, text, isAfter, owner: (isAfter ? before : after)?.name };
    });
}

/** Only between the items of a list do a comment and a line break mean nothing in every language. */
function listsIn(template: string): List[] {
  const lists: List[] = [];
  const open: number[][] = [];
  for (const { 0: token, index } of template.matchAll(TEMPLATE_TOKEN)) {
    if ("([{".includes(token)) open.push([index]);
    else if (token === ",") open.at(-1)?.push(index);
    else if (")]}".includes(token)) {
      const marks = open.pop();
      if (!marks || token === "}") continue;
      const items = marks.map((mark, i) => template.slice(mark + 1, marks[i + 1] ?? index).trim());
      const list = { start: (marks[0] as number) + 1, end: index, items };
      if (!/\n|\$\$\$/.test(template.slice(list.start, index)) && items.every(Boolean)) lists.push(list);
    }
  }
  return lists;
}

/** Above the nearest code around the match that starts its line. */
function editAbove(match: SgNode, source: string, comments: Comment[]): TextEdit {
  const isPlace = (node: SgNode): boolean => {
    const { start } = rangeOf(node);
    return (
      startsLine(source, start) &&
      !/\\\r?\n$/.test(source.slice(Math.max(0, lineStart(source, start) - 3), lineStart(source, start))) &&
      !/jsx_element|string|template_|interpolation/.test(String(node.parent()?.kind()))
    );
  };
  const { start } = rangeOf([match, ...match.ancestors()].find(isPlace) ?? match);
  return {
    start,
    end: start,
    text: comments.map(({ text }) => `${text}\n${indentAt(source, start)}`).join(""),
  };
}

/** `range` is what the template replaces. Code that is deleted takes its comments along. */
export function withComments(
  match: SgNode,
  range: Range,
  source: string,
  rule: Rule,
  template: string,
): Commented {
  const comments = template.trim() ? looseComments(match, range, source, rule, template) : [];
  if (!comments.length) return { template, restore: (text) => text };
  const left = new Set(comments);
  const hadLastComma = /,\s*((\/\/|#).*\s*)*[)\]]/.test(source.slice(range.start, range.end));
  const mark = (comment: Comment): string => `\ufdd1${comments.indexOf(comment)}\ufdd2`;
  const edits: TextEdit[] = [];
  for (const list of listsIn(template)) {
    if (edits.some((edit) => contains(list, edit))) continue;
    const owned = list.items.map((item) =>
      [...left].filter(
        (each) =>
          item === `$${each.owner}` && (fitsInLine(each) || !each.text.includes("\n")) && left.delete(each),
      ),
    );
    if (!owned.flat().length) continue;
    const isTall = !owned.flat().every(fitsInLine);
    const isCall = /[\w)>]\($/.test(template.slice(0, list.start));
    // `(a,)` may be a tuple.
    const endsInComma =
      isTall && (list.items.length > 1 || isCall) && (hadLastComma || needsLastComma(rule.language));
    const outer = `\n${indentAt(template, list.start)}`;
    const gap = isTall ? outer + (usualUnit(source) ?? "  ") : " ";
    const items = list.items.map((item, i) => {
      const side = (isAfter: boolean): Comment[] =>
        (owned[i] ?? []).filter((each) => each.isAfter === isAfter);
      const comma = i < list.items.length - 1 || endsInComma ? "," : "";
      const before = side(false).map((each) => mark(each) + (fitsInLine(each) ? " " : gap));
      const after = side(true).map((each) => gapBeforeComment(rule.language) + mark(each));
      return before.join("") + item + (isTall ? comma + after.join("") : after.join("") + comma);
    });
    edits.push({ ...list, text: isTall ? gap + items.join(gap) + outer : items.join(gap) });
  }
  return {
    template: applyEdits(template, edits),
    restore: (text) =>
      text.replace(PLACEHOLDER, (_, index: string) => (comments[Number(index)] as Comment).text),
    above: left.size ? editAbove(match, source, [...left]) : undefined,
  };
}
