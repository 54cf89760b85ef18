// The elements by which one finds one's way in a page.
import { Parser } from "htmlparser2";
import type { Lines } from "../base/lines";
import type { OutlineRules } from "../syntax/outline-rules";
import { MAX_PART_DEPTH, type Part, type Scanned, scannedBy } from "../syntax/parts";

const HEADING = /^h[1-6]$/;
const LISTED = /^(head|body|main|header|footer|nav|aside|section|article|dialog|form|template|script|style)$/;

interface Open {
  tag: string;
  part?: Part;
  /** Where listed elements within it go. */
  children: Part[];
}

function partOf(tag: string, id: string | undefined, start: number, inside: number): Part {
  return {
    kind: HEADING.test(tag) ? "heading" : "element",
    name: id ? `${tag}#${id}` : tag,
    aliases: id ? [`#${id}`, id, tag] : [tag],
    start,
    end: inside,
    inner: { start: inside, end: inside },
    children: [],
  };
}

function scan({ text }: Lines): Scanned {
  const parts: Part[] = [];
  const imports = new Set<string>();
  const doc: string[] = [];
  const open: Open[] = [];
  let words = "";
  let wordsWanted = 0;
  const hasWords = (tag: string): boolean => HEADING.test(tag) || (tag === "title" && open.length <= 2);

  const parser: Parser = new Parser({
    onopentag(tag, { id, src, href, rel }, isImplied) {
      const siblings = open.at(-1)?.children ?? parts;
      const isListed = !isImplied && (id || LISTED.test(tag) || HEADING.test(tag));
      // The library's start can lag behind after a stray closing tag.
      const start = text.indexOf("<", parser.startIndex);
      const part =
        isListed && open.length < MAX_PART_DEPTH ? partOf(tag, id, start, parser.endIndex + 1) : undefined;
      if (part) siblings.push(part);
      if (hasWords(tag) && wordsWanted++ === 0) words = "";
      open.push({ tag, part, children: part?.children ?? siblings });
      const source = tag === "script" ? src : tag === "link" && rel === "stylesheet" ? href : undefined;
      // A query or a user name in an address may be a key.
      if (source && !source.startsWith("data:")) imports.add(source.replace(/[?#].*|(?<=\/\/)[^/]*@/gs, ""));
    },
    ontext(piece) {
      if (wordsWanted && !/^(script|style)$/.test(open.at(-1)?.tag ?? "")) words += piece;
    },
    onclosetag(_, isImplied) {
      const { tag = "", part } = open.pop() ?? {};
      const title = hasWords(tag) && wordsWanted-- ? words.replace(/[\s¶]+/g, " ").trim() : "";
      if (tag === "title" && title && !doc.length) doc.push(title);
      if (!part?.inner) return;
      if (title && part.kind === "heading") {
        part.aliases?.push(part.name);
        Object.assign(part, { name: title, signature: `${tag} ${title}` });
      }
      if (parser.endIndex < part.inner.start && isImplied && parser.startIndex <= part.start) {
        part.inner = undefined;
        return;
      }
      const inside = text.slice(part.inner.start, Math.max(part.inner.start, parser.startIndex));
      part.inner.end = part.inner.start + (isImplied ? inside.trimEnd() : inside).length;
      part.end = isImplied ? part.inner.end : text.indexOf(">", parser.endIndex) + 1 || text.length;
    },
  });
  parser.end(text);
  return { parts, doc, imports: [...imports] };
}

export const outline: OutlineRules = scannedBy(scan);
