// Loads the modules on paper, before and after a move, to find what an import cycle leaves undefined.

import * as ts from "typescript/ast";
import { Refusal } from "../../../base/errors";
import { remembered } from "../../../base/maps";
import type { Wording } from "../../../base/message";
import { pathText, say } from "../../../base/message";
import { cycleThrough } from "../../../refactor/moving";
import { JAVASCRIPT } from "../file-names";
import { bindingsIn } from "../imports/edit-imports";
import { wholeExportOf } from "./exports";
import type { Link } from "./modules";
import { holds, loadingOf, type Module, type Modules, type Origin, phaseOf } from "./modules";
import { isCalled, isTypeDeclaration, referencesIn } from "./references";

interface Read extends Origin {
  statement: ts.Node;
}

function perModule<T>(compute: (module: Module) => T): (module: Module) => T {
  const known = new Map<Module, T>();
  return (module) => remembered(known, module, () => compute(module));
}

export class Loader {
  /** `orders` has the links of the modules whose imports are to be put in another order. */
  constructor(
    private readonly modules: Modules,
    private readonly orders: Map<Module, Link[]> = new Map(),
  ) {}

  /** What it loads before its own code runs. The compiler drops an import that only types use. */
  readonly needs = perModule((module): Module[] => {
    const values = new Set(
      module.statements.flatMap(referencesIn).flatMap(({ name, isType }) => (isType ? [] : name)),
    );
    const dropsUnused = !JAVASCRIPT.test(module.path) && !module.options.verbatimModuleSyntax;
    return (this.orders.get(module) ?? module.links).flatMap((link) => {
      const { parent } = link.node;
      const loading = loadingOf(module, link);
      const bindings = loading ? bindingsIn(loading) : [];
      const isDropped = dropsUnused && bindings.length && !bindings.some(({ local }) => values.has(local));
      const isStatic = loading
        ? !loading.isType && !isDropped && !phaseOf(module, loading)
        : parent && ts.isExportDeclaration(parent) && !parent.isTypeOnly;
      const isRequired = () =>
        module.statements
          .filter((each) => holds(each, link))
          .flatMap(referencesIn)
          .some(({ node, name, isEager }) => isEager && name === "require" && node.parent === parent);
      return ((isStatic || isRequired()) && this.modules.loaded.get(link.target ?? "")) || [];
    });
  });

  /** The declarations that must have run by the time each of its statements does. */
  private readonly reads = perModule((module): Read[] => {
    const entered = new Set<ts.Node>();
    return module.statements.flatMap((statement) => {
      const reads: Read[] = [];
      const queue = referencesIn(statement).flatMap((each) =>
        each.isEager ? { home: module, ...each } : [],
      );
      for (const { home, name, node, isType } of queue) {
        const origin = isType ? undefined : this.modules.originOf(home, name);
        if (!origin) continue;
        const declarations = origin.module.declarations.get(origin.name) ?? [];
        const isHoisted =
          declarations.length &&
          declarations.every((each) => ts.isFunctionDeclaration(each) || isTypeDeclaration(each));
        if (!isHoisted) reads.push({ ...origin, statement });
        for (const each of isCalled(node) ? declarations : [])
          if (!entered.has(each) && entered.add(each))
            queue.push(...referencesIn(each).map((reference) => ({ home: origin.module, ...reference })));
      }
      return reads;
    });
  });

  isInCycle(path: string): boolean {
    const start = this.modules.loaded.get(path);
    const reached = new Set(start && this.needs(start));
    for (const module of reached) for (const next of this.needs(module)) reached.add(next);
    return Boolean(start && reached.has(start));
  }

  roots(): string[] {
    const all = [...this.modules.loaded.values()];
    const needed = new Set(all.flatMap(this.needs));
    const { packages, workspace } = this.modules.programs;
    const changed = new Set(workspace.changed);
    // Files that nothing imports, and that load the same modules, start the same run.
    const runOf = (each: Module): unknown =>
      needed.has(each) || changed.has(each.path) ? each : String(this.needs(each).map(({ path }) => path));
    const roots = all.filter((each) => !needed.has(each) || packages.isEntryPoint(each.path));
    return [...new Map(roots.map((each) => [runOf(each), each.path])).values()];
  }

  /** By name, what is used too early if the program starts at `root`. */
  faults(root: string): Map<string, Wording> {
    const faults = new Map<string, Wording>();
    const [started, done] = [new Set<Module>(), new Set<Module>()];
    const run = (module: Module): void => {
      started.add(module);
      for (const next of this.needs(module)) if (!started.has(next)) run(next);
      for (const [local, { binding, loading }] of module.imports) {
        const target = this.modules.behind(module, loading.module);
        if (!loading.isRequire || !target || done.has(target)) continue;
        if (binding.imported !== "*" || target.statements.some(wholeExportOf))
          faults.set(
            local,
            say`${pathText(module.path)} would require ${local} from ${pathText(target.path)} before that has exported it`,
          );
      }
      for (const { module: home, name, statement } of this.reads(module)) {
        const isLater = (home.declarations.get(name)?.[0]?.pos ?? 0) > statement.pos;
        if (home === module ? isLater : !done.has(home))
          faults.set(
            name,
            say`${pathText(module.path)} would use ${name === "*" ? "an export" : name} while loading, before ${pathText(home.path)} has defined it`,
          );
      }
      done.add(module);
    };
    const first = this.modules.loaded.get(root);
    if (first) run(first);
    return faults;
  }
}

/** The files of a cycle through one of `paths` that was in none before. */
export async function newCycle(
  before: Modules,
  after: Modules,
  paths: string[],
): Promise<string[] | undefined> {
  const [old, next] = [new Loader(before), new Loader(after)];
  for (const module of paths.flatMap((path) => (old.isInCycle(path) ? [] : (after.loaded.get(path) ?? [])))) {
    const cycle = await cycleThrough(module, next.needs);
    if (cycle) return cycle.map(({ path }) => path);
  }
  return undefined;
}

export async function refuseIfLoadBreaks(
  before: Modules,
  after: Modules,
  from: string,
  to: string,
): Promise<void> {
  await after.load([from, to]);
  const [old, next] = [new Loader(before), new Loader(after)];
  const roots = old.isInCycle(from) ? [] : [from];
  if ([from, to].some((path) => old.isInCycle(path) || next.isInCycle(path))) {
    await Promise.all([before.loadAll(), after.loadAll()]);
    roots.push(...next.roots());
  } else roots.push(to);
  for (const root of roots.length ? roots : [from]) {
    const faults = [...next.faults(root)];
    const known = faults.length ? old.faults(root) : undefined;
    const fault = faults.find(([name]) => !known?.has(name));
    if (fault)
      throw new Refusal(
        say`the order of loading would break: ${fault[1]}; first move what both files need to a file of its own`,
      );
  }
}
