// The project's modules while a move is planned: what an import stands for, and how to spell one.

import { posix } from "node:path";
import type { FileChange } from "../../../base/change-set";
import { applyEdits, editsBetween, type TextEdit } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import { Lines } from "../../../base/lines";
import { foldersAbove } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";
import { KEYWORDS } from "../keywords";
import { isSource, type Layout, layoutOf, modulePath, standardModules } from "../project/layout";
import { type Item, isStar, isStarExported, itemsOf, type Module, type Use } from "./module";
import { readModule } from "./read-module";

const { dirname, join, relative } = posix;
const isName = (word: string): boolean =>
  /^[\p{XID_Start}_]\p{XID_Continue}*$/u.test(word) && !KEYWORDS.has(word);

export const placeOf = ({ path, text }: Module, { start }: { start: number }): string =>
  `${path}:${new Lines(text).lineAt(start)}`;

/** A module is known by its key: its path without `.py` or `/__init__.py`. */
export class Project {
  private readonly modules = new Map<string, Module | undefined>();
  private readonly keys: Set<string>;
  /** The folder from which the project's imports name the module that is moved from. */
  usualRoot: string | undefined;

  private constructor(
    public workspace: Workspace,
    private readonly layout: Layout,
    private readonly parsed: Map<string, Module>,
  ) {
    this.keys = new Set(layout.sources.flatMap((path) => [modulePath(path), ...foldersAbove(path)]));
  }

  static async open(workspace: Workspace): Promise<Project> {
    return new Project(workspace, await layoutOf(workspace), new Map());
  }

  /** A copy to make changes in, which also knows `added`. */
  draft(added: string): Project {
    const draft = new Project(
      this.workspace,
      { ...this.layout, sources: [...this.layout.sources, added] },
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

  has = (key: string): boolean => this.keys.has(key);
  isPackage = (folder: string): boolean => this.workspace.exists(join(folder, "__init__.py"));

  /** Where the absolute imports of a file start from. Scripts and tests also see their own folder. */
  rootsOf(path: string): string[] {
    const above = foldersAbove(path);
    const own = above.find((folder) => !this.isPackage(folder)) ?? ".";
    const nearby = above.flatMap((folder) => this.layout.projects.get(folder) ?? []);
    return [...new Set([own, ...nearby, ...this.layout.roots])];
  }

  rootOf(path: string, specifier: string): string | undefined {
    const [top = ""] = specifier.split(".");
    const isFile = (key: string): boolean => this.isPackage(key) || this.workspace.exists(`${key}.py`);
    const roots = top ? this.rootsOf(path).filter((root) => this.has(join(root, top))) : [];
    return roots.find((root) => isFile(join(root, top))) ?? (standardModules.has(top) ? undefined : roots[0]);
  }

  /** Undefined for a module from outside the project. */
  resolve(path: string, specifier: string): string | undefined {
    const dots = specifier.search(/[^.]|$/);
    const base = dots ? join(path, "../".repeat(dots), ".") : this.rootOf(path, specifier);
    return base && join(base, specifier.slice(dots).replaceAll(".", "/"), ".");
  }

  /** The module that an item imports, or imports from. */
  origin = (path: string, { statement, name }: Item): string | undefined =>
    this.resolve(path, statement.from?.text ?? name);

  /** How `path` names the module `key`. It is relative only within one package. */
  spell(path: string, key: string, isRelative: boolean): string {
    const holds = (folder: string): boolean => !relative(folder, key).startsWith("..");
    const partsFrom = (folder: string): string[] => relative(folder, key).split("/").filter(Boolean);
    const above = foldersAbove(path);
    const common = above.findIndex(holds);
    const shared = above[common] as string;
    const isInPackage =
      foldersAbove(join(shared, "x")).some(this.isPackage) || !this.rootsOf(path).slice(1).includes(shared);
    if (isRelative && isInPackage && partsFrom(shared).every(isName))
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
      .find((parts) => parts.every(isName) && this.resolve(path, parts.join(".")) === key);
    if (!found)
      throw new Refusal(`${path} could not import ${key} by any name; choose a path that Python can import`);
    return found.join(".");
  }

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
  stepsTo(module: Module, use: Use, key: string): number {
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
