// The hook's entries for a city's sessions. A rig may track the settings in its work folders, so they go elsewhere,
// and act only where the pack's overlay has left its marker.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { HOOK_MARKER } from "../../agents/claude-hooks";
import { literal } from "../../base/shell-words";
import { HOOK } from "../client-parts";
import { codex } from "../codex";
import { gemini } from "../gemini";
import { type Hooks, hooksRunning, type Owns, withOurHooks, withoutOurHooks } from "../hook-entries";
import { type ConfigEdit, installEdit, uninstallEdit } from "../setup";
import { valueAt } from "../toml/document";
import { type City, stringAt } from "./city";
import { configTables } from "./config-tables";
import { PACKAGE_PATH } from "./pack-folders";

export const MARKER_FILE = "ast-lens-pack";

/** In a city's own files, this takes in the entries that release 0.1.0 merged into work folders. */
export const isCityHook: Owns = (command) => command.includes(HOOK_MARKER) && command.includes("$GC_CITY");

export interface SessionHook {
  client: string;
  path: string;
  entries: Hooks;
  owns: Owns;
  isNeeded: boolean;
}

const commandFor = (client: string): string =>
  `h="$GC_CITY/${PACKAGE_PATH}/${HOOK}"; [ -e "$GC_DIR/.${client}/${MARKER_FILE}" ] && [ -x "$h" ] && exec "$h" ${client}; exit 0`;

/** Gas City passes the first of these that exists to every Claude session. Making the other would hide it. */
function claudeHook({ root }: City): SessionHook {
  const [current, legacy] = [join(root, ".claude/settings.json"), join(root, "hooks/claude.json")];
  const entries = hooksRunning(commandFor("claude"));
  // Of two entries with one matcher, Gas City keeps only the later. A turn's events ignore theirs.
  for (const entry of Object.values(entries).flat())
    entry.matcher = entry.matcher?.replace(")$", "|ast-lens)$") ?? "ast-lens";
  const path = !existsSync(current) && existsSync(legacy) ? legacy : current;
  return { client: "claude", path, entries, owns: isCityHook, isNeeded: true };
}

function providersOf(city: City): (string | undefined)[] {
  return configTables(city).flatMap(({ table }) =>
    [
      ...["provider", "base", "command"].map((key) => stringAt(table, key)),
      ...Object.keys(valueAt(table, ["providers"]) ?? {}),
    ].map((name) => name?.split(/[:/]/).at(-1)),
  );
}

/** Gas City gives Codex and Gemini CLI no settings of the city's, so each city has its entries in the user's. */
export function sessionHooks(city: City): SessionHook[] {
  const inThisCity = `[ "$GC_CITY" -ef ${literal(city.root)} ] || exit 0; `;
  const providers = providersOf(city);
  const inUserSettings = Object.entries({ codex, gemini }).map(
    ([client, { hooksFile, entriesFor }]): SessionHook => ({
      client,
      path: hooksFile({ cwd: city.root, isForUser: true }),
      entries: entriesFor(inThisCity + commandFor(client)),
      owns: (command) => command.startsWith(inThisCity) && isCityHook(command),
      isNeeded: providers.includes(client),
    }),
  );
  return [claudeHook(city), ...inUserSettings];
}

export function sessionHookEdit({ path, entries, owns }: SessionHook, city: City): ConfigEdit {
  return installEdit(path, city.root, (text) => withOurHooks(text, path, entries, owns));
}

/** Undefined if nothing else is left. */
export function withoutCityHooks(text: string, path: string, owns: Owns): string | undefined {
  // A config that is not ours to edit need not parse.
  if (!text.includes("$GC_CITY")) return text;
  const rest = withoutOurHooks(text, path, owns);
  return /^\s*\{\s*\}\s*$/.test(rest) ? undefined : rest;
}

export function sessionHookRemoval({ path, owns }: SessionHook, city: City): ConfigEdit {
  return uninstallEdit(path, city.root, (text) => withoutCityHooks(text, path, owns));
}
