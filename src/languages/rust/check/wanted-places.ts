// The places that the compiler must have seen for a change to count as checked.
import { basename, dirname } from "node:path";
import { editsBetween, filledRanges } from "../../../base/edits";
import { attempt } from "../../../base/errors";
import { holds, type Range } from "../../../base/lines";
import { remembered } from "../../../base/maps";
import type { Place } from "../../../base/places";
import { isUnder } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";
import { endOfElement, lex } from "../lexical";
import { type Altered, alteredCrates, alteredNames } from "./altered";
import { all, atomsOf, type Condition, conditionsAt, featureOf, implies } from "./conditions";
import type { Reader } from "./embedded";
import type { Modules } from "./modules";

export interface Wanted extends Place {
  /** Those within its file. */
  conditions: Condition[];
  /** Set where the place itself is unchanged: what it uses that is changed. */
  uses?: string;
  /** It only matters where this holds too: the condition of the declaration that it uses. */
  given?: Condition;
}

const origins = new WeakMap<Workspace, Map<string, string>>();

/** For each new file that a refactoring made by moving another, the old path. Most of their lines are the same. */
function originsIn(workspace: Workspace): Map<string, string> {
  return remembered(origins, workspace, () => {
    const sources = workspace.changed.filter((path) => path.endsWith(".rs"));
    const gone = new Set(sources.filter((path) => !workspace.exists(path)));
    const found = new Map<string, string>();
    for (const path of sources) {
      if (workspace.original.exists(path) || workspace.writtenRanges(path).length) continue;
      const lines = new Set(workspace.read(path)?.split("\n"));
      const likeness = (other: string): number => {
        const theirs = new Set(workspace.original.read(other)?.split("\n"));
        return [...theirs].filter((line) => lines.has(line)).length / Math.max(lines.size, theirs.size);
      };
      const [best] = [...gone]
        .map((other) => ({ other, share: likeness(other) }))
        .sort((a, b) => b.share - a.share);
      if (best && best.share > 0.5 && gone.delete(best.other)) found.set(path, best.other);
    }
    return found;
  });
}

/** A file that moved is compared with its old text at its new path. */
function oldText(workspace: Workspace, path: string): string {
  const moved = originsIn(workspace);
  if ([...moved.values()].includes(path)) return "";
  return attempt(() => workspace.original.read(moved.get(path) ?? path)) ?? "";
}

/** One place for each changed line of code, and for each conditional part of it. Comments and layout do not count. */
export function changedPlaces(workspace: Workspace, modules: Modules, path: string): Wanted[] {
  const [before, { code }] = [lex(oldText(workspace, path)).code, modules.lexedOf(path)];
  const regions = modules.regionsOf(path);
  const edits = editsBetween(before, code);
  const squeezed = (text: string): string => text.replace(/\s/g, "");
  const places = filledRanges(edits).flatMap((range, index) => {
    const [written, edit] = [code.slice(range.start, range.end), edits[index] as Range];
    if (squeezed(written) === squeezed(before.slice(edit.start, edit.end))) return [];
    if (!written.trim())
      return {
        offset: range.start,
        around: regions.filter(({ start, end }) => start < range.start && range.start < end),
      };
    const lines = [...written.matchAll(/\S.*/g)].map((line) => range.start + line.index);
    const parts = regions.filter(({ start }) => holds(range, start)).map(({ start }) => start);
    return [...lines, ...parts].map((offset) => ({
      offset,
      around: regions.filter((region) => holds(region, offset)),
    }));
  });
  return places
    .filter(({ around }) => !around.some(({ isGuard }) => isGuard))
    .map(({ offset, around }) => ({ path, offset, conditions: around.map(({ condition }) => condition) }));
}

export function readerPlaces(workspace: Workspace, modules: Modules, readers: Reader[]): Wanted[] {
  return readers.flatMap(({ path, asset, embedding }) => {
    if (!embedding || (embedding.kind !== "code" && workspace.exists(asset))) return [];
    const { offset } = embedding;
    return { path, offset, conditions: conditionsAt(modules.regionsOf(path), offset), uses: asset };
  });
}

export function isInReach(
  { name, reach, within, isImport }: Altered,
  home: string,
  path: string,
  modules: Modules,
): boolean {
  if (path === home || (reach === "all" && !within)) return true;
  if (within || (modules.sources.has(home) && modules.sources.get(home) !== modules.sources.get(path)))
    return false;
  const folder = /^(lib|main|mod)\.rs$/.test(basename(home)) ? dirname(home) : home.slice(0, -3);
  if (reach !== "package" && !isUnder(folder, path)) return false;
  return !isImport || new RegExp(`\\b(super|crate)::(\\{[^;]*)?(\\*|${name}\\b)`).test(modules.textOf(path));
}

/** Where it is spelt in one file. */
function offsetsOf({ name, pattern, within }: Altered, path: string, modules: Modules): number[] {
  if (!modules.textOf(path).includes(name)) return [];
  const { bare } = modules.lexedOf(path);
  const starts = within ? [...bare.matchAll(new RegExp(`\\bfn\\s+${within}\\b`, "g"))] : [];
  const bodies = starts.map(({ index }) => ({ start: index, end: endOfElement(bare, index) }));
  return [...bare.matchAll(pattern)]
    .map(({ index }) => index)
    .filter((offset) => !within || bodies.some((body) => holds(body, offset)));
}

/**
 * The places that spell a name which the change to `home` removes or alters. `isUsual` says whether the default
 * build takes in a place of that file under these conditions.
 */
export async function usingPlaces(
  workspace: Workspace,
  modules: Modules,
  home: string,
  isUsual: (conditions: Condition[]) => Promise<boolean>,
): Promise<Wanted[]> {
  const text = oldText(workspace, home);
  const isSource = home.endsWith(".rs");
  const old = lex(isSource ? text : "");
  const regions = modules.regionsIn(old);
  const names = isSource
    ? await alteredNames({ ...old, regions }, { ...modules.lexedOf(home), regions: modules.regionsOf(home) })
    : alteredCrates(text, modules.textOf(home));
  const places: Wanted[] = [];
  for (const altered of names) {
    const own = conditionsAt(regions, altered.offset);
    const given =
      !isSource || (await isUsual(own))
        ? undefined
        : all(modules.inclusionOf(home)?.condition ?? all(), ...own);
    for (const [path, owner] of modules.sources) {
      if (isSource ? !isInReach(altered, home, path, modules) : !isUnder(dirname(home), path)) continue;
      // Another package's features are not those that the condition names.
      const isForeign = given && owner !== modules.sources.get(home) && atomsOf(given).some(featureOf);
      for (const offset of offsetsOf(altered, path, modules)) {
        // Its version for other settings must go on fitting the same callers.
        const isTwin =
          altered.remains &&
          /\bfn\s+\w*$/.test(modules.lexedOf(path).bare.slice(Math.max(0, offset - 8), offset + 4));
        const conditions = conditionsAt(modules.regionsOf(path), offset);
        const { sameIf } = altered;
        if (!isTwin && !isForeign && sameIf && implies(all(...own, ...conditions), sameIf)) continue;
        places.push({
          path,
          offset,
          conditions,
          uses: altered.name,
          given: isTwin || isForeign ? undefined : given,
        });
      }
    }
  }
  return places;
}
