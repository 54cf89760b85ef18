// The files that `grep` and `files` see.
import { statSync } from "node:fs";
import { join } from "node:path";
import { folderHolding } from "../base/project";

/** Where to look. `inside` is a file or a folder, relative to the real path `root`. */
export interface Place {
  root: string;
  inside: string;
  /** A root-relative path as the user would type it. */
  shown(path: string): string;
}

export const isFolder = ({ root, inside }: Place): boolean => statSync(join(root, inside)).isDirectory();
export const prefixOf = ({ inside }: Place): string => (inside === "." ? "" : `${inside}/`);

async function filesIn(place: Place): Promise<string[]> {
  if (!isFolder(place)) return [place.inside];
  const { listTree } = await import("./tree-index");
  const prefix = prefixOf(place);
  // Outside a repository, only a listing from the root obeys the root's ignore file.
  if (prefix && !folderHolding(place.root, [".git"])) {
    const listed = (await listTree(place.root)).filter((path) => path.startsWith(prefix));
    if (listed.length) return listed;
  }
  return (await listTree(join(place.root, place.inside))).map((path) => prefix + path);
}

/** Root-relative and sorted. Globs only narrow the list: ripgrep's own would bring back ignored files. */
export async function filesAt(place: Place, globs: string[]): Promise<string[]> {
  const paths = await filesIn(place);
  if (!globs.length) return paths;
  const passes = (await import("./files-glob")).globFilter(globs);
  const { length } = prefixOf(place);
  return paths.filter((path) => passes([place.shown(path), path.slice(length) || path]));
}
