// What cargo is asked for one build, and what the user's own settings add to that.

import { join } from "node:path";
import { attempt } from "../../../base/errors";
import { foldersAbove } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";
import { describeSettings, type Members, type Request, usersTargetOf } from "../project/cargo";
import { parseManifest, tableOf } from "../project/manifest";
import type { Mirror } from "../project/mirror";
import type { Settings } from "./settings";

/** Whether the build runs no script that may write to the mirror, and need not compile what another also does. */
function canRunApart(
  mirror: Mirror,
  { packages, workspace_root }: Members,
  { hasDefaults, added }: Settings,
): boolean {
  const [only, ...more] = packages;
  if (!only || more.length || only.targets.some(({ kind }) => kind.includes("custom-build"))) return false;
  if (!hasDefaults && !added.length && usersTargetOf(mirror, workspace_root)) return true;
  return only.dependencies.every(
    ({ kind, optional }) => !hasDefaults && (kind === "dev" || (optional && !added.length)),
  );
}

export function requestFor(mirror: Mirror, members: Members, settings: Settings): Request {
  const isOther = describeSettings(settings) !== "" && !settings.isRelease;
  return { members, settings, isApart: isOther && canRunApart(mirror, members, settings) };
}

/** What the user's own flags turn on with `--cfg`. */
export function flagAtomsAt(workspace: Workspace, path: string): string[] {
  const configured = foldersAbove(path).flatMap((folder) =>
    ["config.toml", "config"].flatMap((name) => {
      const { build, target } = parseManifest(attempt(() => workspace.read(join(folder, ".cargo", name))));
      return tableOf(tableOf(target)["cfg(all())"] ?? build).rustflags ?? [];
    }),
  );
  const flags =
    process.env.CARGO_ENCODED_RUSTFLAGS?.replaceAll("\x1f", " ") ??
    process.env.RUSTFLAGS ??
    configured.join(" ");
  return flags.match(/(?<=--cfg[= ])\S+/g) ?? [];
}
