import { posix } from "node:path";
import { Refusal } from "../../../base/errors";
import { nextLine } from "../../../toolchains/import-edits";
import { isPackageInit, isTestFile, modulePath } from "../../../toolchains/python/layout";
import type { Context } from "../../op";
import { selectSymbol } from "../../select";
import type { Mover } from "../mover";
import { type Arrangement, writeDestination, writeSource } from "./arrange";
import { type Cargo, cargoOf, keepsEffect, refuseIfTied, withHelpers } from "./cargo";
import { firstEffect, isMainGuard, mutates } from "./effects";
import { removeItems } from "./import-text";
import { loadFault } from "./load-order";
import { dottedPattern, mentionsOf, mentionWarning, refuseIfModuleIsCompared } from "./mentions";
import {
  isDefinition,
  isImport,
  isStar,
  isStarExported,
  itemsOf,
  type Module,
  rebinds,
  textOf,
} from "./module";
import { refuseIfNameIsTaken } from "./move-file";
import type { Ends } from "./needs";
import { Project, placeOf } from "./project";
import { follow, refuseIfAssigned, type User, usersOf } from "./users";

/** From the plainest to the least plain. */
const WAYS_OUT: Arrangement[] = [
  { defers: ["source"], back: "top" },
  { defers: [], back: "functions" },
  { defers: [], back: "in place" },
  { defers: ["source", "project"], back: "top" },
  { defers: ["source"], back: "in place" },
  { defers: ["source", "project"], back: "in place" },
  { defers: ["source", "project"], back: "functions" },
];
const PLAIN: Arrangement = { defers: [], back: "top" };

interface Move extends Omit<Ends, "after"> {
  context: Context;
  name: string;
  /** The files that may import the source. */
  modules: Module[];
  followers: User[];
  isExported: boolean;
}

/** Removes the imports that only the moved code used, unless others get them from the source. */
async function prune({ before, source, modules }: Move, after: Project, cargo: Cargo): Promise<void> {
  const unused = new Set<string>();
  for (const name of new Set([...cargo.needs.map((use) => use.name), "TYPE_CHECKING"]))
    if (
      source.uses.some((use) => use.name === name) &&
      !source.all?.includes(name) &&
      !(await usersOf(before, modules, source, name)).length
    )
      unused.add(name);
  await removeItems(after, source.path, (item, { uses, text }) => {
    const { statement, local, name, alias } = item;
    const isPublic =
      isPackageInit(source.path) &&
      (before.origin(source.path, item) !== undefined || (!source.all && statement.from !== undefined));
    const isMarked =
      alias === name || /#\s*noqa(?!: E402)/.test(text.slice(statement.start, nextLine(text, statement.end)));
    const isPlain = statement.isGlobal && (isImport(statement.top) || statement.when === "type");
    return (
      unused.has(local) &&
      isPlain &&
      !isPublic &&
      !isMarked &&
      !uses.some((use) => use.name === local && use.isGlobal)
    );
  });
}

async function attempt(
  move: Move,
  cargo: Cargo,
  arrangement: Arrangement,
): Promise<{ after: Project; notes: string[]; fault?: string } | undefined> {
  const { context, before, source, dest, name } = move;
  const after = before.draft(dest.path);
  after.addPackages(before, source.path, dest.path);
  after.write(dest.path, dest.text);
  const ends = { ...move, after };
  if (!(await writeSource(context, ends, cargo, name, move.isExported, arrangement))) return undefined;
  for (const user of move.followers) await follow(ends, user, name);
  const deferred = await writeDestination(context, ends, cargo, arrangement);
  await prune(move, after, cargo);
  const helpers = [...cargo.names].filter((each) => each !== name);
  const notes = [
    helpers.length > 0 &&
      `${helpers.join(", ")} moved too, as only ${name} uses ${helpers.length > 1 ? "them" : "it"}`,
    deferred.length > 0 && `${dest.path} imports ${deferred.join(", ")} inside functions`,
    arrangement.back === "functions" && `${source.path} imports ${name} inside functions`,
    arrangement.back === "in place" &&
      `${source.path} imports ${name} where it was defined, and that line must stay there`,
  ].flatMap((note) => (note ? `to avoid an import cycle, ${note}` : []));
  return {
    after,
    notes,
    fault: await loadFault(before, after, modulePath(source.path), modulePath(dest.path)),
  };
}

/** Why the name's users must keep importing it through the source. */
function reasonToStay(
  { workspace }: Context,
  source: Module,
  cargo: Cargo,
  name: string,
): string | undefined {
  const completing = source.uses.find((use) => {
    const isPassed = use.mayRun && use.action !== "call" && use.top.type === "call";
    return (
      use.name === name &&
      use.when === "load" &&
      !cargo.tops.includes(use.top) &&
      !isMainGuard(source, use.top) &&
      (mutates(use) ||
        isPassed ||
        (use.action === "call" && (use.attributes.length > 0 || use.top.type === "call")))
    );
  });
  if (completing) return `${placeOf(source, completing)} may change it on import`;
  return workspace.read(`${source.path}i`)?.includes(name) ? `${source.path}i declares it` : undefined;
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
        ?.find((top) => top.start < (star?.start ?? 0) && !top.imports.length);
      if (rival)
        throw new Refusal(
          `${name} at ${placeOf(module, rival)} would be replaced by its import * from ${dest.path}; rename one of them first`,
        );
    }
  }
}

export const moveSymbol: Mover["moveSymbol"] = async (context, from, selector, to) => {
  const { workspace } = context;
  const { symbol, description } = await selectSymbol(workspace, from, selector);
  const { name } = symbol;
  if (posix.extname(from) !== posix.extname(to))
    throw new Refusal(`code cannot move between a stub and a module; give DEST the extension of ${from}`);
  const before = await Project.open(workspace);
  const [source, dest] = [await before.read(from), await before.read(to)];
  for (const { isBroken, path } of [source, dest])
    if (isBroken) throw new Refusal(`${path} does not parse; fix that first`);
  const top = source.tops.find(({ start, end }) => start < symbol.end && symbol.end <= end);
  const isNested = top && isDefinition(top) && symbol.start > top.start;
  if (!top?.binds.has(name) || isNested)
    throw new Refusal(`${description} is not a top-level declaration; move what holds it`);
  if (/^__\w+__$/.test(name) && name !== "__version__")
    throw new Refusal(`Python looks for ${name} in ${from} itself, so it cannot move`);
  if (!workspace.exists(to))
    await refuseIfNameIsTaken(before, to, () => posix.basename(modulePath(to)) === name);

  const key = modulePath(from);
  const modules = await before.mentioning(posix.basename(key), ...(isPackageInit(from) ? ["from ."] : []));
  before.learnRoot(modules, key);
  const cargo = cargoOf(source, new Set([name]));
  refuseIfTied(source, cargo);
  await refuseIfModuleIsCompared(before, from, name);
  const users = await usersOf(before, modules, source, name);
  for (const each of new Set([name, ...cargo.needs.map((use) => use.name)]))
    refuseIfAssigned(await usersOf(before, modules, source, each), each);
  const rebinding = source.uses.find((use) => use.name === name && rebinds(use));
  if (
    rebinding &&
    (users.length || source.uses.some((use) => use.name === name && !cargo.tops.includes(use.top)))
  )
    throw new Refusal(
      `${placeOf(source, rebinding)} rebinds the global ${name}, which the other module would not see; keep that state in an object first`,
    );
  const isFixture = cargo.tops.some((each) => /^@[\w.]*fixture\b/m.test(textOf(source, each)));
  const hasEffect = await keepsEffect(before, source, dest, cargo);

  const dotted = dottedPattern(before, from);
  const pattern = `${dotted}[.:]${name}|from ${dotted} import .*\\b${name}|${posix.basename(key).replace(/\P{ID_Continue}/gu, ".")}, ["']${name}`;
  const mentions = await mentionsOf(before, name, pattern);
  const reason = reasonToStay(context, source, cargo, name);
  const stays =
    reason !== undefined || (isPackageInit(from) && (!name.startsWith("_") || isStarExported(source, name)));
  const canFollow = (user: User): boolean =>
    !user.isIndirect && user.accesses.every(({ use }) => use.items.length > 0 && use.when !== "doctest");
  const followers = users.filter((user) => user.module.path === to || (!stays && canFollow(user)));
  const isExported =
    (isPackageInit(from) && stays) ||
    followers.length < users.length ||
    users.some(({ isIndirect }) => isIndirect) ||
    hasEffect ||
    isFixture ||
    reason !== undefined ||
    source.all?.includes(name) === true ||
    source.uses.some((use) => /^(globals|eval)$/.test(use.name) && isStarExported(source, name)) ||
    mentions.some(({ line }) => line.includes(">>> ")) ||
    (isTestFile(from) && !isTestFile(to) && /^(test|Test)/.test(name));
  const move: Move = {
    context,
    before,
    source,
    dest,
    name,
    modules,
    followers,
    isExported,
    isRelative: await before.prefersRelative(from),
  };

  let result = await attempt(move, cargo, PLAIN);
  const fault = result?.fault;
  if (fault) {
    const larger = await withHelpers(
      source,
      cargo,
      async (each) =>
        (await usersOf(before, modules, source, each)).length > 0 ||
        (await mentionsOf(before, each, `${dotted}[.:]${each}`)).length > 0,
    );
    const withThem = async (): ReturnType<typeof attempt> => {
      refuseIfTied(source, larger);
      return (await firstEffect(before, source, larger.tops)) ? undefined : attempt(move, larger, PLAIN);
    };
    // Helpers that cannot move are no reason to refuse.
    if (larger !== cargo)
      result = await withThem().catch((error) =>
        error instanceof Refusal ? undefined : Promise.reject(error),
      );
    for (const way of WAYS_OUT) if (!result || result.fault) result = await attempt(move, cargo, way);
  }
  if (!result || result.fault)
    throw new Refusal(
      `the move makes an import cycle: ${fault}; first move what ${name} needs from ${from} to ${to} or to a third module`,
    );
  const { after, notes } = result;
  await refuseIfStarClashes(before, source, dest, after);

  const warnings = [...notes, ...mentionWarning(name, await mentionsOf(after, name, pattern))];
  if (reason)
    warnings.push(`${from} still exports ${name}, and its importers are unchanged, because ${reason}`);
  const effect = followers.length
    ? await firstEffect(
        before,
        source,
        source.tops.filter((each) => !cargo.tops.includes(each)),
      )
    : undefined;
  if (effect)
    warnings.push(
      `${placeOf(source, effect)} has a side effect on import, which no longer runs for a file that imported only ${name}`,
    );
  return { files: after.changesSince(before), warnings };
};
