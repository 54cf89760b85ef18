// What adding and removing an import is in any language: lines, and names in a list.

import { applyEdits, type TextEdit } from "../base/edits";
import { Failure, Refusal } from "../base/errors";
import { Lines, type Range } from "../base/lines";
import { pathText, say } from "../base/message";
import { compareText } from "../base/text";
import type { ImportedName, ImportRequest } from "../semantics/imports";
import { indentAt, lineStart, startsLine } from "../syntax/indentation";
import type { Node } from "../syntax/outline-rules";

export const spelled = ({ name, alias }: ImportedName): string => (alias ? `${name} as ${alias}` : name);

export function replaced(text: string, { start, end }: Range, by: string): string {
  return text.slice(0, start) + by + text.slice(end);
}

/** Where the next line starts, or the text ends. */
export const nextLine = (text: string, offset: number): number =>
  text.indexOf("\n", offset) + 1 || text.length;

/** Where the line ends, if only a separator and a comment follow `offset`. */
function bareLineEnd(text: string, offset: number): number | undefined {
  const rest = /[ \t]*[,;]?[ \t]*((\/\/|#(?!\[)).*|\/\*.*\*\/[ \t]*)?(?=\r?\n|$)/y;
  rest.lastIndex = offset;
  return rest.test(text) ? rest.lastIndex : undefined;
}

/** `lines` ends with a line break, and `offset` starts a line or ends the text. */
export function withLines(text: string, offset: number, lines: string): string {
  const isOpen = offset > 0 && text[offset - 1] !== "\n";
  const added = !isOpen ? lines : offset === text.length ? `\n${lines.trimEnd()}` : `\n${lines}`;
  return replaced(text, { start: offset, end: offset }, added);
}

/** A statement with lines of its own takes them along, and a blank line that would be one too many. */
export function withoutStatement(text: string, { start, end }: Range): string {
  if (!startsLine(text, start) || bareLineEnd(text, end) === undefined)
    return text.slice(0, start) + text.slice(end).replace(/^[ \t]*;?[ \t]*/, "");
  const [above, below] = [text.slice(0, lineStart(text, start)), text.slice(nextLine(text, end))];
  if (!above) return below.replace(/^(\r?\n)+/, "");
  const isSetApart = /\n\r?\n$/.test(above.slice(-3));
  return isSetApart && /^(\r?\n|$)/.test(below) ? above.replace(/\r?\n$/, "") + below : above + below;
}

export type Order<T> = (a: T, b: T) => number;

export const ORDERS: Order<string>[] = [new Intl.Collator("en", { numeric: true }).compare, compareText];

/** A list that is not empty, with more names: in order if it is sorted, else last. */
export function withItems(text: string, items: Range[], added: string[], preferred?: Order<string>): string {
  const [first, last] = [items[0] as Range, items.at(-1) as Range];
  const keyOf = (name: string): string => name.replace(/^type\s+|^self$/, "");
  const keys = items.map(({ start, end }) => keyOf(text.slice(start, end)));
  // A name put before another would come between that one and its comment.
  const order = /\/[/*]|#/.test(text.slice(first.start, last.end))
    ? undefined
    : [preferred ?? [], ORDERS]
        .flat()
        .find((compare) => keys.every((key, i) => compare(keys[i - 1] ?? key, key) <= 0));
  const isTall = items.every(({ start }) => startsLine(text, start));
  const gap = isTall ? `\n${indentAt(text, last.start)}` : " ";
  const edits: TextEdit[] = [];
  const insert = (start: number, piece: string): number => edits.push({ start, end: start, text: piece });
  const tail: string[] = [];
  for (const name of order ? added.toSorted((a, b) => order(keyOf(a), keyOf(b))) : added) {
    const next = order && items[keys.findIndex((key) => order(key, keyOf(name)) > 0)];
    if (next) insert(next.start, `${name},${gap}`);
    else tail.push(gap + name);
  }
  if (tail.length) {
    const end = isTall ? bareLineEnd(text, last.end) : undefined;
    const hasComma = end !== undefined && /^\s*,/.test(text.slice(last.end, end));
    if (!hasComma) insert(last.end, ",");
    insert(end ?? last.end, tail.join(",") + (hasComma ? "," : ""));
  }
  return applyEdits(text, edits);
}

/** A list without some of its items. At least one stays. */
export function withoutItems<T extends Range>(
  text: string,
  items: T[],
  isGone: (item: T) => boolean,
): string {
  let result = text;
  let isLast = true;
  for (const [i, item] of [...items.entries()].reverse()) {
    if (!isGone(item)) {
      isLast = false;
      continue;
    }
    const { start, end } = item;
    const gap = result.slice(items[i - 1]?.end ?? start, start);
    const comma = /^\s*,[ \t]*/.exec(result.slice(end))?.[0].length ?? 0;
    if (startsLine(result, start) && !gap.includes("\\") && bareLineEnd(result, end) !== undefined)
      result = replaced(result, { start: lineStart(result, start), end: nextLine(result, end) }, "");
    else if (isLast && !/[/#]/.test(gap)) result = replaced(result, { start: start - gap.length, end }, "");
    else result = replaced(result, { start, end: end + comma }, "");
  }
  return result;
}

/** An import of the file's head, or a new one. Imports of one `section` stand together, ordered by `key`. */
export interface Placed {
  section: number;
  key: string;
}

/** Adds a line among imports, of which there is at least one. */
export function withPlacedLine(
  text: string,
  present: (Placed & Range)[],
  added: Placed,
  line: string,
): string {
  const after = ({ end }: Range): number => nextLine(text, end);
  const before = ({ start }: Range): number => lineStart(text, start);
  const alike = present.filter(({ section }) => section === added.section);
  const previous = alike.findLast(({ key }) => key <= added.key);
  if (alike[0]) return withLines(text, previous ? after(previous) : before(alike[0]), line);
  const isUngrouped = present.some(
    (each, i) =>
      i && each.section !== present[i - 1]?.section && before(each) === after(present[i - 1] as Range),
  );
  const gap = isUngrouped ? "" : "\n";
  const lower = present.findLast(({ section }) => section < added.section);
  return lower
    ? withLines(text, after(lower), gap + line)
    : withLines(text, before(present[0] as Range), line + gap);
}

/** Adds a file's first import below its header, which ends at `offset`, with `blanks` lines before the code. */
export function withFirstLine(text: string, offset: number, line: string, blanks: number = 1): string {
  const code = text.slice(offset).replace(/^(\r?\n)+/, "");
  const header = offset ? `${text.slice(0, offset).trimEnd()}\n\n` : "";
  return header + line + (code && "\n".repeat(blanks) + code);
}

export function alreadyBound(path: string, text: string, name: string, offset: number): Refusal {
  const line = new Lines(text).lineAt(offset);
  return new Refusal(
    say`${name} already means something else at ${pathText(path)}:${line}; import it with "as ALIAS"`,
  );
}

export function refuseIfBroken(path: string, root: Node): void {
  if (root.children.some((node) => node.hasError && /^(import|from|use|package)\b/.test(node.text)))
    throw new Refusal(say`the imports of ${pathText(path)} do not parse; fix that first`);
}

export function requireForm(pattern: RegExp, word: string | undefined, what: string): void {
  if (word !== undefined && !pattern.test(word)) throw new Failure(`${JSON.stringify(word)} is not ${what}`);
}

/** For the languages other than TypeScript and JavaScript. */
export function requirePlain({ defaultName, isType, alias, names }: ImportRequest): void {
  if (defaultName !== undefined || isType)
    throw new Failure("--default and --type are for TypeScript and JavaScript; give NAME or MODULE as ALIAS");
  if (alias !== undefined && names.length) throw new Failure("give either MODULE as ALIAS or NAME, not both");
}
