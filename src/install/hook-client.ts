// The installer of a client that keeps hook entries in one JSON file, with a skills folder beside it.
import { dirname, join } from "node:path";
import type { AgentInstaller, HookProbe, Scope } from "./agents";
import { hookCommand, shellEntries, skillLinks, skillUnlinks } from "./client-parts";
import { type Hooks, withOurHooks, withoutOurHooks } from "./hook-entries";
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

export interface HookInstaller extends AgentInstaller {
  hooksFile(scope: Scope): string;
  entriesFor(command: string): Hooks;
}

export function installerOf(client: HookClient): HookInstaller {
  const { name, hooksFile, timeout } = client;
  const skillsFolder = (scope: Scope): string => join(dirname(hooksFile(scope)), "skills");
  const entriesFor = (command: string): Hooks => {
    const hooks = [{ type: "command", command, timeout }];
    return Object.fromEntries(
      Object.entries(client.matchers).map(([event, matcher]) => [
        event,
        [matcher ? { matcher, hooks } : { hooks }],
      ]),
    );
  };
  return {
    hooksFile,
    entriesFor,
    probe: { ...client, paths: (scope) => [hooksFile(scope)] },

    async install(request) {
      const path = hooksFile(request);
      const entries = entriesFor(hookCommand(request, client.projectWord, name));
      entries[client.afterTool]?.push(...shellEntries(request, client));
      return {
        edits: [installEdit(path, name, (text) => withOurHooks(text, path, entries))],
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
