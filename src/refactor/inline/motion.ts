// Whether an expression gives the same result, and does the same, when it is evaluated later.

import { refuse } from "../../base/errors";
import { say, type Wording } from "../../base/message";
import {
  aliasesOf,
  type Effects,
  evaluated,
  functionOf,
  isCallee,
  isExposed,
  isMember,
  isMutated,
  isSettled,
  isSharedByRounds,
  readsMemory,
  writesTo,
} from "../../semantics/effects";
import { changes, isAssigned, isName, mentionsOf } from "../../semantics/scopes";
import type { Syntax } from "../../syntax/tree";
import type { Route } from "./route";
import { rulesOf } from "./rules";

/** Whether this writes to memory, or may. The target of an assignment that is still under way does not. */
function disturbs(node: Syntax, use: Syntax): boolean {
  if (rulesOf(node).hasEffect(node))
    return !(
      node.is("assignment_expression augmented_assignment_expression update_expression") &&
      node.children[0]?.is("identifier")
    );
  return !isName(node) && !node.is(rulesOf(node).patterns) && isAssigned(node) && !isPending(node, use);
}

const isPending = (target: Syntax, use: Syntax): boolean =>
  target.through(rulesOf(target).patterns).parent?.contains(use) === true &&
  target.standsIn("augmented_assignment_expression augmented_assignment");

const ONLY_READS = /^(len|print|isinstance|str|repr|console\.\w+)$/;
function mayChangeContents(name: Syntax): boolean {
  const whole = name.through(rulesOf(name).objects);
  if (whole.standsIn("argument_list arguments"))
    return !ONLY_READS.test(whole.parent?.parent?.get("function")?.text ?? "");
  return whole !== name && (isCallee(whole) || isAssigned(whole));
}

function refuseChangedOperands({ operands }: Effects, route: Route, subject: Wording): void {
  const { use, closure } = route;
  const passed = [...route.passed, ...route.unordered];
  const between = new Set(passed);
  const call = passed.find((node) => disturbs(node, use));
  for (const name of operands) {
    const writes = writesTo(name).filter((write) => write !== name);
    const isLater = (write: Syntax): boolean =>
      write.source !== name.source ||
      write.start > name.start ||
      functionOf(write) !== functionOf(name) ||
      name.path().some((node) => node.standsIn(rulesOf(node).repeated) && node.contains(write));
    const write = writes.find((each) =>
      closure ? isLater(each) : between.has(each) && (route.loop || !isPending(each, use)),
    );
    if (write)
      refuse(say`${name.text} may change at ${write.where}, before ${subject} is used at ${use.where}`);
    if (call && isExposed(name))
      refuse(say`${call.brief} at ${call.where} may change ${name.text} before ${subject} is used`);
    if (closure && (isExposed(name) || isSharedByRounds(name)))
      refuse(say`${name.text} may have changed by the time that ${subject} is used at ${use.where}`);
  }
}

function refuseChangedContents({ inspected, read }: Effects, route: Route, subject: Wording): void {
  const { use, closure } = route;
  const passed = [...route.passed, ...route.unordered];
  const change = passed.find((node) => disturbs(node, use));
  for (const name of inspected) {
    const aliases = aliasesOf(name);
    const everywhere = aliases.flatMap(mentionsOf);
    const isChangedByCall = (each: Syntax): boolean =>
      functionOf(each) !== undefined && functionOf(each) !== functionOf(name) && isMutated(each);
    const others = closure
      ? everywhere.filter(({ start }) => start > name.start)
      : [...passed, ...(change ? everywhere.filter(isChangedByCall) : [])];
    const touch = others.find(
      (each) => isName(each) && aliases.some(({ text }) => text === each.text) && mayChangeContents(each),
    );
    if (touch)
      refuse(say`the contents of ${name.text} may change at ${touch.where}, before ${subject} is used`);
  }
  if (!read) return;
  if (closure)
    refuse(say`${read.brief} may have changed by the time that ${subject} is used at ${use.where}`);
  if (change)
    refuse(say`${change.brief} at ${change.where} may change ${read.brief} before ${subject} is used`);
}

/** The first thing on the way whose order matters to an expression with effects. */
function obstacle({ value, effect }: Effects, { passed }: Route): Syntax | undefined {
  const written = new Set(
    evaluated(value)
      .filter((part) => isName(part) && changes(part))
      .map(({ text }) => text),
  );
  return passed.find((node) => {
    if (rulesOf(node).hasEffect(node) || node.is(rulesOf(node).exits)) return true;
    if (!effect) return false;
    if (isName(node)) return written.has(node.text) || isExposed(node);
    return isAssigned(node) || (readsMemory(node) && !(isMember(node) && isSettled(node)));
  });
}

/** Refuses unless the value can be evaluated at the end of each route instead. `subject` names it. */
export function refuseIfUnmovable(effects: Effects, routes: Route[], subject: Wording): void {
  const { effect, identity, failure, read, value } = effects;
  const single = effect ?? identity;
  const why = effect ? `${effect.brief} may have effects` : `${identity?.brief} makes a new object each time`;
  if (single && routes.length > 1) refuse(say`${why}, and ${subject} is used ${routes.length} times`);
  if (effect && !routes.length) refuse(say`${why}, which would be lost, as ${subject} is never used`);
  for (const route of routes) {
    const { use, closure, loop, guard } = route;
    if (single && (closure || loop))
      refuse(
        say`${why}, and ${subject} is used in ${closure ? "another function" : "a loop"} at ${use.where}`,
      );
    if (guard && (effect || failure || read))
      refuse(say`a failure of ${value.brief} would be handled by the statement at ${guard.where}`);
    // Python's operators make a new list of two others.
    const whole = use.through(rulesOf(use).objects);
    if (
      effects.inspected.length &&
      value.bare.is("binary_operator") &&
      (routes.length > 1 || loop || closure) &&
      whole !== use &&
      (isCallee(whole) || isAssigned(whole))
    )
      refuse(say`${value.brief} may make a new object each time, which ${use.where} may change`);
    refuseChangedOperands(effects, route, subject);
    refuseChangedContents(effects, route, subject);
  }
  const [first] = routes;
  const ordered = effect ?? failure;
  if (!first || !ordered) return;
  const risk = effect ? why : `${ordered.brief} may fail`;
  if (first.branch || first.closure)
    refuse(say`${risk}, and the use of ${subject} at ${first.use.where} does not always run`);
  const passed = obstacle(effects, first);
  if (passed) refuse(say`${risk}, and would move past ${passed.brief} at ${passed.where}`);
}
