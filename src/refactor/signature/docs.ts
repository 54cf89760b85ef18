// A parameter's entries in a doc comment: JSDoc's tags, and the Sphinx, Google and NumPy styles.

import type { TextEdit } from "../../base/edits";
import { splitLines } from "../../base/edits";
import type { Range } from "../../base/lines";
import { escapeRegExp } from "../../base/text";
import { lineStart } from "../../syntax/indentation";
import type { Syntax } from "../../syntax/tree";

const TAG = String.raw`@(?:param|arg|argument)\s+(?:\{.*?\}\s*)?\[?(?:\.\.\.)?|:(?:param|arg|type|keyword)\s+(?:[^:\n]*\s)?\\?\**`;
const SECTION =
  /^\s*((?:Keyword |Other )?(?:Args|Arguments|Parameters)|Returns?|Yields?|Raises|Attributes|Examples?|Notes?):?\s*$/;

/** The comments between a node and the code before it. */
export function commentsAbove(node: Syntax): Range {
  let outer = node;
  while (outer.parent && !outer.sibling(-1)) outer = outer.parent;
  const end = outer.sibling(-1)?.end;
  const { text } = node.source;
  // A comment on the line of the code before speaks of that.
  const start = end === undefined ? 0 : text.indexOf("\n", end) + 1;
  return { start: start > 0 && start <= node.start ? start : (end ?? 0), end: node.start };
}

/** `names` has the new name for each old one, or nothing for a parameter that is removed. */
export function docEdits(source: string, doc: Range, names: Map<string, string | undefined>): TextEdit[] {
  const word = `(${[...names.keys()].map(escapeRegExp).join("|")})(?![\\p{ID_Continue}$])`;
  const tagged = new RegExp(`(?:${TAG})${word}(?!\\s+\\w+:)`, "gu");
  const listed = new RegExp(`^\\s*\\\\?\\**${word}(?=\\s*(\\(.*\\))?\\s*(:|$))`, "gu");
  const quoted = new RegExp(`\`${word}(?=\`)`, "gu");
  const depthOf = (line: string): number =>
    line.replace(/^\s*\*(?![*\w/])/, (star) => " ".repeat(star.length)).search(/\S/);
  const edits: TextEdit[] = [];
  let [start, isInList] = [doc.start, false];
  /** The depth of the entry that is being removed. */
  let removing: number | undefined;
  for (const line of splitLines(source.slice(doc.start, doc.end))) {
    const section = SECTION.exec(line)?.[1];
    if (section) isInList = /Arg|Param/.test(section);
    const entries = [...line.matchAll(tagged), ...(isInList ? line.matchAll(listed) : [])];
    const isWhole =
      lineStart(source, start) === start && line.endsWith("\n") && !/\/\*|\*\/|"""|'''/.test(line);
    const isInTag = /^\s*\*\s+[^@\s]/.test(line);
    const goesOn = removing !== undefined && (isInTag || depthOf(line) > removing);
    if (!goesOn) removing = entries[0] && !names.get(entries[0][1] as string) ? depthOf(line) : undefined;
    if (removing !== undefined && isWhole) edits.push({ start, end: start + line.length, text: "" });
    else
      for (const { index, 0: whole, 1: old = "" } of [...entries, ...line.matchAll(quoted)]) {
        const [end, text] = [start + index + whole.length, names.get(old)];
        if (text) edits.push({ start: end - old.length, end, text });
      }
    start += line.length;
  }
  return edits;
}
