// Edits of keys, sections and elements. Their text is only ever shifted as a whole: its indentation has meaning.

import { Failure, Refusal } from "../../base/errors";
import { formatSpan } from "../../base/lines";
import { say } from "../../base/message";
import { type Fitting, literally } from "../../refactor/fit";
import type { SelectedSymbol } from "../../refactor/select";
import { indentAt, indentOf, isBlank, lineStart, startsLine, usualUnit } from "../../syntax/indentation";
import type { Layout, Stretch } from "../../syntax/layout";
import type { Part } from "../../syntax/parts";
import type { ParsedFile } from "../../syntax/read-symbols";
import type { Side } from "./beside";
import { trimmedLines } from "./new-text";

export interface PartSite extends SelectedSymbol {
  part: Part;
  layout: Layout;
  stretch: Stretch;
  separator?: string;
}

const KEEPS_WHITESPACE = /<(pre|textarea)[\s>]/i;
/** After such a YAML text block, a blank line is part of the value. */
const KEEPS_BLANK_LINES = /\s[|>]\d?\+/;
const COMMENT_LINES = /^(\s*#.*\n)*\s*/;

function siteAt(selected: SelectedSymbol, layout: Layout): PartSite {
  const { symbol, siblings } = selected;
  const part = symbol.part as Part;
  const found = layout.stretchOf(symbol);
  // What looks like a comment may be the last line of the text block above.
  const floor = siblings[siblings.indexOf(symbol) - 1]?.end ?? 0;
  const doc = found.doc.filter(({ start }) => start >= floor);
  const code = { start: part.start, end: part.end };
  const plain =
    found.separator && !part.isInList ? { separator: "", separatorEnd: code.end, end: code.end } : {};
  const stretch = { ...found, ...plain, code, doc, start: doc[0]?.start ?? code.start };
  return { ...selected, part, layout, stretch, separator: part.isInList ? "," : undefined };
}

export function partSiteOf(selected: SelectedSymbol, { unparsed }: ParsedFile, layout: Layout): PartSite {
  const { symbol, description } = selected;
  const broken = unparsed.find(
    ({ startLine, endLine }) => startLine <= symbol.endLine && endLine >= symbol.startLine,
  );
  if (broken)
    throw new Refusal(say`a syntax error at ${formatSpan(broken)} hides where ${description} ends; use edit`);
  return siteAt(selected, layout);
}

/** In YAML's `- key: value`, the dash counts as indentation. */
function indentFor({ layout: { text }, part }: PartSite): string {
  const before = text.slice(lineStart(text, part.start), part.start);
  return /^[ -]*$/.test(before) ? " ".repeat(before.length) : indentAt(text, part.start);
}

/** `body` from its first visible character on, as if that stood at `indent`. */
function shiftedTo(indent: string, body: string, { part }: PartSite): string {
  const given = trimmedLines(body);
  if (part.kind === "heading") return given;
  if (KEEPS_WHITESPACE.test(given)) return given.trimStart();
  const lines = given.split("\n");
  // Text that is cut from a file often starts at the symbol, so that only its later lines are indented.
  const last = lines.at(-1) as string;
  const base =
    indentOf(given) || (/^\s*([\]}],?|<\/[\w-]+>)$/.test(last) && !part.filler ? indentOf(last) : "");
  return lines
    .map((line) =>
      line ? indent + (line.startsWith(base) ? line.slice(base.length) : line.trimStart()) : "",
    )
    .join("\n")
    .trimStart();
}

/** The text with `sign` after its code, in place of any comma that is there. A comment must not swallow what follows. */
function signed(text: string, sign: string, { layout }: PartSite, endsLine: boolean): string {
  const literals = layout.language.stringsAndComments;
  const last = literals && [...text.matchAll(literals)].at(-1);
  const isComment = last && /^[#/]/.test(last[0]) && last.index + last[0].length === text.length;
  const end = isComment ? text.slice(0, last.index).trimEnd().length : text.length;
  return text.slice(0, end).replace(/,$/, "") + sign + text.slice(end) + (isComment && !endsLine ? "\n" : "");
}

const isYamlDocument = ({ part }: PartSite): boolean => part.kind === "document" && part.filler !== undefined;

/** The text for the part's place, with the `-` or `---` that YAML needs there if it has none. */
function entryText(site: PartSite, body: string): string {
  const { part, layout } = site;
  const text = shiftedTo("", body, site);
  const code = text.replace(COMMENT_LINES, "");
  let entry = text;
  if (part.kind === "item" && part.filler && !/^-(\s|$)/.test(code))
    entry = `- ${text.replace(/\n(?=.)/g, "\n  ")}`;
  if (layout.text.startsWith("---", part.start) && isYamlDocument(site) && !code.startsWith("---"))
    entry = `---\n${text}`;
  return shiftedTo(indentFor(site), entry, site);
}

export function replacePart(site: PartSite, body: string): Fitting[] {
  const { stretch, separator, layout } = site;
  const text = entryText(site, body);
  const start = stretch.doc.length && /^(#|\/[/*])/.test(text) ? stretch.start : stretch.code.start;
  return [
    literally(
      start,
      stretch.separatorEnd,
      separator ? signed(text, stretch.separator, site, layout.endsLine(stretch.end)) : text,
    ),
  ];
}

/** What stands between the part and a new neighbour. */
function jointOf(site: PartSite): string {
  const { layout, part, siblings, symbol, separator } = site;
  if (separator && !startsLine(layout.text, part.start) && site.stretch.end === site.stretch.separatorEnd)
    return " ";
  if (separator && !startsLine(layout.text, part.start))
    return `\n${indentAt(layout.text, layout.skip(site.stretch.end))}`;
  const index = Math.max(1, siblings.indexOf(symbol));
  const [above, below] = [siblings[index - 1], siblings[index]];
  const gap = above && below ? layout.text.slice(above.end, below.start) : "";
  const isSpaced = part.kind === "heading" || part.name === "frontmatter" || /^,?[ \t\r]*\n\s*\n/.test(gap);
  return (
    (isSpaced && !(part.filler && KEEPS_BLANK_LINES.test(layout.slice(part))) ? "\n\n" : "\n") +
    indentFor(site)
  );
}

export function besidePart(site: PartSite, side: Side, body: string): Fitting[] {
  const { stretch, separator, part, layout } = site;
  const joint = jointOf(site);
  let text = entryText(site, body);
  // Without a marker between them, two YAML documents would merge.
  if (isYamlDocument(site)) {
    if (!/^---/m.test(text)) text = `---\n${text}`;
    if (side === "before" && !layout.text.startsWith("---", part.start)) text += "\n---";
  }
  if (side === "before")
    return [
      literally(
        stretch.start,
        stretch.start,
        (separator ? signed(text, ",", site, joint !== " ") : text) + joint,
      ),
    ];
  const added =
    joint + (separator ? signed(text, stretch.separator, site, layout.endsLine(stretch.end)) : text);
  const comma = separator && !stretch.separator ? "," : "";
  return [literally(part.end, stretch.end, comma + layout.text.slice(part.end, stretch.end) + added)];
}

export function intoPart(site: PartSite, body: string): Fitting[] {
  const { part, symbol, layout, description } = site;
  if (!part.inner) throw new Failure(say`${description} has no members; use --after, replace-symbol or edit`);
  if (part.kind === "heading" && part.inner.start === part.start) return besidePart(site, "after", body);
  const last = symbol.children.at(-1);
  if (last?.kind === "key" || last?.kind === "item")
    return besidePart(siteAt({ ...site, symbol: last, siblings: symbol.children }, layout), "after", body);

  const { start, end } = part.inner;
  const inside = layout.text.slice(start, end);
  const at = start + inside.trimEnd().length;
  const outer = indentFor(site);
  const isMultiline = inside.includes("\n") || body.trim().includes("\n");
  const first = /\n([ \t]*)\S/.exec(inside)?.[1];
  const indent = first ?? outer + (usualUnit(layout.text) ?? "  ");
  const shifted = shiftedTo(indent, body, site);
  const text = part.inner.isList ? signed(shifted, "", site, isMultiline) : shifted;
  if (!isMultiline) return [literally(isBlank(inside) ? start : end, end, text)];
  const closes = layout.text.slice(at, end).includes("\n") || end === part.end ? "" : `\n${outer}`;
  return [literally(at, at, `\n${indent}${text}${closes}`)];
}

/** Undefined where the part goes as any declaration does. */
export function emptiedPart({ part, siblings, symbol, layout, stretch }: PartSite): Fitting[] | undefined {
  if (!part.filler) return undefined;
  const { text } = layout;
  if (siblings.length === 1) {
    // A YAML collection without entries would be null.
    const previous = layout.skipBack(stretch.start);
    const joins = previous > 0 && previous === layout.codeBefore(stretch.start);
    return [literally(joins ? previous : stretch.start, stretch.end, (joins ? " " : "") + part.filler)];
  }
  const index = siblings.indexOf(symbol);
  const [above, next] = [siblings[index - 1], siblings[index + 1]];
  if (above && KEEPS_BLANK_LINES.test(layout.slice(above))) {
    const after = layout.skip(stretch.end);
    return [
      literally(lineStart(text, stretch.start), after < text.length ? lineStart(text, after) : after, ""),
    ];
  }
  // The next key moves up to the dash.
  return next && !startsLine(text, part.start)
    ? [literally(part.start, layout.skip(stretch.end), "")]
    : undefined;
}
