// Where a word may be a name in a file's code, quoted annotations included.

import type { Place } from "../../../base/places";
import { wordOffsets } from "../../../base/places";
import { ancestorsOf, enclosing } from "../../../syntax/nodes";
import type { Node } from "../../../syntax/outline-rules";

export interface Mention extends Place {
  /** The `z` of `import y as z`. */
  alias?: string;
  isCalled?: boolean;
  /** `super().name`. */
  isOnSuper?: boolean;
  /** A string in `__all__`. */
  isListed?: boolean;
  /** Where the name of the class that inherits from it starts. */
  baseOf?: number;
  /** Where the name of the class around it starts. */
  inClass?: number;
}

function describe(node: Node): Partial<Mention> {
  const parent = node.parent as Node;
  const isMember = parent.childForFieldName("attribute")?.id === node.id;
  let value = isMember ? parent : node;
  if (value.parent?.type === "subscript" && value.parent.firstChild?.id === value.id) value = value.parent;
  const holder = value.parent as Node;
  const heir = holder.type === "argument_list" && holder.parent?.type === "class_definition" && holder.parent;
  return {
    alias: enclosing(node, ["aliased_import"])?.childForFieldName("alias")?.text,
    isCalled: holder.type === "call" || holder.type === "decorator" || holder.type === "raise_statement",
    isOnSuper: isMember && /^super\s*\(/.test(parent.text) && parent.firstChild?.type === "call",
    baseOf: heir ? heir.childForFieldName("name")?.startIndex : undefined,
    inClass: enclosing(node, ["class_definition"])?.childForFieldName("name")?.startIndex,
  };
}

export function mentionsIn(root: Node, text: string, path: string, word: string): Mention[] {
  return wordOffsets(text, word).flatMap((offset): Mention | [] => {
    const node = root.descendantForIndex(offset, offset + word.length);
    if (node?.type === "identifier") return { path, offset, ...describe(node) };
    if (node?.type !== "string_content" || node.parent?.parent?.type === "expression_statement") return [];
    const statement = ancestorsOf(node).find(({ type }) => type.endsWith("_statement"));
    return { path, offset, isListed: node.text === word && /^__all__\b/.test(statement?.text ?? "") };
  });
}
