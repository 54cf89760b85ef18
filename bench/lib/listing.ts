// Finds an oracle's declarations in an outline.
import { escapeRegExp } from "../../src/base/text";
import type { Declaration } from "../oracles";
import type { JsonSymbol } from "./outlines";

interface Span {
  startLine: number;
  endLine: number;
}

/** One span of a Markdown outline, with the text between it and the span before it on that line. */
export interface Item extends Span {
  text: string;
}

const ITEM = /(.*?)[ (]L(\d+)(?:–(\d+))?(?=[),;:]|$)/gm;

export function markdownItems(markdown: string): Item[] {
  const lines = markdown.split("\n").filter((line) => /^\s*- /.test(line));
  return lines.flatMap((line) =>
    [...line.matchAll(ITEM)].map(([, text = "", start, end]) => ({
      text,
      startLine: Number(start),
      endLine: Number(end ?? start),
    })),
  );
}

export function hasWord(text: string, word: string): boolean {
  return new RegExp(`(?<![\\p{L}\\d_$])${escapeRegExp(word)}(?![\\p{L}\\d_$])`, "u").test(text);
}

/** A namesake elsewhere in the file does not count: the spans must overlap. */
function locate<T extends Span>(spans: T[], wanted: Declaration, named: (span: T) => boolean): T | undefined {
  const found = spans.filter(
    (s) => s.startLine <= wanted.endLine && s.endLine >= wanted.startLine && named(s),
  );
  return found.findLast((span) => span.endLine === wanted.endLine) ?? found[0];
}

export function findItem(items: Item[], wanted: Declaration): Item | undefined {
  return locate(items, wanted, (item) => hasWord(item.text, wanted.name));
}

export function findSymbol(symbols: JsonSymbol[], wanted: Declaration): JsonSymbol | undefined {
  const siblings = wanted.parents.reduce(
    (level, parent) => level.filter(({ name }) => name === parent).flatMap(({ children = [] }) => children),
    symbols,
  );
  return locate(siblings, wanted, ({ name }) => name === wanted.name);
}
