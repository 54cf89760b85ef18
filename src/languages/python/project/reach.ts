// The files that a project's imports reach, beyond those that git lists.
import { realpathSync } from "node:fs";
import { posix } from "node:path";
import { attempt } from "../../../base/errors";
import { foldersAbove, isUnder, relativeWithin } from "../../../base/project";
import type { FileState, Workspace } from "../../../base/workspace";
import { importsOf } from "../check/import-graph";
import { isPackageInit, isSource, modulePath } from "../file-names";
import { type Layout, layoutOf } from "./layout";

/** Where packaging tools leave copies of the sources. */
const STALE_COPY = /(^|\/)(build\/(lib|bdist)[^/]*|dist|\.[^/]+)\//;

export interface Reach {
  /** It has each pending change under every path that leads to the file. */
  workspace: Workspace;
  /** Its sources are all that can be imported. */
  layout: Layout;
  /** Paths that lead through a link to a file of the project, which is checked under its own path. */
  aliases: Set<string>;
}

/** Those that lie in one of the project's packages, or in a top-level module that it imports. */
function importable(workspace: Workspace, { sources, roots }: Layout, ignored: string[]): string[] {
  const packages = new Set(sources.filter(isPackageInit).map(modulePath));
  const folders = new Set(sources.map((path) => posix.dirname(path)));
  let imported: Set<string> | undefined;
  const isImported = (path: string): boolean => {
    imported ??= new Set(sources.flatMap((source) => importsOf(source, workspace.read(source) ?? "")));
    const modules = [modulePath(path), ...foldersAbove(path)];
    // A script imports its neighbours by their bare names.
    const bases = [...roots, ...[posix.dirname(path)].filter((folder) => folders.has(folder))];
    return modules.some((module) =>
      [`/${module}`, ...bases.map((base) => posix.relative(base, module))].some((name) =>
        imported?.has(name),
      ),
    );
  };
  return ignored
    .filter((path) => !STALE_COPY.test(path))
    .filter((path) => foldersAbove(path).some((folder) => packages.has(folder)) || isImported(path));
}

/** The links on the way to `paths` whose targets lie in the project. */
function linksTo({ root }: Workspace, paths: string[]): [link: string, target: string][] {
  return [...new Set(paths.flatMap((path) => [path, ...foldersAbove(path)]))].flatMap((link) => {
    const real = attempt(() => realpathSync.native(posix.join(root, link)));
    const target = real && relativeWithin(root, real);
    return target && target !== link ? [[link, target] as [string, string]] : [];
  });
}

export async function reachOf(given: Workspace): Promise<Reach> {
  const [layout, { ignored, submodules, linked }] = await Promise.all([layoutOf(given), given.buildFiles()]);
  const links = linksTo(given, linked.filter(isSource));
  const mirrored = given.changed
    .filter(isSource)
    .flatMap((path) =>
      links
        .filter(([, target]) => isUnder(target, path))
        .map(([link, target]): [string, FileState | undefined] => [
          link + path.slice(target.length),
          given.state(path),
        ]),
    );
  const workspace = given.withStates(mirrored);
  const own = new Set(layout.sources);
  const aliases = new Set([
    ...links.filter(([, target]) => own.has(target)).map(([link]) => link),
    ...mirrored.map(([path]) => path),
  ]);
  const others = [
    ...importable(given, layout, ignored.filter(isSource)),
    ...submodules,
    ...linked,
    ...aliases,
  ];
  const sources = [
    ...new Set([...own, ...others.filter((path) => isSource(path) && workspace.exists(path))]),
  ];
  return { workspace, layout: { ...layout, sources }, aliases };
}
