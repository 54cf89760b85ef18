import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { remember } from "./cache";
import { Failure } from "./errors";
import { decode, readUserFile } from "./files";
import { HOOK_MODES } from "./hook-modes";

type HookMode = (typeof HOOK_MODES)[number];

export interface Settings {
  /** Tokens for an outline. Unset, it follows the file's size; 0 is no limit. */
  budget?: number;
  /** Files with fewer lines get no outline. */
  threshold: number;
  hook: HookMode;
  /** Tokens that the hook must save to replace a Read. */
  minSaving: number;
  /** More phrases that mark a line as `[sanitised]`. */
  sanitise: string[];
}

const DEFAULTS: Settings = { threshold: 200, hook: "replace", minSaving: 2000, sanitise: [] };
const COUNT_VARIABLES = [
  ["budget", "AST_LENS_BUDGET"],
  ["threshold", "AST_LENS_THRESHOLD"],
  ["minSaving", "AST_LENS_MIN_SAVING"],
] as const;

export function parseCount(text: string, source: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new Failure(`${source} must be a whole number, 0 or more, not "${text}"`);
}

function fromEnvironment(): Partial<Settings> {
  const { env } = process;
  const settings: Partial<Settings> = {};
  for (const [key, variable] of COUNT_VARIABLES) {
    const text = env[variable];
    if (text) settings[key] = parseCount(text, variable);
  }
  if (env.BLACKRIM_DISABLE_OUTLINE_HOOK === "1") settings.hook = "off";
  else if (env.AST_LENS_HOOK) {
    settings.hook = HOOK_MODES.find((mode) => mode === env.AST_LENS_HOOK);
    if (!settings.hook)
      throw new Failure(`AST_LENS_HOOK must be replace, prepend or off, not "${env.AST_LENS_HOOK}"`);
  }
  return settings;
}

async function fromNearestFile(folder: string): Promise<Partial<Settings>> {
  const path = join(folder, ".ast-lens.yml");
  if (!existsSync(path)) return dirname(folder) === folder ? {} : fromNearestFile(dirname(folder));
  const bytes = readUserFile(path);
  // Loading the YAML parser would cost more than a cached outline does.
  return remember(bytes, "config", async () => (await import("./config")).parseConfig(decode(bytes), path));
}

/** The settings for files in the absolute path `folder`. `flags` holds only those that were given. */
export async function settingsFor(folder: string, flags: Partial<Settings> = {}): Promise<Settings> {
  return { ...DEFAULTS, ...(await fromNearestFile(folder)), ...fromEnvironment(), ...flags };
}
