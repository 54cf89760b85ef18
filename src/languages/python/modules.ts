// Which module a Python import means, and how a file names a module.

import { posix } from "node:path";
import { Refusal } from "../../base/errors";
import { groupBy, remembered } from "../../base/maps";
import { pathText, say } from "../../base/message";
import { foldersAbove } from "../../base/project";
import type { Workspace } from "../../base/workspace";
import type { ModulesOf } from "../../semantics/modules";
import { modulePath } from "./file-names";
import { KEYWORDS } from "./keywords";
import type { Layout } from "./project/layout";
import { layoutAmong, standardModules } from "./project/layout";

const { join, relative } = posix;

const existing = new WeakMap<Workspace, Map<string, boolean>>();

export type ImportRoots = Pick<Layout, "sources" | "projects" | "roots">;

const isIdentifier = (word: string): boolean =>
  /^[\p{XID_Start}_]\p{XID_Continue}*$/u.test(word) && !KEYWORDS.has(word);

/** A module is known by its key: its path without `.py` or `/__init__.py`. */
export class PythonModules {
  private readonly keys: Set<string>;
  /** Where a module has several absolute names, the one from this folder is written. */
  usualRoot: string | undefined;

  constructor(
    public workspace: Workspace,
    protected readonly layout: ImportRoots,
  ) {
    this.keys = new Set(layout.sources.flatMap((path) => [modulePath(path), ...foldersAbove(path)]));
  }

  has = (key: string): boolean => this.keys.has(key);
  isPackage = (folder: string): boolean => this.exists(join(folder, "__init__.py"));

  protected exists(path: string): boolean {
    return remembered(
      remembered(existing, this.workspace, () => new Map()),
      path,
      () => this.workspace.exists(path),
    );
  }

  /** Where the absolute imports of a file start from. Scripts and tests also see their own folder. */
  rootsOf(path: string): string[] {
    const above = foldersAbove(path);
    const own = above.find((folder) => !this.isPackage(folder)) ?? ".";
    const nearby = above.flatMap((folder) => this.layout.projects.get(folder) ?? []);
    return [...new Set([own, ...nearby, ...this.layout.roots])];
  }

  rootOf(path: string, specifier: string): string | undefined {
    const [top = ""] = specifier.split(".");
    const isFile = (key: string): boolean => this.isPackage(key) || this.exists(`${key}.py`);
    const roots = top ? this.rootsOf(path).filter((root) => this.has(join(root, top))) : [];
    return roots.find((root) => isFile(join(root, top))) ?? (standardModules.has(top) ? undefined : roots[0]);
  }

  /** Undefined for a module from outside the project. */
  resolve(path: string, specifier: string): string | undefined {
    const dots = specifier.search(/[^.]|$/);
    // The project itself may be a package, as an installed library is.
    const [top, ...rest] = specifier.split(".");
    if (top === posix.basename(this.workspace.root) && !this.has(top) && this.isPackage("."))
      return join(".", ...rest);
    const base = dots ? join(path, "../".repeat(dots), ".") : this.rootOf(path, specifier);
    return base && join(base, specifier.slice(dots).replaceAll(".", "/"), ".");
  }

  /** How `path` names the module `key`. It is relative only within one package. */
  spell(path: string, key: string, isRelative: boolean): string {
    const holds = (folder: string): boolean => !relative(folder, key).startsWith("..");
    const partsFrom = (folder: string): string[] => relative(folder, key).split("/").filter(Boolean);
    const above = foldersAbove(path);
    const common = above.findIndex(holds);
    const shared = above[common] as string;
    const isInPackage =
      foldersAbove(join(shared, "x")).some(this.isPackage) || !this.rootsOf(path).slice(1).includes(shared);
    if (isRelative && isInPackage && partsFrom(shared).every(isIdentifier))
      return ".".repeat(common + 1) + partsFrom(shared).join(".");
    const roots = this.rootsOf(path)
      .filter(holds)
      .sort(
        (a, b) =>
          Number(b === this.usualRoot) - Number(a === this.usualRoot) ||
          partsFrom(a).length - partsFrom(b).length,
      );
    const found = roots
      .map(partsFrom)
      .find((parts) => parts.every(isIdentifier) && this.resolve(path, parts.join(".")) === key);
    if (!found)
      throw new Refusal(
        say`${pathText(path)} could not import ${key} by any name; choose a path that Python can import`,
      );
    return found.join(".");
  }
}

export const modulesOf: ModulesOf = (workspace, paths) => {
  const layout = layoutAmong(workspace, paths);
  const modules = new PythonModules(workspace, layout);
  const byKey = groupBy(layout.sources, modulePath);
  const known = new Map<string, string[]>();
  return {
    resolve: (from, specifier) =>
      remembered(
        known,
        `${posix.dirname(from)}\0${specifier}`,
        () => byKey.get(modules.resolve(from, specifier) ?? "") ?? [],
      ),
  };
};
