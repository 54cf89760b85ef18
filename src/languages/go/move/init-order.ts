// The order in which a package starts: its variables, then its `init` functions.

import { Refusal } from "../../../base/errors";
import { say, type Wording } from "../../../base/message";
import type { Declaration } from "./facts";
import { labelOf, placeOf } from "./selection";

export const isInit = ({ keyword, receiver, names }: Declaration): boolean =>
  keyword === "func" && !receiver && names[0] === "init";

export const acts = (declaration: Declaration): boolean =>
  isInit(declaration) || Boolean(declaration.hasEffects);

/** The steps that act or read variables. Go always takes the earliest variable that waits for no other. */
export function startOrder(declarations: Declaration[]): Declaration[] {
  const waiting = new Set(declarations.filter((each) => each.keyword === "var"));
  const unset = new Set([...waiting].flatMap((each) => each.names));
  const order: Declaration[] = [];
  const next = (): Declaration | undefined => {
    for (const each of waiting) if (!each.needs?.some((name) => unset.has(name))) return each;
    return waiting.values().next().value;
  };
  for (let step = next(); step; step = next()) {
    waiting.delete(step);
    for (const name of step.names) unset.delete(name);
    if (step.hasEffects || step.needs?.length) order.push(step);
  }
  return [...order, ...declarations.filter(isInit)];
}

/** Whether it matters which of the two runs first. */
function interfere(a: Declaration, b: Declaration): boolean {
  if (acts(a) === acts(b)) return acts(a);
  const [actor, reader] = acts(a) ? [a, b] : [b, a];
  return isInit(actor) || Boolean(reader.needs?.some((name) => actor.needs?.includes(name)));
}

export const stepName = (step: Declaration): Wording =>
  say`${labelOf(step)} (${placeOf(step.file, step.code)})`;

export function refuseIfReordered(before: Declaration[], after: Declaration[]): void {
  const rank = new Map(after.map((step, index) => [step, index]));
  let latest = -1;
  for (const [index, step] of before.entries()) {
    const own = rank.get(step) as number;
    const overtaken =
      own < latest &&
      before.slice(0, index).find((each) => (rank.get(each) as number) > own && interfere(each, step));
    if (overtaken)
      throw new Refusal(
        say`${stepName(step)} would be initialised before ${stepName(overtaken)}, and side effects may depend on their order; move them together, or set them in one init function first`,
      );
    latest = Math.max(latest, own);
  }
}
