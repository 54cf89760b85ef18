// An Astro component: its front matter is read as TypeScript. Its markup, styles and client scripts are spans.
import type { OutlineRules } from "../syntax/outline-rules";
import type { Part } from "../syntax/parts";
import {
  type Block,
  componentRules,
  hasMarkup,
  markupAround,
  partOf,
  rawBlocksIn,
} from "./typescript/outline/components";

const FRONT_MATTER = /^(\s*---)([\s\S]*?\n)---/;

function scriptsOf(text: string): Block[] | undefined {
  const [whole, fence = "", code = ""] = FRONT_MATTER.exec(text) ?? [];
  if (!whole) return hasMarkup(text) ? [] : undefined;
  const inner = { start: fence.length, end: fence.length + code.length };
  return [{ tag: "script", attributes: "lang=ts", start: 0, end: whole.length, inner }];
}

function regions(text: string): Part[] {
  const scripts = scriptsOf(text);
  if (!scripts) return [];
  const blocks = rawBlocksIn(text, scripts[0]?.end);
  const inner = blocks.map(partOf);
  // A script or a style may stand anywhere in the page.
  return markupAround(text, scripts).map((markup) => ({ ...markup, children: inner }));
}

export const outline: OutlineRules = { ...componentRules(scriptsOf), publicMeans: "exported", regions };
