import type { Command } from "./command";

/** Loaded on demand, so that a command pays for no other. */
export const commands: Record<string, () => Promise<Command<never>>> = {
  outline: async () => (await import("./outline")).outline,
  stats: async () => (await import("./stats")).stats,
};
