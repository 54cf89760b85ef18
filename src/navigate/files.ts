// The files that `grep` and `files` see.
import { accessSync, constants, statSync } from "node:fs";
import { join } from "node:path";
import { attempt, Failure } from "../base/errors";
import { folderHolding } from "../base/project";
import { listFiles } from "../base/project-files";
import { filterByGlob } from "../base/time-limit";

/** Where to look. `inside` is a file or a folder, relative to the real path `root`. */
export interface Place {
  root: string;
  inside: string;
  /** A root-relative path as the user would type it. */
  shown(path: string): string;
}

export const isFolder = ({ root, inside }: Place): boolean => statSync(join(root, inside)).isDirectory();
const prefixOf = ({ inside }: Place): string => (inside === "." ? "" : `${inside}/`);

async function filesIn(place: Place): Promise<string[]> {
  const { root, inside, shown } = place;
  if (!attempt(() => accessSync(join(root, inside), constants.R_OK) ?? true))
    throw new Failure(`${shown(inside)}: permission denied; check its mode`);
  if (!isFolder(place)) return [inside];
  const prefix = prefixOf(place);
  // Outside a repository, only a listing from the root obeys the root's ignore file.
  if (prefix && !folderHolding(root, [".git"])) {
    const listed = (await listFiles(root)).filter((path) => path.startsWith(prefix));
    if (listed.length) return listed;
  }
  return (await listFiles(join(root, inside))).map((path) => prefix + path);
}

/** Root-relative and sorted. Globs only narrow the list, so none brings back an ignored file. */
export async function filesAt(place: Place, globs: string[]): Promise<string[]> {
  if (!globs.length) return filesIn(place);
  // The globs compile while the files are listed.
  const [paths, passes] = await Promise.all([
    filesIn(place),
    import("./files-glob").then(({ globFilter }) => globFilter(globs)),
  ]);
  const { length } = prefixOf(place);
  const typed = place.shown(place.inside);
  if (!isFolder(place)) return filterByGlob(paths, () => passes([typed]));
  // A glob may start at the current folder or at the one that is searched.
  return filterByGlob(paths, (path) =>
    passes([path.slice(length), ...(typed ? [`${typed}/${path.slice(length)}`] : [])]),
  );
}
