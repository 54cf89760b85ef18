// The other hooks that Claude Code runs after a tool. Of two that replace one result, the last to finish wins,
// so ours could undo one that redacts secrets.
import { homedir } from "node:os";
import { join } from "node:path";
import { attempt } from "../base/errors";
import { readJson } from "../base/json";

/** Every command of ours holds this. */
export const HOOK_MARKER = "outline-on-read.sh";

interface Settings {
  hooks?: { PostToolUse?: { matcher?: string; hooks?: { command?: string; async?: boolean }[] }[] };
  enabledPlugins?: Record<string, boolean>;
}

const MANAGED_FOLDER =
  process.platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";

export const claudeUserFolder = (): string => process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");

/** The folders of each installed plugin, by its name. */
export function installedPlugins(): [name: string, folders: string[]][] {
  const list = join(claudeUserFolder(), "plugins", "installed_plugins.json");
  const plugins = readJson<{ plugins?: Record<string, { installPath: string }[]> }>(list)?.plugins ?? {};
  return Object.entries(plugins).map(([name, copies]) => [
    name,
    copies.map(({ installPath }) => installPath),
  ]);
}

function hookFiles(projectRoot: string): string[] {
  const settings = [
    join(claudeUserFolder(), "settings.json"),
    ...["settings.json", "settings.local.json"].map((name) => join(projectRoot, ".claude", name)),
    join(MANAGED_FOLDER, "managed-settings.json"),
  ];
  const enabled = Object.assign({}, ...settings.map((path) => readJson<Settings>(path)?.enabledPlugins));
  const plugins = installedPlugins().flatMap(([name, folders]) => (enabled[name] ? folders : []));
  const inPlugin = ["hooks/hooks.json", ".claude-plugin/plugin.json"];
  return [...settings, ...plugins.flatMap((folder) => inPlugin.map((name) => join(folder, name)))];
}

/** A matcher is a list of names, or else a regex. */
function covers(matcher: string | undefined, tool: string): boolean {
  if (!matcher || matcher === "*") return true;
  return /^[\w|]+$/.test(matcher) ? matcher.split("|").includes(tool) : new RegExp(matcher).test(tool);
}

/** The file that names another hook which could replace this tool's result, unless the user has chosen ours. */
export function competingHook(tool: string, projectRoot: string): string | undefined {
  if (process.env.AST_LENS_HOOK === "replace") return undefined;
  return hookFiles(projectRoot).find((path) =>
    readJson<Settings>(path)?.hooks?.PostToolUse?.some(
      ({ matcher, hooks }) =>
        attempt(() => covers(matcher, tool)) &&
        hooks?.some((hook) => !hook.async && !hook.command?.includes(HOOK_MARKER)),
    ),
  );
}
