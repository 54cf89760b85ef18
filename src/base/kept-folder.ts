// Folders in the cache, for tools that keep files of their own.
import { readdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "./errors";
import { cacheFolder, makePrivateFolder } from "./folders";
import { remembered } from "./maps";
import { makeScratchFolder } from "./scratch";

/** For a cache that cannot be written, as in a sandbox. */
const temporary = new Map<string, string>();

/** Of the folders in `group`, only the `count` that were asked for last are kept. */
export function keptFolder(group: string, name: string, count: number): string {
  const parent = join(cacheFolder(), group);
  const folder = join(parent, name);
  const isUsable = attempt(() => {
    utimesSync(makePrivateFolder(folder), new Date(), new Date());
    return true;
  });
  if (!isUsable) return remembered(temporary, folder, () => makeScratchFolder(group).path);
  const usedAt = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const all = readdirSync(parent).map((each) => join(parent, each));
  for (const old of all.sort((a, b) => usedAt(b) - usedAt(a)).slice(count))
    rmSync(old, { recursive: true, force: true });
  return folder;
}
