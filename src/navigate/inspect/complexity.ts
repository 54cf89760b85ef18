// The places where control can go two ways. Grammars name their nodes differently, but share most keywords.
import type { Node } from "../../languages/language";
import type { Source } from "./facts";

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

export function branchesIn({ languageName, nodesOfType }: Source): Node[] {
  const types = [...KEYWORDS, ...NODES, ...(EXTRA[languageName] ?? [])];
  return nodesOfType(types.filter((type) => !NOT_BRANCHES[languageName]?.includes(type))).filter((node) => {
    // In C++, `&&` also declares a reference. Ruby names a statement after its keyword.
    if (languageName === "cpp" && node.type === "&&") return node.parent?.type === "binary_expression";
    return languageName !== "ruby" || !node.isNamed || node.type === "conditional";
  });
}
