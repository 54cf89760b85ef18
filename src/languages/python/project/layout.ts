// Where a project's modules are imported from.

import { readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { packageRoot } from "../../../base/folders";
import { remembered } from "../../../base/maps";
import { foldersAbove } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";
import { isPackageInit, isSource, modulePath } from "../file-names";
import { addedPaths, configuredPaths } from "./search-paths";
import { pyprojectIn, readTable, stringsIn, tableAt, valueAt } from "./settings-files";

export const basedpyrightFolder: string = join(packageRoot, "dist/engines/basedpyright");
export const typeshedFolder: string = join(basedpyrightFolder, "dist", "typeshed-fallback");
export const standardModules: ReadonlySet<string> = new Set(
  readdirSync(join(typeshedFolder, "stdlib")).map((name) => posix.basename(name, ".pyi")),
);

const MANIFEST = /(^|\/)(pyproject\.toml|setup\.py|setup\.cfg|\.?pytest\.(ini|toml)|pyrightconfig\.json)$/;
const HOLDS_NO_IMPORT_ROOT = /(^|\/)(src|tests?|testing|fixtures|testdata|docs?|_?vendor(ed)?)(\/|$)/;

export interface Layout {
  sources: string[];
  /** The folders that absolute imports start from, for each folder with a manifest, deepest first. */
  projects: Map<string, string[]>;
  /** All such folders. */
  roots: string[];
  /** Further folders, which are on the path only while tests or scripts run. */
  added: string[];
}

export async function sourcesContaining(workspace: Workspace, word: string): Promise<string[]> {
  return (await workspace.filesContaining(word)).filter(isSource);
}

/** The names that can be imported from `folders`. */
export function topLevelNames(sources: readonly string[], folders: readonly string[]): Set<string> {
  const roots = new Set(folders);
  const entries = sources.flatMap((path) => [path, ...foldersAbove(path)]);
  const inRoots = entries.filter((entry) => roots.has(posix.dirname(entry)));
  return new Set(inRoots.map((entry) => modulePath(posix.basename(entry))));
}

function declaredRoots(workspace: Workspace, folder: string): string[] {
  const tool = tableAt(pyprojectIn(workspace, folder), "tool");
  const pyright = readTable(workspace, posix.join(folder, "pyrightconfig.json"));
  return [
    valueAt(tool, "setuptools", "package-dir", ""),
    valueAt(tool, "setuptools", "packages", "find", "where"),
    Object.values(tableAt(tool, "poetry", "packages") ?? {}).map((entry) => valueAt(entry, "from")),
    valueAt(tool, "maturin", "python-source"),
    configuredPaths(workspace, folder),
    valueAt(pyright ?? tool?.basedpyright ?? tool?.pyright, "extraPaths"),
  ].flatMap(stringsIn);
}

/** Folders that no manifest names, such as lib/, but that hold a top-level package. */
function impliedRoots(sources: string[]): string[] {
  const packages = new Set(sources.filter(isPackageInit).map(modulePath));
  const outermost = [...packages].filter((path) => !foldersAbove(path).some((above) => packages.has(above)));
  return outermost.map((path) => posix.dirname(path)).filter((folder) => !HOLDS_NO_IMPORT_ROOT.test(folder));
}

const layouts = new WeakMap<Workspace, Promise<Layout>>();

export function layoutOf(workspace: Workspace): Promise<Layout> {
  return remembered(layouts, workspace, async () => {
    const [files, ...adders] = await Promise.all([
      workspace.files(),
      ...["sys.path", "addsitedir"].map((word) => workspace.filesContaining(word)),
    ]);
    return layoutAmong(workspace, files, [...new Set(adders.flat())].sort());
  });
}

/** Only `adders` may add to `sys.path`. */
export function layoutAmong(
  workspace: Workspace,
  files: readonly string[],
  adders: readonly string[] = files,
): Layout {
  const sources = files.filter(isSource);
  const folders = new Set([".", ...sources.flatMap(foldersAbove)]);
  const isPackage = (folder: string): boolean => workspace.exists(posix.join(folder, "__init__.py"));
  const manifestFolders = files
    .filter((path) => MANIFEST.test(path))
    .map((path) => posix.dirname(path))
    // A module of a package may be called setup.py.
    .filter((folder) => folder !== "." && !isPackage(folder))
    .sort((a, b) => b.length - a.length);
  const projects = new Map<string, string[]>();
  for (const folder of new Set([...manifestFolders, "."])) {
    const src = isPackage(posix.join(folder, "src")) ? [] : ["src"];
    const roots = [...declaredRoots(workspace, folder), ...src, "."].map((root) =>
      posix.join(folder, root, "."),
    );
    projects.set(
      folder,
      roots.filter((root) => folders.has(root)),
    );
  }
  const shadowing = new Set(
    sources
      .map(modulePath)
      .filter((path) => standardModules.has(posix.basename(path)))
      .map((path) => posix.dirname(path)),
  );
  const harmless = (paths: string[]): string[] => paths.filter((path) => !shadowing.has(path));
  const roots = [
    ...new Set([...[...projects.values()].reverse().flat(), ...harmless(impliedRoots(sources))]),
  ];
  let added: string[] | undefined;
  return {
    sources,
    projects,
    roots,
    // It may take reading every source.
    get added() {
      added ??= harmless(addedPaths(workspace, sources, adders.filter(isSource)));
      return added;
    },
  };
}
