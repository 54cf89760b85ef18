// `ast-lens op` as a user runs it.

import { AST_LENS } from "./paths";
import { type Command, tryRun } from "./process";
import type { Scratch } from "./scratch";

interface Plan {
  verdict?: { accepted: boolean; errors: { path: string; line: number; message: string }[] };
  warnings?: string[];
}

export interface OpResult {
  /** The gate rejects a change, the op itself refuses one, and anything else has failed. */
  outcome: "accepted" | "rejected" | "refused" | "failed";
  /** The gate's errors or the op's message, then the warnings. */
  notes: string[];
}

const TIMEOUT_MS = 300_000;

export function opCommand({ dir, env }: Scratch, args: string[], input?: string): Command {
  return { argv: [AST_LENS, "op", ...args, "--format", "json"], cwd: dir, env, input };
}

/** Runs an op's writing form in one call, without formatting. */
export function execute(place: Scratch, op: string, args: string[]): OpResult {
  const command = opCommand(place, [`${op}!`, ...args, "--now", "--no-format"]);
  const { status, stdout, stderr } = tryRun(command, TIMEOUT_MS);
  const { verdict, warnings = [] }: Plan = stdout.startsWith("{") ? JSON.parse(stdout) : {};
  const notes = [
    ...(verdict?.errors ?? []).map(({ path, line, message }) => `${path}:${line}: ${message}`),
    ...stderr.split("\n").filter(Boolean),
    ...warnings.map((warning) => `warning: ${warning}`),
  ];
  if (status === 0 && verdict?.accepted) return { outcome: "accepted", notes };
  if (status === 1) return { outcome: verdict ? "rejected" : "refused", notes };
  return { outcome: "failed", notes: [`exit ${status}`, ...notes] };
}
