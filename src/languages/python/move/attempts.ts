// Tries the ways of writing a move until the modules load in every order.

import type { Context } from "../../../base/context";
import { Refusal } from "../../../base/errors";
import { pathText, say, type Wording } from "../../../base/message";
import { nextLine } from "../../../refactor/import-edits";
import { isPackageInit, modulePath } from "../file-names";
import { type Arrangement, writeDestination, writeSource } from "./arrange";
import { firstEffect } from "./effects";
import { removeItems } from "./import-text";
import { loadFault } from "./load-order";
import { dottedPattern, mentionsOf } from "./mentions";
import { isImport, type Module } from "./module";
import { type MovedCode, neededToLoad, refuseIfTied, withHelpers } from "./moved-code";
import type { Ends } from "./needs";
import type { Project } from "./project";
import type { Follower } from "./users";
import { follow, usersOf } from "./users";

/** From the plainest to the least plain. */
const WAYS_OUT: Arrangement[] = [
  { defers: ["source"], back: "topLevel" },
  { defers: [], back: "functions" },
  { defers: [], back: "in place" },
  { defers: ["source", "project"], back: "topLevel" },
  { defers: ["source"], back: "in place" },
  { defers: ["source", "project"], back: "in place" },
  { defers: ["source", "project"], back: "functions" },
];
const PLAIN: Arrangement = { defers: [], back: "topLevel" };

export class ImportCycle extends Refusal {
  /** `needed` holds the source's own names that the moved code cannot load without. */
  constructor(
    readonly problem: Wording,
    advice: Wording,
    readonly needed: string[],
  ) {
    super(say`${problem}; ${advice}`);
  }
}

export interface Move extends Omit<Ends, "after"> {
  context: Context;
  names: string[];
  /** The files that may import the source. */
  modules: Module[];
  followers: Follower[];
  /** The names that the source goes on exporting. */
  exported: Set<string>;
}

/** Removes the imports that only the moved code used, unless others get them from the source. */
async function prune({ before, source, modules }: Move, after: Project, moving: MovedCode): Promise<void> {
  const unused = new Set<string>();
  for (const name of new Set([...moving.needs.map((use) => use.name), "TYPE_CHECKING"]))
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
    const isPlain = statement.isGlobal && (isImport(statement.topLevel) || statement.when === "type");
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
  moving: MovedCode,
  arrangement: Arrangement,
): Promise<{ after: Project; notes: Wording[]; fault?: Wording } | undefined> {
  const { context, before, source, dest, names, exported } = move;
  const after = before.draft(dest.path);
  after.addPackages(before, source.path, dest.path);
  after.write(dest.path, dest.text);
  const ends = { ...move, after };
  const name = (await writeSource(context, ends, moving, names, exported, arrangement))?.join(", ");
  if (name === undefined) return undefined;
  for (const follower of move.followers) await follow(ends, follower, exported);
  const deferred = await writeDestination(context, ends, moving, arrangement);
  await prune(move, after, moving);
  const helpers = [...moving.names].filter((each) => !names.includes(each));
  const notes = [
    helpers.length > 0 &&
      `${helpers.join(", ")} moved too, as only ${names.length > 1 ? "the moved code" : names[0]} uses ${helpers.length > 1 ? "them" : "it"}`,
    deferred.length > 0 && say`${pathText(dest.path)} imports ${deferred.join(", ")} inside functions`,
    arrangement.back === "functions" && say`${pathText(source.path)} imports ${name} inside functions`,
    arrangement.back === "in place" &&
      say`${pathText(source.path)} imports ${name} where it was defined, and that line must stay there`,
  ].flatMap((note) => (note ? say`to avoid an import cycle, ${note}` : []));
  return {
    after,
    notes,
    fault: await loadFault(before, after, modulePath(source.path), modulePath(dest.path)),
  };
}

export async function arranged(move: Move, moving: MovedCode): Promise<{ after: Project; notes: Wording[] }> {
  const { before, source, dest, modules, names } = move;
  const dotted = dottedPattern(before, source.path);
  let result = await attempt(move, moving, PLAIN);
  const fault = result?.fault;
  if (fault) {
    const larger = await withHelpers(
      source,
      moving,
      async (each) =>
        (await usersOf(before, modules, source, each)).length > 0 ||
        (await mentionsOf(before, each, `${dotted}[.:]${each}`)).length > 0,
    );
    const withThem = async (): ReturnType<typeof attempt> => {
      refuseIfTied(source, larger);
      return (await firstEffect(before, source, larger.statements))
        ? undefined
        : attempt(move, larger, PLAIN);
    };
    // Helpers that cannot move are no reason to refuse.
    if (larger !== moving)
      result = await withThem().catch((error) =>
        error instanceof Refusal ? undefined : Promise.reject(error),
      );
    for (const way of WAYS_OUT) if (!result || result.fault) result = await attempt(move, moving, way);
  }
  if (!result || result.fault)
    throw new ImportCycle(
      say`the move makes an import cycle: ${fault}`,
      say`first move what ${names.join(" or ")} needs from ${pathText(source.path)} to ${pathText(dest.path)} or to a third module`,
      neededToLoad(source, moving),
    );
  return result;
}
