// What runs between the place of a value and a use of it.

import { evaluated } from "../../semantics/effects";
import type { Syntax } from "../../syntax/tree";
import { rulesOf } from "./rules";

/** What lies between where a value is evaluated and one of its uses. */
export interface Route {
  use: Syntax;
  /** All that may be evaluated in between. */
  passed: Syntax[];
  /** What the language may evaluate before the use, or after it. */
  unordered: Syntax[];
  closure?: Syntax;
  loop?: Syntax;
  branch?: Syntax;
  guard?: Syntax;
}

/** The way to `use` from the end of `origin`, or from the start of `origin` if that contains it. */
export function routeTo(use: Syntax, origin: Syntax): Route {
  const rules = rulesOf(use);
  const route: Route = { use, passed: [], unordered: [] };
  const isInside = origin.contains(use);
  const pass = (node: Syntax): void => {
    if (isInside || node.start >= origin.end) evaluated(node, route.passed);
  };
  if (use.source !== origin.source) return { ...route, closure: use.source.root };
  for (let node = use; node !== origin && !(!isInside && node.contains(origin)); ) {
    const outer = rules.skipsToOuter?.(node);
    if (outer) {
      node = outer;
      continue;
    }
    const parent = node.parent as Syntax;
    const isShared = !isInside && parent.contains(origin);
    if (parent.is(rules.functions) && !isShared) route.closure ??= parent;
    if (node.standsIn(rules.repeated) || rules.isRepeated?.(node)) {
      route.loop ??= parent;
      if (!isShared) pass(parent);
    }
    if (rules.isConditional(node)) route.branch ??= node;
    if (node.standsIn(rules.guarded ?? "")) route.guard ??= parent;
    const isLoose = rules.hasLooseOrder?.(parent);
    for (const sibling of parent.children) {
      if (sibling === node || (sibling.field === "consequence" && node.field === "alternative")) continue;
      const isBefore = parent.is(rules.rightFirst ?? "")
        ? sibling.field === "right"
        : parent.is("conditional_expression")
          ? sibling === parent.children[1]
          : sibling.end <= node.start;
      // The target of an assignment is only written afterwards.
      if (
        isBefore &&
        sibling.standsIn(rules.writes) &&
        !sibling.standsIn("augmented_assignment_expression augmented_assignment")
      )
        for (const target of sibling.is(rules.patterns) ? sibling.children : [sibling])
          target.children.forEach(pass);
      else if (isBefore) pass(sibling);
      else if (isLoose) evaluated(sibling, route.unordered);
    }
    node = parent;
  }
  return route;
}
