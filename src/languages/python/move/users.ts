// The other files that use a top-level name, and how they follow it.

import { posix } from "node:path";
import type { TextEdit } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import { say } from "../../../base/message";
import { startsLine } from "../../../syntax/indentation";
import { isPackageInit, modulePath } from "../file-names";
import {
  insertedBefore,
  isRelative,
  lineFor,
  linesFor,
  moduleAs,
  redirected,
  removeItems,
  rewritten,
} from "./import-text";
import {
  type GlobalUse,
  type Import,
  type Item,
  isImport,
  isStar,
  isStarExported,
  isWrite,
  itemsOf,
  type Module,
} from "./module";
import type { Ends } from "./needs";
import { type Project, placeOf } from "./project";

export interface User {
  module: Module;
  /** `from m import name`, and each `from m import *` through which the name is used or passed on. */
  items: Item[];
  /** `m.name`, with the number of attributes before `name`. */
  accesses: { use: GlobalUse; steps: number }[];
  /** Whether it reaches the module through a third one's import, as in `other.m.name`, or as a value. */
  isIndirect: boolean;
}

export async function usersOf(
  project: Project,
  modules: Module[],
  source: Module,
  name: string,
): Promise<User[]> {
  const key = modulePath(source.path);
  const users: User[] = [];
  const aliases = new Set(
    modules.flatMap((module) =>
      itemsOf(module)
        .filter((item) => project.moduleBoundBy(module.path, item) === key)
        .map(({ local }) => local),
    ),
  );
  for (const module of new Set([...modules, ...(aliases.size ? await project.mentioning(`.${name}`) : [])])) {
    if (module.path === source.path) continue;
    const imported = itemsOf(module).filter(
      (item) => item.statement.from && project.origin(module.path, item) === key,
    );
    const isPassedOn = async (): Promise<boolean> =>
      isPackageInit(module.path) ||
      module.text.includes(name) ||
      (await project.mentioning(name)).some(
        (other) => other.path !== source.path && other.words.has(posix.basename(modulePath(module.path))),
      );
    const hasStar = imported.some(isStar) && isStarExported(source, name) && (await isPassedOn());
    const items = imported.filter((item) => item.name === name || (hasStar && isStar(item)));
    const accesses = module.uses
      .filter(({ attributes }) => attributes.some((each) => each.name === name))
      .map((use) => ({ use, steps: project.stepsTo(module, use, key) }))
      .filter(({ use, steps }) => steps >= 0 && use.attributes[steps]?.name === name);
    const isHandedOn = (use: GlobalUse): boolean =>
      use.action === "read" &&
      use.items.length > 0 &&
      project.stepsTo(module, use, key) === use.attributes.length;
    const isIndirect = module.uses.some(
      (use) =>
        (isHandedOn(use) && module.text.includes(name)) ||
        use.attributes.some(
          (each, i) =>
            each.name === name &&
            aliases.has(use.attributes[i - 1]?.name ?? use.name) &&
            project.stepsTo(module, use, key) !== i,
        ),
    );
    if (items.length || accesses.length || isIndirect) users.push({ module, items, accesses, isIndirect });
  }
  return users;
}

export function refuseIfAssigned(users: User[], name: string): void {
  for (const { module, accesses } of users)
    for (const { use, steps } of accesses)
      if (isWrite(use) && use.attributes.length === steps + 1)
        throw new Refusal(
          say`${placeOf(module, use)} assigns to ${name} in its module, which the other module would not see; keep that state in an object first`,
        );
}

/** What one file uses of the moved names. */
export interface Follower {
  module: Module;
  uses: Map<string, User>;
  /** It must go on loading the source, for what that does on import. */
  keepsSource: boolean;
}

function unusedName(module: Module, wanted: string): string {
  return module.words.has(wanted) ? unusedName(module, `${wanted}_`) : wanted;
}

/** Points a file at the destination. The destination itself only loses its import. */
export async function follow(
  { before, after, source, dest }: Ends,
  { module, uses, keepsSource }: Follower,
  exported: Set<string>,
): Promise<void> {
  const { path } = module;
  const [old, key] = [modulePath(source.path), modulePath(dest.path)];
  const isDest = path === dest.path;
  const edits: TextEdit[] = [];
  const added = new Map<Import, Set<string>>();
  const add = (statement: Import, line: string): unknown =>
    added.set(statement, (added.get(statement) ?? new Set<string>()).add(line));
  const left = new Set<string>();
  for (const { use, steps } of [...uses.values()].flatMap(({ accesses }) => accesses)) {
    const { statement, alias, local } = use.items[0] as Item;
    const { name, end } = use.attributes[steps] as GlobalUse["attributes"][number];
    const { locals } = use.topLevel;
    if (isDest && locals.has(name))
      throw new Refusal(
        say`a local ${name} would hide the moved one at ${placeOf(module, use)}; rename the local first`,
      );
    const specifier = isDest ? "" : after.spell(path, key, isRelative(statement));
    const isDotted =
      !statement.from &&
      !alias &&
      (specifier.startsWith(`${local}.`) || !module.words.has(specifier.split(".")[0] as string));
    const known = itemsOf(module).find(
      (item) =>
        item.statement.topLevel.start === item.statement.start &&
        item.start < use.start &&
        after.moduleBoundBy(path, item) === key &&
        !locals.has(item.local) &&
        module.bindings.get(item.local)?.every(isImport),
    );
    const prefix = known?.local ?? (isDotted ? specifier : unusedName(module, posix.basename(key)));
    if (!isDest && !known)
      add(statement, lineFor(isDotted ? { name: specifier } : moduleAs(specifier, prefix)));
    edits.push({ start: use.start, end, text: isDest ? name : `${prefix}.${name}` });
    left.add(local);
  }
  const items = new Set([...uses.values()].flatMap((user) => user.items));
  const statements = new Set(isDest ? [] : [...items].map(({ statement }) => statement));
  for (const statement of statements) {
    const from = after.spell(path, key, isRelative(statement));
    const star = statement.items.find(isStar);
    const lost = [...uses].filter(
      ([name, user]) => star && user.items.includes(star) && !(source.all && exported.has(name)),
    );
    if (lost.length)
      edits.push(rewritten(module, statement, [], linesFor(lost.map(([name]) => ({ from, name })))));
    else if (!star)
      edits.push(
        ...redirected(module, statement, (item) => (items.has(item) ? { ...item, from } : undefined)),
      );
  }
  const [first] = statements;
  if (keepsSource && first) {
    const line = lineFor(
      moduleAs(after.spell(path, old, isRelative(first)), unusedName(module, `_${posix.basename(old)}`)),
    );
    add(first, startsLine(module.text, first.start) ? `${line}  # noqa: F401` : line);
  }
  const aliased = [...items].find(({ name, local }) => isDest && local !== name);
  if (aliased)
    throw new Refusal(
      say`${placeOf(module, aliased)} imports ${aliased.name} as ${aliased.local}; drop that alias first`,
    );
  after.edit(module, [
    ...[...added].map(([{ start }, lines]) => insertedBefore(module.text, start, [...lines])),
    ...edits,
  ]);
  await removeItems(after, path, (item, now) => {
    const origin = before.origin(path, item);
    if (isDest && origin === old && uses.has(item.name) && item.statement.from) return true;
    const isModule = item.statement.from ? before.moduleBoundBy(path, item) === old : origin === old;
    const isUsed = now.uses.some((use) => use.name === item.local && after.stepsTo(now, use, key) < 0);
    return (
      isModule &&
      left.has(item.local) &&
      !isUsed &&
      !keepsSource &&
      !isPackageInit(path) &&
      !now.all?.includes(item.local)
    );
  });
}
