// What Gas City copies and links into a work folder when a session starts, and never takes out.
import { readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse } from "jsonc-parser";
import { attempt } from "../../base/errors";
import { packageRoot } from "../../base/folders";
import { gitIn } from "../../base/git";
import type { Owns } from "../hook-entries";
import type { ConfigEdit, LinkEdit } from "../setup";
import { namesIn } from "./config-tables";
import { isCityHook, MARKER_FILE, withoutCityHooks } from "./session-hooks";

const SETTINGS = [
  ".claude/settings.json",
  ".codex/hooks.json",
  ".gemini/settings.json",
  ".gc/settings.json",
  "hooks/claude.json",
];
export const PLUGINS = {
  opencode: `.opencode/plugins/${MARKER_FILE}.ts`,
  pi: `.pi/extensions/${MARKER_FILE}.ts`,
};
const OVERLAY_FILES = [
  ...Object.values(PLUGINS),
  ...[".claude", ".codex", ".gemini"].map((folder) => `${folder}/${MARKER_FILE}`),
];
const SKILL_FOLDERS = [".claude", ".agents", ".codex", ".gemini", ".opencode"].map(
  (name) => `${name}/skills`,
);

/** The overlay of release 0.1.0 merged these entries into a work folder's own settings. */
const isOverlayHook: Owns = (command) => command.includes("$pack/hooks/outline-on-read.sh");

const textOf = (path: string): string | undefined => attempt(() => readFileSync(path, "utf8"));

async function committedText(folder: string, name: string): Promise<string | undefined> {
  const { code, stdout } = await gitIn(folder).run(["cat-file", "blob", `HEAD:./${name}`]);
  return code === 0 ? stdout : undefined;
}

/** Gas City's merge lays a file out anew, and overwrites one that it cannot parse. */
function isBackTo(committed: string, rest: string | undefined): boolean {
  const settingsIn = (text: string): unknown => ({ hooks: {}, ...parse(text) });
  return rest === undefined || isDeepStrictEqual(settingsIn(rest), settingsIn(committed));
}

export interface Cleaning {
  edits: ConfigEdit[];
  /** Files that a commit holds with our text in them. An edit would leave the rig modified. */
  committed: string[];
}

/**
 * `isServed`: some import still reaches this folder. `isLast`: none is left in the city, so gc's copies of the
 * city's settings lose the hook too.
 */
export async function cleaningOf(
  folder: string,
  { isServed, isLast }: { isServed: boolean; isLast: boolean },
): Promise<Cleaning> {
  const cleaning: Cleaning = { edits: [], committed: [] };
  const owns: Owns = (command) =>
    isOverlayHook(command) || (isLast && isCityHook(command) && command.startsWith("h="));
  for (const name of [...SETTINGS, ...(isServed ? [] : OVERLAY_FILES)]) {
    const path = join(folder, name);
    const before = textOf(path);
    if (!before?.includes("ast-lens")) continue;
    const after = SETTINGS.includes(name) ? withoutCityHooks(before, path, owns) : undefined;
    if (after === before) continue;
    const committed = await committedText(folder, name);
    if (committed && (committed === before || isOverlayHook(committed))) cleaning.committed.push(path);
    else
      cleaning.edits.push({
        path,
        before,
        after: committed && isBackTo(committed, after) ? committed : after,
      });
  }
  return cleaning;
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
