// Claude Code without the plugin: hook entries in its settings, and links to the skills.
import { tmpdir } from "node:os";
import { join } from "node:path";
import { claudeUserFolder } from "../agents/claude-hooks";
import { Exit, Failure } from "../base/errors";
import { findTools, run } from "../base/processes";
import { projectRoot } from "../base/project";
import type { AgentInstaller, Scope } from "./agents";
import { hookCommand, shellEntries, skillLinks, skillUnlinks } from "./client-parts";
import { hooksRunning, withOurHooks, withoutOurHooks } from "./hook-entries";
import { installEdit, uninstallEdit } from "./setup";

/** The first version whose hooks can replace a tool's result. */
const FIRST_TO_REPLACE = "2.1.121";

function claudeFolder({ cwd, isForUser }: Scope): string {
  return isForUser ? claudeUserFolder() : join(projectRoot(cwd), ".claude");
}

/** Undefined if the client on PATH can replace a result, or there is none. */
export async function clientTooOld(): Promise<string | undefined> {
  const [client] = findTools("claude");
  const version =
    client && /\d+\.\d+\.\d+/.exec((await run(client, ["--version"], { cwd: tmpdir() })).stdout)?.[0];
  if (!version || version.localeCompare(FIRST_TO_REPLACE, "en", { numeric: true }) >= 0) return undefined;
  return `Claude Code ${version} is too old to replace a Read's result (that takes ${FIRST_TO_REPLACE})`;
}

const settingsFiles = (scope: Scope): string[] =>
  ["settings.json", "settings.local.json"].map((name) => join(claudeFolder(scope), name));

export const claude: AgentInstaller = {
  probe: {
    paths: settingsFiles,
    projectVariable: "CLAUDE_PROJECT_DIR",
    eventsOfRead: ({ cwd, path, content }) =>
      ["PreToolUse", "PostToolUse"].map((name) => ({
        hook_event_name: name,
        session_id: "doctor",
        cwd,
        tool_name: "Read",
        tool_use_id: "doctor",
        tool_input: { file_path: path },
        tool_response: {
          type: "text",
          file: { content, startLine: 1, numLines: content.split("\n").length },
        },
      })),
    eventOfShell: ({ cwd, command, output }) => ({
      cwd,
      tool_input: { command },
      tool_response: { stdout: output },
    }),
  },

  async install(request) {
    const problem = (request.mode === "replace" || request.compressOutput) && (await clientTooOld());
    if (problem)
      throw new Failure(
        `${problem}; upgrade it, or ${request.compressOutput ? "leave out --compress-output and " : ""}add --mode prepend, which adds the outline beside the text`,
        Exit.missingTool,
      );
    const folder = claudeFolder(request);
    const settings = join(folder, "settings.json");
    const projectWord = '"$CLAUDE_PROJECT_DIR"';
    const hooks = hooksRunning(hookCommand(request, projectWord));
    hooks.PostToolUse?.push(
      ...shellEntries(request, { name: "claude", projectWord, shellTool: "Bash", timeout: 5 }),
    );
    return {
      edits: [installEdit(settings, "claude", (text) => withOurHooks(text, settings, hooks))],
      links: skillLinks(join(folder, "skills"), request),
      notes: ["restart Claude Code to load the hook; ast-lens doctor tests it"],
    };
  },

  async uninstall(request) {
    const folder = claudeFolder(request);
    return {
      edits: settingsFiles(request).map((path) =>
        uninstallEdit(path, "claude", (text) => withoutOurHooks(text, path)),
      ),
      links: skillUnlinks(join(folder, "skills")),
      notes: [],
    };
  },
};
