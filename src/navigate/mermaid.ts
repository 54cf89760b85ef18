// A graph as a Mermaid flowchart. Names and paths are untrusted, and stay text in it.
import { clean, flag } from "../outline/sanitise";

export interface Box {
  name?: string;
  path: string;
  line?: number;
}

export interface Arrow {
  from: Box;
  to: Box;
  label?: string;
  isDotted?: boolean;
}

export interface Diagram {
  /** Boxes that are drawn even if no arrow touches them. */
  boxes: Box[];
  arrows: Arrow[];
}

/**
 * Even in quotes, Mermaid reads HTML, Markdown, icons, formulas and the keyword `direction`. So all but plain
 * words and paths become its entity codes.
 */
const NOT_PLAIN =
  /[^\p{L}\p{N}\p{M} ,./_()-]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^[ -]|(?<=^\d+)[.)]|(?<=www)\.|(?<=direction) /giu;

/** It looks for formulas and icons even after it has read the codes, so an invisible character breaks them up. */
const IN_FORMULA_OR_ICON = /(?<=\$)(?=\$)|(?<=:)(?=fa-)/g;
const WORD_JOINER = "\u2060";

export function mermaid({ boxes, arrows }: Diagram, phrases: readonly string[]): string {
  const text = (raw: string): string =>
    flag(clean(raw), phrases)
      .replace(IN_FORMULA_OR_ICON, WORD_JOINER)
      .replace(NOT_PLAIN, (found) => `#${found.codePointAt(0)};`);
  const labelOf = ({ name, path, line }: Box): string =>
    `${name ? `${text(name)}<br>` : ""}${text(path)}${line ? `:${line}` : ""}`;
  const ids = new Map<string, string>();
  const lines = ["flowchart TD"];
  const idOf = (box: Box): string => {
    const key = JSON.stringify([box.name, box.path, box.line]);
    if (!ids.has(key)) {
      ids.set(key, `n${ids.size}`);
      lines.push(`${ids.get(key)}["${labelOf(box)}"]`);
    }
    return ids.get(key) as string;
  };
  for (const box of boxes) idOf(box);
  const links = arrows.map(
    ({ from, to, label, isDotted }) =>
      `${idOf(from)} ${isDotted ? "-.->" : "-->"}${label ? `|"${text(label)}"|` : ""} ${idOf(to)}`,
  );
  return `${[...lines, ...new Set(links)].join("\n")}\n`;
}
