import type { Node } from "web-tree-sitter";
import type { File, Fn } from "./sites";

export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** A change to one file. */
export interface Change {
  edits: Edit[];
  /** The judge must run this node for its pass to mean anything... */
  at?: Node;
  /** ...and, where a declaration changes, every other line that has this name. */
  name?: Node | null;
}

/** How often each name stands in the package's code. */
export type Counts = (name: string) => number;

/** Every change of one kind that can be made to a file. */
export type Kind = (file: File, count: Counts) => Change[];

export const replace = (node: Node, text: string): Edit => ({
  start: node.startIndex,
  end: node.endIndex,
  text,
});
export const insert = (offset: number, text: string): Edit => ({ start: offset, end: offset, text });

export function applyEdits(text: string, edits: Edit[]): string {
  return edits
    .toSorted((a, b) => b.start - a.start)
    .reduce((result, edit) => result.slice(0, edit.start) + edit.text + result.slice(edit.end), text);
}

/** The white space before a node, if the node starts its line. */
export function indentOf(node: Node, { text }: File): string | undefined {
  const before = text.slice(text.lastIndexOf("\n", node.startIndex) + 1, node.startIndex);
  return before.trim() === "" ? before : undefined;
}

export function insertLineBefore(node: Node, file: File, line: string): Edit {
  const indent = indentOf(node, file);
  const separator = file.dialect.grammar === "python" ? "; " : "\n";
  return insert(node.startIndex, line + (indent === undefined ? separator : `\n${indent}`));
}

/** Removes a declaration with the comments and attributes directly above it. */
export function remove(node: Node): Edit {
  const above = node.previousNamedSibling;
  const isAttached =
    above && /comment|attribute_item/.test(above.type) && above.endPosition.row >= node.startPosition.row - 1;
  const end = node.nextSibling?.type === "," ? node.nextSibling.endIndex : node.endIndex;
  return { start: isAttached ? remove(above).start : node.startIndex, end, text: "" };
}

/** Neither optional nor variadic. */
export const isPlain = (parameter: Node): boolean => !/[=?]|\.\.\.|^[*/]/.test(parameter.text);

export function addParameter(file: File, parameter: string | undefined): Change[] {
  if (!parameter) return [];
  const add = ({ list, parameters }: Fn) => {
    const last = parameters.at(-1);
    return last ? insert(last.endIndex, `, ${parameter}`) : insert(list.startIndex + 1, parameter);
  };
  return file.functions
    .filter((fn) => fn.name && fn.parameters.every(isPlain))
    .map((fn) => ({ edits: [add(fn)], at: fn.first, name: fn.name }));
}
