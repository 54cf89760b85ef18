// The oracle is @solidity-parser/parser, an ANTLR parser.
import type { LanguageRow, Tag } from "../lib/language-row";

interface Tree {
  type: string;
  name?: string | null;
  loc: { start: { line: number } };
  subNodes?: Tree[];
}

function tagsOf({ type, name, loc, subNodes = [] }: Tree): Tag[] {
  const own = name && type.endsWith("Definition") ? [{ name, kind: type, line: loc.start.line }] : [];
  return [...own, ...subNodes.flatMap(tagsOf)];
}

export const row: LanguageRow = {
  sources: [
    { registry: "npm", name: "@openzeppelin/contracts", version: "5.7.0" },
    { registry: "npm", name: "solady", version: "0.1.26" },
  ],
  files: /\.sol$/,
  oracle: (_, text) => require("@solidity-parser/parser").parse(text, { loc: true }).children.flatMap(tagsOf),
};
