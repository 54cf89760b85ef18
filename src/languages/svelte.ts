// A Svelte component: its scripts are read as TypeScript, and its markup, snippets and styles are spans.
import type { OutlineRules, Rule } from "../syntax/outline-rules";
import type { Part } from "../syntax/parts";
import { field } from "../syntax/rules";
import { typescript } from "./typescript/outline";
import {
  componentRules,
  hasMarkup,
  isScript,
  markupAround,
  partOf,
  plainDeclarations,
  rawBlocksIn,
} from "./typescript/outline/components";

const SNIPPET = /\{#snippet\s+([\p{ID_Continue}$]+)|\{\/snippet\s*\}/gu;

function withSnippets(text: string, markup: Part): Part {
  const open = [markup];
  for (const { 0: tag, 1: name, index } of text.slice(markup.start, markup.end).matchAll(SNIPPET)) {
    const [start, inner] = [markup.start + index, open.at(-1) as Part];
    if (name) {
      const snippet: Part = {
        kind: "element",
        name,
        signature: `snippet ${name}`,
        start,
        end: markup.end,
        children: [],
      };
      inner.children.push(snippet);
      open.push(snippet);
    } else if (inner !== markup) {
      inner.end = start + tag.length;
      open.pop();
    }
  }
  return markup;
}

function regions(text: string): Part[] {
  if (!hasMarkup(text)) return [];
  const blocks = rawBlocksIn(text);
  const styles = blocks.filter((block) => !isScript(block)).map(partOf);
  return [...markupAround(text, blocks).map((markup) => withSnippets(text, markup)), ...styles];
}

/** What `$props()` gives is the component's interface. */
const variables: Rule = (node, scope) => {
  const isProps = /^\$props\b/.test(field(node.firstNamedChild, "value")?.text ?? "");
  return plainDeclarations(node, scope).map((found) => (isProps ? { ...found, public: true } : found));
};

/** `$: total = a + b` declares `total`. */
const reactive: Rule = (node) => {
  const name = field(field(node, "body")?.firstNamedChild, "left");
  return field(node, "label")?.text === "$" && name?.type === "identifier"
    ? { kind: "variable", name, node, public: false, signature: ["$: ", name] }
    : undefined;
};

export const outline: OutlineRules = {
  ...componentRules((text) => (hasMarkup(text) ? rawBlocksIn(text).filter(isScript) : undefined)),
  publicMeans: "exported, or taken from `$props()`",
  regions,
  declarations: { ...typescript.declarations, lexical_declaration: variables, labeled_statement: reactive },
};
