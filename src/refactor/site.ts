import { Refusal } from "../base/errors";
import { formatSpan } from "../base/lines";
import { say, type Wording } from "../base/message";
import { indentOf, widthOf } from "../syntax/indentation";
import type { Layout, Stretch } from "../syntax/layout";
import { rangeOf } from "../syntax/nodes";
import type { Editing, Node } from "../syntax/outline-rules";
import type { ParsedFile } from "../syntax/read-symbols";
import { childrenOfType } from "../syntax/rules";
import type { CodeSymbol } from "../syntax/symbols";
import type { SelectedSymbol } from "./select";

/** A statement that declares several symbols under one keyword. */
export interface Group {
  node: Node;
  /** Such as `export const`. */
  keywords: string;
  size: number;
}

export interface Site extends SelectedSymbol {
  file: ParsedFile;
  layout: Layout;
  editing: Editing;
  node: Node;
  stretch: Stretch;
  /** What stands between the node and its neighbours, if anything. */
  separator?: string;
  group?: Group;
  warnings: Wording[];
}

/** The children of a node, without its comments and punctuation. */
export function itemsOf(node: Node, { language }: ParsedFile): Node[] {
  return node.namedChildren.filter((child) => !language.comments.includes(child.type));
}

export function separatorAround(node: Node, { listItems, separators }: Editing): string | undefined {
  return listItems?.includes(node.type) ? "," : separators?.[node.parent?.type ?? ""];
}

/** Whether a `;` after the code ends its whole list, as it does an enum's constants. */
export const endsList = ({ separator, stretch, group }: Site): boolean =>
  separator === "," && stretch.separator === ";" && !group;

export function siteOf(
  selected: SelectedSymbol,
  file: ParsedFile,
  layout: Layout,
  warnings: Wording[],
): Site {
  const { editing = {} } = file.language;
  const declaration = file.declarationOf(selected.symbol);
  const node = declaration.extent ?? declaration.node;
  const common = { ...selected, file, layout, editing, warnings, group: undefined };
  const separator = separatorAround(node, editing);
  let outer = node;
  while (outer.parent && editing.groups?.includes(outer.parent.type)) outer = outer.parent;
  if (outer === node) return { ...common, node, separator, stretch: layout.stretchOf(selected.symbol) };

  const parts = childrenOfType(node.parent, node.type);
  const size = parts.length;
  if (size === 1 && outer.endIndex <= node.endIndex + 1 && !outer.text.endsWith(")"))
    return { ...common, node: outer, separator: undefined, stretch: layout.stretchOf(rangeOf(outer)) };
  const head = layout.text.slice(outer.startIndex, parts[0]?.startIndex);
  const group = { node: outer, size, keywords: head.replace(/[^\w\s].*/s, "").trim() };
  return { ...common, node, separator, group, stretch: layout.stretchOf(selected.symbol, !separator) };
}

/** The site of the whole statement, for a symbol in a group. */
export function wholeStatement(site: Site): Site {
  if (!site.group) return site;
  const { node } = site.group;
  return {
    ...site,
    node,
    group: undefined,
    separator: undefined,
    stretch: site.layout.stretchOf(rangeOf(node)),
  };
}

export function refuseIfShared({ symbol, siblings, description }: Site): void {
  const others = siblings.filter(
    (other) => other !== symbol && other.start === symbol.start && other.end === symbol.end,
  );
  if (others.length)
    throw new Refusal(
      say`${description} is declared in one piece with ${others.map(({ name }) => name).join(", ")}; use edit`,
    );
}

/** Near a syntax error, an extent is believed only if the indentation agrees with it. */
function isInDoubt(symbol: CodeSymbol, { lines }: ParsedFile, layout: Layout): boolean {
  const depth = layout.depthAt(symbol.start);
  for (let line = lines.lineAt(symbol.nameOffset ?? symbol.start) + 1; line <= symbol.endLine; line++) {
    const source = lines.slice(line);
    if (widthOf(indentOf(source)) <= depth && /^\s*[\p{L}_$@]+[ (]/u.test(source)) return true;
  }
  const { end } = layout.stretchOf(symbol);
  const next = layout.codeAfter(end);
  if (next === lines.text.length) return false;
  const closes = /[)\]}]/.test(lines.text.charAt(next));
  return !layout.endsLine(end) || layout.depthAt(next) + (closes ? 1 : 0) > depth;
}

export function refuseIfInDoubt({ symbol, file, layout, description }: Site): void {
  const nextLine = file.lines.lineAt(layout.codeAfter(symbol.end));
  const broken = file.unparsed.find(
    ({ startLine, endLine }) => startLine <= nextLine && endLine >= symbol.startLine,
  );
  if (broken && isInDoubt(symbol, file, layout))
    throw new Refusal(say`a syntax error at ${formatSpan(broken)} hides where ${description} ends; use edit`);
}
