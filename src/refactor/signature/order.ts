// Keeps the order in which arguments have their effects, by evaluating some of them before the call.

import {
  effectsOf,
  evaluated,
  isCallee,
  isExposed,
  isMember,
  isSettled,
  readsMemory,
  writesTo,
} from "../../semantics/effects";
import { modelOf } from "../../semantics/model";
import { isAssigned, isBinder, isName } from "../../semantics/scopes";
import type { Syntax } from "../../syntax/tree";
import type { Argument, SignatureRules } from "./rules";

const isPureCall = (node: Syntax, { pure }: SignatureRules): boolean =>
  pure.test((node.get("function constructor macro") ?? node).text) &&
  node.get("function constructor macro") !== undefined;

function isEffect(node: Syntax, rules: SignatureRules): boolean {
  const model = modelOf(node);
  // A macro's parameter may stand for any expression.
  return (model.hasEffect(node) && !isPureCall(node, rules)) || node.is(`${model.exits} metavariable`);
}

export const hasEffect = (value: Syntax, rules: SignatureRules): boolean =>
  evaluated(value).some((node) => isEffect(node, rules));

const mayChange = (name: Syntax, by: Syntax): boolean =>
  isExposed(name) || writesTo(name).some((write) => by.contains(write));

/** Whether evaluating `first` could make a difference to `second`. */
function affects(first: Syntax, second: Syntax, rules: SignatureRules): boolean {
  const { read, failure, operands, inspected } = effectsOf(second);
  const isMoved = rules.movesArguments && isName(first) && !isName(second);
  if (isMoved && operands.some(({ text }) => text === first.text)) return true;
  if (!hasEffect(first, rules)) return false;
  const looksInside = operands.length > 0 && evaluated(second).some((node) => isPureCall(node, rules));
  return (
    hasEffect(second, rules) ||
    Boolean(read || failure || inspected.length || looksInside) ||
    operands.some((name) => mayChange(name, first))
  );
}

/** Those of `before` that must be evaluated ahead of a call whose arguments become `after`. */
export function earlyArguments(before: Argument[], after: Argument[], rules: SignatureRules): Argument[] {
  const places = new Map(after.map((argument, i) => [argument, i]));
  const early = new Set<Argument>();
  let lowest = Infinity;
  for (const [i, argument] of [...before.entries()].reverse()) {
    const place = places.get(argument);
    const isOvertakenBy = (later: Argument): boolean =>
      (early.has(later) || (places.get(later) ?? Infinity) < (place as number)) &&
      (affects(argument.value, later.value, rules) || affects(later.value, argument.value, rules));
    const isEarly =
      place === undefined
        ? hasEffect(argument.value, rules)
        : (early.size > 0 || lowest < place) && before.slice(i + 1).some(isOvertakenBy);
    if (isEarly) early.add(argument);
    lowest = Math.min(lowest, place ?? Infinity);
  }
  return [...early].reverse();
}

/** The first part of `outer` that runs before the arguments of `call`, and that `values` cannot move past. */
export function barrierIn(
  outer: Syntax,
  call: Syntax,
  end: number,
  values: Syntax[],
  rules: SignatureRules,
): Syntax | undefined {
  const model = modelOf(call);
  const earlier = call
    .path()
    .filter((node) => outer.contains(node))
    .flatMap(({ children }) => children)
    // Python's `a if b else c` evaluates from the middle, but then the call is conditional or first.
    .filter((node) => node.end <= end && !node.contains(call));
  return earlier
    .flatMap((node) => evaluated(node))
    .find((node) => {
      if (isEffect(node, rules)) return true;
      if (isAssigned(node) && !/augmented|compound/.test(node.parent?.type ?? "")) return false;
      if (isName(node)) return !isBinder(node) && values.some((value) => mayChange(node, value));
      const isPlace =
        isMember(node) && (isSettled(node) || (model.copies && isCallee(node.through(model.objects))));
      return readsMemory(node) && !isPlace;
    });
}

/** The statement that holds a call, if the call runs exactly once whenever the statement does. */
export function statementRunning(call: Syntax, rules: SignatureRules): Syntax | undefined {
  const model = modelOf(call);
  const list = call.children.at(-1) as Syntax;
  if (list !== call.get("constructor") && model.isConditional(list)) return undefined;
  for (let node = call; node.parent; node = node.parent) {
    if (rules.isStatement(node)) return node;
    const isRepeated = node.standsIn(model.repeated) || model.isRepeated?.(node);
    if (isRepeated || model.isConditional(node) || node.parent.is(model.functions)) return undefined;
  }
  return undefined;
}
