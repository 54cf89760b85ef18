// The installer of a client that keeps hook entries in one JSON file, with a skills folder beside it.
import { dirname, join } from "node:path";
import type { AgentInstaller, HookProbe, Scope } from "./agents";
import { hookCommand, shellEntries, skillLinks, skillUnlinks } from "./client-parts";
import { type Hooks, withOurHooks, withoutOurHooks } from "./hook-entries";
import { installEdit, uninstallEdit } from "./setup";

/** Of the usual 5 s, this makes room for `TURN_CHECK_SECONDS`. */
const END_OF_TURN_FACTOR = 14;

interface HookClient extends Omit<HookProbe, "paths"> {
  name: string;
  hooksFile(scope: Scope): string;
  /** Shell text that gives the project's root when the client runs the hook. */
  projectWord: string;
  /** By event. Undefined matches all. */
  matchers: Record<string, string | undefined>;
  /** The event at the end of a turn, which may take longer than the others. */
  endOfTurn: string;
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
  const entriesFor = (command: string): Hooks =>
    Object.fromEntries(
      Object.entries({ ...client.matchers, [client.endOfTurn]: undefined }).map(([event, matcher]) => {
        const limit = event === client.endOfTurn ? timeout * END_OF_TURN_FACTOR : timeout;
        const hooks = [{ type: "command", command, timeout: limit }];
        return [event, [matcher ? { matcher, hooks } : { hooks }]];
      }),
    );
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
