// What Gas City copies and links into a work folder when a session starts, and never takes out.
import { readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../../base/errors";
import { packageRoot } from "../../base/folders";
import { withoutOurHooks } from "../hook-entries";
import { isOurPlugin, pluginRemoval } from "../plugin-file";
import { type ConfigEdit, type LinkEdit, uninstallEdit } from "../setup";
import { namesIn } from "./work-folders";

/** Only the overlay's command holds this, so a hook from `install --agent claude` is left alone. */
const MARKER = "$pack/hooks/outline-on-read.sh";
const SETTINGS = [".claude/settings.json", ".gc/settings.json", ".codex/hooks.json", ".gemini/settings.json"];
const PLUGIN = "ast-lens-pack.ts";
const PLUGINS = [`.opencode/plugins/${PLUGIN}`, `.pi/extensions/${PLUGIN}`];
const SKILL_FOLDERS = [".claude", ".agents", ".codex", ".gemini", ".opencode"].map(
  (name) => `${name}/skills`,
);

export function settingsWithHook(workFolder: string): string[] {
  return [...SETTINGS, ...PLUGINS]
    .map((name) => join(workFolder, name))
    .filter((path) => {
      const text = attempt(() => readFileSync(path, "utf8")) ?? "";
      return text.includes(MARKER) || isOurPlugin(text);
    });
}

export function hookRemoval(path: string): ConfigEdit {
  if (path.endsWith(PLUGIN)) return pluginRemoval(path, "projected");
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
