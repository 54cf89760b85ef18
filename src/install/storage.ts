// Deletes what ast-lens stored. It goes by name, because the variables may point at a folder that holds more.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { cacheFolder, stateFolder } from "../base/folders";

const CACHES = ["answers", "trees", "python", "rust", "builds", "configured", "clangd", "checks", "measured"];
/** Checkpoints, tasks and models are the user's to delete. `worktrees` may hold the journal of an unfinished write. */
const STATE = [
  "conversations",
  "calls",
  "turns",
  "events.jsonl",
  "events.jsonl.1",
  "inputs",
  "history",
  "backups",
  "ask",
  "logs",
];

function clear(folder: string, names: string[]): string {
  for (const name of names) rmSync(join(folder, name), { recursive: true, force: true });
  return folder;
}

export const clearCache = (): string => clear(cacheFolder(), CACHES);
export const clearState = (): string => clear(stateFolder(), STATE);
