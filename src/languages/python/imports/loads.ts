// What each import of a Python file sets off when it runs.

import { remembered } from "../../../base/maps";
import { foldersAbove } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";
import { INERT, type Load, type Loaded, loadsIn } from "../../../semantics/load-graph";
import { modulePath } from "../file-names";
import { firstEffect } from "../move/effects";
import { type Item, itemsOf, type Module, type Statement, textOf } from "../move/module";
import { Project } from "../move/project";
import { standardModules } from "../project/layout";

/** Libraries that are imported for what that does. */
const REGISTERS =
  /^(readline|rlcompleter|sitecustomize|hdf5plugin|pillow_avif|pillow_jxl|nest_asyncio|sklearn\.experimental|mpl_toolkits\.mplot3d|[\w.]+\.(auto|autoinit|monkey))$/;
/** Programs replace the members of these, so it matters when a name is copied from one. */
const PATCHED = /^(sys|os|socket|ssl|select|threading|time|subprocess|queue|builtins)$/;
const TRACKS_SUBCLASSES =
  /\bdef __init_subclass__\b|\bmetaclass\s*=(?!\s*(abc\.)?ABCMeta\b)|\b(declarative_base|DeclarativeBase|models\.Model)\b/;

const projects = new WeakMap<Workspace, Promise<Project>>();
const acting = new WeakMap<Module, Promise<boolean>>();

/** One for all the files of an op, so that each module is read once. It must not be changed. */
export const projectOf = (workspace: Workspace): Promise<Project> =>
  remembered(projects, workspace, () => Project.open(workspace));

/** The modules that an item loads, with the packages around them. A library stands for itself. */
function targetsOf(project: Project, path: string, item: Item): string[] {
  const origin = project.origin(path, item);
  if (!origin) return [item.statement.from?.text ?? item.name];
  const submodule = item.statement.from ? project.moduleBoundBy(path, item) : undefined;
  return [...foldersAbove(origin).filter(project.isPackage), origin, ...(submodule ? [submodule] : [])];
}

/** Whether a class has a base that takes note of its subclasses, or is such a base. */
async function isTracked(
  project: Project,
  module: Module,
  statement: Statement,
  seen: Set<Statement>,
): Promise<boolean> {
  if (seen.has(statement)) return false;
  const text = textOf(module, statement);
  if (TRACKS_SUBCLASSES.test(seen.size ? text : (text.split(/:\s*\n/)[0] as string))) return true;
  seen.add(statement);
  const bases = /^class [^(:]+\([^)]*/m.exec(text);
  const start = statement.start + (bases?.index ?? 0);
  for (const use of statement.uses.filter(
    (each) => bases && each.start > start && each.end <= start + bases[0].length,
  )) {
    const [item] = use.items;
    const key = item && (project.moduleBoundBy(module.path, item) ?? project.origin(module.path, item));
    const home = key ? await project.module(key) : item ? undefined : module;
    for (const base of home?.bindings.get(use.attributes.at(-1)?.name ?? item?.name ?? use.name) ?? [])
      if (await isTracked(project, home as Module, base, seen)) return true;
  }
  return false;
}

/** Whether running these top-level statements does more than to bind their names. */
export async function haveEffect(
  project: Project,
  module: Module,
  statements: Statement[],
): Promise<boolean> {
  if (await firstEffect(project, module, statements)) return true;
  for (const each of statements)
    if (each.type.endsWith("_definition") && /^class /m.test(textOf(module, each)))
      if (await isTracked(project, module, each, new Set())) return true;
  return false;
}

/** It takes the items of any version of the file that imports no more than `own` does. */
export async function loadsOf(project: Project, own: Module): Promise<(item: Item) => Load> {
  const { path } = own;
  // The packages around the file have started to load before it.
  const packages = foldersAbove(path).filter(
    (folder) => project.isPackage(folder) && folder !== modulePath(path),
  );
  const needsOf = (module: Module): string[] =>
    itemsOf(module)
      .filter(({ statement }) => statement.when === "load" || module === own)
      .flatMap((item) => targetsOf(project, module.path, item))
      .filter((key) => !packages.includes(key) && !`${modulePath(module.path)}/`.startsWith(`${key}/`));
  const graph = new Map<string, Loaded>([[modulePath(path), { needs: needsOf(own), acts: false }]]);
  for (const { needs } of graph.values())
    for (const key of needs) {
      if (graph.has(key)) continue;
      const module = project.has(key) ? await project.module(key) : undefined;
      const acts = module
        ? await remembered(acting, module, () => haveEffect(project, module, module.statements))
        : REGISTERS.test(key);
      graph.set(key, { needs: module ? needsOf(module) : [], acts });
    }
  const loadFrom = loadsIn(graph, [modulePath(path)]);
  const loads = new Map<Item, Load>();
  const loadOf = (item: Item): Load => {
    const { from, when } = item.statement;
    const name = from?.text ?? item.name;
    const isStandard = !project.origin(path, item) && standardModules.has(name.split(".")[0] as string);
    const isInert = isStandard && !REGISTERS.test(name) && !(from && PATCHED.test(name));
    return when === "type" || isInert ? INERT : loadFrom(targetsOf(project, path, item));
  };
  return (item) => remembered(loads, item, () => loadOf(item));
}
