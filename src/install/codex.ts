// Codex: entries in its hooks.json, and links to the skills. Trusting the hooks is left to the user.
import { readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { attempt } from "../base/errors";
import { projectRoot } from "../base/project";
import { literal } from "../base/shell-words";
import { allowWrites, withdrawWrites } from "./codex-sandbox";
import { type HookInstaller, installerOf } from "./hook-client";

const TRUST = "start Codex, open /hooks and trust the ast-lens hooks";
export const TRUST_NOTE = `Codex skips a new or changed hook until you trust it: ${TRUST}`;
const TOOLS = "^(Bash|apply_patch)$";

const userFolder = (): string => process.env.CODEX_HOME || join(homedir(), ".codex");

const userConfig = (): string => join(userFolder(), "config.toml");

/** Codex keys its record by file and event. Whether the recorded hash is still the hook's, only Codex knows. */
const wasReviewed = (path: string): boolean =>
  attempt(() => readFileSync(userConfig(), "utf8").includes(`${path}:post_tool_use:`)) ?? false;

const hooks: HookInstaller = installerOf({
  name: "codex",
  hooksFile: ({ cwd, isForUser }) =>
    join(isForUser ? userFolder() : join(projectRoot(cwd), ".codex"), "hooks.json"),
  // Codex runs a hook in the folder where it was started.
  projectWord: '"$(git rev-parse --show-toplevel 2>/dev/null || pwd)"',
  matchers: { PreToolUse: TOOLS, PostToolUse: TOOLS, SessionStart: undefined, UserPromptSubmit: undefined },
  endOfTurn: "Stop",
  afterTool: "PostToolUse",
  shellTool: "Bash",
  timeout: 5,
  notes: [TRUST_NOTE],
  obstacle: (path) =>
    wasReviewed(path) ? undefined : { detail: "but Codex skips it until you trust it", fix: TRUST },
  eventsOfRead: ({ cwd, path, content }) => [
    {
      hook_event_name: "PostToolUse",
      session_id: "doctor",
      cwd,
      tool_name: "Bash",
      tool_use_id: "doctor",
      tool_input: { command: `cat ${literal(path)}` },
      tool_response: content,
    },
  ],
  eventOfShell({ cwd, command, output }) {
    const transcript = join(cwd, "transcript.jsonl");
    const entries = [
      { type: "function_call", call_id: "doctor" },
      { item: { id: "doctor", exit_code: 0, aggregated_output: output } },
    ];
    writeFileSync(transcript, entries.map((payload) => JSON.stringify({ payload })).join("\n"));
    return {
      cwd,
      transcript_path: transcript,
      tool_use_id: "doctor",
      tool_input: { command },
      tool_response: output,
    };
  },
});

export const codex: HookInstaller = {
  ...hooks,
  async install(request) {
    const setup = await hooks.install(request);
    if (!request.sandboxWrites) {
      const offer =
        "in Codex's default sandbox, ops and run need a few more writable folders; --sandbox-writes adds them";
      return { ...setup, notes: [...setup.notes, offer] };
    }
    const { edits, finish } = allowWrites(userConfig(), request.cwd);
    return { ...setup, edits: [...setup.edits, ...edits], finish };
  },
  async uninstall(request) {
    const setup = await hooks.uninstall(request);
    const edits = withdrawWrites(userConfig(), request.isForUser ? undefined : request.cwd);
    return { ...setup, edits: [...setup.edits, ...edits] };
  },
};
