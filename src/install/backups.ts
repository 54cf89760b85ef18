// Copies of configs as they were before each edit, in the state folder.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { attempt } from "../base/errors";
import { evictOldest, makePrivateFolder, stateFolder } from "../base/folders";
import { sha256 } from "../plan/token";
import type { ConfigEdit } from "./setup";

const MAX_BACKUP_BYTES = 32 * 1024 * 1024;
/** Marks that there was no file. */
const ABSENT = ".absent";

const backupFolder = (): string => join(stateFolder(), "backups");

/** A backup's name says which edit it came before, so that an uninstall can find it. */
const prefixOf = (path: string, name: string | undefined, after: string | undefined): string =>
  sha256(JSON.stringify([path, name, after])).slice(0, 16);

/** Gives the copy's path, if there was a file to copy. */
export function backUp({ path, before, after, installs }: ConfigEdit): string | undefined {
  const folder = makePrivateFolder(backupFolder());
  evictOldest(folder, MAX_BACKUP_BYTES);
  const copy = join(folder, `${prefixOf(path, installs, after)}-${Date.now()}-${basename(path)}`);
  writeFileSync(before === undefined ? copy + ABSENT : copy, before ?? "", { mode: 0o600 });
  return before === undefined ? undefined : copy;
}

/** What `path` held before `name` was first installed, if installs alone have led from that to `current`. */
export function textBeforeInstall(
  path: string,
  name: string,
  current: string,
  entries: string[] = attempt(() => readdirSync(backupFolder())) ?? [],
): { text: string | undefined } | undefined {
  const prefix = prefixOf(path, name, current);
  const latest = entries
    .filter((entry) => entry.startsWith(prefix))
    .sort()
    .at(-1);
  if (!latest) return undefined;
  if (latest.endsWith(ABSENT)) return { text: undefined };
  const text = readFileSync(join(backupFolder(), latest), "utf8");
  // That may be what an install with other flags left.
  const timeOf = (entry: string): number => Number(entry.split("-")[1]);
  const earlier = entries.filter((entry) => entry !== latest && timeOf(entry) <= timeOf(latest));
  return textBeforeInstall(path, name, text, earlier) ?? { text };
}
