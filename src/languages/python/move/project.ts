// The project's modules while a move is planned: what an import stands for, and how to spell one.

import { posix } from "node:path";
import type { FileChange } from "../../../base/change-set";
import { applyEdits, editsBetween, type TextEdit } from "../../../base/edits";
import { Lines } from "../../../base/lines";
import { remembered } from "../../../base/maps";
import { pathText, say, type Wording } from "../../../base/message";
import { foldersAbove } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";
import { isSource, modulePath } from "../file-names";
import type { ImportRoots } from "../modules";
import { PythonModules } from "../modules";
import { layoutOf } from "../project/layout";
import { type GlobalUse, type Item, isStar, isStarExported, itemsOf, type Module } from "./module";
import { readModule } from "./read-module";

const { dirname, join } = posix;

export const placeOf = ({ path, text }: Module, { start }: { start: number }): Wording =>
  say`${pathText(path)}:${new Lines(text).lineAt(start)}`;

export class Project extends PythonModules {
  private readonly modules = new Map<string, Module | undefined>();

  private readonly resolved = new Map<string, string | undefined>();

  private constructor(
    workspace: Workspace,
    layout: ImportRoots,
    private readonly parsed: Map<string, Module>,
  ) {
    super(workspace, layout);
  }

  static async open(workspace: Workspace): Promise<Project> {
    return new Project(workspace, await layoutOf(workspace), new Map());
  }

  /** A copy to make changes in, which also knows `added`. */
  draft(...added: string[]): Project {
    const draft = new Project(
      this.workspace,
      {
        projects: this.layout.projects,
        roots: this.layout.roots,
        sources: [...this.layout.sources, ...added],
      },
      this.parsed,
    );
    draft.usualRoot = this.usualRoot;
    return draft;
  }

  async read(path: string): Promise<Module> {
    const text = this.workspace.read(path) ?? "";
    const id = `${path}\0${text}`;
    if (!this.parsed.has(id)) this.parsed.set(id, await readModule(path, text));
    return this.parsed.get(id) as Module;
  }

  async module(key: string): Promise<Module | undefined> {
    if (!this.modules.has(key)) {
      const path = [join(key, "__init__.py"), `${key}.py`].find((each) => this.workspace.exists(each));
      this.modules.set(key, path ? await this.read(path) : undefined);
    }
    return this.modules.get(key);
  }

  async mentioning(...words: string[]): Promise<Module[]> {
    const paths = (await Promise.all(words.map((word) => this.workspace.filesContaining(word)))).flat();
    return Promise.all([...new Set(paths)].filter(isSource).map((path) => this.read(path)));
  }

  change(path: string, change: FileChange): void {
    this.workspace = this.workspace.with({ files: new Map([[path, change]]) });
    this.modules.clear();
    this.resolved.clear();
  }

  write(path: string, text: string): void {
    const old = this.workspace.read(path);
    if (old !== text)
      this.change(path, old === undefined ? { create: text } : { edits: editsBetween(old, text) });
  }

  edit({ path, text }: Module, edits: TextEdit[]): void {
    this.write(path, applyEdits(text, edits));
  }

  changesSince(before: Project): Map<string, FileChange> {
    const files = new Map<string, FileChange>();
    for (const path of this.workspace.changed) {
      const [old, text] = [before.workspace.read(path), this.workspace.read(path)];
      if (old === text) continue;
      if (text === undefined) files.set(path, { remove: true });
      else files.set(path, old === undefined ? { create: text } : { edits: editsBetween(old, text) });
    }
    return files;
  }

  override resolve(path: string, specifier: string): string | undefined {
    return remembered(this.resolved, `${path}\0${specifier}`, () => super.resolve(path, specifier));
  }

  /** The module that an item imports, or imports from. */
  origin = (path: string, { statement, name }: Item): string | undefined =>
    this.resolve(path, statement.from?.text ?? name);

  /** Whether `path`, or else its folder, imports from its own package mostly by relative names. */
  async prefersRelative(path: string): Promise<boolean> {
    const siblings = this.layout.sources.filter((each) => dirname(each) === dirname(path));
    for (const paths of [[path], siblings.slice(0, 20)]) {
      let balance = 0;
      for (const each of paths)
        for (const { from, items } of (await this.read(each)).imports) {
          const specifier = from?.text ?? items[0]?.name ?? "";
          if (this.resolve(each, specifier)) balance += specifier.startsWith(".") ? 1 : -1;
        }
      if (balance) return balance > 0;
    }
    return this.isPackage(dirname(path));
  }

  learnRoot(modules: Module[], key: string): void {
    for (const module of modules)
      for (const item of itemsOf(module)) {
        const origin = this.origin(module.path, item);
        if (origin && (origin === key || join(origin, item.name) === key))
          this.usualRoot ??= this.rootOf(module.path, item.statement.from?.text ?? item.name);
      }
  }

  /** The module that an item's name stands for, if it is one. */
  moduleBoundBy(path: string, item: Item): string | undefined {
    if (!item.statement.from) return this.resolve(path, item.alias ? item.name : item.local);
    const origin = this.origin(path, item);
    return origin && this.has(join(origin, item.name)) ? join(origin, item.name) : undefined;
  }

  /** How many attributes of a use lead to the module `key`: 1 for `pkg.m.f`; -1 if they lead elsewhere. */
  stepsTo(module: Module, use: GlobalUse, key: string): number {
    // Importing a submodule also binds it in its package.
    const packages = [
      modulePath(module.path),
      ...itemsOf(module)
        .filter(isStar)
        .flatMap((item) => this.origin(module.path, item) ?? []),
    ];
    const isBound = module.bindings.get(use.name)?.some(({ type }) => type !== "delete_statement");
    const implied = isBound ? [] : packages.map((each) => join(each, use.name));
    for (const start of use.items.length
      ? use.items.map((item) => this.moduleBoundBy(module.path, item))
      : implied) {
      if (!start || !`${key}/`.startsWith(`${start}/`)) continue;
      const steps = key.slice(start.length).split("/").slice(1);
      if (steps.every((step, i) => use.attributes[i]?.name === step)) return steps.length;
    }
    return -1;
  }

  /** The `import *` through which a module gets a name from the project. */
  async starGiving(module: Module, name: string, seen: Set<Module> = new Set()): Promise<Item | undefined> {
    seen.add(module);
    for (const item of itemsOf(module).filter(isStar).reverse()) {
      const origin = this.origin(module.path, item);
      const other = origin ? await this.module(origin) : undefined;
      if (
        other &&
        !seen.has(other) &&
        isStarExported(other, name) &&
        (other.bindings.has(name) || (await this.starGiving(other, name, seen)))
      )
        return item;
    }
    return undefined;
  }

  /** Gives `__init__.py` to the folders of `to` that hold no module yet, if `from` is in a package. */
  addPackages(before: Project, from: string, to: string): void {
    const folders = foldersAbove(to);
    if (this.isPackage(dirname(from)) || folders.some(this.isPackage))
      for (const folder of folders)
        if (!before.has(folder) && join(folder, "__init__.py") !== to)
          this.write(join(folder, "__init__.py"), "");
  }
}
