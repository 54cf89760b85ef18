import { DIALECTS } from "../changes/dialects";
import { newName } from "../changes/sites";
import { isGone, targets, type Variant } from "./case";
import type { Declaration } from "./declarations";
import type { Project } from "./project";

/** A name in the style of the old one that no file spells. */
export function unusedName(project: Project, old: string): string {
  const name = newName(old, DIALECTS[project.language]);
  let suffix = 1;
  while (project.mentions(suffix > 1 ? name + suffix : name)) suffix++;
  return suffix > 1 ? name + suffix : name;
}

const rename = (scope: Declaration["scope"], row: string): Variant => ({
  name: scope,
  row,
  find: ({ project }) =>
    targets(project)
      .filter((target) => target.scope === scope && !/renamed/i.test(target.name))
      .map((target) => {
        const name = unusedName(project, target.name);
        return {
          key: target.key,
          op: "rename-symbol",
          args: { file: target.file, symbol: target.selector, new: name },
          isDone: () => project.mentions(name) > 0 && isGone(project, target),
        };
      }),
});

const member = rename("member", "Renames of members");

export const RENAMES: Variant[] = [
  member,
  rename("top-level", "Other renames"),
  member,
  rename("parameter", "Other renames"),
];
