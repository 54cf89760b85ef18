import type { Command, Group } from "./command";

/** Loaded on demand, so that a command pays for no other. */
export const commands: Record<string, () => Promise<Command<never> | Group>> = {
  outline: async () => (await import("./outline")).outline,
  op: async () => (await import("./op")).op,
  check: async () => (await import("./check")).check,
  stats: async () => (await import("./stats")).stats,
};
