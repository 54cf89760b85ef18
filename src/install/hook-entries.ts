// Our entries under `hooks` in a JSON settings file. All else in the file stays as it is.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type JSONPath, parse } from "jsonc-parser";
import { HOOK_MARKER } from "../agents/claude-hooks";
import { Failure } from "../base/errors";
import { packageRoot } from "../base/folders";
import { inserted, isObject, parseSettings, removed } from "./json-edits";

interface Entry {
  matcher?: string;
  hooks?: { command?: unknown }[];
}
export type Hooks = Record<string, Entry[]>;

/** Tells one install's commands from all others. */
export type Owns = (command: string) => boolean;

const isAgentHook: Owns = (command) => command.includes(HOOK_MARKER) && !command.includes("$GC_CITY");

const handlersOf = (entry: Entry | null): NonNullable<Entry["hooks"]> =>
  Array.isArray(entry?.hooks) ? entry.hooks : [];

const commandsOf = (entry: Entry | null): string[] =>
  handlersOf(entry).map((handler) => String(handler?.command));

function hooksIn(text: string, path: string): Hooks {
  const hooks = (parseSettings(text, path).hooks ?? {}) as Hooks;
  // Gemini CLI keeps switches among the lists.
  for (const name of ["enabled", "notifications"]) if (typeof hooks[name] === "boolean") hooks[name] = [];
  if (!isObject(hooks) || !Object.values(hooks).every(Array.isArray))
    throw new Failure(`${path}: expected an object whose "hooks" holds lists; correct the file`);
  return hooks;
}

/** The plugin's own entries, with another command. */
export function hooksRunning(command: string): Hooks {
  const text = readFileSync(join(packageRoot, "hooks", "hooks.json"), "utf8");
  return JSON.parse(text, (key, value) => (key === "command" ? command : value)).hooks;
}

export function ourCommands(text: string, path: string, owns: Owns = isAgentHook): string[] {
  return [...new Set(Object.values(hooksIn(text, path)).flat().flatMap(commandsOf).filter(owns))];
}

/** The outermost thing around one of our handlers that holds nothing else. */
function firstOfOurs(hooks: Hooks, owns: Owns): JSONPath | undefined {
  for (const [event, entries] of Object.entries(hooks))
    for (const [index, entry] of entries.entries()) {
      const handler = commandsOf(entry).findIndex(owns);
      if (handler < 0) continue;
      const path = ["hooks", event, index, "hooks", handler];
      if (handlersOf(entry).length > 1) return path;
      return path.slice(0, entries.length > 1 ? 3 : Object.keys(hooks).length > 1 ? 2 : 1);
    }
  return undefined;
}

export function withoutOurHooks(text: string, path: string, owns: Owns = isAgentHook): string {
  const at = firstOfOurs(hooksIn(text, path), owns);
  return at ? withoutOurHooks(removed(text, at), path, owns) : text;
}

export function withOurHooks(text: string, path: string, wanted: Hooks, owns: Owns = isAgentHook): string {
  const present = Object.entries(hooksIn(text, path))
    .map(([event, entries]) => [event, entries.filter((entry) => commandsOf(entry).some(owns))] as const)
    .filter(([, entries]) => entries.length);
  if (isDeepStrictEqual(JSON.parse(JSON.stringify(Object.fromEntries(present))), wanted)) return text;

  let result = text.trim() ? withoutOurHooks(text, path, owns) : "{}\n";
  if (!parse(result).hooks) return inserted(result, ["hooks"], wanted);
  for (const [event, entries] of Object.entries(wanted))
    if (hooksIn(result, path)[event])
      for (const entry of entries) result = inserted(result, ["hooks", event, -1], entry);
    else result = inserted(result, ["hooks", event], entries);
  return result;
}
