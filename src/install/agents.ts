import { claude } from "./claude";
import type { Setup } from "./setup";

export interface AgentRequest {
  cwd: string;
  /** For all of the user's projects, not only this one. */
  isForUser: boolean;
  mode: "replace" | "prepend";
}

export interface AgentInstaller {
  install(request: AgentRequest): Promise<Setup>;
  uninstall(request: AgentRequest): Promise<Setup>;
}

export const agentInstallers: Record<string, AgentInstaller> = { claude };
