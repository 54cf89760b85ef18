// What a language gives to the ops that move code, and what all moves share.

import { posix } from "node:path";
import type { Context } from "../base/context";
import { Refusal } from "../base/errors";
import { joined, pathText, say, type Wording } from "../base/message";
import { isUnder } from "../base/project";
import type { Workspace } from "../base/workspace";
import type { Changes } from "./changes";
import type { UnsureChoices } from "./unsure";

/** From each file that exists to its new path, which does not. */
export type Moves = ReadonlyMap<string, string>;

export interface FolderMove {
  from: string;
  to: string;
}

export interface SymbolMove {
  from: string;
  /** Each is known to fit one symbol of `from`. */
  selectors: string[];
  /** It may not exist yet. */
  to: string;
  /** Whether `from` may go on exporting what moves. */
  mayReexport: boolean;
}

/** Paths are root-relative and differ. Each throws a `Refusal` for a move that cannot keep the behaviour. */
export interface Mover {
  moveSymbols(context: Context, move: SymbolMove): Promise<Changes>;
  /** One file, or with `folder` all of its files, in any language. Those that it leaves out move as they are. */
  moveFiles(context: Context, moves: Moves, folder?: FolderMove, choices?: UnsureChoices): Promise<Changes>;
}

/** Moves declarations of `path` into the package in `folder`. */
export type PackageExtractor = (
  context: Context,
  path: string,
  symbols: string[],
  folder: string,
) => Promise<Changes>;

/** Where a path is after a folder has moved. */
export const relocated = (path: string, folder: FolderMove | undefined): string =>
  folder && isUnder(folder.from, path) ? folder.to + path.slice(folder.from.length) : path;

/** A path that is written relative to the folder `base`, once that is `newBase` and `place` has moved its target. */
export function repointed(
  written: string,
  base: string,
  newBase: string,
  place: (path: string) => string,
): string {
  const target = place(posix.join(base, written, "."));
  if (written.startsWith("/") || posix.join(newBase, written, ".") === target) return written;
  // The depth of the root keeps a path that leads out of the project whole.
  const root = "/_".repeat(written.split("/").length);
  const path = posix.relative(`${root}/${newBase}`, `${root}/${target}`) || ".";
  const isDotted = /^\.\//.test(written) && !/^\.\.?(\/|$)/.test(path);
  return (isDotted ? "./" : "") + path + (written.endsWith("/") ? "/" : "");
}

export async function movesOf(workspace: Workspace, folder: FolderMove): Promise<Moves> {
  const inside = (await workspace.files()).filter((path) => isUnder(folder.from, path));
  return new Map(inside.map((path) => [path, relocated(path, folder)]));
}

/** Adds those of `moves` that `files` lacks, byte for byte. */
export function addPlainMoves(workspace: Workspace, files: Changes["files"], moves: Moves): void {
  for (const [from, to] of moves) {
    const state = files.has(to) ? undefined : workspace.state(from);
    if (state) files.set(to, { state });
    files.set(from, { remove: true });
  }
}

/** Gives each of `moves` its new path, with the edits that `files` has for the old one. */
export function moveEdited(workspace: Workspace, files: Changes["files"], moves: Moves): void {
  const edited = moves.size ? workspace.with({ files }) : workspace;
  for (const [from, to] of moves) {
    files.set(to, { create: edited.text(from), movedFrom: from });
    files.set(from, { remove: true });
  }
}

export const mustReexport = (from: string, names: string, reason: Wording): Refusal =>
  new Refusal(
    say`${pathText(from)} must go on exporting ${names}, because ${reason}; change that first, or leave out --no-reexport`,
  );

/** The shortest chain of imports from `start` back to it. */
export async function cycleThrough<T>(
  start: T,
  importsOf: (module: T) => T[] | Promise<T[]>,
): Promise<T[] | undefined> {
  const importers = new Map<T, T | undefined>([[start, undefined]]);
  for (const module of importers.keys())
    for (const next of await importsOf(module)) {
      if (!importers.has(next)) importers.set(next, module);
      if (next !== start || module === start) continue;
      const chain = [start];
      for (let at: T | undefined = module; at !== undefined; at = importers.get(at)) chain.unshift(at);
      return chain;
    }
  return undefined;
}

export const cycleWarning = (paths: string[]): Wording =>
  say`the move makes an import cycle, though one that loads safely: ${joined(paths.map(pathText), " → ")}; to avoid it, also move what the moved code uses`;
