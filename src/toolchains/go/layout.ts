// A workspace's modules, folders and imports, read from the text so that every build configuration counts.
import { readdirSync } from "node:fs";
import { posix } from "node:path";
import { attempt } from "../../base/errors";
import { append, remembered } from "../../base/maps";
import { isUnder } from "../../base/project";
import type { Workspace } from "../../base/workspace";
import { type Constraint, constraintOf } from "./constraints";
import { type Module, Modules } from "./modules";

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
  readonly modules: Modules;
  private readonly contents = new Map<string, GoFile[]>();
  private importers: Map<string, GoFile[]> | undefined;
  /** The folders that `./...` matches in some module. */
  readonly folders: string[];

  private constructor(
    readonly workspace: Workspace,
    paths: string[],
  ) {
    this.modules = new Modules(workspace);
    const folders = new Set(paths.filter((path) => path.endsWith(".go")).map(dirname));
    this.folders = [...folders].filter((folder) => !this.isSkipped(folder));
  }

  static async of(workspace: Workspace): Promise<Layout> {
    return new Layout(workspace, await workspace.files());
  }

  isSkipped(folder: string): boolean {
    const inModule = posix.relative(this.modules.holding(folder).folder, folder);
    return /(^|\/)(testdata|vendor)(\/|$)/.test(folder) || /(^|\/)[_.]/.test(inModule);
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
    const governs = (module: Module): boolean => manifest.endsWith("go.work") || module === owner;
    return this.folders.filter((folder) => isUnder(home, folder) && governs(this.modules.holding(folder)));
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
