import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";

/** Both src/base/ and dist/js/ are two levels below it. */
export const packageRoot: string = join(__dirname, "..", "..");

export function packageVersion(): string {
  return JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8")).version;
}

function userFolder(xdgVariable: string, onLinux: string, onMac: string): string {
  const { env, platform } = process;
  const xdg = env[xdgVariable];
  if (xdg) return join(xdg, "ast-lens");
  const home = env.HOME || process.getBuiltinModule("node:os").userInfo().homedir;
  return join(home, platform === "darwin" ? onMac : onLinux, "ast-lens");
}

export function cacheFolder(): string {
  const chosen = process.env.AST_LENS_CACHE_DIR;
  return chosen ? resolve(chosen) : userFolder("XDG_CACHE_HOME", ".cache", "Library/Caches");
}

export function stateFolder(): string {
  const chosen = process.env.AST_LENS_STATE_DIR;
  return chosen
    ? resolve(chosen)
    : userFolder("XDG_STATE_HOME", ".local/state", "Library/Application Support");
}

/** The user's own settings. No project can write there. */
export const configFolder = (): string => userFolder("XDG_CONFIG_HOME", ".config", ".config");

export function makePrivateFolder(path: string): string {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  return path;
}

const DISK_BLOCK = 4096;

/** Deletes the files of `folder` that were written longest ago, until the rest fit in `maxBytes`. */
export function evictOldest(folder: string, maxBytes: number): void {
  const files = readdirSync(folder).flatMap((name) => {
    const path = join(folder, name);
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() ? [{ path, stats }] : [];
  });
  let used = 0;
  for (const { path, stats } of files.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)) {
    used += Math.max(stats.size, DISK_BLOCK);
    if (used > maxBytes) rmSync(path, { force: true });
  }
}

/** Call it on each write. Listing the folder every time would cost more than the write. */
export function evictSometimes(folder: string, maxBytes: number): void {
  if (Math.random() < 1 / 64) evictOldest(folder, maxBytes);
}
