// Which package manager installs a package, and where.
import { posix } from "node:path";
import { attempt } from "../../../base/errors";
import { foldersAbove } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";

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

const textOf = (workspace: Workspace, path: string): string => attempt(() => workspace.read(path)) ?? "";

/** The folder whose install covers the package in `folder`. A template or an example is in no workspace. */
export function installRootOf(workspace: Workspace, folder: string): string | undefined {
  const [lock] = lockFilesOf(workspace, posix.join(folder, "package.json"));
  if (!lock) return undefined;
  const top = posix.dirname(lock);
  // The old lock files of Yarn and Bun list no members.
  if (top === folder || /(yarn\.lock|\.lockb)$/.test(lock)) return top;
  const member = posix.relative(top, folder);
  const isListed = [`${member}:`, `${member}"`].some((form) => workspace.state(lock)?.bytes.includes(form));
  return isListed ? top : folder;
}

/** The version of TypeScript that pnpm's or Bun's lock file names. */
export function lockedTypeScript(workspace: Workspace, path: string): string | undefined {
  const [lock = ""] = lockFilesOf(workspace, path);
  return /[\s"]typescript@(\d[\d.]*)/.exec(textOf(workspace, lock))?.[1];
}

/** The step that installs the dependencies of the package in `folder`. */
export function installStep(workspace: Workspace, folder: string): string {
  const manifest = posix.join(folder, "package.json");
  const [lock = ""] = lockFilesOf(workspace, manifest);
  const named = foldersAbove(manifest).flatMap(
    (each) =>
      /"packageManager":\s*"(pnpm|yarn|bun|npm)@/.exec(textOf(workspace, `${each}/package.json`))?.[1] ?? [],
  );
  const manager = named[0] ?? MANAGERS[posix.basename(lock)] ?? "npm";
  const place = installRootOf(workspace, folder) ?? folder;
  if (workspace.exists(posix.join(place, ".pnp.cjs")))
    return "run yarn install with `nodeLinker: node-modules`, since the compiler cannot read Plug'n'Play";
  const flag = lock && place !== posix.dirname(lock) && manager === "pnpm" ? " --ignore-workspace" : "";
  return `run ${manager} install${flag}${place === "." ? "" : ` in ${place}`}`;
}
