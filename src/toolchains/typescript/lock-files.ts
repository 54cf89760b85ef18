// Which package manager installs a package, and where.
import { posix } from "node:path";
import { attempt } from "../../base/errors";
import { foldersAbove } from "../../base/project";
import type { Workspace } from "../../base/workspace";

const MANAGERS: Record<string, string> = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "package-lock.json": "npm",
  "npm-shrinkwrap.json": "npm",
};

/** The lock files in the nearest folder above `path` that has any. */
export function lockFilesOf(workspace: Workspace, path: string): string[] {
  for (const folder of foldersAbove(path)) {
    const candidates = Object.keys(MANAGERS).map((name) => posix.join(folder, name));
    const found = candidates.filter((each) => workspace.exists(each));
    if (found.length) return found;
  }
  return [];
}

/** The step that installs the dependencies of the package in `folder`. */
export function installStep(workspace: Workspace, folder: string): string {
  const textOf = (path: string): string => attempt(() => workspace.read(path)) ?? "";
  const manifest = posix.join(folder, "package.json");
  const [lock] = lockFilesOf(workspace, manifest);
  const named = foldersAbove(manifest).flatMap(
    (each) => /"packageManager":\s*"(pnpm|yarn|bun|npm)@/.exec(textOf(`${each}/package.json`))?.[1] ?? [],
  );
  const manager = named[0] ?? MANAGERS[posix.basename(lock ?? "")] ?? "npm";
  const top = lock ? posix.dirname(lock) : folder;
  // A template or an example is in no workspace. The old lock files of Yarn and Bun list no members.
  const isMember =
    !lock ||
    top === folder ||
    /(yarn\.lock|\.lockb)$/.test(lock) ||
    textOf(lock).includes(posix.relative(top, folder));
  const place = isMember ? top : folder;
  const flag = !isMember && manager === "pnpm" ? " --ignore-workspace" : "";
  return `run ${manager} install${flag}${place === "." ? "" : ` in ${place}`}`;
}
