// Markdown's headings, each with its section, by CommonMark's rules for blocks.
import type { Lines } from "../base/lines";
import type { OutlineRules } from "../syntax/outline-rules";
import { type Part, type Scanned, scannedBy } from "../syntax/parts";

const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\r?\n(?!\r?\n)(?:.*\r?\n)*?(?:\1|\.\.\.)(?=[ \t]*$)/my;
const ATX = /^ {0,3}(#{1,6})(?:[ \t](.*))?$/s;
const UNDERLINE = /^ {0,3}(=+|-+)$/;
const RULE = /^ {0,3}([-*_])(?:[ \t]*\1){2,}$/;
const LIST_ITEM = /^ *(?:[-*+]|\d{1,9}[.)])(?:[ \t]{1,4}|$)/;
const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/;
const RAW_HTML = /^ {0,3}<(?:!--|(pre|script|style|textarea)(?![\w-]))/i;
const NO_PARAGRAPH = /^ {0,3}(>|\||<\/?[a-z][\w-]*(\s|\/?>|$)|\[[^\]]+\]:)/i;

interface Heading {
  level: number;
  text: string;
  line: number;
}

/** A fence or raw HTML, in which nothing is a heading. */
interface Verbatim {
  closer: RegExp;
  /** That of the list item which holds it, and with which it ends. */
  indent: number;
}

function verbatimAt(source: string, indent: number): Verbatim | undefined {
  const fence = FENCE.exec(source)?.[1];
  if (fence) return { closer: new RegExp(`^[ \\t]{0,${indent + 3}}${fence}+$`), indent };
  const html = RAW_HTML.exec(source);
  const closer = html && new RegExp(html[1] ? `</${html[1]}>` : "-->", "i");
  return closer && !closer.test(source) ? { closer, indent } : undefined;
}

function* headingsOf(lines: Lines, firstLine: number): Generator<Heading> {
  let verbatim: Verbatim | undefined;
  /** The first line of the open paragraph; 0 within a list, a quote or a table, where no underline counts. */
  let paragraph: number | undefined;
  let listIndent = 0;
  for (let line = firstLine; line <= lines.count; line++) {
    const source = lines
      .slice(line)
      .replace(/^\ufeff/, "")
      .trimEnd();
    const indent = (/^[ \t]*/.exec(source) as RegExpExecArray)[0].replaceAll("\t", "    ").length;
    if (verbatim && (!source || indent >= verbatim.indent)) {
      if (verbatim.closer.test(source)) verbatim = undefined;
      continue;
    }
    const above = paragraph;
    paragraph = verbatim = undefined;
    if (!source) continue;
    if (indent < listIndent) listIndent = 0;
    if (indent >= 4 && !listIndent) {
      paragraph = above;
      continue;
    }
    const atx = ATX.exec(source);
    if (atx) yield { level: (atx[1] as string).length, text: (atx[2] ?? "").replace(/(^|\s)#+$/, ""), line };
    else if (above && UNDERLINE.test(source))
      yield { level: source.includes("=") ? 1 : 2, text: lines.slice(above, line - 1), line: above };
    else if (!RULE.test(source)) {
      const marker = LIST_ITEM.exec(source)?.[0] ?? "";
      listIndent ||= marker.length;
      verbatim = verbatimAt(source.slice(marker.length), Math.max(marker.length, listIndent && indent));
      if (verbatim) verbatim.indent = listIndent;
      else if (!RAW_HTML.test(source))
        paragraph = listIndent || NO_PARAGRAPH.test(source) ? 0 : (above ?? line);
    }
  }
}

/** The text as a reader sees it. */
function plain(text: string): string {
  const withoutMarkup = (prose: string): string =>
    prose.replace(/(?<!\\)(<\/?[a-z][^<>]*>|\*+)|\{#[\w-]+\}/gi, "").replace(/\\([^\w\s])/g, "$1");
  return text
    .replace(/!?\[([^[\]]*)\]\([^()]*\)/g, "$1")
    .split("`")
    .map((piece, i) => (i % 2 ? piece : withoutMarkup(piece)))
    .join("")
    .trim();
}

function scan(lines: Lines): Scanned {
  const { text } = lines;
  const first = text.startsWith("\ufeff") ? 1 : 0;
  const parts: Part[] = [];
  FRONT_MATTER.lastIndex = first;
  const front = FRONT_MATTER.test(text) ? FRONT_MATTER.lastIndex : 0;
  if (front) parts.push({ kind: "document", name: "frontmatter", start: first, end: front, children: [] });

  const open: { part: Part; level: number }[] = [];
  const close = (level: number, before: number): void => {
    for (let last = open.at(-1); last && last.level >= level; last = open.at(-1)) {
      const { part } = last;
      part.end = part.start + text.slice(part.start, before).trimEnd().length;
      part.inner = { start: part.start, end: part.end };
      open.pop();
    }
  };
  for (const { level, line, text: written } of headingsOf(lines, front ? lines.lineAt(front) + 1 : 1)) {
    const start = Math.max(first, lines.startOf(line));
    const source = written.replace(/\s+/g, " ").trim();
    const name = plain(source) || source || "#";
    const marks = "#".repeat(level);
    const aliases = [source, `${marks} ${source}`, `${marks} ${name}`];
    const part: Part = { kind: "heading", name, aliases, start, end: start, children: [] };
    close(level, start);
    (open.at(-1)?.part.children ?? parts).push(part);
    open.push({ part, level });
  }
  close(0, text.length);
  return { parts };
}

export const outline: OutlineRules = scannedBy(scan);
