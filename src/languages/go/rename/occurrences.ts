// Where a name stands in a file's code, and what its syntax says about it.

import type { Place } from "../../../base/places";
import { wordOffsets } from "../../../base/places";
import { lineStart } from "../../../syntax/indentation";
import { enclosing } from "../../../syntax/nodes";
import type { Node } from "../../../syntax/outline-rules";
import { withTree } from "../tree";

export interface Occurrence extends Place {
  /** What it declares. Unset for a use, and for a local. */
  declares?: "method" | "field" | "global";
  /** `Name` or `Type.Name`, where it declares something at the top level. */
  qualified?: string;
  /** A method of an interface. */
  isAbstract?: boolean;
  /** A field whose tag gives it no name of its own. */
  isUntagged?: boolean;
  /** The comment on the lines above a declaration. */
  doc?: { start: number; text: string };
}

const DECLARATIONS: Record<string, Occurrence["declares"]> = {
  method_declaration: "method",
  method_elem: "method",
  field_declaration: "field",
  function_declaration: "global",
  type_spec: "global",
  type_alias: "global",
  var_spec: "global",
  const_spec: "global",
};

function docAbove(text: string, offset: number): Occurrence["doc"] {
  const lineAbove = (at: number): string => text.slice(lineStart(text, Math.max(0, at - 1)), at);
  const end = lineStart(text, offset);
  let start = end;
  while (/^\s*\/\//.test(lineAbove(start))) start -= lineAbove(start).length;
  if (start === end && /\*\/\s*$/.test(lineAbove(end))) start = text.lastIndexOf("/*", end);
  return { start, text: text.slice(start, end) };
}

function declared(node: Node, text: string): Omit<Occurrence, keyof Place> {
  const parent = node.parent as Node;
  const declares = DECLARATIONS[parent.type];
  if (!declares || !parent.childrenForFieldName("name").some((name) => name.equals(node))) return {};
  const doc = docAbove(text, node.startIndex);
  const isLocal = Boolean(enclosing(node, ["block"]));
  if (declares === "global") return isLocal ? { doc } : { declares, qualified: node.text, doc };
  const holder = parent.type === "method_elem" ? parent.parent?.parent : parent.parent?.parent?.parent;
  const owner =
    parent.childForFieldName("receiver")?.descendantsOfType("type_identifier")[0] ??
    (holder?.type === "type_spec" && !isLocal ? holder.childForFieldName("name") : undefined);
  const tag = parent.childForFieldName("tag")?.text ?? "";
  const isUntagged =
    declares === "field" && !/\b(json|xml|yaml|toml|bson|db|mapstructure):\\?"[^",\\]/.test(tag);
  const isAbstract = parent.type === "method_elem";
  return {
    declares,
    qualified: owner ? `${owner.text}.${node.text}` : undefined,
    isAbstract,
    isUntagged,
    doc,
  };
}

export function occurrencesIn(path: string, text: string, name: string): Promise<Occurrence[]> {
  return withTree(text, (root) =>
    wordOffsets(text, name).flatMap((offset) => {
      const node = root.descendantForIndex(offset, offset + name.length);
      if (node?.text !== name || /literal/.test(node.type) || node.parent?.type === "package_clause")
        return [];
      return { path, offset, ...declared(node, text) };
    }),
  );
}
