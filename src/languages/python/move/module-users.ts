// How a file follows a module that gets another name: its imports, and its uses of the module.

import { posix } from "node:path";
import type { TextEdit } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import { pathText, say } from "../../../base/message";
import { isUnder } from "../../../base/project";
import { relocated } from "../../../refactor/moving";
import { isPackageInit, modulePath } from "../file-names";
import {
  carried,
  insertedBefore,
  isRelative,
  lineFor,
  moduleAs,
  redirected,
  type Wanted,
} from "./import-text";
import { type GlobalUse, type Item, itemsOf, type Module } from "./module";
import type { Project } from "./project";

const { basename, dirname } = posix;

export interface Renaming {
  before: Project;
  after: Project;
  /** The keys of the module, or of the package with all that is in it. */
  old: string;
  key: string;
  /** The files that may import it. */
  modules: Module[];
  /** See `hidesModule`. */
  isHidden: boolean;
}

/** After `from .m import m` in a package, `pkg.m` is no longer the module. */
export function hidesModule(project: Project, modules: Module[], key: string): boolean {
  const parent = modules.find(({ path }) => modulePath(path) === dirname(key));
  if (!parent) return false;
  return itemsOf(parent).some(
    (item) =>
      item.local === basename(key) && item.statement.from && project.origin(parent.path, item) === key,
  );
}

/** Whether another file gets the name `local` from `module`. */
function isReimported({ before, modules }: Renaming, module: Module, local: string): boolean {
  const key = modulePath(module.path);
  const isAccess = ({ name, attributes }: GlobalUse): boolean =>
    attributes.some((each, i) => each.name === local && (attributes[i - 1]?.name ?? name) === basename(key));
  return modules.some(
    (other) =>
      itemsOf(other).some(
        (item) => [local, "*"].includes(item.name) && before.origin(other.path, item) === key,
      ) || other.uses.some(isAccess),
  );
}

class Follower {
  /** The imports whose name changes with the module's. */
  private readonly renamed = new Set<Item>();
  /** Those like `import pkg.m`. */
  private readonly dotted = new Set<Item>();
  private readonly added = new Map<string, TextEdit>();

  /** The file will be at `path`. */
  constructor(
    private readonly renaming: Renaming,
    private readonly module: Module,
    private readonly path: string,
  ) {}

  edits(): TextEdit[] {
    const { module } = this;
    const { before, old } = this.renaming;
    const imports = module.imports.flatMap((each) =>
      redirected(module, each, (item) => this.importFor(item)),
    );
    const uses = module.uses.filter((use) => before.stepsTo(module, use, old) >= 0);
    const respelled = uses.flatMap((use) => this.respelled(use) ?? []);
    this.keepImpliedNames(uses);
    return [...this.added.values(), ...imports, ...respelled];
  }

  private spell(relatively: boolean): string {
    return this.renaming.after.spell(this.path, this.renaming.key, relatively);
  }

  private add(start: number, wanted: Wanted): void {
    this.added.set(`${start} ${lineFor(wanted)}`, insertedBefore(this.module.text, start, [lineFor(wanted)]));
  }

  private canRename({ local, alias }: Item): boolean {
    const { words, all, bindings, uses } = this.module;
    return (
      !alias &&
      !words.has(basename(this.renaming.key)) &&
      !isPackageInit(this.path) &&
      !all?.includes(local) &&
      (bindings.get(local)?.length ?? 0) < 2 &&
      uses.every((use) => use.name !== local || use.items.length < 2) &&
      !isReimported(this.renaming, this.module, local)
    );
  }

  private importFor(item: Item): Wanted | undefined {
    const { before, after, old, key, isHidden } = this.renaming;
    const { statement, name, alias, local } = item;
    const from = this.module.path;
    const specifier = (): string => this.spell(isRelative(statement));
    const origin = before.origin(from, item);
    if (origin && isUnder(old, origin)) {
      const target = relocated(origin, { from: old, to: key });
      // A folder that imports start from moves with them.
      const root = before.rootOf(from, statement.from?.text ?? name);
      if ((root && isUnder(old, root)) || after.origin(this.path, item) === target) return undefined;
      const spelled = after.spell(this.path, target, isRelative(statement));
      if (statement.from) return { from: spelled, name, alias };
      const isDotted = itemsOf(this.module).some(
        (each) => each.local === local && !each.alias && each.name.includes("."),
      );
      if (!alias && isDotted) this.dotted.add(item);
      if (alias || isDotted) return { name: spelled, alias };
    }
    if (before.moduleBoundBy(from, item) !== old || (isHidden && statement.from))
      return this.path === from ? undefined : carried(before, after, item, from, this.path);
    if (this.canRename(item)) this.renamed.add(item);
    return moduleAs(specifier(), this.renamed.has(item) ? basename(key) : local);
  }

  private respelled(use: GlobalUse): TextEdit | undefined {
    const { module } = this;
    const { before, old, key, isHidden } = this.renaming;
    const { start, end, items, attributes } = use;
    if (items.some((each) => this.renamed.has(each))) return { start, end, text: basename(key) };
    const last =
      attributes[before.stepsTo(module, use, old) - 1] ??
      (items.some((each) => this.dotted.has(each)) && use);
    if (!last || !items[0] || isHidden) return undefined;
    const text = this.spell(false);
    this.refuseIfHidden(text.split(".")[0] as string, use);
    if (!items.some((each) => this.dotted.has(each))) this.add(items[0].statement.start, { name: text });
    return { start, end: last.end, text };
  }

  /** A global or a local would hide the package `top`. */
  private refuseIfHidden(topLevel: string, use: GlobalUse): void {
    const { module } = this;
    const isImported = itemsOf(module).some((each) => each.local === topLevel && !each.statement.from);
    const isLocal =
      topLevel !== use.name &&
      module.words.has(topLevel) &&
      new RegExp(`(?<![.\\p{ID_Continue}])${topLevel}\\s*([,):=]|in\\b)`, "u").test(module.text);
    if ((module.bindings.has(topLevel) && !isImported) || isLocal)
      throw new Refusal(say`${topLevel} means something else in ${pathText(module.path)}; rename that first`);
  }

  /** `uses` are those of the module. */
  private keepImpliedNames(uses: GlobalUse[]): void {
    const { module } = this;
    const { old } = this.renaming;
    // `import a.b` also gave the file `a`.
    for (const item of this.dotted)
      if (
        !this.spell(false).startsWith(`${item.local}.`) &&
        module.uses.some((use) => use.items.includes(item) && !uses.includes(use))
      )
        this.add(item.statement.start, { name: item.local });
    // A package has its submodules as names without importing them by name.
    const name = basename(old);
    const implied = uses.find(({ items, when }) => !items.length && when !== "doctest")?.topLevel;
    const isListed =
      modulePath(module.path) === dirname(old) && module.all?.includes(name) && !module.bindings.has(name);
    const user = implied ?? (isListed ? module.statements.at(-1) : undefined);
    if (user) this.add(user.start, moduleAs(this.spell(true), name));
  }
}

/** The edits to one file, which will be at `path`. */
export const following = (renaming: Renaming, module: Module, path: string): TextEdit[] =>
  new Follower(renaming, module, path).edits();
