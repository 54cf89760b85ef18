// Whether a function that compiles under one build's settings may fail under another's. It may if it has conditional
// parts, or spells something that the other build lacks or declares in another way.
import { holds } from "../../../base/lines";
import { escapeRegExp } from "../../../base/text";
import { endOfAttributes } from "../lexical";
import type { Package } from "../project/cargo";
import type { Altered, Declaration } from "./altered";
import type { Body } from "./bodies";
import {
  all,
  atomsOf,
  type Condition,
  canBe,
  conditionsAt,
  featureOf,
  type Judge,
  type Region,
} from "./conditions";
import { enabledIn } from "./features";
import { Items } from "./items";
import type { Modules } from "./modules";
import { IN_TESTS, type Settings } from "./settings";
import { isInReach } from "./wanted-places";

/** Something that the two builds may not agree on, and the file that declares it. */
interface Variant extends Altered {
  path: string;
  signature?: string;
  /** It matters only to code that spells it, and to no declaration. */
  isLeaf?: boolean;
}

/** Whether a condition can hold in the usual build, there alone, and in the other alone. */
type Comparison = (condition: Condition) => { isUsual: boolean; isLost: boolean; isGained: boolean };

const GLOB_IMPORT = /\buse\b[^;]*\*[^;]*;/g;
const ITEM = /^\s*(pub\b(\s*\([^)]*\))?\s*)?(mod|impl|fn|use|struct|enum|trait|type|const|static)\b/;

const CODE_ITEM = /^[^{;,]*\b(fn|mod|impl|trait)\b/;

function judgeFor(owner: Package, settings: Settings): Judge {
  const enabled = enabledIn(owner, settings);
  return (atom) => {
    if (atom === "test" || atom === IN_TESTS) return settings.hasTests ? undefined : false;
    if (atom === "debug_assertions") return !settings.isRelease;
    const feature = featureOf(atom);
    return feature === undefined ? undefined : enabled.has(feature);
  };
}

function comparisonOf(usual: Judge, other: Judge): Comparison {
  return (condition) => {
    const differs = atomsOf(condition).some((atom) => usual(atom) !== other(atom));
    const isUsual = canBe(true, condition, usual);
    return {
      isUsual,
      isLost: differs && isUsual && canBe(false, condition, other),
      isGained: differs && canBe(false, condition, usual) && canBe(true, condition, other),
    };
  };
}

/** The dependencies that the two sets of features turn on, or build, differently. */
function cratesBetween(owner: Package, usual: Settings, other: Settings): string[] {
  const [one, two] = [usual, other].map((settings) =>
    [...enabledIn(owner, settings)].flatMap((feature) => owner.features[feature] ?? []),
  ) as [string[], string[]];
  return [...one, ...two]
    .filter((entry) => one.includes(entry) !== two.includes(entry) && /[:/]/.test(entry))
    .map((entry) => entry.replace(/^dep:|\??\/.*/g, "").replaceAll("-", "_"));
}

const named = (name: string, path: string): Variant => ({
  name,
  path,
  pattern: new RegExp(`\\b${escapeRegExp(name)}\\b`),
  reach: "all",
  offset: 0,
});

/** Of a module's declarations, those that code can use without spelling the module's name. */
function reachingOut(declared: Declaration[], path: string): Variant[] {
  const own = new Set(declared.filter(({ isType }) => isType).map(({ name }) => name));
  return declared
    .filter(({ signature, name, owner }) =>
      /^(impl |macro_rules)/.test(signature) ? !own.has(name) : owner && !own.has(owner),
    )
    .map((each) => ({ ...each, path }));
}

export class Variation {
  private readonly items: Items;

  constructor(
    private readonly modules: Modules,
    private readonly bodies: Body[],
  ) {
    this.items = new Items(modules);
  }

  /** Whether one of the bodies is in no build that leaves out the tests. */
  needsTests(): boolean {
    const judge: Judge = (atom) => (atom === "test" || atom === IN_TESTS ? false : undefined);
    return this.bodies.some(
      ({ path, start }) =>
        !this.modules.inclusionOf(path) || !canBe(true, this.conditionAt(path, start), judge),
    );
  }

  async canFail(usual: Settings, other: Settings): Promise<boolean> {
    const { modules } = this;
    const owners = new Set(modules.sources.values());
    const judges = new Map([...owners].map((owner) => [owner, judgeFor(owner, other)]));
    const comparisons = new Map(
      [...judges].map(([owner, judge]) => [owner, comparisonOf(judgeFor(owner, usual), judge)]),
    );
    const compiled: Body[] = [];
    for (const body of this.bodies) {
      const owner = modules.inclusionOf(body.path)?.owner;
      const [judge, compare] = [owner && judges.get(owner), owner && comparisons.get(owner)];
      if (!judge || !compare) return true;
      const own = this.conditionAt(body.path, body.start);
      if (!canBe(true, own, judge)) continue;
      const inner = modules.regionsOf(body.path).filter(({ start }) => holds(body, start));
      if (
        compare(own).isGained ||
        inner.map(({ condition }) => compare(condition)).some(({ isLost, isGained }) => isLost || isGained)
      )
        return true;
      compiled.push(body);
    }
    if (!compiled.length) return false;

    const variants = [...owners].flatMap((owner) =>
      cratesBetween(owner, usual, other).map((name) => named(name, "")),
    );
    // A conditional `no_std` settles it.
    const early = [...modules.sources].filter(([path]) => modules.textOf(path).includes("no_std"));
    for (const [path, owner] of new Map([...early, ...modules.sources])) {
      const found = await this.variantsIn(path, comparisons.get(owner) as Comparison);
      if (!found) return true;
      variants.push(...found);
    }
    return this.leadsTo(compiled, variants, usual);
  }

  private conditionAt(path: string, offset: number): Condition {
    const { modules } = this;
    return all(
      modules.inclusionOf(path)?.condition ?? all(),
      ...conditionsAt(modules.regionsOf(path), offset),
    );
  }

  /** Undefined if the file has a difference that no name stands for, such as `no_std`. */
  private async variantsIn(path: string, compare: Comparison): Promise<Variant[] | undefined> {
    const { modules } = this;
    const inclusion = modules.inclusionOf(path)?.condition ?? all();
    const whole = compare(inclusion);
    if (!whole.isUsual) return [];
    const found = whole.isLost ? reachingOut(await this.items.declaredIn(path), path) : [];
    for (const region of modules.regionsOf(path).filter(({ isGuard }) => !isGuard)) {
      const { isLost, isGained } = compare(region.condition);
      if (!isLost && !isGained) continue;
      const outer = modules.regionsOf(path).filter((each) => each !== region && holds(each, region.start));
      if (!compare(all(inclusion, ...outer.map(({ condition }) => condition))).isUsual) continue;
      const more = await this.variantsOf(path, region, isLost);
      if (!more) return undefined;
      found.push(...more);
    }
    return found;
  }

  private async variantsOf(path: string, region: Region, isLost: boolean): Promise<Variant[] | undefined> {
    const [{ bare }, code] = [this.modules.lexedOf(path), this.items.skeletonOf(path)];
    if (code[region.start] !== bare[region.start]) return [];
    const start = Math.min(endOfAttributes(bare, region.start), region.end);
    const text = bare.slice(start, region.end);
    // One more item can only hide a name of its own module, and one more module hides none.
    const isNear = this.bodies.some((body) => body.path === path) && !/^[^{;]*\b(mod|impl)\b/.test(text);
    if (!isLost && ITEM.test(text) && !isNear) return [];
    // One more attribute on a type or a field, such as a derive, takes nothing from it.
    const isOnData = !CODE_ITEM.test(bare.slice(endOfAttributes(bare, region.end)).slice(0, 200));
    if (!isLost && !text.trim() && isOnData) return [];
    const kinds = await this.items.kindsAround(path, region);
    const isInMacro = kinds.includes("macro_definition");
    if (kinds.includes("block") && !isInMacro) return [];
    if (kinds.includes("inner_attribute_item") && text.includes("cfg_attr")) return undefined;
    if (kinds.includes("token_tree") && !isInMacro) return isLost ? undefined : [];
    if (text.match(GLOB_IMPORT) && /^[^{]*\buse\b/.test(text) && (isNear || /^\s*pub\b/.test(text)))
      return undefined;

    const declared = await this.items.declaredIn(path);
    const inside = declared.filter(({ offset }) => holds(region, offset));
    const [first] = inside;
    if (first?.signature.startsWith("mod")) return [{ ...first, path }, ...reachingOut(inside, path)];
    const types = new Set(inside.filter(({ isType }) => isType).map(({ name }) => name));
    if (inside.length)
      return inside
        .filter(({ owner }) => !types.has(owner))
        .flatMap((each) => [
          { ...each, path },
          ...(each.obliges ? [{ ...named(each.owner, path), isLeaf: true }] : []),
        ]);
    if (isLost && /^\s*([\w:]+!|extern\b)/.test(text) && !isInMacro) return undefined;
    // An attribute belongs to the next declaration, and a parameter or a macro's rule to the last.
    const neighbour =
      text.trim() || isInMacro
        ? declared.findLast(({ offset }) => offset < region.start)
        : declared.find(({ offset }) => offset >= region.end);
    return neighbour ? [named(neighbour.owner || neighbour.name, path), { ...neighbour, path }] : [];
  }

  /** A declaration that spells a variant is one too, as with a function that returns a conditional alias. */
  private async leadsTo(bodies: Body[], variants: Variant[], usual: Settings): Promise<boolean> {
    const { modules } = this;
    const known = new Set<Declaration>();
    const isSpelt = (variant: Variant, path: string, code: string): boolean =>
      code.includes(variant.name) &&
      code.search(variant.pattern) >= 0 &&
      isInReach(variant, variant.path, path, modules);
    const followed = new Set<string>();
    for (const variant of variants) {
      const key = `${variant.pattern} ${variant.isLeaf}`;
      if (followed.has(key)) continue;
      if (variant.reach === "all") followed.add(key);
      if (bodies.some(({ path, code }) => isSpelt(variant, path, code))) return true;
      if (variant.isLeaf || /^\w*fn\w+[(<]/.test(variant.signature ?? "")) continue;
      // An implementation for a common type goes by its trait's name, and calls spell only the methods.
      const trait = variant.signature?.startsWith(`impl ${variant.name}`) ? variant.name : undefined;
      for (const path of this.items.pathsSpelling(variant.name)) {
        const owner = modules.sources.get(path) as Package;
        const skeleton = this.items.skeletonOf(path);
        if (!isInReach(variant, variant.path, path, modules)) continue;
        const judge = judgeFor(owner, usual);
        const isBuilt = (offset: number): boolean => canBe(true, this.conditionAt(path, offset), judge);
        for (const { index, 0: glob } of skeleton.matchAll(GLOB_IMPORT)) {
          const isShared = /\bpub\b[^;{}]*$/.test(skeleton.slice(Math.max(0, index - 30), index));
          const isSeen = isShared || bodies.some((body) => body.path === path);
          if (isSeen && isSpelt(variant, path, glob) && isBuilt(index)) return true;
        }
        for (const each of await this.items.declaredIn(path))
          if (
            !known.has(each) &&
            (each.owner === trait || isSpelt(variant, path, each.head)) &&
            isBuilt(each.offset)
          ) {
            known.add(each);
            variants.push({ ...each, path });
          }
      }
    }
    return false;
  }
}
