import type { Command, Group } from "./command";

/** Loaded on demand, so that a command pays for no other. */
export const commands: Record<string, () => Promise<Command<never> | Group>> = {
  outline: async () => (await import("./outline")).outline,
  show: async () => (await import("./show")).show,
  guide: async () => (await import("./guide")).guide,
  search: async () => (await import("./search")).search,
  grep: async () => (await import("./grep")).grep,
  files: async () => (await import("./files")).files,
  diff: async () => (await import("./diff")).diff,
  inspect: async () => (await import("./inspect")).inspect,
  refs: async () => (await import("./graph")).refs,
  callers: async () => (await import("./graph")).callers,
  callees: async () => (await import("./graph")).callees,
  impact: async () => (await import("./graph")).impact,
  trace: async () => (await import("./graph")).trace,
  flow: async () => (await import("./graph")).flow,
  match: async () => (await import("./match")).match,
  op: async () => (await import("./op")).op,
  check: async () => (await import("./check")).check,
  ask: async () => (await import("./ask")).ask,
  install: async () => (await import("./install")).install,
  uninstall: async () => (await import("./install")).uninstall,
  doctor: async () => (await import("./doctor")).doctor,
  "fetch-model": async () => (await import("./search")).fetchModel,
  cache: async () => (await import("./cache")).cache,
  stats: async () => (await import("./stats")).stats,
};
