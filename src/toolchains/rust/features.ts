// The sets of features under which a change must be compiled, as few as cover the conditions in the source.
import type { Package } from "./cargo";

export interface FeatureSet {
  hasDefaults: boolean;
  /** Each is `package/feature`. */
  added: string[];
}

export interface Source {
  text: string;
  isChanged: boolean;
}

/** A `cfg` predicate. An atom is any other test, such as `unix`. */
type Condition = { feature: string } | { atom: string } | { operator: string; operands: Condition[] };
/** Undefined where it can go either way. */
type Judge = (test: { feature: string } | { atom: string }) => boolean | undefined;

const MAX_SETS = 8;
const CFG = /\bcfg(?:_attr|!)?\s*\(/g;
const TOKEN = /\s*(?:feature\s*=\s*"([^"]*)"|(\w+)\s*\(|(\))|,|\w+(?:\s*=\s*"[^"]*")?)/y;
/** Such a feature needs a nightly compiler. */
const UNSTABLE = /#!\[cfg_attr\(\s*feature\s*=\s*"([^"]*)",\s*feature\(/g;

function conditionAt(text: string, offset: number): Condition | undefined {
  const open: { operator: string; operands: Condition[] }[] = [];
  TOKEN.lastIndex = offset;
  for (let token = TOKEN.exec(text); token; token = TOKEN.exec(text)) {
    const [whole, feature, operator, close] = token;
    if (operator) open.push({ operator, operands: [] });
    if (operator || whole.trim() === ",") continue;
    const condition = close ? open.pop() : feature ? { feature } : { atom: whole.replace(/\s/g, "") };
    if (!condition || !open.length) return condition;
    open.at(-1)?.operands.push(condition);
  }
  return undefined;
}

function canBe(wanted: boolean, condition: Condition, judge: Judge): boolean {
  if (!("operator" in condition)) return (judge(condition) ?? wanted) === wanted;
  const { operator, operands } = condition;
  if (operator === "not") return operands.every((operand) => canBe(!wanted, operand, judge));
  const fits = (operand: Condition): boolean => canBe(wanted, operand, judge);
  return (operator === "all") === wanted ? operands.every(fits) : operands.some(fits);
}

/** Whether each `#[cfg]` in `text` can hold on a platform, given as the lines of `rustc --print=cfg`. */
export function canHoldOn(platform: Set<string>, text: string): boolean {
  const judge: Judge = (test) =>
    "atom" in test && /^(windows$|unix$|target_)/.test(test.atom) ? platform.has(test.atom) : undefined;
  return [...text.matchAll(/\[cfg\s*\(/g)].every(({ index, 0: opening }) => {
    const condition = conditionAt(text, index + opening.length);
    return !condition || canBe(true, condition, judge);
  });
}

/** The features that must be on for the condition to hold. */
function featuresFor(condition: Condition, isOn: boolean = true): string[] {
  if (!("operator" in condition)) return isOn && "feature" in condition ? [condition.feature] : [];
  return condition.operands.flatMap((operand) =>
    featuresFor(operand, isOn !== (condition.operator === "not")),
  );
}

function enabledIn({ name, features }: Package, { hasDefaults, added }: FeatureSet): Set<string> {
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

/** As `package/feature`, those that are off by default and that a stable compiler can build. */
function optionalFeatures(owner: Package, files: Source[]): string[] {
  const unstable = files.flatMap(({ text }) =>
    [...text.matchAll(UNSTABLE)].map(([, feature = ""]) => feature),
  );
  const byDefault = enabledIn(owner, DEFAULTS);
  return Object.keys(owner.features).flatMap((feature) => {
    const entry = `${owner.name}/${feature}`;
    const enabled = enabledIn(owner, { hasDefaults: false, added: [entry] });
    // `rustc-dep-of-std` swaps the standard library for crates that only its own build has.
    const isUsable = ![...unstable, "rustc-dep-of-std"].some((other) => enabled.has(other));
    return isUsable && !byDefault.has(feature) ? entry : [];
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
  return [...required.map((feature) => ({ owner, condition: { feature }, isChanged: false })), ...written];
}

/** Those beside the default set. */
export function otherFeatureSets(sources: Map<Package, Source[]>): FeatureSet[] {
  const needs = [...sources].flatMap(([owner, files]) => needsOf(owner, files));
  const optional = [...sources].flatMap(([owner, files]) => optionalFeatures(owner, files));
  const sets = [DEFAULTS];
  const cover = ({ owner, condition }: Need, wanted: boolean, candidates: FeatureSet[]): void => {
    const fits = (set: FeatureSet): boolean =>
      canBe(wanted, condition, (test) =>
        "feature" in test ? enabledIn(owner, set).has(test.feature) : undefined,
      );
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
export function singly({ hasDefaults, added }: FeatureSet): FeatureSet[] {
  return added.length > 1 ? added.map((entry) => ({ hasDefaults, added: [entry] })) : [];
}
