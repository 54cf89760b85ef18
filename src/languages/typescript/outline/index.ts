// TypeScript, TSX and JavaScript: their grammars name nodes alike, so they share one set of rules.
import type { OutlineRules } from "../../../syntax/outline-rules";
import { declarations } from "./declarations";
import { editing } from "./editing";
import { landmarks } from "./landmarks";
import { maskScript, maskTypes, separateCallSignatures } from "./masks";
import { moduleRules } from "./modules";

export const javascript: OutlineRules = {
  grammar: "javascript",
  publicMeans: "exported or `declare`d; members unless `private` or `#`",
  comments: ["comment", "hash_bang_line"],
  attributes: ["decorator"],
  transparent: ["if_statement", "else_clause", "statement_block", "try_statement"],
  opaque: [
    "string",
    "template_string",
    "regex",
    "arrow_function",
    "function_expression",
    "statement_block",
    "jsx_element",
  ],
  isTypeText: (node) =>
    node.type === "string" &&
    /^(literal_type|module|computed_property_name|\w+_(signature|definition))$/.test(node.parent?.type ?? ""),
  strings: ["string", "template_string", "template_literal_type", "regex"],
  mask: maskScript,
  editing,
  declarations: { ...declarations, ...moduleRules },
  landmarks,
};

export const tsx: OutlineRules = { ...javascript, grammar: "tsx", mask: maskTypes };

export const typescript: OutlineRules = {
  ...javascript,
  grammar: "typescript",
  mask: (text) => separateCallSignatures(maskTypes(text)),
};

export const outlineFor = (path: string): OutlineRules =>
  /\.[cm]?ts$/i.test(path) ? typescript : /\.tsx$/i.test(path) ? tsx : javascript;
