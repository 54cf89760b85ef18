// The text that a user gives for a symbol.

import { Failure } from "../../base/errors";
import { withLf } from "../../base/text";
import type { Workspace } from "../../base/workspace";
import type { Fitting } from "../../refactor/fit";
import type { Site } from "../../refactor/site";
import { indentOf, isBlank, shifted, usualUnit, widthOf } from "../../syntax/indentation";
import { Layout } from "../../syntax/layout";
import { literalAt, literalsOf } from "../../syntax/literals";
import { languageFor } from "../select";

const CLOSES = /^\s*[)\]}]/;

/** Its three parts, joined, are the text without the whitespace around it. */
export interface NewText {
  /** The comments before the code, and the whitespace after them. */
  doc: string;
  code: string;
  /** The comments after the code, and the whitespace before them. */
  tail: string;
  /** The indentation that the first line had. */
  indent: string;
  hasDocstring: boolean;
  /** The text as it was parsed, for questions about its comments. */
  layout: Layout;
}

/** Text that is cut from a file often starts at the symbol, so that only its later lines are indented. */
function lostIndent(lines: string[]): string {
  const [first = "", second = "", ...others] = lines.filter((line) => !isBlank(line));
  const closer = [second, ...others].filter((line) => CLOSES.test(line)).map(indentOf);
  if (first.startsWith("/*") && /^\s+\*/.test(second)) return indentOf(second).replace(/ $/, "");
  if (/^(@|#|\/\/|\/\*.*\*\/$)/.test(first) && !/[([{,]$/.test(first)) return indentOf(second);
  if (/[([{]$/.test(first) && closer.length) return closer.reduce((a, b) => (b.length < a.length ? b : a));
  return "";
}

/** With LF, and without a BOM or blank lines around it. The first line keeps its indentation. */
export function trimmedLines(body: string): string {
  return withLf(body)
    .replace(/^\ufeff?([ \t]*\n)*/, "")
    .trimEnd();
}

export async function readNewText(workspace: Workspace, path: string, body: string): Promise<NewText> {
  const language = await languageFor(workspace, path);
  const given = trimmedLines(body);
  if (!given) throw new Failure("the new text is empty; give it on stdin or with --body-file");
  const indent = indentOf(given) || lostIndent(given.split("\n"));
  const text = indent + given.trimStart();
  const layout = new Layout(text, await literalsOf(text, language), language);
  const start = layout.codeAfter(0);
  const end = Math.max(start, layout.codeBefore(text.length));
  return {
    doc: text.slice(indent.length, start),
    code: text.slice(start, end),
    tail: text.slice(end),
    indent,
    hasDocstring: layout.literals.some(({ kind }) => kind === "docstring"),
    layout,
  };
}

export function isOneLine({ doc, code, tail }: NewText): boolean {
  return !(doc + code + tail).includes("\n");
}

/** With `separator` in place of any that the code ends with. */
export function endingWith(text: NewText, separator: string): NewText {
  return text.code ? { ...text, code: text.code.replace(/[,;]$/, "") + separator } : text;
}

/** A block needs no semicolon after it. */
export function terminatedLike(text: NewText, separator: string): NewText {
  return !separator || (separator === ";" && text.code.endsWith("}")) ? text : endingWith(text, separator);
}

/** The text as one part of the site's group, or undefined if it is a declaration of another kind. */
export function asPartOfGroup(text: NewText, { group, editing, separator }: Site): NewText | undefined {
  const keywords = new RegExp(`^${group?.keywords.split(/\s+/).join("\\s+")}\\s+(?![\\s(])`);
  const code = text.code.replace(keywords, "");
  const startsDeclaration = (line: string): boolean => editing.keywords?.test(line) === true;
  // Later lines that are no deeper than the first, or that follow a semicolon, are statements of their own.
  const statements = code.split(new RegExp(`\\n${text.indent}(?=[\\w$])|; +(?![^{]*})`));
  const isWhole = statements.some(startsDeclaration) || (separator && statements.length > 1);
  return isWhole ? undefined : { ...text, code };
}

/** One level of the file's indentation. */
export function unitAt({ layout, editing }: Site, text: NewText): string {
  return usualUnit(layout.text) ?? editing.indent ?? usualUnit(text.code) ?? "  ";
}

/** Whether the lines after the first are already indented for a place at `indent`. */
function isIndentedFor({ layout }: NewText, indent: string, unit: string): boolean {
  const later = [...layout.text.matchAll(/\n([ \t]*\S.*)/g)]
    .filter(({ index }) => !literalAt(layout.literals, index))
    .map((match) => match[1] as string);
  const hasSameUnit = (usualUnit(later.join("\n")) ?? unit) === unit;
  return (
    hasSameUnit &&
    later.length > 0 &&
    later.every((line) => line.startsWith(indent + unit) || (line.startsWith(indent) && CLOSES.test(line)))
  );
}

/** The text from its first visible character on, as if that stood at `indent`. */
export function placed(text: NewText, indent: string, site: Site): Omit<Fitting, "start" | "end"> {
  const unit = unitAt(site, text);
  const given = text.indent || (isIndentedFor(text, indent, unit) ? indent : "");
  const base = widthOf(given);
  return {
    lines: (given + text.doc + text.code + text.tail).split("\n"),
    firstIndent: "dropped",
    indentFor: (line, _, unitWidth) => shifted(indent, widthOf(indentOf(line)) - base, unitWidth, unit),
  };
}
