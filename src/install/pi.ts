// Pi: a file in its extensions folder. The extension itself offers the skills.
import { homedir } from "node:os";
import { join } from "node:path";
import { projectRoot } from "../base/project";
import type { AgentInstaller, Scope } from "./agents";
import { pluginCommands, pluginInstall, pluginRemoval } from "./plugin-file";

const userFolder = (): string =>
  (process.env.PI_CODING_AGENT_DIR || "~/.pi/agent").replace(/^~(?=\/|$)/, homedir);

const piExtension = ({ cwd, isForUser }: Scope): string =>
  join(isForUser ? userFolder() : join(projectRoot(cwd), ".pi"), "extensions", "ast-lens.js");

const STAND_IN = `const handlers = {};
await astLens({ on: (type, handler) => (handlers[type] = handler) });
const context = { cwd: event.cwd, sessionManager: { getSessionId: () => "doctor" } };
console.log((await handlers.tool_result?.(event, context))?.content[0].text);`;

export const pi: AgentInstaller = {
  probe: {
    paths: (scope) => [piExtension(scope)],
    commandsIn: pluginCommands(STAND_IN),
    eventsOfRead: ({ cwd, path, content }) => [
      { type: "tool_result", cwd, toolName: "read", input: { path }, content: [{ text: content }] },
    ],
    eventOfShell: ({ cwd, command, output }) => ({
      cwd,
      toolName: "bash",
      input: { command },
      content: [{ text: output }],
    }),
  },
  install: async (request) => ({
    edits: [pluginInstall(piExtension(request), "pi", request)],
    links: [],
    notes: [
      "run /reload in Pi to load the extension; ast-lens doctor tests it",
      ...(request.isForUser
        ? []
        : [
            "Pi loads it only when started in the project's root, and once you trust the project; --user needs neither",
          ]),
    ],
  }),
  uninstall: async (request) => ({
    edits: [pluginRemoval(piExtension(request), "pi")],
    links: [],
    notes: [],
  }),
};
