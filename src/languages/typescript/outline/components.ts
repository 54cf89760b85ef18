// What Vue, Svelte and Astro share: TypeScript's rules read a component's scripts, with all else masked.
import type { Range } from "../../../base/lines";
import type { Declaration, Node, OutlineRules, Scope } from "../../../syntax/outline-rules";
import type { Part } from "../../../syntax/parts";
import { blank } from "../../../syntax/rules";
import { tsx, typescript } from "./index";

export const ATTRIBUTES = `(?:"[^"]*"|'[^']*'|[^"'<>])*`;
export const COMMENT = "<!--[^]*?(?:-->|$)";
/** A script in `<svelte:head>` is the page's. */
const RAW_BLOCK = `${COMMENT}|<svelte:head>[^]*?</svelte:head>|<(script|style)(?![\\w-])(${ATTRIBUTES})(?<!/)>([^]*?)(?:</\\1\\s*>|$)`;

export interface Block extends Range {
  tag: string;
  attributes: string;
  inner: Range;
}

export const isScript = ({ tag }: Block): boolean => tag === "script";

/** The `<script>` and `<style>` elements after `from`. */
export function rawBlocksIn(text: string, from: number = 0): Block[] {
  const pattern = new RegExp(RAW_BLOCK, "g");
  pattern.lastIndex = from;
  return [...text.matchAll(pattern)].flatMap(
    ({ 0: whole, 1: tag, 2: attributes = "", 3: code = "", index }) => {
      if (!tag) return [];
      const start = index + `<${tag}${attributes}>`.length;
      return {
        tag,
        attributes,
        start: index,
        end: index + whole.length,
        inner: { start, end: start + code.length },
      };
    },
  );
}

/** Whether it is a file's text, and not the new text of one symbol, which comes without tags. */
export const hasMarkup = (text: string): boolean => /^(<[a-zA-Z!]|\{[#@])/m.test(text.trimStart());

export function partOf({ tag, attributes, start, end, inner }: Block): Part {
  const shown = attributes.match(/(?<=\s)(scoped\b|module\b|lang=["']?\w+["']?)/g) ?? [];
  return {
    kind: "element",
    name: tag,
    signature: [tag, ...shown].join(" "),
    start,
    end,
    inner,
    children: [],
  };
}

/** The stretches of text that lie outside `blocks`. */
export function markupAround(text: string, blocks: Range[]): Part[] {
  return [0, ...blocks.map(({ end }) => end)].flatMap((from, i): Part | [] => {
    const gap = text.slice(from, blocks[i]?.start);
    const range = { start: from + gap.length - gap.trimStart().length, end: from + gap.trimEnd().length };
    return gap.replace(new RegExp(COMMENT, "g"), "").trim()
      ? { kind: "element", name: "markup", ...range, children: [] }
      : [];
  });
}

export const plainDeclarations = (node: Node, scope: Scope): Declaration[] =>
  [typescript.declarations[node.type]?.(node, scope) ?? []].flat();

/** `scriptsOf` gives undefined for text that is all code. */
export function componentRules(scriptsOf: (text: string) => Block[] | undefined): OutlineRules {
  // Only plain `ts` rules out JSX, and has `<T>` casts in its place.
  const dialectOf = (text: string): OutlineRules =>
    scriptsOf(text)?.some(({ attributes }) => /\blang=["']?ts\b/.test(attributes)) ? typescript : tsx;
  return {
    ...typescript,
    grammarFor: (text) => dialectOf(text).grammar,
    mask(text) {
      const scripts = scriptsOf(text);
      let masked = "";
      for (const { inner } of scripts ?? [])
        masked += blank(text.slice(masked.length, inner.start)) + text.slice(inner.start, inner.end);
      const code = scripts ? masked + blank(text.slice(masked.length)) : text;
      return dialectOf(text).mask?.(code) ?? code;
    },
  };
}
