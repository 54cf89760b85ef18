// Adds and removes a table or a list's element, in whichever of TOML's spellings the file uses.
import { isDeepStrictEqual } from "node:util";
import { applyEdits, type TextEdit } from "../../base/edits";
import { Failure } from "../../base/errors";
import { indentAt } from "../../syntax/indentation";
import {
  contentOf,
  itemAt,
  type KeyPath,
  parseToml,
  startsWith,
  type TomlDocument,
  valueAt,
} from "./document";
import { cutItem, insertBlock, insertLines, insertMember, lineEnd } from "./layout";

/** Tells a table or list that we made, and so remove, from an empty one of the user's. */
const MARK = " # added by ast-lens";

const dotted = (path: KeyPath): string => path.filter((key) => typeof key === "string").join(".");

function cannotEdit(file: string, path: KeyPath): Failure {
  return new Failure(`${file}: cannot edit ${dotted(path)} as it is written there; change it by hand`);
}

/** Parses the result, to see that every value outside `path` is as it was. */
function edited(document: TomlDocument, file: string, path: KeyPath, edits: TextEdit[]): string {
  const others = ({ items }: TomlDocument): unknown[] =>
    items.flatMap((item) => {
      const content = contentOf(item);
      return content.type === "TOMLValue" && !startsWith(item.path, path) ? [[item.path, content.value]] : [];
    });
  const text = applyEdits(document.text, edits);
  try {
    if (isDeepStrictEqual(others(parseToml(text, file)), others(document))) return text;
  } catch {}
  throw cannotEdit(file, path);
}

/** An inline table is closed: what belongs in it has to be written inside its braces. */
function insertInline(
  document: TomlDocument,
  path: KeyPath,
  pair: (key: string) => string,
): TextEdit[] | undefined {
  const item = document.items.findLast(
    (item) => startsWith(path, item.path) && contentOf(item).type === "TOMLInlineTable",
  );
  const table = item && contentOf(item);
  if (table?.type !== "TOMLInlineTable") return undefined;
  return insertMember(document, table, pair(dotted(path.slice(item?.path.length))));
}

/** Beside its nearest relatives, and indented as they are. A rig's tables have to stay in its block. */
function insertTable(document: TomlDocument, path: KeyPath, pair: string, comment: string): TextEdit {
  const { text, items } = document;
  const tables = items.filter(({ node }) => node.type === "TOMLTable");
  const relative = [path.slice(0, -1), path.slice(0, -2)]
    .map((prefix) => prefix.length > 0 && tables.findLast((table) => startsWith(table.path, prefix)))
    .find(Boolean);
  const header = `[${dotted(path)}]${comment}`;
  if (!relative) return insertBlock(text, text.replace(/\r?\n$/, "").length, [header, pair]);
  const [start, end] = relative.node.range;
  return insertBlock(text, end, [indentAt(text, start) + header, indentAt(text, end) + pair]);
}

export function withTable(
  text: string,
  file: string,
  path: KeyPath,
  pair: string,
  comment: string = "",
): string {
  const document = parseToml(text, file);
  if (valueAt(document.data, path) !== undefined) return text;
  const inline = insertInline(document, path, (key) => `${key} = { ${pair} }`);
  return edited(document, file, path, inline ?? [insertTable(document, path, pair, comment)]);
}

export function without(text: string, file: string, path: KeyPath): string {
  const document = parseToml(text, file);
  const item = document.items.find((item) => startsWith(item.path, path));
  return item ? without(edited(document, file, path, cutItem(document, item)), file, path) : text;
}

export function withString(text: string, file: string, path: KeyPath, value: string): string {
  const document = parseToml(text, file);
  const item = itemAt(document, path);
  if (!item) return text;
  const [start, end] = contentOf(item).range;
  return edited(document, file, path, [{ start, end, text: JSON.stringify(value) }]);
}

function insertList(document: TomlDocument, [table, key]: [string, string], list: string): TextEdit[] {
  const { text, items } = document;
  // Braces hold no comment, so there the quotes are the mark.
  const inline = insertInline(document, [table, key], () => `"${key}" = ${list}`);
  if (inline) return inline;
  const header = itemAt(document, [table]);
  const sibling = items.findLast(
    ({ path, node }) =>
      path[0] === table && node.type === "TOMLKeyValue" && node.parent.type === "TOMLTopLevelTable",
  );
  const pair = `${key} = ${list}${MARK}`;
  const end = (header ?? sibling)?.node.range[1];
  if (end === undefined) return [insertTable(document, [table], pair, MARK)];
  return [insertLines(text, end, [indentAt(text, end) + (header ? pair : `${table}.${pair}`)])];
}

export function withElement(text: string, file: string, path: [string, string], element: string): string {
  const document = parseToml(text, file);
  const item = itemAt(document, path);
  const quoted = JSON.stringify(element);
  if (!item) return edited(document, file, path, insertList(document, path, `[${quoted}]`));
  const list = contentOf(item);
  if (list.type !== "TOMLArray")
    throw new Failure(`${file}: ${dotted(path)} is not a list; correct the file`);
  if ((valueAt(document.data, path) as unknown[]).includes(element)) return text;
  return edited(document, file, path, insertMember(document, list, quoted));
}

/** What we made goes if it is empty. If the user has filled it, it is theirs and only loses the mark. */
function withoutMade(text: string, file: string, path: KeyPath): string {
  const document = parseToml(text, file);
  const item = itemAt(document, path);
  if (!item) return text;
  const { node } = item;
  const end = lineEnd(text, (node.type === "TOMLTable" ? node.key : node).range[1]);
  const isMarked = text.endsWith(MARK, end);
  const isQuoted = node.parent.type === "TOMLInlineTable" && text[node.range[0]] === '"';
  const isEmpty = !document.items.some((inner) => inner.node.parent === contentOf(item));
  if (isEmpty && (isMarked || isQuoted)) return edited(document, file, path, cutItem(document, item));
  return isMarked ? text.slice(0, end - MARK.length) + text.slice(end) : text;
}

export function withoutElement(text: string, file: string, path: [string, string], element: string): string {
  const document = parseToml(text, file);
  const list = valueAt(document.data, path);
  const item = Array.isArray(list) && itemAt(document, [...path, list.indexOf(element)]);
  if (item) return withoutElement(edited(document, file, path, cutItem(document, item)), file, path, element);
  return withoutMade(withoutMade(text, file, path), file, path.slice(0, 1));
}
