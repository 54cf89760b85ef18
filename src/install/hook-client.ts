// The installer of a client that keeps hook entries in one JSON file, with a skills folder beside it.
import { dirname, join } from "node:path";
import type { AgentInstaller, HookProbe, Scope } from "./agents";
import { hookCommand, shellEntries, skillLinks, skillUnlinks } from "./client-parts";
import { withOurHooks, withoutOurHooks } from "./hook-entries";
import { installEdit, uninstallEdit } from "./setup";

interface HookClient extends Omit<HookProbe, "paths"> {
  name: string;
  hooksFile(scope: Scope): string;
  /** Shell text that gives the project's root when the client runs the hook. */
  projectWord: string;
  /** By event. Undefined matches all. */
  matchers: Record<string, string | undefined>;
  /** The event after a tool, and the tool that runs commands. */
  afterTool: string;
  shellTool: string;
  /** In the client's unit. */
  timeout: number;
  notes: string[];
}

export function installerOf(client: HookClient): AgentInstaller {
  const { name, hooksFile, timeout } = client;
  const skillsFolder = (scope: Scope): string => join(dirname(hooksFile(scope)), "skills");
  return {
    probe: { ...client, paths: (scope) => [hooksFile(scope)] },

    async install(request) {
      const path = hooksFile(request);
      const hooks = [{ type: "command", command: hookCommand(request, client.projectWord, name), timeout }];
      const entries = Object.entries(client.matchers).map(([event, matcher]) => [
        event,
        [
          matcher ? { matcher, hooks } : { hooks },
          ...(event === client.afterTool ? shellEntries(request, client) : []),
        ],
      ]);
      return {
        edits: [installEdit(path, name, (text) => withOurHooks(text, path, Object.fromEntries(entries)))],
        links: skillLinks(skillsFolder(request), request),
        notes: client.notes,
      };
    },

    async uninstall(request) {
      const path = hooksFile(request);
      return {
        edits: [uninstallEdit(path, name, (text) => withoutOurHooks(text, path))],
        links: skillUnlinks(skillsFolder(request)),
        notes: [],
      };
    },
  };
}
