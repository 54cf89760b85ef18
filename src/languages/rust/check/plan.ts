// The builds of one Cargo workspace that a change calls for.
import type { Workspace } from "../../../base/workspace";
import type { Package } from "../project/cargo";
import type { Body } from "./bodies";
import { atomsOf } from "./conditions";
import { otherFeatureSets, type Source } from "./features";
import type { Inclusion, Modules } from "./modules";
import { conditionsOfRenames } from "./renamed";
import { DEFAULT_SETTINGS, type Settings } from "./settings";
import { Variation } from "./variation";

export interface Plan {
  usual: Settings;
  /** Each comes as soon as it is known. */
  others(): AsyncIterable<Settings>;
  /** The conditions that matter, if not all do. */
  reached?: Inclusion[];
}

const WITHOUT_TESTS: Settings = { ...DEFAULT_SETTINGS, hasTests: false };

function needsRelease(modules: Modules, reached?: Inclusion[]): boolean {
  const spelling = [...modules.sources.keys()].filter((path) =>
    modules.textOf(path).includes("debug_assertions"),
  );
  if (!spelling.length) return false;
  const conditions = reached ?? spelling.flatMap((path) => modules.regionsOf(path));
  return conditions.some(({ condition }) => atomsOf(condition).includes("debug_assertions"));
}

/** `bodies` are given if the change lies within them alone. */
export async function planBuilds(
  workspace: Workspace,
  changed: string[],
  sources: Map<Package, Source[]>,
  modules: Modules,
  bodies?: Body[],
): Promise<Plan> {
  const reached = await conditionsOfRenames(workspace, changed, modules);
  const variation = bodies && new Variation(modules, bodies);
  const usual = variation && !variation.needsTests() ? WITHOUT_TESTS : DEFAULT_SETTINGS;
  async function* others(): AsyncIterable<Settings> {
    const hasTests = usual.hasTests || (await variation?.canFail(usual, DEFAULT_SETTINGS)) === true;
    if (hasTests && !usual.hasTests) yield DEFAULT_SETTINGS;
    // Tests are seldom meant to build without the default features.
    const sets = otherFeatureSets(sources, reached).map((set) => ({
      ...set,
      hasTests: hasTests && set.hasDefaults,
    }));
    // Those without the default features may start at once.
    if (variation) sets.sort((a, b) => Number(a.hasDefaults) - Number(b.hasDefaults));
    const release = needsRelease(modules, reached) ? [{ ...WITHOUT_TESTS, isRelease: true }] : [];
    for (const settings of [...sets, ...release])
      if (!variation || (await variation.canFail(usual, settings))) yield settings;
  }
  return { usual, others, reached };
}
