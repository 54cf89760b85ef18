// A pattern from the command line, as a rule.
import type { SgNode } from "@ast-grep/napi";
import { attempt, Failure } from "../../base/errors";
import { expandoOf, parseAs } from "../../languages/ast-grep";
import { compile, type Matcher, type Rule, wordsOf } from "./rule";

/** Outside a function, these grammars read a call as a conversion or a declaration. */
const IN_A_FUNCTION: Record<string, (call: string) => string> = {
  go: (call) => `func _() { ${call} }`,
  c: (call) => `void _() { ${call}; }`,
};

const endOfNode = (node: SgNode): number => node.range().end.index;
const partsOf = (node: SgNode): SgNode[] => node.children().filter((child) => child.text() !== "");

function parsePattern(language: string, pattern: string): SgNode {
  const expando = expandoOf(language);
  return parseAs(
    language,
    pattern.replace(/\$+(?=[A-Z_])|\$\$\$/g, (signs) => expando.repeat(signs.length)),
  );
}

function innermost(node: SgNode): SgNode {
  const parts = partsOf(node);
  return parts.length === 1 ? innermost(parts[0] as SgNode) : node;
}

/**
 * A pattern also matches a node that goes on after it, such as with `;` or `else`.
 * The engine does not say where that rest starts, so the two trees are lined up.
 */
function matchedEnd(goal: SgNode, node: SgNode, expando: string): number {
  const shapeOf = (part: SgNode): string | undefined =>
    /^(\$+)[A-Z0-9_]*$/.exec(part.text().replaceAll(expando, "$"))?.[1];
  const goals = partsOf(goal);
  if (!goals.length || shapeOf(goal)) return endOfNode(node);
  const parts = partsOf(node);
  let at = -1;
  for (const [index, part] of goals.entries()) {
    const shape = shapeOf(part);
    const isLast = index === goals.length - 1;
    if (shape === "$$$") {
      if (isLast) return endOfNode(node);
      continue;
    }
    const fits = (candidate: SgNode, place: number): boolean =>
      place > at &&
      (shape
        ? (shape === "$$" || candidate.isNamed()) && !String(candidate.kind()).includes("comment")
        : candidate.kind() === part.kind());
    const endsList = isLast && goals.some((other) => shapeOf(other) === "$$$");
    at = endsList ? parts.findLastIndex(fits) : parts.findIndex(fits);
    if (at < 0) return endOfNode(node);
  }
  return matchedEnd(goals.at(-1) as SgNode, parts[at] as SgNode, expando);
}

function asCall(language: string, pattern: string): Matcher | undefined {
  const context = IN_A_FUNCTION[language]?.(pattern.trim());
  if (!context) return undefined;
  const call = parsePattern(language, context).find({ rule: { kind: "call_expression" } });
  const isWhole = call?.text().replaceAll(expandoOf(language), "$") === pattern.trim();
  return isWhole ? { pattern: { context, selector: "call_expression" } } : undefined;
}

interface PatternRule extends Rule {
  /** Such a pattern may still match, but if it does not, this is the likely cause. */
  hasSyntaxError: boolean;
}

function ruleIn(language: string, pattern: string): PatternRule {
  const call = asCall(language, pattern);
  const config = { rule: call ?? { pattern } };
  compile(language, config);
  const tree = parsePattern(language, pattern);
  const goal = innermost(tree);
  return {
    language,
    config,
    words: wordsOf(language, { pattern }),
    hasSyntaxError: !call && partsOf(goal).length > 0 && tree.find({ rule: { kind: "ERROR" } }) !== null,
    endOf: call ? undefined : (match) => matchedEnd(goal, match, expandoOf(language)),
  };
}

const invalid = (languages: string[]): Failure =>
  new Failure(
    `the pattern is not one whole piece of ${languages.join(" or ")} code; complete it, or check --lang`,
  );

/** One rule for each of the languages in which the pattern can be read. */
export function rulesFor(pattern: string, languages: string[]): PatternRule[] {
  if (!pattern.trim()) throw new Failure("the pattern is empty; give code such as 'f($A)'");
  const rules = languages.flatMap((language) => attempt(() => ruleIn(language, pattern)) ?? []);
  if (!rules.length) throw invalid(languages);
  return rules;
}

/** For when nothing matched. */
export function failIfMalformed(rules: PatternRule[]): void {
  if (rules.every(({ hasSyntaxError }) => hasSyntaxError))
    throw invalid(rules.map(({ language }) => language));
}
