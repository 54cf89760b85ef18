// Folders in the cache, for tools that keep files of their own.
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { trimCache } from "./cache-bound";
import { attempt } from "./errors";
import { cacheFolder, makePrivateFolder } from "./folders";
import { remembered } from "./maps";
import { makeScratchFolder } from "./scratch";

/** For a cache that cannot be written, as in a sandbox. */
const temporary = new Map<string, string>();

/** It stays for as long as the cache has room. */
export async function keptFolder(group: "clangd" | "configured", name: string): Promise<string> {
  const folder = join(cacheFolder(), group, name);
  const isUsable = attempt(() => {
    utimesSync(makePrivateFolder(folder), new Date(), new Date());
    return true;
  });
  if (!isUsable) return remembered(temporary, folder, () => makeScratchFolder(group).path);
  await trimCache();
  return folder;
}
