// Edits to a JSON settings file that leave its comments and layout as they are.
import {
  applyEdits,
  findNodeAtLocation,
  type JSONPath,
  modify,
  type Node,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { lineEndingOf } from "../base/edits";
import { Failure } from "../base/errors";
import { Lines } from "../base/lines";

export const isObject = (value: unknown): boolean =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export function parseSettings(text: string, path: string): Record<string, unknown> {
  const errors: ParseError[] = [];
  const settings = text.trim() ? parse(text, errors, { allowTrailingComma: true }) : {};
  const [error] = errors;
  if (error)
    throw new Failure(
      `${path}:${new Lines(text).lineAt(error.offset)}: not valid JSON (${printParseErrorCode(error.error)}); correct the file`,
    );
  if (!isObject(settings)) throw new Failure(`${path}: expected an object; correct the file`);
  return settings;
}

/** Only the inserted value is laid out: the library's own formatting would reflow its neighbours. */
export function inserted(text: string, at: JSONPath, value: unknown): string {
  const [edit] = modify(text, at, "\0", {});
  if (!edit) return text;
  const eol = lineEndingOf(text);
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const isOneLine = !text.trim().includes("\n") && text.trim() !== "{}";
  const indent = eol + unit.repeat(at.length);
  const json = isOneLine ? JSON.stringify(value) : JSON.stringify(value, null, unit).replaceAll("\n", indent);
  const content = edit.content.replace(JSON.stringify("\0"), () => json);
  if (isOneLine || edit.length) return applyEdits(text, [{ ...edit, content }]);
  const isFirst = !content.startsWith(",");
  const closing =
    isFirst && !/^[ \t]*\r?\n/.test(text.slice(edit.offset)) ? eol + unit.repeat(at.length - 1) : "";
  return applyEdits(text, [
    { ...edit, content: isFirst ? indent + content + closing : `,${indent}${content.slice(1)}` },
  ]);
}

/** Takes out the value, the space before it and one comma. The library's removal would take comments too. */
export function removed(text: string, at: JSONPath): string {
  const value = findNodeAtLocation(parseTree(text) as Node, at) as Node;
  const node = value.parent?.type === "property" ? value.parent : value;
  const siblings = node.parent?.children as Node[];
  const commaAfter = ({ offset, length }: Node): number | undefined => {
    const gap = /^(?:\s|\/\/.*\n|\/\*[\s\S]*?\*\/)*,/.exec(text.slice(offset + length))?.[0];
    return gap ? offset + length + gap.length - 1 : undefined;
  };
  const previous = siblings[siblings.indexOf(node) - 1];
  const comma = previous ? commaAfter(previous) : commaAfter(node);
  const start = text.slice(0, node.offset).trimEnd().length;
  const end = node.offset + node.length;
  // A line comment before it needs its line break.
  const from =
    /\/\/[^\n"]*$/.test(text.slice(0, start)) && !/^,?[ \t]*\r?\n/.test(text.slice(end))
      ? node.offset
      : start;
  const cuts = [
    { offset: from, length: end - from },
    ...(comma === undefined ? [] : [{ offset: comma, length: 1 }]),
  ];
  return applyEdits(
    text,
    cuts.map((cut) => ({ ...cut, content: "" })),
  );
}
