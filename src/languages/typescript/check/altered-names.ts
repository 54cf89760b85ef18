// The names whose types a change may alter, followed through the files that import them. It serves for users that
// the compiler cannot check. New declarations alter nothing.

import type { Context } from "../../../base/context";
import { append, remembered } from "../../../base/maps";
import { relativeWithin } from "../../../base/project";
import { SOURCE } from "../file-names";
import { fromOldTree } from "../project/compiler";
import { openFile, type Programs, type Unit } from "../project/programs";
import { type Import, importsByTarget } from "./affected";
import { type Part, partsOf } from "./visible-parts";

export interface Altered {
  /** Top-level names in the file. */
  locals: Set<string>;
  /** `EVERY_NAME` stands for all. */
  exports: Set<string>;
}

export const EVERY_NAME = "*";

/** `start`, and the parts that depend on it at any distance. */
function partsBehind(parts: Part[], start: Part[]): Part[] {
  const users = new Map<string, Part[]>();
  for (const part of parts) for (const word of new Set(part.mentions)) append(users, word, part);
  const reached = new Set(start);
  for (const { declares } of reached)
    for (const name of declares) for (const user of users.get(name) ?? []) reached.add(user);
  return [...reached];
}

/** Those of the old file's parts that the new one lacks. */
async function lostParts(context: Context, path: string, parts: Part[]): Promise<Part[]> {
  const kept = new Set(parts.map(({ visible }) => visible));
  return (await fromOldTree(context, path, partsOf)).filter(({ visible }) => !kept.has(visible));
}

export async function alteredNames(
  context: Context,
  programs: Programs,
  changed: string[],
): Promise<Map<string, Altered>> {
  const { workspace } = context;
  const altered = new Map<string, Altered>();
  const parsed = new Map<string, Promise<Part[]>>();
  const graphs = new Map<Unit, Promise<Map<string, Import[]>>>();
  const partsIn = (path: string): Promise<Part[]> =>
    remembered(parsed, path, async () => {
      const opened = await openFile(programs, path);
      return opened ? partsOf(opened.file) : [];
    });
  const queue: [path: string, names: string[]][] = [];
  const alter = (path: string, locals: string[], exports: string[]): void => {
    const known = remembered(altered, path, () => ({
      locals: new Set<string>(),
      exports: new Set<string>(),
    }));
    const fresh = exports.filter((name) => !known.exports.has(name));
    for (const name of locals) known.locals.add(name);
    for (const name of fresh) known.exports.add(name);
    if (fresh.length) queue.push([path, fresh]);
  };
  const alterFrom = async (path: string, start: Part[]): Promise<void> => {
    const parts = partsBehind(await partsIn(path), start);
    const exportsOf = ({ exports, isOpaque, visible }: Part): string[] =>
      isOpaque && !exports.length && /^export\b|\bexports\b/.test(visible) ? [EVERY_NAME] : exports;
    alter(
      path,
      parts.flatMap(({ declares }) => declares),
      parts.flatMap(exportsOf),
    );
  };

  for (const path of changed.filter((each) => SOURCE.test(each) && workspace.exists(each)))
    await alterFrom(path, await lostParts(context, path, await partsIn(path)));
  for (const [path, names] of queue)
    for (const unit of programs.units.filter(({ reads }) => reads.has(path))) {
      const graph = await remembered(graphs, unit, () => importsByTarget(workspace, unit));
      for (const { importer, specifier, kind } of graph.get(workspace.absolute(path)) ?? []) {
        const user = relativeWithin(workspace.root, importer) ?? "";
        if (!unit.owns.has(user)) continue;
        const takes = ({ visible, imports }: Part): boolean =>
          visible.includes(specifier) && (!imports || names.includes(imports) || names.includes(EVERY_NAME));
        if (kind === "star") alter(user, [], names);
        else await alterFrom(user, (await partsIn(user)).filter(takes));
      }
    }
  return altered;
}
