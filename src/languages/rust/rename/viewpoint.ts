// rust-analyzer knows no names in code that its settings leave out, so such a symbol gets a server with other settings.

import { resolve } from "node:path";
import type { Context } from "../../../base/context";
import type { Place } from "../../../base/places";
import type { Workspace } from "../../../base/workspace";
import { type Analyzer, analyzerFor, analyzerWith } from "../analyzer";
import { all, atomsOf, conditionsAt } from "../check/conditions";
import { Modules } from "../check/modules";
import { type Settings, settingsFor } from "../check/settings";
import { folderOf, membersAround } from "../project/cargo";
import { withMirror } from "../project/mirrors";
import { Packages } from "../project/packages";

/** Undefined if no `cfg` stands over the place, or no build meets those that do. */
function settingsAt(workspace: Workspace, { path, offset }: Place): Promise<Settings | undefined> {
  return withMirror(workspace, async (mirror) => {
    const packages = await Packages.of(workspace, mirror.listing);
    const folder = packages.ownerOf(path) ?? ".";
    const members = await membersAround(mirror, folder);
    if ("problem" in members) return undefined;
    const owner = members.packages.find((member) => folderOf(mirror, member) === folder);
    if (!owner) return undefined;
    const sources = new Map(packages.sourcesOf(folder).map((source) => [source, owner]));
    const modules = new Modules(workspace, sources, (file) => mirror.pathOf(resolve(mirror.root, file)));
    const inclusion = modules.inclusionOf(path);
    const condition = inclusion && all(inclusion.condition, ...conditionsAt(modules.regionsOf(path), offset));
    return condition && atomsOf(condition).length
      ? settingsFor(workspace, condition, owner, { atoms: [] })
      : undefined;
  });
}

/** A server that resolves the name at `place`, if there can be one. */
export async function analyzerSeeing(context: Context, place: Place, name: string): Promise<Analyzer> {
  const usual = await analyzerFor(context, name, place.path);
  if ((await usual.locate(context.workspace, place)).length) return usual;
  const settings = await settingsAt(context.workspace, place);
  // A package of another Cargo workspace could turn the features on again.
  return settings ? analyzerWith(context, [place.path], settings) : usual;
}
