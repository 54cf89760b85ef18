// A symlink gives a file a second path. The compiler reads it by that path, and must see the change there too.
import { lstatSync } from "node:fs";
import { posix } from "node:path";
import type { Context } from "../../../base/context";
import { attempt } from "../../../base/errors";
import { isUnder, relativeWithin, resolveLinks } from "../../../base/project";
import { gitEntries } from "../../../base/project-files";
import type { Workspace } from "../../../base/workspace";

export class LinkedPaths {
  /** Each link with its target, both inside the project. */
  constructor(private readonly links: [link: string, target: string][]) {}

  /** `paths` and their other paths. */
  expand(paths: string[]): string[] {
    const others = this.links.flatMap(([link, target]) =>
      paths
        .filter((path) => isUnder(target, path))
        .map((path) => posix.join(link, posix.relative(target, path))),
    );
    return [...new Set([...paths, ...others])];
  }

  realPath(path: string): string {
    const [link, target] = this.links.find(([each]) => isUnder(each, path)) ?? [];
    return link && target ? posix.join(target, posix.relative(link, path)) : path;
  }

  /** The workspace with its changes made under every path. It is only for the compiler, and is never written. */
  mirror(workspace: Workspace): Workspace {
    const others = this.expand(workspace.changed).slice(workspace.changed.length);
    return workspace.withStates(others.map((path) => [path, workspace.state(this.realPath(path))]));
  }
}

async function findLinks(workspace: Workspace): Promise<LinkedPaths> {
  const { root } = workspace;
  const [entries = [], files] = await Promise.all([gitEntries(root), workspace.original.files()]);
  const regular = new Set(files);
  return new LinkedPaths(
    entries.flatMap((path): [string, string][] => {
      const absolute = workspace.absolute(path);
      if (regular.has(path) || !attempt(() => lstatSync(absolute).isSymbolicLink())) return [];
      const target = attempt(() => relativeWithin(root, resolveLinks(absolute)));
      return target && !isUnder(target, path) ? [[path, target]] : [];
    }),
  );
}

export async function linkedPathsOf({ workspace, session }: Context): Promise<LinkedPaths> {
  const start = async () => ({ paths: await findLinks(workspace), close() {} });
  return (await session.resource(`typescript-links ${workspace.root}`, start)).paths;
}
