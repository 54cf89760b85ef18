// What a mirror holds. Build scripts write beside their sources, so packages are copied, ignored files
// included. Large data, and what lies outside every package, is only linked.
import { type Dirent, existsSync, readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { attempt } from "../../base/errors";
import { foldersAbove, relativeWithin } from "../../base/project";
import type { Workspace } from "../../base/workspace";

export type Entry = "folder" | { link: string } | { bytes(): Buffer | undefined; mode?: number };

const MAX_COPIED_ENTRIES = 2000;
const MAX_COPIED_BYTES = 1024 * 1024;
const CARGO_INPUT = /\.rs$|(^|\/)Cargo\.(toml|lock)$/;

const entriesOf = (folder: string): Dirent[] =>
  attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];

function isSmall(folder: string): boolean {
  const pending = [folder];
  let count = 0;
  for (let next = pending.pop(); next; next = pending.pop())
    for (const entry of entriesOf(next)) {
      if (++count > MAX_COPIED_ENTRIES) return false;
      if (entry.isDirectory()) pending.push(join(next, entry.name));
    }
  return true;
}

/** By root-relative path, each folder before what it holds. */
export async function mirrorEntries(
  workspace: Workspace,
  mirrorRoot: string,
  wasCopied: (path: string) => boolean,
): Promise<Map<string, Entry>> {
  const inputs = (await workspace.files()).filter((path) => CARGO_INPUT.test(path));
  const needed = new Set([...inputs, ...workspace.changed].flatMap(foldersAbove));
  const entries = new Map<string, Entry>();

  const visit = (folder: string, isInPackage: boolean): void => {
    const isPackage = isInPackage || workspace.exists(join(folder, "Cargo.toml"));
    for (const entry of entriesOf(workspace.absolute(folder))) {
      const path = join(folder, entry.name);
      const real = workspace.absolute(path);
      if (entry.name === ".git") continue;
      if (entry.isSymbolicLink() && entry.name !== "Cargo.lock") {
        const target = resolve(dirname(real), readlinkSync(real));
        const inside = relativeWithin(workspace.root, target);
        entries.set(path, { link: inside ? join(mirrorRoot, inside) : target });
      } else if (entry.isDirectory()) {
        if (!needed.has(path) && existsSync(join(real, "CACHEDIR.TAG"))) continue;
        const isCopied =
          needed.has(path) ||
          wasCopied(path) ||
          (isPackage && entry.name !== "node_modules" && isSmall(real));
        entries.set(path, isCopied ? "folder" : { link: real });
        if (isCopied) visit(path, isPackage);
      } else {
        const stats = attempt(() => statSync(real));
        if (!stats?.isFile()) continue;
        const isCopied = stats.size <= MAX_COPIED_BYTES || CARGO_INPUT.test(path) || wasCopied(path);
        const bytes = (): Buffer | undefined => attempt(() => readFileSync(real));
        entries.set(path, isCopied ? { bytes, mode: stats.mode } : { link: real });
      }
    }
  };
  visit(".", false);

  for (const path of workspace.changed) {
    const state = workspace.state(path);
    for (const folder of foldersAbove(path).slice(0, -1).reverse()) entries.set(folder, "folder");
    entries.set(path, { bytes: () => state?.bytes, mode: state?.mode });
  }
  return entries;
}
