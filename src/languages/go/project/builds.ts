// The fewest builds that compile each of some files.
import { remembered } from "../../../base/maps";
import type { Configuration, Constraint, Targets } from "./constraints";
import type { GoFile, Layout } from "./layout";
import type { Module } from "./modules";

export interface Build {
  module: Module;
  configuration: Configuration;
  /** Those of the files that it compiles. */
  files: GoFile[];
  /** It is of one file, by itself. */
  isProgram: boolean;
}

/**
 * The host's configuration comes first. A file that no configuration compiles is in no build. Only for the
 * constraints in `required` is another release of Go tried.
 */
export function buildsOf(
  layout: Layout,
  targets: Targets,
  files: GoFile[],
  required: Constraint[] = [],
): Build[] {
  const configurations = [targets.host];
  const satisfying = (constraint: Constraint): Configuration | undefined =>
    targets.satisfying(constraint) ??
    (required.includes(constraint) ? targets.satisfyingInAnotherRelease(constraint) : undefined);
  const builds = new Map<string, Build>();
  const packaged = new Set(files.filter((file) => !layout.standsAlone(file)));
  // A narrow constraint goes first, as its configuration often serves a wider one too.
  const byWidth = [...packaged].map((file) => file.constraint).sort((a, b) => a.tags.length - b.tags.length);
  for (const constraint of byWidth) {
    if (configurations.some((configuration) => targets.builds(configuration, constraint))) continue;
    const found = satisfying(constraint);
    if (found) configurations.push(found);
  }
  for (const [index, configuration] of configurations.entries())
    for (const file of packaged) {
      if (!targets.builds(configuration, file.constraint)) continue;
      const module = layout.modules.holding(file.folder);
      const empty = (): Build => ({ module, configuration, files: [], isProgram: false });
      remembered(builds, `${index} ${module.folder}`, empty).files.push(file);
    }
  const programs = files.flatMap((file) => {
    const found = !packaged.has(file) && file.packageName === "main" && satisfying(file.constraint);
    if (!found) return [];
    // `ignore` would also switch on the generators in every package that it imports.
    const configuration = { ...found, tags: found.tags.filter((tag) => tag !== "ignore") };
    return { module: layout.modules.holding(file.folder), configuration, files: [file], isProgram: true };
  });
  return [...builds.values(), ...programs];
}
