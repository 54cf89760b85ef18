// Adds and removes a file's top-level `use` declarations. A `pub use` is an export, and is left alone.

import {
  alreadyBound,
  nextLine,
  refuseIfBroken,
  replaced,
  requireForm,
  requirePlain,
  spelled,
  withFirstLine,
  withItems,
  withPlacedLine,
} from "../../../refactor/import-edits";
import type { ImportEditor } from "../../../refactor/refactorings";
import type { ImportedName, ImportRequest } from "../../../semantics/imports";
import { codeIn, rangeOf } from "../../../syntax/nodes";
import type { Node } from "../../../syntax/outline-rules";
import { attributesOf, withTree } from "../tree";
import {
  extentOf,
  isPlain,
  isPublic,
  joined,
  type Leaf,
  lastOf,
  leavesOf,
  parentOf,
  placeOf,
  usesIn,
  withoutLeaf,
} from "./use-tree";

const WORD = "(r#)?[\\p{XID_Start}_]\\p{XID_Continue}*";
const NAME = new RegExp(`^${WORD}$`, "u");
const PATH = new RegExp(`^(::)?(${WORD}::)*(${WORD}|\\*)$`, "u");

/** Each `name` is a whole path. */
function pathsOf(request: ImportRequest): ImportedName[] {
  requirePlain(request);
  const { module, names, alias } = request;
  const paths = names.map((each) => ({ ...each, name: joined(module, each.name) }));
  if (!paths.length) paths.push({ name: module, alias });
  for (const each of paths) {
    requireForm(PATH, each.name, "a Rust path");
    requireForm(NAME, each.alias, "a Rust name");
  }
  return paths;
}

/** The text with the name in a declaration that already imports from its module. */
function merged(text: string, leaves: Leaf[], { name: path, alias }: ImportedName): string | undefined {
  const module = parentOf(path);
  const item = spelled({ name: lastOf(path), alias });
  if (!module || item === "*") return undefined;
  const isBare = ({ node }: Leaf): boolean => node.parent?.type === "use_list" && !node.text.includes("::");
  const isBeside = (leaf: Leaf): boolean =>
    (/^self\b/.test(leaf.node.text) && isBare(leaf) ? leaf.path : parentOf(leaf.path)) === module;
  const listed = leaves.find((leaf) => isBare(leaf) && isBeside(leaf));
  if (listed) return withItems(text, codeIn(listed.node.parent).map(rangeOf), [item]);
  const single = leaves.find((leaf) => isBeside(leaf) && leaf.local !== "*" && leaf.node.text.includes("::"));
  // Two modules of a crate, such as `std::fmt` and `std::io`, usually have a line each.
  if (!single || (!module.includes("::") && /^\p{Ll}/u.test(item))) return undefined;
  const old = lastOf(single.node.text);
  const pair = placeOf(old).key < placeOf(item).key ? [old, item] : [item, old];
  return replaced(text, rangeOf(single.node), `${parentOf(single.node.text)}::{${pair.join(", ")}}`);
}

/** Below inner attributes, `extern crate`, and comments that belong to no item. */
function headerEnd(text: string, root: Node): number {
  const isHeader = (node: Node): boolean =>
    /^(shebang|inner_attribute_item|extern_crate_declaration)$/.test(node.type) || /^\/[/*]!/.test(node.text);
  const code = root.namedChildren.find(
    (node) => !isHeader(node) && !/comment$|^attribute_item$/.test(node.type),
  );
  const above = root.namedChildren.filter(
    (node) => node.startIndex < (code ? extentOf(code).start : text.length),
  );
  const isSetApart = (node: Node): boolean =>
    !/^(#\[|\/\/\/|\/\*\*)/.test(node.text) && /^\r?\n/.test(text.slice(nextLine(text, node.endIndex - 1)));
  const last = above.findLast((node) => isHeader(node) || isSetApart(node));
  return last ? nextLine(text, last.endIndex - 1) : 0;
}

export function withUse(path: string, text: string, wanted: ImportedName): Promise<string> {
  return withTree(text, (root) => {
    refuseIfBroken(path, root);
    const local = wanted.alias ?? lastOf(wanted.name);
    const uses = usesIn(root);
    const leaves = uses.flatMap(leavesOf);
    const namesakes = leaves.filter((leaf) => leaf.local === local);
    if (
      namesakes.some((leaf) => leaf.path === wanted.name && !/\bcfg\(/.test(attributesOf(leaf.declaration)))
    )
      return text;
    const rival =
      namesakes[0]?.node ??
      root.namedChildren.find(
        (node) => node.type.endsWith("_item") && node.childForFieldName("name")?.text === local,
      );
    if (rival && !/^[_*]$/.test(local)) throw alreadyBound(path, text, local, rival.startIndex);
    const joining = merged(
      text,
      leaves.filter(({ declaration }) => isPlain(declaration)),
      wanted,
    );
    if (joining) return joining;

    const line = `use ${spelled(wanted)};\n`;
    const present = uses
      .filter((node) => !isPublic(node))
      .map((node) => ({ ...extentOf(node), ...placeOf(node.childForFieldName("argument")?.text ?? "") }));
    if (present.length) return withPlacedLine(text, present, placeOf(wanted.name), line);
    return withFirstLine(text, headerEnd(text, root), line);
  });
}

export const addImport: ImportEditor = async ({ workspace }, path, request) => {
  let text = workspace.text(path);
  for (const wanted of pathsOf(request)) text = await withUse(path, text, wanted);
  return text;
};

export const removeImport: ImportEditor = async ({ workspace }, path, request) => {
  const paths = pathsOf(request);
  const takesAll = !request.names.length && !request.alias;
  const isGone = (leaf: Leaf): boolean =>
    (takesAll && parentOf(leaf.path) === request.module) ||
    paths.some(({ name, alias }) =>
      alias
        ? name === leaf.path && alias === leaf.local
        : [leaf.path, joined(parentOf(leaf.path), leaf.local)].includes(name),
    );
  const without = async (text: string): Promise<string> => {
    const shorter = await withTree(text, (root) => {
      refuseIfBroken(path, root);
      const leaf = usesIn(root)
        .filter((node) => !isPublic(node))
        .flatMap(leavesOf)
        .find(isGone);
      return leaf && withoutLeaf(text, leaf);
    });
    return shorter === undefined ? text : without(shorter);
  };
  return without(workspace.text(path));
};
