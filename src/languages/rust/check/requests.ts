// What cargo is asked for one build, and what the user's own settings add to that.

import { join } from "node:path";
import { attempt } from "../../../base/errors";
import { foldersAbove } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";
import { describeSettings, type Members, type Package, type Request } from "../project/cargo";
import { parseManifest, tableOf } from "../project/manifest";
import type { Settings } from "./settings";

/** Whether a build with these settings can reuse nothing of another's, and runs no script that may write to the mirror. */
function sharesNothing({ hasDefaults, added }: Settings, [only, ...more]: Package[]): boolean {
  if (!only || more.length || only.targets.some(({ kind }) => kind.includes("custom-build"))) return false;
  return only.dependencies.every(
    ({ kind, optional }) => !hasDefaults && (kind === "dev" || (optional && !added.length)),
  );
}

export function requestFor(members: Members, settings: Settings): Request {
  return {
    members,
    settings,
    isApart:
      describeSettings(settings) !== "" && !settings.isRelease && sharesNothing(settings, members.packages),
  };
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
