// A TOML text, with each table and key found by its full path.
import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import { Failure } from "../../base/errors";

export type KeyPath = readonly (string | number)[];

/** A table's header, a key with its value, or an element of an array. */
export interface Item {
  path: KeyPath;
  node: AST.TOMLTable | AST.TOMLKeyValue | AST.TOMLContentNode;
}

export interface TomlDocument {
  text: string;
  data: unknown;
  /** In the order of the text, so an item comes before those inside it. */
  items: Item[];
  commas: number[];
}

export const startsWith = (path: KeyPath, prefix: KeyPath): boolean =>
  prefix.every((key, index) => path[index] === key);

export const valueAt = (data: unknown, path: KeyPath): unknown =>
  path.reduce<unknown>((value, key) => (value as Record<string, unknown> | undefined)?.[key], data);

export const contentOf = ({ node }: Item): Item["node"] => (node.type === "TOMLKeyValue" ? node.value : node);

export const itemAt = ({ items }: TomlDocument, path: KeyPath): Item | undefined =>
  items.find((item) => item.path.length === path.length && startsWith(item.path, path));

function itemsOf(node: Item["node"], parent: KeyPath): Item[] {
  const keys = node.type === "TOMLKeyValue" ? getStaticTOMLValue(node.key) : [];
  const item = { node, path: node.type === "TOMLTable" ? node.resolvedKey : [...parent, ...keys] };
  const content = contentOf(item);
  if (content.type === "TOMLArray")
    return [item, ...content.elements.flatMap((element, index) => itemsOf(element, [...item.path, index]))];
  return [item, ...("body" in content ? content.body.flatMap((pair) => itemsOf(pair, item.path)) : [])];
}

export function parseToml(text: string, file: string): TomlDocument {
  try {
    const program = parseTOML(text, { tomlVersion: "1.1" });
    return {
      text,
      data: getStaticTOMLValue(program),
      items: program.body[0].body.flatMap((node) => itemsOf(node, [])),
      commas: program.tokens.filter(({ value }) => value === ",").map(({ range }) => range[0]),
    };
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    throw new Failure(`${file}:${error.lineNumber}: not valid TOML (${error.message}); correct the file`);
  }
}
