// What Gas City copies and links into a work folder when a session starts, and never takes out.
import { readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../../base/errors";
import { packageRoot } from "../../base/folders";
import { withoutOurHooks } from "../hook-entries";
import { type ConfigEdit, type LinkEdit, uninstallEdit } from "../setup";
import { namesIn } from "./work-folders";

/** Only the overlay's command holds this, so a hook from `install --agent claude` is left alone. */
const MARKER = "$pack/hooks/outline-on-read.sh";
const SETTINGS = [".claude/settings.json", ".gc/settings.json"];
const SKILL_FOLDERS = [".claude", ".agents", ".codex", ".gemini", ".opencode"].map(
  (name) => `${name}/skills`,
);

export function settingsWithHook(workFolder: string): string[] {
  return SETTINGS.map((name) => join(workFolder, name)).filter((path) =>
    attempt(() => readFileSync(path, "utf8").includes(MARKER)),
  );
}

export function hookRemoval(path: string): ConfigEdit {
  return uninstallEdit(path, "projected", (text) => {
    const rest = withoutOurHooks(text, path, MARKER);
    return /^\s*\{\s*\}\s*$/.test(rest) ? undefined : rest;
  });
}

export function skillLinks(workFolder: string, bindings: string[]): LinkEdit[] {
  return namesIn(join(packageRoot, "skills")).flatMap((skill) =>
    SKILL_FOLDERS.flatMap((folder) =>
      bindings.map((binding) => join(workFolder, folder, `${binding}.${skill}`)),
    )
      .filter((path) => attempt(() => readlinkSync(path)))
      .map((path) => ({ path })),
  );
}
