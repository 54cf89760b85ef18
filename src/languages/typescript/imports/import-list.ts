// A file's import declarations as text that can be changed and put back in order, in the file's own style.
import * as ts from "typescript/ast";
import { applyEdits, type TextEdit } from "../../../base/edits";
import type { Range } from "../../../base/lines";

export interface Import {
  specifier: string;
  /** Whole lines: the comments above the declaration, itself, and the comment after it. */
  text: string;
}

/** Declarations on consecutive lines. A blank line, other code or a side-effect import ends it. */
export interface Block extends Range {
  imports: (Import & { node?: ts.ImportDeclaration })[];
}

/** A comment that is about the line below it, even at the top of a file. */
const LINE_DIRECTIVE =
  /(^|\n)[ \t]*\/\/\s*(@ts-(ignore|expect-error)|\S+-(ignore|disable-next-line))\b.*\r?\n$/;
const collator = new Intl.Collator("en", { numeric: true });

function lineRange(file: ts.SourceFile, node: ts.Node): Range | undefined {
  const { text } = file;
  const start = node.getStart();
  const lineStart = text.lastIndexOf("\n", start) + 1;
  const rest = /[ \t]*(\/\/.*|\/\*.*\*\/[ \t]*)?(\r?\n|$)/y;
  rest.lastIndex = node.end;
  if (text.slice(lineStart, start).trim() || !rest.test(text)) return undefined;
  const above = text.slice(node.pos && text.indexOf("\n", node.pos) + 1, lineStart);
  // The comments at the top belong to the file, and those above a blank line to no import.
  const attached = node.pos
    ? above.replace(/^([\s\S]*\n)?[ \t]*\r?\n/, "")
    : (LINE_DIRECTIVE.exec(above)?.[0].replace(/^\n/, "") ?? "");
  const isWhole = !attached.includes("*/") || attached.trimStart().startsWith("/");
  return { start: lineStart - (isWhole ? attached.length : 0), end: rest.lastIndex };
}

export function blocksOf(file: ts.SourceFile): Block[] {
  const blocks: Block[] = [];
  for (const node of file.statements) {
    if (!ts.isImportDeclaration(node) || !bindingsOf(node).length) continue;
    const range = lineRange(file, node);
    if (!range) continue;
    const entry = { node, specifier: specifierOf(node), text: file.text.slice(range.start, range.end) };
    const last = blocks.at(-1);
    if (last?.end !== range.start) blocks.push({ ...range, imports: [] });
    Object.assign(blocks.at(-1) as Block, { end: range.end }).imports.push(entry);
  }
  return blocks;
}

export function specifierOf(node: ts.ImportDeclaration): string {
  return node.moduleSpecifier.getText().slice(1, -1);
}

export function bindingsOf({ importClause }: ts.ImportDeclaration): ts.Identifier[] {
  const { name, namedBindings: named } = importClause ?? {};
  const others =
    named && (ts.isNamedImports(named) ? [...named.elements].map((each) => each.name) : [named.name]);
  return [...(name ? [name] : []), ...(others ?? [])];
}

function compareNames(a: string, b: string): number {
  return collator.compare(a.replace(/^type\s+/, ""), b.replace(/^type\s+/, ""));
}

/** The braces with other names in them. Empty if none is left. */
function withNames(braces: ts.NamedImports, isUsed: (name: ts.Node) => boolean, added: string[]): string {
  const text = braces.getText();
  const base = braces.getStart();
  const all = [...braces.elements];
  const kept = all.filter(({ name }) => isUsed(name));
  const [first, second] = all;
  if (!first || kept.length + added.length === 0) return "";
  const opening = text.slice(0, first.getStart() - base);
  if (/\/[/*]/.test(text)) {
    // Comments cannot be told apart by owner, so nothing moves.
    const removals = all
      .filter((each) => !kept.includes(each))
      .map((each) => {
        const comma = /^\s*,[ \t]*/.exec(text.slice(each.end - base))?.[0].length ?? 0;
        return { start: each.getStart() - base, end: each.end - base + comma, text: "" };
      });
    return applyEdits(text, removals)
      .replace(/\n[ \t]*\r?\n/g, "\n")
      .replace("{", () => `{${added.map((name) => ` ${name},`).join("")}`);
  }
  const gaps = all
    .slice(1)
    .map((each, i) => text.slice((all[i] as ts.Node).end - base, each.getStart() - base));
  const usual = second ? gaps[0] : opening.includes("\n") ? `,${opening.slice(1)}` : ", ";
  const names = [...kept.map((each) => each.getText()), ...added].sort(compareNames);
  const list = names.map((name, i) => (i ? (gaps[i - 1] ?? usual) + name : name)).join("");
  return opening + list + text.slice((all.at(-1) as ts.Node).end - base);
}

/** The import without its unused names and with `added` ones. Empty if it imports nothing any more. */
export function rewritten(
  text: string,
  node: ts.ImportDeclaration,
  isUsed: (name: ts.Node) => boolean,
  added: string[],
): string {
  const { name, namedBindings: named } = node.importClause as ts.ImportClause;
  const rest =
    named &&
    (ts.isNamedImports(named) ? withNames(named, isUsed, added) : isUsed(named.name) && named.getText());
  const parts = [name && isUsed(name) && name.text, rest].filter(Boolean);
  if (!parts.length) return "";
  const base = node.getStart() - text.lastIndexOf(node.getText());
  const edit: TextEdit = {
    start: ((name ?? named) as ts.Node).getStart() - base,
    end: ((named ?? name) as ts.Node).end - base,
    text: parts.join(", "),
  };
  return applyEdits(text, [edit]);
}

/** Node's modules, packages, aliases, then relative paths from the farthest to the nearest. */
function rankOf(specifier: string): number {
  if (specifier.startsWith("node:")) return 0;
  if (!specifier.startsWith(".")) return /^([#~]|@\/)/.test(specifier) ? 2 : 1;
  return 3 + 1 / (1 + (specifier.match(/\.\.(\/|$)/g)?.length ?? 0));
}

export function sortedImports(imports: Import[]): Import[] {
  return imports.toSorted(
    (a, b) => rankOf(a.specifier) - rankOf(b.specifier) || collator.compare(a.specifier, b.specifier),
  );
}
