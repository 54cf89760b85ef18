// The sets of features under which a change must be compiled, as few as cover the conditions in the source.
import type { Package } from "../project/cargo";
import { atomsOf, type Condition, canBe, conditionAt, featureOf } from "./conditions";

export interface FeatureSet {
  hasDefaults: boolean;
  /** Each is `package/feature`. */
  added: string[];
}

export interface Source {
  text: string;
  isChanged: boolean;
}

const MAX_SETS = 8;
const CFG = /\bcfg(?:_attr)?\s*\(/g;
/** Where its condition holds, the crate needs a nightly compiler. */
const UNSTABLE = /#!\[cfg_attr\((?=[^\]]*,\s*feature\()/g;

/** The features that must be on for the condition to hold. */
function featuresFor(condition: Condition, isOn: boolean = true): string[] {
  if (typeof condition === "string") return isOn ? [featureOf(condition) ?? []].flat() : [];
  return condition.operands.flatMap((operand) =>
    featuresFor(operand, isOn !== (condition.operator === "not")),
  );
}

export function enabledIn({ name, features }: Package, { hasDefaults, added }: FeatureSet): Set<string> {
  const own = added
    .filter((entry) => entry.startsWith(`${name}/`))
    .map((entry) => entry.slice(name.length + 1));
  const enabled = new Set(hasDefaults ? ["default", ...own] : own);
  for (const feature of enabled)
    for (const implied of features[feature] ?? []) enabled.add(implied.replace(/\/.*/, ""));
  return enabled;
}

/** Under cargo's first resolver, the package in the working directory, `current`, takes only bare names. */
export function flagsOf({ hasDefaults, added }: FeatureSet, current: string | undefined): string[] {
  const names = added.map((entry) =>
    entry.replace(/^(.*)\//, (whole, owner) => (owner === current ? "" : whole)),
  );
  return [
    ...(hasDefaults ? [] : ["--no-default-features"]),
    ...(names.length ? [`--features=${names}`] : []),
  ];
}

const DEFAULTS: FeatureSet = { hasDefaults: true, added: [] };

interface Need {
  owner: Package;
  condition: Condition;
  isChanged: boolean;
}

/** Whether the set needs a nightly compiler, though the default one does not. */
export function isUnstable(owner: Package, set: FeatureSet, files: Source[]): boolean {
  const holdsWith = (condition: Condition, enabled: Set<string>): boolean =>
    canBe(true, condition, (atom) => atom === "test" || enabled.has(featureOf(atom) ?? ""));
  return files
    .flatMap(({ text }) =>
      [...text.matchAll(UNSTABLE)].flatMap(
        ({ index, 0: start }) => conditionAt(text, index + start.length) ?? [],
      ),
    )
    .some((each) => holdsWith(each, enabledIn(owner, set)) && !holdsWith(each, enabledIn(owner, DEFAULTS)));
}

/** As `package/feature`, those that are off by default and that a stable compiler can build. */
function optionalFeatures(owner: Package, files: Source[]): string[] {
  const roots = files.filter(({ text }) => text.includes("#![cfg_attr("));
  const byDefault = enabledIn(owner, DEFAULTS);
  return Object.keys(owner.features).flatMap((feature) => {
    const set = { hasDefaults: true, added: [`${owner.name}/${feature}`] };
    // `rustc-dep-of-std` swaps the standard library for crates that only its own build has.
    const isUsable = !isUnstable(owner, set, roots) && !enabledIn(owner, set).has("rustc-dep-of-std");
    return isUsable && !byDefault.has(feature) ? set.added : [];
  });
}

function needsOf(owner: Package, files: Source[]): Need[] {
  const required = owner.targets.flatMap((target) => target["required-features"] ?? []);
  const written = files.flatMap(({ text, isChanged }) =>
    [...text.matchAll(CFG)].flatMap(({ index, 0: opening }) => {
      const condition = conditionAt(text, index + opening.length);
      return condition ? { owner, condition, isChanged } : [];
    }),
  );
  return [
    ...required.map((feature) => ({ owner, condition: `feature="${feature}"`, isChanged: false })),
    ...written,
  ];
}

/** Those beside the default set. `reached` has the conditions that matter, if not all do. */
export function otherFeatureSets(
  sources: Map<Package, Source[]>,
  reached?: Omit<Need, "isChanged">[],
): FeatureSet[] {
  const needs =
    reached?.map((need) => ({ ...need, isChanged: true })) ??
    [...sources].flatMap(([owner, files]) => needsOf(owner, files));
  const optional = [...sources].flatMap(([owner, files]) => optionalFeatures(owner, files));
  const sets = [DEFAULTS];
  const cover = ({ owner, condition }: Need, wanted: boolean, candidates: FeatureSet[]): void => {
    const fits = (set: FeatureSet): boolean =>
      canBe(wanted, condition, (atom) => {
        const feature = featureOf(atom);
        return feature === undefined ? undefined : enabledIn(owner, set).has(feature);
      });
    const found = sets.some(fits) ? undefined : candidates.find(fits);
    if (found) sets.push(found);
  };
  const broad = [
    { hasDefaults: true, added: optional },
    { hasDefaults: false, added: [] },
  ];
  for (const need of needs) for (const wanted of [true, false]) cover(need, wanted, broad);
  // Such as `all(feature = "alloc", not(feature = "std"))`. Changed files come first, in case of too many.
  for (const need of needs.sort((a, b) => Number(b.isChanged) - Number(a.isChanged))) {
    const { owner, condition } = need;
    const added = featuresFor(condition).flatMap((feature) => {
      const entry = `${owner.name}/${feature}`;
      const isUsable = optional.includes(entry) || enabledIn(owner, DEFAULTS).has(feature);
      return feature in owner.features && isUsable ? entry : [];
    });
    const narrow = [true, false].map((hasDefaults) => ({ hasDefaults, added }));
    if (sets.length < MAX_SETS) cover(need, true, narrow);
  }
  return sets.slice(1);
}

/** What to try when features do not build together. */
export function halvesOf({ hasDefaults, added }: FeatureSet): FeatureSet[] {
  const halves = [0, 1].map((parity) => added.filter((_, index) => index % 2 === parity));
  return added.length > 1 ? halves.map((half) => ({ hasDefaults, added: half })) : [];
}

/** Whether what the set adds turns on a feature that one of the conditions names. */
export function mattersTo(set: FeatureSet, reached: Omit<Need, "isChanged">[]): boolean {
  return reached.some(({ owner, condition }) => {
    const [usual, enabled] = [enabledIn(owner, { ...set, added: [] }), enabledIn(owner, set)];
    return atomsOf(condition)
      .flatMap((atom) => featureOf(atom) ?? [])
      .some((feature) => enabled.has(feature) && !usual.has(feature));
  });
}
