import { realpathSync } from "node:fs";
import { dirname } from "node:path";
import { attempt } from "../base/errors";
import type { TurnCheck } from "../base/hook-modes";
import { claude } from "./claude";
import { codex } from "./codex";
import { gemini } from "./gemini";
import { copilot, cursor } from "./mcp-client";
import { opencode } from "./opencode";
import { pi } from "./pi";
import type { LinkEdit, Setup } from "./setup";

export interface AgentRequest {
  cwd: string;
  /** For all of the user's projects, not only this one. */
  isForUser: boolean;
  mode: "replace" | "prepend";
  /** The hook also shortens the results of shell commands. */
  compressOutput?: boolean;
  /** Which checkers judge each turn's edits. By default `safe`. */
  turnCheck?: TurnCheck;
  /** Lets ops and `run` write their few folders from within the client's sandbox. */
  sandboxWrites?: boolean;
}

export type Scope = Pick<AgentRequest, "cwd" | "isForUser">;

/** What doctor needs to test a client's hook. */
export interface HookProbe {
  /** The files that may name our hook. */
  paths(scope: Scope): string[];
  /** Shell commands that run the hook as this file does. Without it, the file has JSON hook entries. */
  commandsIn?(text: string, path: string): string[];
  /** The variable in which the client names the project's root. */
  projectVariable?: string;
  /** The events of one whole read of this file. */
  eventsOfRead(sample: { cwd: string; path: string; content: string }): object[];
  /** The event after a command that printed `output` and succeeded. It may write files in `cwd`. */
  eventOfShell(sample: { cwd: string; command: string; output: string }): object;
  /** Why the client will not run the hook in this file yet, as a clause after what works, and what to do. */
  obstacle?(path: string): { detail: string; fix: string } | undefined;
}

export interface AgentInstaller {
  /** Unset for a client without a hook. */
  probe?: HookProbe;
  /** No hook of the client can send an agent back at the end of its turn. */
  lacksEndOfTurn?: boolean;
  /** The client's command, if that is not its name. */
  program?: string;
  install(request: AgentRequest): Promise<Setup>;
  uninstall(request: AgentRequest): Promise<Setup>;
}

export const agentInstallers: Record<string, AgentInstaller> = {
  claude,
  codex,
  gemini,
  opencode,
  pi,
  cursor,
  copilot,
};

const realFolderOf = ({ path }: LinkEdit): string | undefined => attempt(() => realpathSync(dirname(path)));

/** Where symlinks make one skills folder serve several clients, its links go with the last of them. */
export async function uninstallAgent(name: string, request: AgentRequest): Promise<Setup> {
  const setup = await (agentInstallers[name] as AgentInstaller).uninstall(request);
  const inUse = new Set<string | undefined>();
  for (const [otherName, other] of Object.entries(agentInstallers)) {
    const theirs = otherName === name ? undefined : await other.uninstall(request).catch(() => undefined);
    if (theirs?.edits.some(({ before, after }) => before !== after))
      for (const link of theirs.links) inUse.add(realFolderOf(link));
  }
  return { ...setup, links: setup.links.filter((link) => !inUse.has(realFolderOf(link))) };
}
