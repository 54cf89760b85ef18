// Every file that may name our hook: a plugin's, a client's settings, and a city's.
import { join } from "node:path";
import { installedPlugins } from "../../agents/claude-hooks";
import { packageRoot } from "../../base/folders";
import type { TurnCheck } from "../../base/hook-modes";
import { projectRoot } from "../../base/project";
import { agentInstallers } from "../agents";
import { SHELL_FLAG } from "../client-parts";
import { cityAround, readCity } from "../gas-city/city";
import { PLUGINS } from "../gas-city/projections";
import { sessionHooks } from "../gas-city/session-hooks";
import { workFolders } from "../gas-city/work-folders";
import type { Owns } from "../hook-entries";
import { applySetup } from "../setup";
import { type Fix, rebuild } from "./finding";

/** A file that may name our hook, with the variables that the client would set for it. */
export interface Site {
  client: string;
  path: string;
  /** Where the client would run the hook. */
  project: string;
  env?: Record<string, string>;
  /** Unset for the entries of `install --agent`. */
  owns?: Owns;
  /** `text` is the file's. */
  fixFor(command: string, text: string): Fix;
}

function settingsSites(cwd: string): Site[] {
  return Object.entries(agentInstallers).flatMap(([client, { probe, install }]) =>
    [false, true].flatMap((isForUser) =>
      (probe?.paths({ cwd, isForUser }) ?? []).map((path) => ({
        client,
        path,
        project: projectRoot(cwd),
        fixFor(command: string, text: string): Fix {
          const mode = /:-prepend\}|, "prepend"/.test(command) ? "prepend" : "replace";
          const compressOutput = text.includes(SHELL_FLAG);
          const turnCheck = /(?:TURN_CHECK:-|, ")(all|off)\b/.exec(text)?.[1] as TurnCheck | undefined;
          const fix = `run ast-lens install --agent ${client}${isForUser ? " --user" : ""}${mode === "prepend" ? " --mode prepend" : ""}${compressOutput ? ` ${SHELL_FLAG}` : ""}${turnCheck ? ` --turn-check ${turnCheck}` : ""}`;
          return {
            fix,
            apply: async () =>
              applySetup(await install({ cwd, isForUser, mode, compressOutput, turnCheck }), false),
          };
        },
      })),
    ),
  );
}

function pluginSites(cwd: string): Site[] {
  const installed = installedPlugins().flatMap(([name, folders]) =>
    name.startsWith("ast-lens@") ? folders : [],
  );
  return [...new Set([packageRoot, ...installed])].map((root) => ({
    client: "claude",
    path: join(root, "hooks", "hooks.json"),
    project: cwd,
    env: { CLAUDE_PLUGIN_ROOT: root },
    fixFor: () => rebuild(root),
  }));
}

async function citySites(cwd: string): Promise<Site[]> {
  const root = cityAround(cwd);
  if (!root) return [];
  const city = readCity(root);
  const fixFor = (): Fix => ({ fix: "run gc doctor --fix, and restart the agents' sessions" });
  const entries = sessionHooks(city).map(({ client, path, owns }): Site => {
    // The overlay's own folder has the marker that a work folder gets.
    const env = { GC_CITY: city.root, GC_DIR: join(packageRoot, "overlay/per-provider", client) };
    return { client, path, project: city.root, env, owns, fixFor };
  });
  const plugins = [...(await workFolders(city)).keys()].flatMap((project) =>
    Object.entries(PLUGINS).map(
      ([client, name]): Site => ({
        client,
        path: join(project, name),
        project,
        env: { GC_CITY: city.root },
        fixFor,
      }),
    ),
  );
  return [...entries, ...plugins];
}

export async function hookSites(cwd: string): Promise<Site[]> {
  const own = new Map([...pluginSites(cwd), ...settingsSites(cwd)].map((site) => [site.path, site]));
  return [...own.values(), ...(await citySites(cwd))];
}
