// The places where control can go two ways. Grammars name their nodes differently, but share most keywords.

import type { InspectedFile, InspectionRules } from "../../semantics/inspection";
import type { Literal } from "../../syntax/literals";
import { blanked } from "../../syntax/literals";

const KEYWORDS =
  "if elif elsif elseif unless guard for foreach while until case catch except rescue && || ?? and or".split(
    " ",
  );
const NODES = [
  ...["ternary_expression", "conditional_expression", "conditional"],
  ...["match_arm", "when_entry", "case_item", "switch_expression_arm", "match_conditional_expression"],
];

/** Their offsets. `literals` are the file's, where the language has `inText`. */
export function branchesIn(
  { nodesOfType, code }: InspectedFile,
  rules: InspectionRules,
  literals: Literal[],
): number[] {
  if (rules.inText)
    return Array.from(blanked(code, literals).matchAll(rules.inText.branches), ({ index }) => index);
  return nodesOfType([...KEYWORDS, ...NODES, ...(rules.branches ?? [])])
    .filter((node) => !rules.isNoBranch?.(node))
    .map(({ startIndex }) => startIndex);
}
