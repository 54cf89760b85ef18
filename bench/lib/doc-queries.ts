// Queries that nobody wrote for a search: the first sentence of each function's doc, with every comment and
// docstring taken out of the code that is searched.

import { readFileSync } from "node:fs";
import { extname, join } from "node:path";
import type { Node } from "web-tree-sitter";
import { parserFor } from "../changes/sites";
import { walk } from "./corpus";
import { writeFile } from "./files";

export interface Declaration {
  path: string;
  startLine: number;
  endLine: number;
  query?: string;
}

const GRAMMARS: Record<string, string> = {
  ".ts": "typescript",
  ".js": "javascript",
  ".py": "python",
  ".go": "go",
  ".rs": "rust",
};
const FUNCTIONS = [
  "function_declaration",
  "method_declaration",
  "method_definition",
  "function_definition",
  "function_item",
];
const TESTS = /(^|\/)(tests?|benches|examples?)\/|_test\.go$/;
const MIN_WORDS = 4;

function docstringOf(node: Node): Node | undefined {
  const first = node.childForFieldName("body")?.namedChildren.find(({ type }) => type !== "comment");
  return node.type.endsWith("_definition") && first?.firstChild?.type === "string" ? first : undefined;
}

function docOf(node: Node): string {
  const comments: string[] = [];
  let below = node.parent?.type === "export_statement" ? node.parent : node;
  for (
    let above = below.previousSibling;
    above && /comment|attribute/.test(above.type);
    above = above.previousSibling
  ) {
    if (below.startPosition.row - above.endPosition.row > 1) break;
    if (above.type.includes("comment")) comments.unshift(above.text.trimEnd());
    below = above;
  }
  return docstringOf(node)?.text ?? comments.join("\n");
}

/** Go's docs open with the function's name, which would give the answer away. */
function queryOf(node: Node): string | undefined {
  const name = node.childForFieldName("name")?.text ?? "";
  const prose = docOf(node)
    .replace(/^[ \t]*(\/\/+|\/\*\*|\*\/?|#|r?""")|"""|\*\/$/gm, "")
    .trim();
  const [sentence = ""] = prose.split(/\.\s|\.$|\n\s*\n|(?:^|\n)\s*[@:>]/);
  const words = sentence.split(/\s+/).filter((word) => word.replace(/\W/g, "") !== name);
  return words.length >= MIN_WORDS ? words.join(" ").replace(/^-+/, "") : undefined;
}

/** Copies the code without its tests and docs, line for line, and gives all its functions. */
export async function copyWithoutDocs(source: string, copy: string): Promise<Declaration[]> {
  const declarations: Declaration[] = [];
  for (const { path: absolute, label } of walk(source, "")) {
    const [path, grammar] = [label.slice(1), GRAMMARS[extname(label)]];
    if (!grammar || TESTS.test(path)) continue;
    const text = readFileSync(absolute, "utf8");
    if (/^\/\/ Code generated/m.test(text)) continue;
    const root = (await parserFor(grammar)).parse(text)?.rootNode as Node;
    const functions = root.descendantsOfType(FUNCTIONS);
    const docstrings = [...functions, ...root.descendantsOfType("class_definition")].flatMap(
      (node) => docstringOf(node) ?? [],
    );
    const characters = text.split("");
    for (const node of [
      ...root.descendantsOfType(["comment", "line_comment", "block_comment"]),
      ...docstrings,
    ]) {
      for (let at = node.startIndex; at < node.endIndex; at++) if (text[at] !== "\n") characters[at] = " ";
      if (!node.type.includes("comment")) characters[node.startIndex] = "0";
    }
    writeFile(join(copy, path), characters.join(""));
    for (const node of functions)
      declarations.push({
        path,
        startLine: node.startPosition.row + 1,
        endLine: node.endPosition.row + 1,
        query: queryOf(node),
      });
  }
  return declarations;
}
