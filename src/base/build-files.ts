// Files that are not the user's, but that a build may read. For languages whose build cannot be asked.
import { readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "./errors";
import { relativeWithin } from "./project";
import { DEPENDENCY_FOLDERS, FOREIGN_MARKERS, gitEntries } from "./project-files";

/** Root-relative. Installed dependencies, virtual environments, build caches and other checkouts are in none. */
export interface BuildFiles {
  /** Generated code, but also stale build output. */
  ignored: string[];
  submodules: string[];
  /** Symlinks to files, and the files behind a symlink to a folder. The target may lie inside the project. */
  linked: string[];
}

export async function listBuildFiles(root: string, ownFiles: string[]): Promise<BuildFiles> {
  const own = new Set(ownFiles);
  const entries = await gitEntries(root);
  const listed = new Set(entries);
  const found: BuildFiles = { ignored: [], submodules: [], linked: [] };

  const visit = (folder: string, outer: keyof BuildFiles): void => {
    const children = attempt(() => readdirSync(join(root, folder), { withFileTypes: true })) ?? [];
    const kind = outer === "ignored" && listed.has(folder) ? "submodules" : outer;
    const isForeign = children.some(({ name }) => FOREIGN_MARKERS.includes(name));
    if (isForeign && folder !== "." && !listed.has(folder)) return;
    for (const child of children) {
      const path = join(folder, child.name);
      if (child.name === ".git" || DEPENDENCY_FOLDERS.includes(child.name) || own.has(path)) continue;
      if (child.isDirectory()) visit(path, kind);
      else if (child.isFile()) found[kind].push(path);
      // An ignored link leads to a build's output.
      else if (child.isSymbolicLink() && kind === "ignored" && (!entries || listed.has(path))) follow(path);
    }
  };
  const follow = (link: string): void => {
    const target = attempt(() => realpathSync.native(join(root, link)));
    if (!target || relativeWithin(target, join(root, link))) return;
    if (statSync(target).isDirectory()) visit(link, "linked");
    else found.linked.push(link);
  };
  visit(".", "ignored");
  return found;
}
