// Editors that have no hook for ast-lens, and get its MCP server instead.
import { homedir } from "node:os";
import { join } from "node:path";
import { Failure } from "../base/errors";
import { packageRoot } from "../base/folders";
import { projectRoot } from "../base/project";
import type { AgentInstaller, AgentRequest, Scope } from "./agents";
import { packageInProject } from "./client-parts";
import { inserted, isObject, parseSettings, removed } from "./json-edits";
import { installEdit, uninstallEdit } from "./setup";

const NAME = "ast-lens";
const BIN = "bin/ast-lens";

interface McpClient {
  title: string;
  program: string;
  /** The key that holds the servers. */
  key: string;
  /** Relative to the project's root. */
  projectFile: string;
  userFile(): string;
}

function serverFor(request: AgentRequest): { type: string; command: string; args: string[] } {
  const inProject = packageInProject(request);
  const command = inProject ? `\${workspaceFolder}/${inProject}/${BIN}` : join(packageRoot, BIN);
  return { type: "stdio", command, args: ["mcp"] };
}

function mcpInstaller({ title, program, key, projectFile, userFile }: McpClient): AgentInstaller {
  const fileOf = ({ cwd, isForUser }: Scope): string =>
    isForUser ? userFile() : join(projectRoot(cwd), projectFile);

  function serversIn(text: string, path: string): Record<string, { command?: unknown }> | undefined {
    const servers = parseSettings(text, path)[key];
    if (servers !== undefined && !isObject(servers))
      throw new Failure(`${path}: expected "${key}" to be an object; correct the file`);
    return servers as Record<string, object> | undefined;
  }
  const isOurs = (server: { command?: unknown } | undefined): boolean =>
    String(server?.command).endsWith(`/${BIN}`);

  return {
    program,
    async install(request) {
      if (request.compressOutput || request.mode === "prepend")
        throw new Failure(`${title} gets the MCP server and no hook; leave out --mode and --compress-output`);
      const path = fileOf(request);
      const wanted = serverFor(request);
      const add = (text: string): string => {
        const servers = serversIn(text, path);
        if (!servers) return inserted(text.trim() ? text : "{}\n", [key], { [NAME]: wanted });
        const present = servers[NAME];
        if (!present) return inserted(text, [key, NAME], wanted);
        // An entry that the user wrote stays as it is, and so does all but the command of ours.
        return isOurs(present) && present.command !== wanted.command
          ? inserted(text, [key, NAME, "command"], wanted.command)
          : text;
      };
      return {
        edits: [installEdit(path, program, add)],
        links: [],
        notes: [`${title} asks before it starts a new MCP server; enable ${NAME} in its list of servers`],
      };
    },
    async uninstall(request) {
      const path = fileOf(request);
      const remove = (text: string): string => {
        const servers = serversIn(text, path) ?? {};
        return isOurs(servers[NAME]) ? removed(text, [key, NAME]) : text;
      };
      return { edits: [uninstallEdit(path, program, remove)], links: [], notes: [] };
    },
  };
}

export const cursor: AgentInstaller = mcpInstaller({
  title: "Cursor",
  program: "cursor",
  key: "mcpServers",
  projectFile: ".cursor/mcp.json",
  userFile: () => join(homedir(), ".cursor/mcp.json"),
});

export const copilot: AgentInstaller = mcpInstaller({
  title: "VS Code",
  program: "code",
  key: "servers",
  projectFile: ".vscode/mcp.json",
  userFile() {
    const settings =
      process.platform === "darwin"
        ? join(homedir(), "Library/Application Support")
        : process.env.XDG_CONFIG_HOME || join(homedir(), ".config");
    return join(settings, "Code/User/mcp.json");
  },
});
