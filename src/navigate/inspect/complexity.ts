// The places where control can go two ways. Grammars name their nodes differently, but share most keywords.

import type { Source } from "./facts";
import { blanked } from "./lexical";

const KEYWORDS =
  "if elif elsif elseif unless guard for foreach while until case catch except rescue && || ?? and or".split(
    " ",
  );
const NODES = [
  ...["ternary_expression", "conditional_expression", "conditional"],
  ...["match_arm", "when_entry", "case_item", "switch_expression_arm", "match_conditional_expression"],
];
/** Where a word opens the whole switch, is counted already, or means something else. */
const NOT_BRANCHES: Record<string, string[]> = {
  ruby: ["case"],
  bash: ["case"],
  python: ["conditional_expression"],
};
const EXTRA: Record<string, string[]> = {
  ruby: ["when"],
  rust: ["loop"],
  swift: ["catch_keyword"],
  zig: ["switch_case", "orelse"],
};

/** `&&` that touches a type declares a reference. */
const C_BRANCH = /(?<!#\s{0,8})\b(if|for|while|case|catch)\b|(?<=[\s)])&&(?=[\s(!])|\|\||\?/g;
const IN_TEXT: Record<string, RegExp> = {
  c: C_BRANCH,
  cpp: C_BRANCH,
  scala: /(?<!\bend )\b(if|for|while|case(?! class| object))\b|&&|\|\|/g,
  perl: /(?<![$@%>{])\b(if|elsif|unless|for|foreach|while|until|and|or)\b|&&|\|\||\s\?\s/g,
};

/** Their offsets. */
export function branchesIn({ languageName, nodesOfType, literals, code }: Source): number[] {
  if (literals)
    return [...blanked(code, literals).matchAll(IN_TEXT[languageName] as RegExp)].map(({ index }) => index);
  const types = [...KEYWORDS, ...NODES, ...(EXTRA[languageName] ?? [])];
  // Ruby names a statement after its keyword, so only the keyword counts.
  return nodesOfType(types.filter((type) => !NOT_BRANCHES[languageName]?.includes(type)))
    .filter((node) => languageName !== "ruby" || !node.isNamed || node.type === "conditional")
    .map(({ startIndex }) => startIndex);
}
