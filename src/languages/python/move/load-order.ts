// Plays through the loading of modules, to find the import cycles that would fail. No checker sees those.

import { posix } from "node:path";
import { remembered } from "../../../base/maps";
import type { Wording } from "../../../base/message";
import { pathText, say } from "../../../base/message";
import { foldersAbove } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";
import { cycleThrough } from "../../../refactor/moving";
import { isMainGuard } from "./effects";
import {
  type GlobalUse,
  type Item,
  isStar,
  isStarExported,
  isWrite,
  itemsOf,
  type Module,
  type Statement,
} from "./module";
import type { Project } from "./project";

class Run {
  /** By the name that is missing. */
  readonly faults = new Map<string, Wording>();
  readonly inCycles = new Set<string>();
  readonly bound = new Map<Module, Set<string>>();
  /** Names only get bound as loading goes on, so code that could run once can run again. */
  private readonly called = new Set<Statement>();
  private readonly steps = new Map<string, Statement>();
  private readonly loading = new Map<Module, string>();

  constructor(private readonly project: Project) {}

  async load(key: string): Promise<Module | undefined> {
    for (const folder of foldersAbove(key).reverse().filter(this.project.isPackage)) {
      const parent = await this.execute(folder);
      if (parent && this.loading.has(parent))
        for (const each of this.loading.values()) if (!each.startsWith(`${folder}/`)) this.inCycles.add(each);
    }
    const module = await this.execute(key);
    if (module && this.loading.has(module)) for (const each of this.loading.values()) this.inCycles.add(each);
    return module;
  }

  private async execute(key: string): Promise<Module | undefined> {
    const module = await this.project.module(key);
    if (!module || this.bound.has(module)) return module;
    const bound = new Set<string>();
    this.bound.set(module, bound);
    this.loading.set(module, key);
    for (const topLevel of module.statements.filter((each) => !isMainGuard(module, each))) {
      for (const item of itemsOf(topLevel))
        if (item.statement.when === "load") await this.import(module, item, bound);
      for (const use of topLevel.uses) if (use.when === "load") await this.evaluate(module, use, use.mayRun);
      for (const name of topLevel.binds) bound.add(name);
    }
    this.loading.delete(module);
    return module;
  }

  private require(kind: string, user: Module, owner: Module, name: string, id: string = name): void {
    if (this.loading.has(owner) && !this.bound.get(owner)?.has(name))
      this.faults.set(
        `${kind} ${id}`,
        say`${pathText(user.path)} needs ${name} before ${pathText(owner.path)} has defined it`,
      );
  }

  private async import(module: Module, item: Item, bound: Set<string>): Promise<void> {
    const key = this.project.origin(module.path, item);
    const other = key && (await this.load(key));
    if (!key || !item.statement.from) return;
    const submodule = posix.join(key, item.name);
    if (this.project.has(submodule) && !(other && this.bound.get(other)?.has(item.name)))
      await this.load(submodule);
    else if (other && !isStar(item)) this.require("import", module, other, item.name);
    else if (other) {
      for (const name of other.all ?? other.bindings.keys())
        if (isStarExported(other, name)) this.require("import", module, other, name);
      for (const name of this.bound.get(other) ?? []) if (isStarExported(other, name)) bound.add(name);
    }
  }

  private async evaluate(module: Module, use: GlobalUse, mayRun: boolean): Promise<void> {
    if (isWrite(use) && !use.attributes.length) return;
    if (use.isGlobal && module.bindings.has(use.name) && !use.topLevel.binds.has(use.name))
      // `old.f` and `new.f` are the same need.
      this.require(use.when, module, module, use.name, use.attributes.at(-1)?.name);
    let key = use.items[0] && this.project.moduleBoundBy(module.path, use.items[0]);
    let [owner, name]: [Module | undefined, string] = [module, use.name];
    for (const attribute of use.attributes) {
      if (!key) break;
      [owner, name] = [await this.project.module(key), attribute.name];
      key = this.project.has(posix.join(key, name)) ? posix.join(key, name) : undefined;
      // A package gets its submodule as an attribute only when that has loaded.
      const submodule = key && (await this.project.module(key));
      if (submodule && this.loading.has(submodule))
        this.faults.set(
          `module ${name}`,
          say`${pathText(module.path)} uses ${pathText(submodule.path)} while that is loading`,
        );
      if (owner && !key) this.require(use.when, module, owner, name);
    }
    if (mayRun && owner) await this.call(owner, name);
  }

  /** Any part of a function or class that is called may run. */
  private async call(module: Module, name: string): Promise<void> {
    const star = module.bindings.has(name) ? undefined : await this.project.starGiving(module, name);
    if (star) await this.callImported(module, star, name);
    for (const topLevel of module.bindings.get(name) ?? []) {
      const item = itemsOf(topLevel).find(({ local, statement }) => local === name && statement.isGlobal);
      if (item) await this.callImported(module, item, item.name);
      if (item || this.called.has(topLevel)) continue;
      this.called.add(topLevel);
      for (const each of itemsOf(topLevel).filter(({ statement }) => statement.when === "call")) {
        await this.import(module, each, new Set());
        await this.callImported(module, each, each.name);
      }
      for (const use of topLevel.uses)
        if (use.when === "call" || use.when === "load") await this.evaluate(module, use, true);
    }
  }

  private async callImported(module: Module, item: Item, name: string): Promise<void> {
    const key = item.statement.from && this.project.origin(module.path, item);
    const other = key && (await this.project.module(key));
    // A stand-in for the step, as two modules may import a name from each other.
    const step = this.steps.get(`${key}\0${name}`) ?? { ...item.statement.topLevel };
    this.steps.set(`${key}\0${name}`, step);
    if (other && !this.called.has(step) && this.called.add(step)) await this.call(other, name);
  }
}

const runs = new WeakMap<Workspace, Map<string, Promise<Run>>>();

function runFrom(project: Project, key: string): Promise<Run> {
  return remembered(
    remembered(runs, project.workspace, () => new Map()),
    key,
    async () => {
      const run = new Run(project);
      await run.load(key);
      return run;
    },
  );
}

export const modulesLoadedBy = async (project: Project, key: string): Promise<Module[]> => [
  ...(await runFrom(project, key)).bound.keys(),
];

/** Why loading would fail after a move from the module `from` to `to`, whichever module is imported first. */
export async function loadFault(
  before: Project,
  after: Project,
  from: string,
  to: string,
): Promise<Wording | undefined> {
  const entries = new Set([to, from]);
  for (const entry of entries) {
    const { faults, inCycles } = await runFrom(after, entry);
    for (const each of inCycles) entries.add(each);
    if (!faults.size) continue;
    const old = await runFrom(before, before.has(entry) ? entry : from);
    const source = await runFrom(before, from);
    for (const [id, fault] of faults)
      if (!old.faults.has(id) && !(id.startsWith("call ") && source.faults.has(id)))
        return say`when ${(await after.module(entry))?.path} is imported first, ${fault}`;
  }
  return undefined;
}

/** The files of a cycle of imports at load time through the module `key`. */
export async function cycleAt(project: Project, key: string): Promise<string[] | undefined> {
  const start = await project.module(key);
  const importsOf = async (module: Module): Promise<Module[]> => {
    const keys = itemsOf(module)
      .filter(({ statement }) => statement.when === "load" && !isMainGuard(module, statement.topLevel))
      .flatMap(
        (item) =>
          (item.statement.from && project.moduleBoundBy(module.path, item)) ||
          project.origin(module.path, item) ||
          [],
      );
    return (await Promise.all(keys.map((each) => project.module(each)))).filter((each) => each !== undefined);
  };
  return start && (await cycleThrough(start, importsOf))?.map(({ path }) => path);
}
