// Decides whether a top-level name can move, and which of its users follow it.

import { posix } from "node:path";
import type { Context } from "../../../base/context";
import { Refusal } from "../../../base/errors";
import { remembered } from "../../../base/maps";
import { pathText, say, type Wording } from "../../../base/message";
import type { Mover, SymbolMove } from "../../../refactor/moving";
import { cycleWarning, mustReexport } from "../../../refactor/moving";
import { selectIn, withFileIn } from "../../../refactor/select";
import { isPackageInit, isTestFile, modulePath } from "../file-names";
import { outline } from "../outline";
import { arranged, type Move } from "./attempts";
import { firstEffect, isMainGuard, mutates } from "./effects";
import { sortImports } from "./import-order";
import { cycleAt, modulesLoadedBy } from "./load-order";
import { dottedPattern, mentionsOf, mentionWarning, refuseIfModuleIsCompared } from "./mentions";
import type { Statement } from "./module";
import { isDefinition, isStar, isStarExported, itemsOf, type Module, rebinds, textOf } from "./module";
import { refuseIfNameIsTaken } from "./move-file";
import { keepsEffect, type MovedCode, movedCodeOf, refuseIfTied } from "./moved-code";
import { Project, placeOf } from "./project";
import type { Naming } from "./strings";
import { lookupOf, refuseIfPatched, stringsNaming } from "./strings";
import type { Follower } from "./users";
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

/** The two modules and the names, once it is clear that each is a top-level declaration. */
async function select(
  { workspace }: Context,
  { from, selectors, to }: SymbolMove,
): Promise<Pick<Move, "before" | "source" | "dest" | "names">> {
  const selected = await withFileIn(outline, workspace, from, (file) =>
    selectors.map((selector) => selectIn(file, from, selector)),
  );
  if (posix.extname(from) !== posix.extname(to))
    throw new Refusal(
      say`code cannot move between a stub and a module; give DEST the extension of ${pathText(from)}`,
    );
  const before = await Project.open(workspace);
  const [source, dest] = [await before.read(from), await before.read(to)];
  for (const { isBroken, path } of [source, dest])
    if (isBroken) throw new Refusal(say`${pathText(path)} does not parse; fix that first`);
  for (const { symbol, description } of selected) {
    const { name } = symbol;
    const topLevel = source.statements.find(({ start, end }) => start < symbol.end && symbol.end <= end);
    const isNested = topLevel && isDefinition(topLevel) && symbol.start > topLevel.start;
    if (!topLevel?.binds.has(name) || isNested)
      throw new Refusal(say`${description} is not a top-level declaration; move what holds it`);
    if (/^__\w+__$/.test(name) && name !== "__version__")
      throw new Refusal(say`Python looks for ${name} in ${pathText(from)} itself, so it cannot move`);
  }
  const names = [...new Set(selected.map(({ symbol }) => symbol.name))];
  if (!workspace.exists(to))
    await refuseIfNameIsTaken(before, to, () => names.includes(posix.basename(modulePath(to))));
  return { before, source, dest, names };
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
function takesNothingElse(project: Project, { module }: User, from: string, names: string[]): boolean {
  return !itemsOf(module).some(
    (item) =>
      item.statement.from &&
      item.statement.when === "load" &&
      !names.includes(item.name) &&
      project.origin(module.path, item) === modulePath(from),
  );
}

const canFollow = ({ isIndirect, accesses }: User): boolean =>
  !isIndirect && accesses.every(({ use }) => use.items.length > 0 && use.when !== "doctest");

/** Whether reflection or a test runner finds the name in the source. */
function isFoundUnimported(source: Module, moving: MovedCode, name: string, to: string): boolean {
  return (
    moving.statements.some(
      (each) => each.binds.has(name) && /^@[\w.]*fixture\b/m.test(textOf(source, each)),
    ) ||
    source.uses.some((use) => /^(globals|eval)$/.test(use.name) && isStarExported(source, name)) ||
    (isTestFile(source.path) && !isTestFile(to) && /^(test|Test)/.test(name))
  );
}

interface Survey extends Pick<Move, "context" | "before" | "source" | "dest" | "names" | "modules"> {
  moving: MovedCode;
  strings: Naming[];
  mayReexport: boolean;
  /** Whether the moved code has a side effect, and the first statement that stays and has one. */
  hasEffect: boolean;
  effect: Statement | undefined;
}

/** Who follows one name, and whether the source goes on exporting it. */
async function fateOf(
  survey: Survey,
  name: string,
): Promise<{ followers: User[]; isExported: boolean; warning?: Wording }> {
  const { context, before, source, dest, names, modules, moving, mayReexport, effect } = survey;
  const from = source.path;
  await refuseIfModuleIsCompared(before, from, name);
  const users = await usersOf(before, modules, source, name);
  refuseIfAssigned(users, name);
  refuseIfRebound(source, moving, name, users);
  const lookup = lookupOf(survey.strings, before, name);
  const doctest = (await mentionsOf(before, name, addressPattern(before, from, name))).find(({ line }) =>
    line.includes(">>> "),
  );
  const reason = reasonToStay(context, source, moving, name);
  const isInit = isPackageInit(from);
  const stuck = users.find((user) => user.isIndirect || (user.module.path !== dest.path && !canFollow(user)));
  const need =
    reason ??
    (lookup && say`${lookup} may look it up there`) ??
    (stuck && say`${pathText(stuck.module.path)} reaches it through the module as a whole`) ??
    (doctest && `the doctest at ${doctest.place} uses it there`) ??
    (survey.hasEffect ? "the moved code has a side effect on import" : undefined) ??
    (isFoundUnimported(source, moving, name, dest.path)
      ? "reflection or a test runner finds it there"
      : undefined);
  if (!mayReexport) {
    if (need) throw mustReexport(from, name, need);
    return { followers: users, isExported: false };
  }
  const stays = reason !== undefined || (isInit && (!name.startsWith("_") || isStarExported(source, name)));
  const losesEffect = (user: User): boolean =>
    effect !== undefined && !isInit && takesNothingElse(before, user, from, names);
  const followers = users.filter(
    (user) => user.module.path === dest.path || (!stays && canFollow(user) && !losesEffect(user)),
  );
  const still = say`${pathText(from)} still exports ${name}`;
  const keepsLoading = effect && users.some((user) => !followers.includes(user) && losesEffect(user));
  const warning =
    (reason && say`${still}, and its importers are unchanged, because ${reason}`) ??
    (lookup && say`${still}, because ${need}`) ??
    (keepsLoading
      ? say`${still} to the files that load it for nothing else, because ${placeOf(source, effect)} may have a side effect`
      : undefined);
  const isExported = Boolean(need || stays || followers.length < users.length || source.all?.includes(name));
  return { followers, isExported, warning };
}

export const moveSymbols: Mover["moveSymbols"] = async (context, request) => {
  const { from, to, mayReexport } = request;
  const ends = await select(context, request);
  const { before, source, dest, names } = ends;
  const key = modulePath(from);
  const modules = await before.mentioning(posix.basename(key), ...(isPackageInit(from) ? ["from ."] : []));
  before.learnRoot(modules, key);
  const moving = movedCodeOf(source, new Set(names));
  const needs = [...new Set(moving.needs.map((use) => use.name))];
  refuseIfTied(source, moving);
  for (const each of needs) refuseIfAssigned(await usersOf(before, modules, source, each), each);
  const strings = await stringsNaming(before, from, modules);
  refuseIfPatched(strings, [...names, ...needs], from);
  const hasEffect = await keepsEffect(before, source, dest, moving);
  const effect = await firstEffect(
    before,
    source,
    source.statements.filter((each) => !moving.statements.includes(each)),
  );

  const survey = { ...ends, context, modules, moving, strings, mayReexport, hasEffect, effect };
  const followers = new Map<string, Follower>();
  const exported = new Set<string>();
  const kept: Wording[] = [];
  for (const name of names) {
    const fate = await fateOf(survey, name);
    if (fate.isExported) exported.add(name);
    if (fate.warning) kept.push(fate.warning);
    for (const user of fate.followers) {
      const { module } = user;
      const keepsSource =
        Boolean(effect) &&
        !mayReexport &&
        !isPackageInit(from) &&
        module.path !== to &&
        takesNothingElse(before, user, from, names);
      remembered(followers, module.path, () => ({ module, uses: new Map(), keepsSource })).uses.set(
        name,
        user,
      );
    }
  }
  const isRelative = await before.prefersRelative(from);
  const move: Move = { ...ends, context, modules, followers: [...followers.values()], exported, isRelative };
  const { after, notes } = await arranged(move, moving);
  await refuseIfStarClashes(before, source, dest, after);
  await refuseIfDestinationStarts(move, after);
  await sortImports(before, after, new Map(dest.text ? [] : [[to, from]]));

  const warnings = [...notes];
  const cycle = (await cycleAt(before, modulePath(to))) ? undefined : await cycleAt(after, modulePath(to));
  if (cycle && !notes.length) warnings.push(cycleWarning(cycle));
  for (const name of names)
    warnings.push(...mentionWarning(name, await mentionsOf(after, name, addressPattern(before, from, name))));
  return { files: after.changesSince(before), warnings: [...warnings, ...kept] };
};
