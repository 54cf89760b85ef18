// A workspace's modules, folders and imports, read from the text so that every build configuration counts.
import { lstatSync, readdirSync } from "node:fs";
import { posix } from "node:path";
import { attempt } from "../../../base/errors";
import { append, remembered } from "../../../base/maps";
import { isUnder } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";
import { type Constraint, constraintOf } from "./constraints";
import { realPath } from "./links";
import { GoModules, type Module } from "./modules";
import { type Borrowed, borrowedBy } from "./worktree";

const { basename, dirname, join } = posix;

export interface GoFile {
  path: string;
  folder: string;
  packageName: string;
  isTest: boolean;
  imports: { name?: string; path: string }[];
  constraint: Constraint;
}

const HEADER_TOKEN = /\/\/.*|\/\*[\s\S]*?\*\/|"[^"\n]*"|`[^`]*`|[\p{L}\p{N}_]+|\./gu;

export const isVendored = (path: string): boolean => /(^|\/)vendor\//.test(path);

export function readGoFile(path: string, text: string): GoFile {
  const imports: GoFile["imports"] = [];
  let [packageName, header, previous] = ["", "", ""];
  for (const { 0: token, index } of text.matchAll(HEADER_TOKEN)) {
    if (token.startsWith("/")) continue;
    if (/^(func|type|var|const)$/.test(token)) break;
    if (token === "package") header = text.slice(0, index);
    else if (previous === "package") packageName = token;
    else if (/^["`]/.test(token))
      imports.push({
        path: token.slice(1, -1),
        name: /^(["`]|import$)/.test(previous) ? undefined : previous,
      });
    previous = token;
  }
  const usesCgo = imports.some((imported) => imported.path === "C");
  const constraint = constraintOf(path, header, usesCgo);
  return { path, folder: dirname(path), packageName, isTest: path.endsWith("_test.go"), imports, constraint };
}

export class Layout {
  readonly modules: GoModules;
  private readonly contents = new Map<string, GoFile[]>();
  private importers: Map<string, GoFile[]> | undefined;
  /** The folders that `./...` matches in some module. */
  folders: string[];

  private constructor(
    readonly workspace: Workspace,
    paths: string[],
    readonly borrowed: Borrowed,
  ) {
    this.modules = new GoModules(workspace, borrowed.manifests);
    const folders = new Set(paths.filter((path) => path.endsWith(".go")).map(dirname));
    this.folders = [...folders].filter((folder) => !this.isSkipped(folder));
  }

  static async of(workspace: Workspace): Promise<Layout> {
    const paths = await workspace.files();
    return new Layout(workspace, paths, await borrowedBy(workspace, paths));
  }

  /** With the packages that are not the user's to change, but that a build compiles. */
  static async ofBuild(workspace: Workspace): Promise<Layout> {
    const [layout, { ignored, submodules, linked }] = await Promise.all([
      Layout.of(workspace),
      workspace.buildFiles(),
    ]);
    const { modules } = layout;
    const foldersOf = (paths: string[]): string[] =>
      [...new Set(paths.filter((path) => path.endsWith(".go")).map(dirname))].filter(
        (folder) => !layout.isSkipped(folder),
      );
    // `./...` takes in a linked file, but not a linked folder.
    const unlinked = foldersOf(linked).filter(
      (folder) =>
        realPath(workspace, folder) === folder && !lstatSync(workspace.absolute(folder)).isSymbolicLink(),
    );
    const folders = new Set([...layout.folders, ...foldersOf(submodules), ...unlinked]);
    // An ignored module that nothing uses is a download or a leftover.
    const homes = new Set([...folders].map((folder) => modules.holding(folder)));
    const used = new Set(
      [...homes].flatMap((module) => [module.folder, ...module.sources.map(([, at]) => at)]),
    );
    for (const folder of foldersOf(ignored))
      if (used.has(modules.holding(folder).folder)) folders.add(folder);
    // An import also reaches what `./...` leaves out.
    for (const folder of folders)
      for (const { path } of layout.filesIn(folder).flatMap((file) => file.imports)) {
        const target = modules.resolve(path, folder);
        if (target !== undefined && !target.startsWith("..")) folders.add(target);
      }
    layout.folders = [...folders];
    return layout;
  }

  isSkipped(folder: string): boolean {
    const module = this.modules.holding(folder);
    const inModule = posix.relative(module.folder, folder);
    const isIgnored = module.ignores.some((path) =>
      `./${inModule}/`.includes(path.startsWith("./") ? `./${join(path, "/")}` : join("/", path, "/")),
    );
    return isIgnored || /(^|\/)(testdata|vendor)(\/|$)/.test(folder) || /(^|\/)[_.]/.test(inModule);
  }

  /** Generated files that git ignores are compiled too, so the folder itself is read. */
  filesIn(folder: string): GoFile[] {
    const { workspace } = this;
    return remembered(this.contents, folder, () => {
      const onDisk = (attempt(() => readdirSync(workspace.absolute(folder))) ?? []).map((name) =>
        join(folder, name),
      );
      return [...new Set([...onDisk, ...workspace.changed.filter((path) => dirname(path) === folder)])]
        .filter((path) => /^[^_.].*\.go$/.test(basename(path)) && workspace.exists(path))
        .sort()
        .map((path) => readGoFile(path, workspace.read(path) as string));
    });
  }

  /** Undefined for a file that Go never reads, such as `_draft.go`. */
  file(path: string): GoFile | undefined {
    return this.filesIn(dirname(path)).find((file) => file.path === path);
  }

  /** Whether it is no part of its folder's package, as a generator under `//go:build ignore` is not. */
  standsAlone({ constraint, packageName, folder }: GoFile): boolean {
    const isLibrary = (file: GoFile): boolean => !/^main$|_test$/.test(file.packageName);
    if (constraint.tags.includes("ignore") && !constraint.holds((tag) => tag !== "ignore")) return true;
    return (
      packageName === "main" &&
      !constraint.holds(() => false) &&
      this.filesIn(folder).some((file) => isLibrary(file) && !file.constraint.tags.length)
    );
  }

  /** The files that import the package in one of these folders, at any distance. */
  dependents(folders: Iterable<string>): GoFile[] {
    const reached = new Set(folders);
    const found = new Set<GoFile>();
    for (const folder of reached)
      for (const file of this.importersOf(folder)) {
        found.add(file);
        if (!file.isTest && !this.standsAlone(file)) reached.add(file.folder);
      }
    return [...found];
  }

  /** The folders whose imports are resolved by this manifest, or that it leaves behind when it goes. */
  governedBy(manifest: string): string[] {
    const home = dirname(manifest.replace(/(?<=^|\/)vendor\/.*/, "go.mod"));
    const owner = this.modules.holding(home);
    const governs = (module: Module): boolean =>
      manifest.endsWith("go.work")
        ? isUnder(home, module.folder)
        : module.work !== undefined && module.sources.some(([, at]) => at === home);
    return this.folders.filter((folder) => {
      const module = this.modules.holding(folder);
      return governs(module) || (module === owner && isUnder(home, folder));
    });
  }

  private importersOf(folder: string): GoFile[] {
    if (!this.importers) {
      this.importers = new Map();
      for (const file of this.folders.flatMap((each) => this.filesIn(each)))
        for (const { path } of file.imports) {
          const target = this.modules.resolve(path, file.folder);
          if (target !== undefined) append(this.importers, target, file);
        }
    }
    return this.importers.get(folder) ?? [];
  }
}
