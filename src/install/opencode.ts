// OpenCode: a file in its plugins folder, and links to the skills.
import { homedir } from "node:os";
import { join } from "node:path";
import { projectRoot } from "../base/project";
import type { AgentInstaller, Scope } from "./agents";
import { skillLinks, skillUnlinks } from "./client-parts";
import { pluginCommands, pluginInstall, pluginRemoval } from "./plugin-file";

const folderOf = ({ cwd, isForUser }: Scope): string =>
  isForUser
    ? join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "opencode")
    : join(projectRoot(cwd), ".opencode");

const opencodePlugin = (request: Scope): string => join(folderOf(request), "plugins", "ast-lens.js");

const STAND_IN = `await (await astLens(event))["tool.execute.after"]?.(event, event);
console.log(event.output);`;

export const opencode: AgentInstaller = {
  lacksEndOfTurn: true,
  probe: {
    paths: (scope) => [opencodePlugin(scope)],
    commandsIn: pluginCommands(STAND_IN),
    eventsOfRead({ cwd, path, content }) {
      const numbered = content
        .trimEnd()
        .split("\n")
        .map((line, index) => `${index + 1}: ${line}\n`);
      const output = `<path>${path}</path>\n<type>file</type>\n<content>\n${numbered.join("")}\n(End of file)\n</content>`;
      return [{ directory: cwd, sessionID: "doctor", tool: "read", args: { filePath: path }, output }];
    },
    eventOfShell: ({ cwd, command, output }) => ({
      directory: cwd,
      tool: "bash",
      args: { command },
      output,
      metadata: { exit: 0 },
    }),
  },
  install: async (request) => ({
    edits: [pluginInstall(opencodePlugin(request), "opencode", request)],
    links: skillLinks(join(folderOf(request), "skills"), request),
    notes: ["restart OpenCode to load the plugin; ast-lens doctor tests it"],
  }),
  uninstall: async (request) => ({
    edits: [pluginRemoval(opencodePlugin(request), "opencode")],
    links: skillUnlinks(join(folderOf(request), "skills")),
    notes: [],
  }),
};
