// The settings of one build, and the search for settings under which a condition holds.
import type { Workspace } from "../../../base/workspace";
import type { Package } from "../project/cargo";
import { platformOf, targetsFor } from "../project/platforms";
import { atomsOf, type Condition, canBe, featureOf, PLATFORM_ATOM } from "./conditions";
import { enabledIn, type FeatureSet } from "./features";

export interface Settings extends FeatureSet {
  /** Tests, examples and benchmarks are built too. */
  hasTests: boolean;
  isRelease?: boolean;
  target?: string;
  /** What flags for rustc turn on, such as `docsrs` or `target_feature="avx2"`. */
  atoms?: string[];
  /** Unstable language features are allowed. */
  isNightly?: boolean;
}

/** Atoms of our own. Code in a test, an example or a benchmark; code that runs during the build. */
export const [IN_TESTS, ON_HOST] = ["$tests", "$host"];
export const DEFAULT_SETTINGS: Settings = { hasDefaults: true, added: [], hasTests: true };
const MAX_SWITCHES = 10;

export function rustcFlagsOf(atoms: string[]): string[] {
  return atoms.flatMap((atom) => {
    const [, key, value] = /^(\w+)="(.*)"$/.exec(atom) ?? [];
    if (key === "target_feature") return `-Ctarget-feature=+${value}`;
    return key === "panic" ? [`-Cpanic=${value}`, "-Zpanic-abort-tests"] : `--cfg=${atom}`;
  });
}

/** What a build of one package goes by. */
export interface Facts {
  settings: Settings;
  /** The target that the file is compiled for, unless that is the host. */
  triple?: string;
  /** From features, build scripts and the user's own flags. */
  atoms: string[];
}

export async function holdsIn(workspace: Workspace, condition: Condition, facts: Facts): Promise<boolean> {
  const { hasTests, isRelease, target, atoms: asked = [] } = facts.settings;
  // Only rustc knows which of these a processor has.
  const extensions = asked.filter((atom) => atom.startsWith("target_feature"));
  const asksRustc = atomsOf(condition).some((atom) => PLATFORM_ATOM.test(atom) || atom.startsWith("panic="));
  const platform = asksRustc ? await platformOf(workspace, facts.triple, rustcFlagsOf(extensions)) : [];
  const on = new Set([...platform, ...facts.atoms, ...asked.filter((atom) => !extensions.includes(atom))]);
  if (on.has('panic="abort"')) on.delete('panic="unwind"');
  const fixed = new Map([
    ["debug_assertions", !isRelease],
    [IN_TESTS, hasTests],
    [ON_HOST, !target],
  ]);
  return [false, hasTests].some((isTest) =>
    canBe(true, condition, (atom) => (atom === "test" ? isTest : (fixed.get(atom) ?? on.has(atom)))),
  );
}

export const featureAtoms = (features: Iterable<string>): string[] =>
  [...features].map((feature) => `feature="${feature}"`);

type Switch = (settings: Settings) => Settings;

function switchesFor(condition: Condition, owner: Package): Switch[] {
  const atoms = atomsOf(condition);
  const switches = atoms.flatMap((atom): Switch | [] => {
    const feature = featureOf(atom);
    if (feature !== undefined)
      return feature in owner.features
        ? (old) => ({ ...old, added: [...old.added, `${owner.name}/${feature}`] })
        : [];
    if (atom === "test" || atom === IN_TESTS) return (old) => ({ ...old, hasTests: true });
    if (atom === "debug_assertions") return (old) => ({ ...old, isRelease: true });
    if (atom === ON_HOST || (PLATFORM_ATOM.test(atom) && !atom.startsWith("target_feature"))) return [];
    const turnedOn = atom.startsWith("panic=") ? 'panic="abort"' : atom;
    return (old) => ({ ...old, atoms: [...(old.atoms ?? []), turnedOn], isNightly: true });
  });
  const noDefaults: Switch[] = atoms.some(featureOf) ? [(old) => ({ ...old, hasDefaults: false })] : [];
  return [...noDefaults, ...switches].slice(0, MAX_SWITCHES);
}

/** Those nearest to the `usual` ones under which the condition holds. Their target may not be installed. */
export async function settingsFor(
  workspace: Workspace,
  condition: Condition,
  owner: Package,
  usual: Omit<Facts, "settings">,
): Promise<Settings | undefined> {
  let choices = [{ settings: { ...DEFAULT_SETTINGS, hasTests: false }, count: 0 }];
  for (const flip of switchesFor(condition, owner))
    choices = [
      ...choices,
      ...choices.map(({ settings, count }) => ({ settings: flip(settings), count: count + 1 })),
    ];
  choices.sort((a, b) => a.count - b.count);
  const on = async (target?: string): Promise<Settings | undefined> => {
    for (const choice of choices) {
      const settings = { ...choice.settings, target };
      const atoms = [...usual.atoms, ...featureAtoms(enabledIn(owner, settings))];
      if (await holdsIn(workspace, condition, { settings, atoms, triple: target ?? usual.triple }))
        return settings;
    }
    return undefined;
  };
  const here = await on();
  if (here) return here;
  for await (const target of targetsFor(workspace, condition)) {
    const there = await on(target);
    if (there) return there;
  }
  return undefined;
}
