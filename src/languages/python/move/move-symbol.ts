// Decides whether a top-level name can move, and which of its users follow it.

import { posix } from "node:path";
import type { Context } from "../../../base/context";
import { Refusal } from "../../../base/errors";
import { pathText, say, type Wording } from "../../../base/message";
import type { Mover } from "../../../refactor/moving";
import { selectIn, withFileIn } from "../../../refactor/select";
import { isPackageInit, isTestFile, modulePath } from "../file-names";
import { outline } from "../outline";
import { arranged, type Move } from "./attempts";
import { firstEffect, isMainGuard, mutates } from "./effects";
import { modulesLoadedBy } from "./load-order";
import { dottedPattern, mentionsOf, mentionWarning, refuseIfModuleIsCompared } from "./mentions";
import { isDefinition, isStar, isStarExported, itemsOf, type Module, rebinds, textOf } from "./module";
import { refuseIfNameIsTaken } from "./move-file";
import { keepsEffect, type MovedCode, movedCodeOf, refuseIfTied } from "./moved-code";
import { Project, placeOf } from "./project";
import { lookupOf, refuseIfPatched, stringsNaming } from "./strings";
import { refuseIfAssigned, type User, usersOf } from "./users";

/** Why the name's users must keep importing it through the source. */
function reasonToStay(
  { workspace }: Context,
  source: Module,
  moving: MovedCode,
  name: string,
): Wording | undefined {
  const completing = source.uses.find((use) => {
    const isPassed = use.mayRun && use.action !== "call" && use.topLevel.type === "call";
    return (
      use.name === name &&
      use.when === "load" &&
      !moving.statements.includes(use.topLevel) &&
      !isMainGuard(source, use.topLevel) &&
      (mutates(use) ||
        isPassed ||
        (use.action === "call" && (use.attributes.length > 0 || use.topLevel.type === "call")))
    );
  });
  if (completing) return say`${placeOf(source, completing)} may change it on import`;
  return workspace.read(`${source.path}i`)?.includes(name)
    ? say`${pathText(source.path)}i declares it`
    : undefined;
}

/** A new name in the destination also reaches those that import `*` from it. */
async function refuseIfStarClashes(
  project: Project,
  source: Module,
  dest: Module,
  after: Project,
): Promise<void> {
  const key = modulePath(dest.path);
  const now = await after.read(dest.path);
  const gained = [...now.bindings.keys()].filter(
    (name) => !dest.bindings.has(name) && isStarExported(now, name),
  );
  for (const module of dest.text ? await project.mentioning(posix.basename(key)) : []) {
    const star = itemsOf(module).find((item) => isStar(item) && project.origin(module.path, item) === key);
    for (const name of star && module.path !== source.path ? gained : []) {
      const rival = module.bindings
        .get(name)
        ?.find((topLevel) => topLevel.start < (star?.start ?? 0) && !topLevel.imports.length);
      if (rival)
        throw new Refusal(
          say`${name} at ${placeOf(module, rival)} would be replaced by its import * from ${pathText(dest.path)}; rename one of them first`,
        );
    }
  }
}

async function refuseIfDestinationStarts({ before, dest }: Move, after: Project): Promise<void> {
  const effect = await firstEffect(before, dest, dest.statements);
  if (!effect) return;
  const loadsDest = async (project: Project, path: string): Promise<boolean> =>
    (await modulesLoadedBy(project, modulePath(path))).some((each) => each.path === dest.path);
  for (const path of after.changesSince(before).keys())
    if (!(await loadsDest(before, path)) && (await loadsDest(after, path)))
      throw new Refusal(
        say`${placeOf(dest, effect)} has a side effect on import, and ${pathText(path)} would start to load it; choose another file`,
      );
}

/** The two modules and the name, once it is clear that it is a top-level declaration. */
async function select(
  { workspace }: Context,
  from: string,
  selector: string,
  to: string,
): Promise<Pick<Move, "before" | "source" | "dest" | "name">> {
  const { symbol, description } = await withFileIn(outline, workspace, from, (file) =>
    selectIn(file, from, selector),
  );
  const { name } = symbol;
  if (posix.extname(from) !== posix.extname(to))
    throw new Refusal(
      say`code cannot move between a stub and a module; give DEST the extension of ${pathText(from)}`,
    );
  const before = await Project.open(workspace);
  const [source, dest] = [await before.read(from), await before.read(to)];
  for (const { isBroken, path } of [source, dest])
    if (isBroken) throw new Refusal(say`${pathText(path)} does not parse; fix that first`);
  const topLevel = source.statements.find(({ start, end }) => start < symbol.end && symbol.end <= end);
  const isNested = topLevel && isDefinition(topLevel) && symbol.start > topLevel.start;
  if (!topLevel?.binds.has(name) || isNested)
    throw new Refusal(say`${description} is not a top-level declaration; move what holds it`);
  if (/^__\w+__$/.test(name) && name !== "__version__")
    throw new Refusal(say`Python looks for ${name} in ${pathText(from)} itself, so it cannot move`);
  if (!workspace.exists(to))
    await refuseIfNameIsTaken(before, to, () => posix.basename(modulePath(to)) === name);
  return { before, source, dest, name };
}

function refuseIfRebound(source: Module, moving: MovedCode, name: string, users: User[]): void {
  const uses = source.uses.filter((use) => use.name === name);
  const rebinding = uses.find((use) => rebinds(use));
  if (rebinding && (users.length || uses.some((use) => !moving.statements.includes(use.topLevel))))
    throw new Refusal(
      say`${placeOf(source, rebinding)} rebinds the global ${name}, which the other module would not see; keep that state in an object first`,
    );
}

/** Matches the name's old address in strings, comments and other files. */
function addressPattern(project: Project, from: string, name: string): string {
  const dotted = dottedPattern(project, from);
  const module = posix.basename(modulePath(from)).replace(/\P{ID_Continue}/gu, ".");
  return `${dotted}[.:]${name}|from ${dotted} import .*\\b${name}|${module}, ["']${name}`;
}

/** Whether a user would stop loading the source, as it takes nothing else from there. */
function takesNothingElse(project: Project, { module }: User, from: string, name: string): boolean {
  return !itemsOf(module).some(
    (item) =>
      item.statement.from &&
      item.statement.when === "load" &&
      item.name !== name &&
      project.origin(module.path, item) === modulePath(from),
  );
}

const canFollow = ({ isIndirect, accesses }: User): boolean =>
  !isIndirect && accesses.every(({ use }) => use.items.length > 0 && use.when !== "doctest");

/** Whether `__all__`, reflection or a test runner finds the name in the source. */
function isFoundUnimported(source: Module, moving: MovedCode, name: string, to: string): boolean {
  return (
    moving.statements.some((each) => /^@[\w.]*fixture\b/m.test(textOf(source, each))) ||
    source.all?.includes(name) === true ||
    source.uses.some((use) => /^(globals|eval)$/.test(use.name) && isStarExported(source, name)) ||
    (isTestFile(source.path) && !isTestFile(to) && /^(test|Test)/.test(name))
  );
}

export const moveSymbol: Mover["moveSymbol"] = async (context, from, selector, to) => {
  const { before, source, dest, name } = await select(context, from, selector, to);
  const key = modulePath(from);
  const isInit = isPackageInit(from);
  const modules = await before.mentioning(posix.basename(key), ...(isInit ? ["from ."] : []));
  before.learnRoot(modules, key);

  const moving = movedCodeOf(source, new Set([name]));
  const touched = [name, ...moving.needs.map((use) => use.name)];
  refuseIfTied(source, moving);
  await refuseIfModuleIsCompared(before, from, name);
  const users = await usersOf(before, modules, source, name);
  for (const each of new Set(touched))
    refuseIfAssigned(each === name ? users : await usersOf(before, modules, source, each), each);
  refuseIfRebound(source, moving, name, users);
  const strings = await stringsNaming(before, from, modules);
  refuseIfPatched(strings, touched, from);

  const lookup = lookupOf(strings, before, name);
  const hasEffect = await keepsEffect(before, source, dest, moving);
  const pattern = addressPattern(before, from, name);
  const mentions = await mentionsOf(before, name, pattern);
  const reason = reasonToStay(context, source, moving, name);
  const stays = reason !== undefined || (isInit && (!name.startsWith("_") || isStarExported(source, name)));
  const rest = source.statements.filter((each) => !moving.statements.includes(each));
  const effect = await firstEffect(before, source, rest);
  const losesEffect = (user: User): boolean =>
    effect !== undefined && !isInit && takesNothingElse(before, user, from, name);
  const followers = users.filter(
    (user) => user.module.path === to || (!stays && canFollow(user) && !losesEffect(user)),
  );
  const isExported =
    stays ||
    followers.length < users.length ||
    users.some(({ isIndirect }) => isIndirect) ||
    hasEffect ||
    lookup !== undefined ||
    mentions.some(({ line }) => line.includes(">>> ")) ||
    isFoundUnimported(source, moving, name, to);
  const isRelative = await before.prefersRelative(from);
  const move: Move = { context, before, source, dest, name, modules, followers, isExported, isRelative };

  const { after, notes } = await arranged(move, moving);
  await refuseIfStarClashes(before, source, dest, after);
  await refuseIfDestinationStarts(move, after);

  const warnings = [...notes, ...mentionWarning(name, await mentionsOf(after, name, pattern))];
  if (reason)
    warnings.push(
      say`${pathText(from)} still exports ${name}, and its importers are unchanged, because ${reason}`,
    );
  else if (lookup)
    warnings.push(say`${pathText(from)} still exports ${name}, because ${lookup} may look it up there`);
  else if (effect && users.some((user) => !followers.includes(user) && losesEffect(user)))
    warnings.push(
      say`${pathText(from)} still exports ${name} to the files that load it for nothing else, because ${placeOf(source, effect)} may have a side effect`,
    );
  return { files: after.changesSince(before), warnings };
};
