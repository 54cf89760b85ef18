// Whether a change can break only the packages that hold it.
import type { Workspace } from "../../../base/workspace";
import type { Packages } from "../project/packages";
import { interfaceOf } from "./altered";
import { isHiddenFrom } from "./refactored";

export async function keepsInterface(
  workspace: Workspace,
  packages: Packages,
  changed: string[],
): Promise<boolean> {
  if (!packages.canContain(changed)) return false;
  for (const path of changed) {
    if (/(^|\/)(tests|examples|benches)\//.test(path.slice(packages.ownerOf(path)?.length))) continue;
    const [before, after] = [workspace.original.read(path) ?? "", workspace.read(path) ?? ""];
    if ((await interfaceOf(before)) !== (await interfaceOf(after))) return false;
  }
  return true;
}

/** Whether no package can break but those in the `compiled` folders. */
export async function isContained(
  workspace: Workspace,
  packages: Packages,
  changed: string[],
  compiled: Set<string>,
): Promise<boolean> {
  if (!packages.canContain(changed)) return false;
  if (await keepsInterface(workspace, packages, changed)) return true;
  const rest = [...packages.affectedBy(changed)].filter((folder) => !compiled.has(folder));
  const sourcesIn = (folders: Iterable<string>): string[] =>
    [...folders].flatMap((folder) => packages.sourcesOf(folder));
  return isHiddenFrom(workspace, changed, sourcesIn(rest), sourcesIn(compiled));
}
