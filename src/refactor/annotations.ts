import type { TextEdit } from "../base/edits";
import { indentAt, startsLine } from "../syntax/indentation";
import type { Node } from "../syntax/outline-rules";
import type { Site } from "./site";

export const insertion = (at: number, text: string): TextEdit => ({ start: at, end: at, text });

/** On a line of its own, unless the code at `at` has none. */
export function above(text: string, at: number, annotation: string): TextEdit {
  return insertion(at, annotation + (startsLine(text, at) ? `\n${indentAt(text, at)}` : " "));
}

/** The siblings of this type directly before `node`, in order. Comments may stand between them. */
export function leading(node: Node, type: string): Node[] {
  const found: Node[] = [];
  for (let at = node.previousNamedSibling; at; at = at.previousNamedSibling) {
    if (at.type === type) found.unshift(at);
    else if (!at.type.endsWith("comment")) break;
  }
  return found;
}

/** How a language puts something, such as a decorator, on a declaration. */
export interface Annotation<Given> {
  /** The node types that can have it. */
  types: string[];
  /** The types in words, such as `a struct`. */
  wanted: string;
  /** The edits are in order. */
  edits(node: Node, site: Site, given: Given): TextEdit[];
}

export interface FieldTags {
  tags: string[];
  case?: "snake" | "camel";
  omitempty?: boolean;
}
