// Plays the client of a session that gc has started: it finds the hook where that client looks, and sends it a read.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { agentInstallers } from "../../src/install/agents";
import { PLUGINS } from "../../src/install/gas-city/projections";

export const SOURCE = `export function greet(name: string) {\n${"  console.log(name, 'is greeted once more');\n".repeat(400)}}\n`;
export const OUTLINE = /greet\(name: string\).*L1–402/;

export function hookEntries(client, { args, env }) {
  const inFolders = (name) => [env.GC_DIR, env.HOME].map((folder) => join(folder, name));
  const files = {
    claude: [args[args.indexOf("--settings") + 1], ...inFolders(".claude/settings.json")],
    codex: inFolders(".codex/hooks.json"),
    gemini: inFolders(".gemini/settings.json"),
  }[client];
  return files
    .filter((file) => existsSync(file))
    .flatMap((file) => Object.entries(JSON.parse(readFileSync(file, "utf8")).hooks ?? {}))
    .flatMap(([event, entries]) =>
      entries.flatMap(({ hooks }) => hooks.map(({ command }) => ({ event, command }))),
    )
    .filter(({ command }) => command.includes("outline-on-read"));
}

let reads = 0;

/** The hook's answers to a read of long.ts. */
export function readThroughHook(city, client, session) {
  const cwd = session.env.GC_DIR;
  const { probe } = agentInstallers[client];
  const plugin = PLUGINS[client] && join(cwd, PLUGINS[client]);
  const commands = plugin
    ? probe.commandsIn(readFileSync(plugin, "utf8"), plugin)
    : new Set(hookEntries(client, session).map(({ command }) => command));
  const env = { ...session.env, AST_LENS_STATE_DIR: join(city.top, `state-${reads++}`) };
  const events = probe.eventsOfRead({ cwd, path: join(cwd, "long.ts"), content: SOURCE });
  return [...commands]
    .flatMap((command) =>
      events.map(
        (event) => city.spawn("/bin/sh", ["-c", command], { cwd, env, input: JSON.stringify(event) }).stdout,
      ),
    )
    .join("");
}
