// Finds the code that may import a removed file. It loads no compiler, since every removal asks.
import { posix } from "node:path";
import { attempt } from "../../../base/errors";
import { append, groupBy } from "../../../base/maps";
import type { Workspace } from "../../../base/workspace";
import { COMPONENT, SOURCE, stemOf } from "../file-names";

/** What an import of the file must spell. */
function nameOf(path: string): string {
  return posix.basename(SOURCE.test(path) ? stemOf(path).replace(/\/index$/, "") : path);
}

/** Each file of code that spells the name of some removed ones among `paths`, with those. */
export async function usersOfRemoved(workspace: Workspace, paths: string[]): Promise<Map<string, string[]>> {
  const users = new Map<string, string[]>();
  const removed = paths.filter((path) => !workspace.exists(path));
  const code = removed.length
    ? (await workspace.files()).filter((path) => SOURCE.test(path) || COMPONENT.test(path))
    : [];
  const byName = groupBy(removed, nameOf);
  for (const user of code) {
    const text = attempt(() => workspace.read(user)) ?? "";
    for (const [name, files] of byName)
      if (text.includes(`/${name}`) || text.includes(`${name}"`) || text.includes(`${name}'`))
        for (const file of files) append(users, user, file);
  }
  return users;
}

export async function assets(workspace: Workspace, paths: string[]): Promise<string[]> {
  return [...new Set([...(await usersOfRemoved(workspace, paths)).values()].flat())];
}
