// Every file that may name our hook: a plugin's, a client's settings, and a city's copies.
import { join } from "node:path";
import { installedPlugins } from "../../agents/claude-hooks";
import { packageRoot } from "../../base/folders";
import { projectRoot } from "../../base/project";
import { agentInstallers } from "../agents";
import { SHELL_FLAG } from "../client-parts";
import { projectedSettings } from "../gas-city";
import { applySetup } from "../setup";
import { type Fix, rebuild } from "./finding";

/** A file that may name our hook, with the variables that the client would set for it. */
export interface Site {
  client: string;
  path: string;
  /** Where the client would run the hook. */
  project: string;
  env?: Record<string, string>;
  /** `text` is the file's. */
  fixFor(command: string, text: string): Fix;
}

function settingsSites(cwd: string): Site[] {
  return Object.entries(agentInstallers).flatMap(([client, { probe, install }]) =>
    [false, true].flatMap((isForUser) =>
      probe.paths({ cwd, isForUser }).map((path) => ({
        client,
        path,
        project: projectRoot(cwd),
        fixFor(command: string, text: string): Fix {
          const mode = /:-prepend\}|, "prepend"/.test(command) ? "prepend" : "replace";
          const compressOutput = text.includes(SHELL_FLAG);
          const fix = `run ast-lens install --agent ${client}${isForUser ? " --user" : ""}${mode === "prepend" ? " --mode prepend" : ""}${compressOutput ? ` ${SHELL_FLAG}` : ""}`;
          return {
            fix,
            apply: async () => applySetup(await install({ cwd, isForUser, mode, compressOutput }), false),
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
  return (await projectedSettings(cwd)).map(({ path, workFolder, env }) => ({
    // A client's folder bears its name. Gas City's own holds Claude Code's settings.
    client:
      Object.keys(agentInstallers).find((name) => path.startsWith(join(workFolder, `.${name}/`))) ?? "claude",
    path,
    project: workFolder,
    env,
    fixFor: () => ({ fix: "run gc doctor --fix, and restart that agent's session" }),
  }));
}

export async function hookSites(cwd: string): Promise<Site[]> {
  const sites = [...pluginSites(cwd), ...settingsSites(cwd), ...(await citySites(cwd))];
  return [...new Map(sites.map((site) => [site.path, site])).values()];
}
