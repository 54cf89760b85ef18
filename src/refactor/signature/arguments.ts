// Which parameter each argument of a call is for, and how the call passes it afterwards.

import { losesDefault } from "./plans";
import type { Plan, Slot } from "./request";
import { isPositional } from "./request";
import type { Argument, Parameter } from "./rules";

/** What is known of an argument before its place is. */
type Given = Pick<Argument, "keyword" | "spread">;

export interface Binding<A> {
  named: Map<Parameter, A>;
  /** The arguments for the rest parameter, or all from the first spread on. */
  tail: A[];
  /** The parameters that a spread in `tail` may fill. */
  covered: Parameter[];
  /** The keywords that name no parameter, and the spreads of keywords. */
  loose: A[];
  /** Whether these parameters could take the call. */
  fits: boolean;
}

/** Without an argument, the call has to make up a value. */
export interface Passed<A> {
  argument?: A;
  slot?: Slot;
  keyword?: string;
}

export interface Manner {
  /** Whether the call has something to pass for a parameter that it leaves out. */
  fills(slot: Slot): boolean;
  /** Whether every declaration gives the parameter the same name. */
  hasOneName(slot: Slot): boolean;
  /** It spreads the rest parameters of a function that changes in the same way. */
  passesOn?: boolean;
  /** Keywords are used to leave the arguments in their order. */
  keepsOrder?: boolean;
}

export function bind<A extends Given>(parameters: Parameter[], all: A[]): Binding<A> {
  const binding: Binding<A> = { named: new Map(), tail: [], covered: [], loose: [], fits: true };
  const { named, tail, loose } = binding;
  const open = parameters.filter(isPositional);
  for (const argument of all) {
    const { keyword, spread } = argument;
    const isByName = keyword !== undefined || spread === "keywords";
    const parameter = isByName
      ? parameters.find(({ name, byName }) => byName && name === keyword)
      : tail.length || spread
        ? undefined
        : open.shift();
    if (parameter && !named.has(parameter)) named.set(parameter, argument);
    else (isByName ? loose : tail).push(argument);
  }
  if (tail.length) binding.covered = open.filter((each) => !named.has(each));
  const takes = (kind: Parameter["kind"], list: A[]): boolean =>
    parameters.some((each) => each.kind === kind) || list.every(({ spread }) => spread);
  const isFilled =
    all.some(({ spread }) => spread) || parameters.every((each) => each.isOptional || named.has(each));
  binding.fits = isFilled && takes("rest", tail) && takes("keywords", loose);
  return binding;
}

/** Why the arguments that a spread stands for would not reach their parameters. */
function spreadFault<A extends Given>(
  { declaration, slots }: Plan,
  binding: Binding<A>,
  manner: Manner,
): string | undefined {
  const { named, covered, loose } = binding;
  const positional = slots.filter(({ byPosition }) => byPosition);
  const first = positional.findIndex(({ old }) => old === covered[0]);
  const reached = covered.length
    ? [...covered, ...declaration.parameters.filter(({ kind }) => kind === "rest")]
    : [];
  const isInPlace = (old: Parameter, i: number): boolean => {
    const slot = positional[first + i];
    return first >= 0 && slot?.old === old && !manner.fills(slot);
  };
  if (!reached.every(isInPlace)) return "its arguments are spread";
  const keepsName = (old: Parameter): boolean => {
    const slot = slots.find((each) => each.old === old);
    return old.kind === "keywords"
      ? !!slot
      : !!slot && slot.byName && slot.name === old.name && !manner.fills(slot);
  };
  const unnamed = declaration.parameters.filter(
    (old) => (old.byName && !named.has(old)) || old.kind === "keywords",
  );
  return loose.some(({ spread }) => spread) && !unnamed.every(keepsName)
    ? "its keywords are forwarded"
    : undefined;
}

/** The new arguments in their order, or why there are none. Those of `all` that it leaves out are removed. */
export function arrange<A extends Given>(plan: Plan, all: A[], manner: Manner): Passed<A>[] | string {
  const { declaration, slots } = plan;
  const binding = bind(declaration.parameters, all);
  const { named, covered, loose } = binding;
  const fault = manner.passesOn ? undefined : spreadFault(plan, binding, manner);
  if (fault) return fault;
  const taken = loose.find(({ keyword }) => slots.some(({ name, byName }) => byName && name === keyword));
  if (taken) return `it passes the keyword ${taken.keyword} already`;

  const isRemoved = (kind: Parameter["kind"]): boolean =>
    declaration.parameters.some((old) => old.kind === kind && !slots.some((slot) => slot.old === old));
  const tail: Passed<A>[] =
    isRemoved("rest") && !covered.length ? [] : binding.tail.map((argument) => ({ argument }));
  const rest = slots.find(({ kind }) => kind === "rest");
  if (rest && !tail.length && manner.fills(rest)) tail.push({ slot: rest });
  const argumentOf = ({ old }: Slot): A | undefined => old && named.get(old);
  const isPassed = (slot: Slot): boolean => argumentOf(slot) !== undefined || manner.fills(slot);
  const isUnnamed = (slot: Slot): boolean => argumentOf(slot) !== undefined && !argumentOf(slot)?.keyword;
  const canName = (slot: Slot): boolean =>
    slot.byName && (!slot.byPosition || manner.hasOneName(slot) || argumentOf(slot)?.keyword !== undefined);

  const positional = slots.filter(isPositional);
  const firstCovered = positional.findIndex(({ old }) => old && covered.includes(old));
  let count = positional.findLastIndex((slot) => isPassed(slot) && !canName(slot)) + 1;
  if (covered.length && count > firstCovered && !manner.passesOn) return "its arguments are spread";
  if (tail.length)
    count = manner.passesOn
      ? positional.findLastIndex(isUnnamed) + 1
      : covered.length
        ? firstCovered
        : positional.length;
  const isOpen = loose.some(({ spread }) => spread);
  if (isOpen && positional.slice(0, count).some((slot) => slot.old && !isPassed(slot)))
    return "its keywords are forwarded";

  // Beyond those that must go by position, each is passed as it was, for as long as there is no gap.
  const kept = all.filter((argument) => slots.some((slot) => argumentOf(slot) === argument));
  const goesOn = (slot: Slot): boolean => {
    const argument = argumentOf(slot);
    if (!argument) return isPassed(slot) && (!slot.isOptional || positional.slice(count).some(isUnnamed));
    const before = positional.slice(0, count).map(argumentOf);
    return (
      isUnnamed(slot) && (!manner.keepsOrder || kept.find((each) => !before.includes(each)) === argument)
    );
  };
  while ((!tail.length || manner.passesOn) && positional[count] && goesOn(positional[count] as Slot)) count++;

  const byPosition = positional.slice(0, count);
  const byName = slots.filter(
    (slot) => slot.kind === "plain" && !byPosition.includes(slot) && isPassed(slot),
  );
  const firstSpread = all.findIndex(({ spread }) => spread === "keywords");
  const rankOf = ({ argument }: Passed<A>): number =>
    argument ? all.indexOf(argument) : (firstSpread < 0 ? all.length : firstSpread) - 0.5;
  const keywords: Passed<A>[] = [
    ...byName.map((slot) => ({ slot, argument: argumentOf(slot), keyword: slot.name })),
    ...loose
      .filter(({ spread }) => spread || !isRemoved("keywords"))
      .map((argument) => ({ argument, keyword: argument.keyword })),
  ];
  return [
    ...byPosition.map((slot) => ({ slot, argument: argumentOf(slot) })),
    ...tail,
    ...keywords.sort((a, b) => rankOf(a) - rankOf(b)),
  ];
}

/** Whether a call that leaves the parameter out must now say what it is. */
export const needsValue = (slot: Slot): boolean => slot.value !== undefined || losesDefault(slot);
