// Fills in a template as ast-grep does, except that it minds tabs and that the lines of a string never move.

import type { SgNode } from "@ast-grep/napi";
import { isOffside } from "../../languages/ast-grep";
import { lineStart } from "../../syntax/indentation";

const VARIABLE = /\${1,3}([A-Z][A-Z0-9_]*)/g;
const STRING = /^(?!concatenated).*(string|heredoc|text_block|template_literal)/;
/** A noncharacter, which stands for a line break in a string while lines are moved. */
const KEPT_BREAK = "\ufdd0";

function indentAt(text: string, offset: number, countsTabs: boolean): string {
  return (countsTabs ? /^[ \t]*/ : /^ */).exec(text.slice(lineStart(text, offset), offset))?.[0] ?? "";
}

function moved(text: string, from: string, to: string): string {
  if (from === to) return text;
  if (from.startsWith(to)) return text.replaceAll(`\n${from.slice(to.length)}`, "\n");
  if (!to.startsWith(from)) return moved(moved(text, from, ""), "", to);
  const added = to.slice(from.length);
  return text.replace(added.includes("\t") ? /\n(?!\r?\n)/g : /\n/g, `\n${added}`);
}

function multilineStrings(node: SgNode): SgNode[] {
  const { start, end } = node.range();
  if (start.line === end.line) return [];
  return STRING.test(String(node.kind())) ? [node] : node.children().flatMap(multilineStrings);
}

function captured(nodes: SgNode[], source: string, indent: string, countsTabs: boolean): string {
  const [first, last] = [nodes[0], nodes.at(-1)];
  if (!first || !last) return "";
  const start = first.range().start.index;
  let [text, at] = ["", start];
  for (const string of nodes.flatMap(multilineStrings)) {
    const { start: from, end: to } = string.range();
    text += source.slice(at, from.index) + string.text().replaceAll("\n", KEPT_BREAK);
    at = to.index;
  }
  text += source.slice(at, last.range().end.index);
  return text.includes("\n") ? moved(text, indentAt(source, start, countsTabs), indent) : text;
}

function endsInLineComment(nodes: SgNode[]): boolean {
  const last = nodes.at(-1);
  return (
    nodes.length > 1 && String(last?.kind()).includes("comment") && !/(\*\/|-->|\n)$/.test(last?.text() ?? "")
  );
}

/** Undefined if a transform holds a multi-line string, whose lines the engine has moved already. */
export function expand(
  template: string,
  match: SgNode,
  source: string,
  language: string,
): string | undefined {
  // ast-grep counts only spaces, which goes wrong where a template has lines, or where indentation is syntax.
  const countsTabs = template.includes("\n") || isOffside(language);
  const start = match.range().start.index;
  let movesString = false;
  const filled = template.replace(VARIABLE, (_, name: string, offset: number) => {
    const indent = indentAt(template, offset, countsTabs);
    const single = match.getMatch(name);
    const nodes = single ? [single] : match.getMultipleMatches(name);
    // A comment that ends a capture must not swallow the rest of the template's line.
    const isOpen =
      endsInLineComment(nodes) && !/^\w*[ \t]*\r?\n/.test(template.slice(offset).replace(/^\$+/, ""));
    if (nodes.length) return captured(nodes, source, indent, countsTabs) + (isOpen ? `\n${indent}` : "");
    const transformed = match.getTransformed(name) ?? "";
    if (transformed.includes("\n") && multilineStrings(match).length) movesString = true;
    return moved(transformed, "", indent);
  });
  if (movesString) return undefined;
  const placed = filled.includes("\n") ? moved(filled, "", indentAt(source, start, countsTabs)) : filled;
  return placed.replaceAll(KEPT_BREAK, "\n");
}
