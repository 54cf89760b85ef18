// The statements by which control leaves a run of Go statements.
import { Refusal } from "../../../base/errors";
import type { Range } from "../../../base/lines";
import type { Run } from "../../../refactor/statement-run";
import { declaredBy } from "../../../semantics/parser-nodes";
import { enclosing, rangeOf } from "../../../syntax/nodes";
import type { Node } from "../../../syntax/outline-rules";
import { codeIn, FUNCTIONS } from "../tree";

export interface Exit extends Range {
  /** `return`, or a whole jump such as `continue outer`. */
  jump: string;
  isBare: boolean;
  /** How many expressions it returns. */
  count: number;
}

const BREAKABLE = [
  "for_statement",
  "expression_switch_statement",
  "type_switch_statement",
  "select_statement",
];

export function resultsOf(owner: Node): { name?: string; type: string }[] {
  const result = owner.childForFieldName("result");
  if (result?.type !== "parameter_list") return result ? [{ type: result.text }] : [];
  return codeIn(result).flatMap((each) => {
    const type = each.childForFieldName("type")?.text as string;
    const names = declaredBy(each);
    return names.length ? names.map(({ text }) => ({ name: text, type })) : [{ type }];
  });
}

function targetOf(jump: Node): Node | undefined {
  const owner = enclosing(jump, FUNCTIONS);
  if (jump.type === "return_statement") return owner;
  const label = codeIn(jump)[0]?.text;
  if (label)
    return owner?.descendantsOfType("labeled_statement").find((each) => each.firstChild?.text === label);
  return enclosing(jump, jump.type === "continue_statement" ? ["for_statement"] : BREAKABLE);
}

export function exitsOf(run: Run, owner: Node): Exit[] {
  const exits: Exit[] = [];
  const kinds = ["return", "break", "continue", "goto", "fallthrough"].map((word) => `${word}_statement`);
  for (const jump of owner.descendantsOfType(kinds)) {
    const target = targetOf(jump);
    if (!target || run.holds(jump) === run.holds(target)) continue;
    if (!run.holds(jump) || /^(goto|fallthrough)/.test(jump.type))
      throw new Refusal(
        `\`${jump.text}\` at ${run.lineOf(jump)} crosses the edge of the range; change the range`,
      );
    const isReturn = jump.type === "return_statement";
    const count = isReturn ? codeIn(codeIn(jump)[0]).length : 0;
    exits.push({
      ...rangeOf(jump),
      jump: isReturn ? "return" : jump.text,
      isBare: isReturn && !count,
      count,
    });
  }
  return exits;
}

/** As the language defines a terminating statement. */
export function isTerminating(node: Node | null | undefined): boolean {
  if (!node) return false;
  const parts = codeIn(node);
  if (BREAKABLE.includes(node.type)) {
    const targets = node.descendantsOfType("break_statement").map((each) => targetOf(each)?.id);
    if (targets.includes(node.id) || targets.includes(node.parent?.id)) return false;
    if (node.type === "for_statement")
      return (
        parts.length === 1 || (parts[0]?.type === "for_clause" && !parts[0].childForFieldName("condition"))
      );
    const cases = parts.filter(({ type }) => type.endsWith("_case"));
    const isTotal = node.type === "select_statement" || cases.some(({ type }) => type === "default_case");
    const lasts = cases.map((each) => codeIn(each).at(-1));
    return isTotal && lasts.every((last) => last?.type === "fallthrough_statement" || isTerminating(last));
  }
  if (node.type === "if_statement")
    return ["consequence", "alternative"].every((field) => isTerminating(node.childForFieldName(field)));
  if (node.type === "block" || node.type === "labeled_statement") return isTerminating(parts.at(-1));
  return /^(return|goto)_statement$/.test(node.type) || node.text.startsWith("panic(");
}
