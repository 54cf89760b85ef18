// `use` declarations as the paths that they import.
import type { Range } from "../../../base/lines";
import { type Placed, replaced, withoutItems, withoutStatement } from "../../../refactor/import-edits";
import { codeIn, rangeOf } from "../../../syntax/nodes";
import type { Node } from "../../../syntax/outline-rules";
import { attributesOf } from "../tree";

export interface Leaf {
  /** Whole, such as `std::io::Read` or `std::io::*`. `a::{self}` is `a`. */
  path: string;
  /** The name that it binds. */
  local: string;
  node: Node;
  declaration: Node;
}

export const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("::")));
export const lastOf = (path: string): string => path.split("::").at(-1) as string;
export const joined = (...parts: string[]): string =>
  parts
    .filter(Boolean)
    .join("::")
    .replace(/::self$/, "");
export const usesIn = (scope: Node): Node[] =>
  scope.namedChildren.filter(({ type }) => type === "use_declaration");
export const isPublic = (declaration: Node): boolean =>
  declaration.firstChild?.type === "visibility_modifier";
/** Neither a re-export nor under an attribute. */
export const isPlain = (declaration: Node): boolean => !isPublic(declaration) && !attributesOf(declaration);

export function leavesOf(declaration: Node): Leaf[] {
  const walk = (node: Node, prefix: string): Leaf[] => {
    const own = node.childForFieldName("path")?.text ?? "";
    if (node.type === "use_list") return codeIn(node).flatMap((item) => walk(item, prefix));
    if (node.type === "scoped_use_list")
      return walk(node.childForFieldName("list") as Node, joined(prefix, own));
    const alias = node.childForFieldName("alias")?.text;
    const path = joined(prefix, alias ? own : node.text).replace(/\s/g, "");
    return [{ path, local: alias ?? lastOf(path), node, declaration }];
  };
  const argument = declaration.childForFieldName("argument");
  return argument ? walk(argument, "") : [];
}

/** With its attributes and doc comments. */
export function extentOf(declaration: Node): Range {
  let first = declaration;
  const isAttached = (node: Node | null): node is Node =>
    node?.type === "attribute_item" || (node?.type === "line_comment" && node.text.startsWith("///"));
  while (isAttached(first.previousNamedSibling)) first = first.previousNamedSibling;
  return { start: first.startIndex, end: declaration.endIndex };
}

/** The standard library, other crates, then this one. The key orders as rustfmt does. */
export function placeOf(tree: string): Placed {
  const section = /^(std|core|alloc)\b/.test(tree) ? 0 : /^(crate|self|super)\b/.test(tree) ? 2 : 1;
  const rank = (part: string): number =>
    [/^self\b/, /^super\b/, /^crate\b/, /^[^\p{Lu}*{]/u, /^\p{Lu}/u, /^\*/, /^/].findIndex((each) =>
      each.test(part),
    );
  return {
    section,
    key: tree
      .split("::")
      .map((part) => rank(part) + part)
      .join(" "),
  };
}

/** Braces that are left with one name go too. */
export function withoutLeaf(text: string, { node, declaration }: Leaf): string {
  let gone = node;
  while (
    gone.parent?.type === "scoped_use_list" ||
    (gone.parent?.type === "use_list" && codeIn(gone.parent).length === 1)
  )
    gone = gone.parent;
  const list = gone.parent as Node;
  if (list.type !== "use_list") return withoutStatement(text, extentOf(declaration));
  const [only, second] = codeIn(list).filter(({ id }) => id !== gone.id);
  if (!only || second || list.text.includes("/"))
    return withoutItems(text, codeIn(list).map(rangeOf), ({ start }) => start === gone.startIndex);
  const isSelf = /^self\b(?!::)/.test(only.text);
  const start = isSelf ? text.lastIndexOf("::", list.startIndex) : list.startIndex;
  return replaced(text, { start, end: list.endIndex }, isSelf ? only.text.slice("self".length) : only.text);
}
