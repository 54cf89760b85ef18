// Gemini CLI: hook entries in its settings, and links to the skills.
import { homedir } from "node:os";
import { join } from "node:path";
import { projectRoot } from "../base/project";
import { type HookInstaller, installerOf } from "./hook-client";

export const gemini: HookInstaller = installerOf({
  name: "gemini",
  hooksFile: ({ cwd, isForUser }) =>
    join(isForUser ? process.env.GEMINI_CLI_HOME || homedir() : projectRoot(cwd), ".gemini", "settings.json"),
  // No quotes: the client puts the path in the variable's place, already quoted.
  projectWord: "$GEMINI_PROJECT_DIR",
  projectVariable: "GEMINI_PROJECT_DIR",
  matchers: {
    BeforeTool: "^write_file$",
    AfterTool: "^(read_file|write_file)$",
    SessionStart: undefined,
    BeforeAgent: undefined,
  },
  endOfTurn: "AfterAgent",
  afterTool: "AfterTool",
  shellTool: "run_shell_command",
  timeout: 5000,
  notes: [
    "restart Gemini CLI to load the hook, which it runs only in folders that you trust; ast-lens doctor tests it",
  ],
  eventsOfRead: ({ cwd, path, content }) => [
    {
      hook_event_name: "AfterTool",
      session_id: "doctor",
      cwd,
      tool_name: "read_file",
      tool_input: { file_path: path },
      tool_response: { llmContent: content },
    },
  ],
  eventOfShell: ({ cwd, command, output }) => ({
    cwd,
    tool_input: { command },
    tool_response: {
      llmContent: `<untrusted_context>\nOutput: ${output}\nProcess Group PGID: 1\n</untrusted_context>`,
    },
  }),
});
