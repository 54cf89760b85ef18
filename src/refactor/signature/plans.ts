// Carries a change over to an override, an implementation or an overload, whose list may differ.

import { refuse } from "../../base/errors";
import { say } from "../../base/message";
import type { Plan, Slot } from "./request";
import { isPositional, isSameCode, labelOf } from "./request";
import type { Caller, Declaration, Parameter, SignatureRules } from "./rules";

function counterpartOf(old: Parameter, olds: Parameter[], own: Parameter[]): Parameter | undefined {
  if (old.kind !== "plain") return own.find(({ kind }) => kind === old.kind);
  const namesake = own.find(({ name, byName }) => byName && name === old.name);
  const here = own[olds.indexOf(old)];
  const isOther = here?.byName && olds.some(({ name }) => name === here.name);
  return namesake ?? (here && old.byPosition && isPositional(here) && !isOther ? here : undefined);
}

/** It takes each change to what it had in common with the selected declaration. */
function followed(slot: Slot, own: Parameter, { hasExactTypes }: SignatureRules): Slot {
  const { old = own, value, index } = slot;
  const result: Slot = { ...own, old: own, value, index };
  if (own.name && own.name === old.name && slot.name) result.name = slot.name;
  if (own.modifiers === old.modifiers) result.modifiers = slot.modifiers;
  if (!isSameCode(slot.type, old.type) && (hasExactTypes || isSameCode(own.type, old.type)))
    result.type = slot.type;
  const hasNewDefault = slot.isOptional !== old.isOptional || !isSameCode(slot.fallback, old.fallback);
  if (hasNewDefault && (!own.fallback || isSameCode(own.fallback, old.fallback)))
    Object.assign(result, { fallback: slot.fallback, isOptional: slot.isOptional });
  if (slot.byName !== old.byName || slot.byPosition !== old.byPosition)
    Object.assign(result, { byName: slot.byName, byPosition: slot.byPosition });
  return result;
}

const rankOf = (slot: Slot): number =>
  isPositional(slot) ? 0 : { rest: 1, plain: 2, keywords: 3 }[slot.kind];

export function planFor(declaration: Declaration, change: Plan, rules: SignatureRules): Plan {
  if (declaration.node === change.declaration.node) return change;
  const olds = change.declaration.parameters;
  const extras = new Set(declaration.parameters);
  const counterparts = new Map(olds.map((old) => [old, counterpartOf(old, olds, declaration.parameters)]));
  for (const own of counterparts.values()) if (own) extras.delete(own);
  const owns = change.slots.map((slot) => {
    if (slot.old) return counterparts.get(slot.old);
    const own = [...extras].find(
      ({ name, kind }) => kind === slot.kind && (name === slot.name || kind !== "plain"),
    );
    return own && extras.delete(own) ? own : undefined;
  });

  const has = (kind: Slot["kind"]): boolean => declaration.parameters.some((each) => each.kind === kind);
  const lacks = olds.some((old) => old.kind === "plain" && !counterparts.get(old));
  const absorbs = lacks && (has("rest") || has("keywords"));
  const isNeeded = (slot: Slot, i: number): boolean =>
    owns[i] ? slot.byPosition : !slot.old && !declaration.body && !absorbs && !slot.isOptional;
  const lastNeeded = change.slots.findLastIndex(isNeeded);
  const slots: Slot[] = [];
  let hasEnded = false;
  for (const [i, slot] of change.slots.entries()) {
    const own = owns[i];
    if (own) slots.push(followed(slot, own, rules));
    else if (!slot.old) {
      if (!hasEnded || (!absorbs && slot.byName))
        slots.push({ ...slot, byPosition: slot.byPosition && !hasEnded });
      else if (slot.byName && !has("keywords")) slots.push({ ...slot, byPosition: false });
    } else if (!slot.byPosition) continue;
    else if (i > lastNeeded || (absorbs && !owns.slice(i).some((each) => each && isPositional(each))))
      hasEnded = true;
    else if (absorbs)
      refuse(
        say`${declaration.name.where} takes ${labelOf(slot)} in its rest parameter; name it there first`,
      );
    // It left out a last parameter, which now has others after it.
    else
      slots.push({
        ...slot,
        old: undefined,
        name: declaration.body && !slot.byName ? `_${slot.name.replace(/\W+/g, "")}` : slot.name,
        index: undefined,
      });
  }
  slots.push(...[...extras].map((own) => ({ ...own, old: own })));
  const own = declaration.receiver;
  const receiver = own && (change.receiver ? followed(change.receiver, own, rules) : { ...own, old: own });
  return { declaration, receiver, slots: slots.sort((a, b) => rankOf(a) - rankOf(b)), absorbs };
}

/** Whether a call that leaves it out would get another value, or none. */
export const losesDefault = ({ old, isOptional, fallback }: Slot): boolean =>
  old?.kind === "plain" && old.isOptional && (!isOptional || !isSameCode(fallback, old.fallback));

/** Whether every call of the old function means the same to the new one. */
export function isCompatible({ declaration, slots }: Plan, rules: SignatureRules): boolean {
  const olds = declaration.parameters;
  if (rules.hasExactTypes)
    return slots.length === olds.length && slots.every(({ old }, i) => old === olds[i]);
  const stays = (old: Parameter, i: number): boolean => {
    const slot = slots.find((each) => each.old === old);
    // Where surplus arguments are ignored, the last parameters can go.
    if (!slot) return rules.omitted !== undefined && i >= slots.length;
    if (losesDefault(slot) || (old.byPosition && (slots[i] !== slot || !slot.byPosition))) return false;
    return !old.byName || (slot.byName && slot.name === old.name);
  };
  return olds.every(stays) && slots.every(({ old, isOptional }) => old || isOptional);
}

/** Whether all that `caller` passes, and leaves out, means the same to the new function. */
export function suits({ declaration, slots }: Plan, { positions, keywords }: Caller): boolean {
  const stays = (old: Parameter, i: number): boolean => {
    const slot = slots.find((each) => each.old === old);
    const [byPosition, byName] = [old.byPosition && i < positions, keywords.includes(old.name)];
    if (!slot) return old.kind === "plain" && !byPosition && !byName;
    if (losesDefault(slot) || (byPosition && (slots[i] !== slot || !slot.byPosition))) return false;
    return !byName || (slot.byName && slot.name === old.name);
  };
  return declaration.parameters.every(stays) && slots.every(({ old, isOptional }) => old || isOptional);
}

/** Two plans with the same key do the same to a call. */
export const keyOfPlan = ({ declaration, slots }: Plan): string =>
  JSON.stringify([
    declaration.parameters.map(({ kind, byPosition, byName, name }) => [kind, byPosition, byName && name]),
    slots.map((slot) => [
      slot.old && declaration.parameters.indexOf(slot.old),
      slot.byPosition,
      slot.byName && slot.name,
      losesDefault(slot) && slot.old?.fallback?.text,
    ]),
  ]);
