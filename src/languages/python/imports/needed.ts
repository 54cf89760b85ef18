// The imports that a Python file needs although none of its code uses them.

import { posix } from "node:path";
import { escapeRegExp } from "../../../base/text";
import { type Load, neededFor } from "../../../semantics/load-graph";
import { isSource, isTestFile, modulePath } from "../file-names";
import { type Item, isStar, itemsOf, type Module } from "../move/module";
import type { Project } from "../move/project";
import { stringsNaming } from "../move/strings";
import { possibleFixtures } from "./fixtures";

/** Those of `names` that other code imports from the module, reads from it, or patches in it. */
async function takenFrom(project: Project, { path, text }: Module, names: string[]): Promise<string[]> {
  const key = modulePath(path);
  const stem = escapeRegExp(posix.basename(key));
  // In an import statement, after a dot, or as a string.
  const namesModule = new RegExp(
    `^\\s*(from|import)\\b.*[ .,(]${stem}(?!\\w)|^\\s*${stem}(?!\\w)|\\.${stem}(?!\\w)|["']${stem}[.:"']`,
    "m",
  );
  const users: Module[] = [];
  for (const each of (await project.workspace.filesContaining(posix.basename(key))).filter(isSource)) {
    const source = project.workspace.read(each) as string;
    if (names.some((name) => source.includes(name)) && namesModule.test(source))
      users.push(await project.read(each));
  }
  const taken = users.flatMap((user) => {
    const items = itemsOf(user).filter(
      (item) => item.statement.from && project.origin(user.path, item) === key,
    );
    return [
      ...items.map(({ name }) => name),
      ...user.uses
        .filter(({ attributes }) => attributes.some(({ name }) => names.includes(name)))
        .flatMap((use) => use.attributes[project.stepsTo(user, use, key)]?.name ?? []),
      ...(items.some(isStar) ? user.uses.flatMap(({ name }) => (user.bindings.has(name) ? [] : name)) : []),
    ];
  });
  const patched = (await stringsNaming(project, path, users)).flatMap(({ member }) => member ?? []);
  const isPatchedHere = (name: string): boolean =>
    new RegExp(`__name__(\\}|\\s*\\+\\s*["'])\\.${escapeRegExp(name)}\\b`).test(text);
  return [...taken, ...patched, ...names.filter(isPatchedHere)];
}

export interface Needed {
  /** Items that a doctest, a patch, pytest or another module reaches by name. */
  byName: Set<Item>;
  /** Items that load a module whose effects would be lost or late, each with that module. */
  forEffect: Map<Item, string>;
}

/** Among the `unused` items. */
export async function neededAmong(
  project: Project,
  module: Module,
  unused: Item[],
  loadOf: (item: Item) => Load,
): Promise<Needed> {
  const globals = unused.filter(({ statement }) => statement.isGlobal);
  const names = new Set([
    ...module.uses.flatMap(({ name, when }) => (when === "doctest" ? name : [])),
    ...(globals.length
      ? await takenFrom(
          project,
          module,
          globals.map(({ local }) => local),
        )
      : []),
    ...(globals.length && isTestFile(module.path)
      ? await possibleFixtures(project.workspace, module.text)
      : []),
  ]);
  const needed: Needed = {
    byName: new Set(globals.filter(({ local }) => names.has(local))),
    forEffect: new Map(),
  };
  const stays = (item: Item): boolean =>
    !unused.includes(item) || needed.byName.has(item) || needed.forEffect.has(item);
  const items = itemsOf(module);
  for (const item of unused.filter((each) => !stays(each))) {
    const { statement } = item;
    const always = items.filter(
      (each) => stays(each) && each.statement.topLevel.start === each.statement.start,
    );
    const earlier = [
      ...always.filter((each) => each.start < item.start || !statement.isGlobal),
      ...statement.items.filter(stays),
    ];
    const later = always.filter((each) => each.start > item.start);
    const cause = neededFor(loadOf(item), earlier.map(loadOf), later.map(loadOf));
    if (cause) needed.forEffect.set(item, cause);
  }
  return needed;
}

/** The items that no code of the module uses. Of `import a.b` and `import a.c`, a use of `a` is one of both. */
export function unusedItems(module: Module): Item[] {
  const used = new Set(module.uses.flatMap(({ items, when }) => (when === "doctest" ? [] : items)));
  return itemsOf(module).filter(
    (item) =>
      !used.has(item) &&
      !isStar(item) &&
      item.statement.from?.text !== "__future__" &&
      !module.all?.includes(item.local),
  );
}

/** Whether the file itself says that an import is there for others. */
export function isMarkedAsKept({ text }: Module, { name, alias, statement }: Item): boolean {
  const end = text.indexOf("\n", statement.end);
  return (
    name === alias ||
    /#\s*noqa\b(?!:(?!.*\bF401\b))/i.test(text.slice(statement.start, end < 0 ? undefined : end))
  );
}
