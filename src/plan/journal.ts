// Writes several files as one change.
//
// 1. The journal lists the steps, under the name `staging`.
// 2. Each new content goes to a temporary file near its target, so a full disk stops the change here.
// 3. The journal is renamed to `committed`, and the steps are taken: deletions, then renames. The last step
//    files the change in the history.
//
// repair.ts deals with a journal that a killed process left behind.
import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { attempt, Failure, messageOf } from "../base/errors";
import { someOf } from "../base/message";
import { foldersAbove, relativeWithin } from "../base/project";
import type { FileState } from "../base/workspace";
import { hashOf } from "./token";
import { sharedFolder } from "./worktree";

export const JOURNAL_VERSION = 1;
export const PHASES = ["staging", "committed"] as const;
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

export interface Write {
  /** Root-relative, or absolute for a file of our own. */
  path: string;
  before: FileState | undefined;
  after: FileState | undefined;
}

export interface Step {
  path: string;
  /** Unset for a removal. */
  temporary?: string;
  before: string | null;
}

export interface Journal {
  version: number;
  steps: Step[];
  /** The commit that was checked out. */
  head?: string;
}

export const journalPath = (root: string, phase: (typeof PHASES)[number]): string =>
  join(sharedFolder(root), `${phase}.json`);

const isFolder = (path: string): boolean => attempt(() => fs.lstatSync(path).isDirectory()) === true;

function writeDurably(path: string, bytes: Buffer | string, mode?: number, ownerOf?: string): void {
  const descriptor = fs.openSync(path, "wx", mode);
  try {
    fs.writeFileSync(descriptor, bytes);
    const owner = ownerOf ? attempt(() => fs.statSync(ownerOf)) : undefined;
    if (owner) attempt(() => fs.fchownSync(descriptor, owner.uid, owner.gid));
    if (mode !== undefined) fs.fchmodSync(descriptor, mode);
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** In the nearest folder that exists: a file that the change removes may stand where the target's folder will. */
function temporaryFor(root: string, path: string, name: string): string {
  const folder = foldersAbove(path).find((above) => isFolder(resolve(root, above))) ?? ".";
  return join(folder, `.ast-lens-${name}.tmp`);
}

/** As git does, it leaves no folder behind that the removal emptied. */
function remove(root: string, path: string): void {
  fs.rmSync(path, { force: true });
  let folder = dirname(path);
  const isRemovable = (): boolean =>
    (relativeWithin(root, folder) ?? ".") !== "." && folder !== process.cwd();
  while (isRemovable() && attempt(() => fs.rmdirSync(folder) ?? true)) folder = dirname(folder);
}

/** It fails on a folder that holds any file. */
function removeEmptyTree(folder: string): void {
  for (const name of fs.readdirSync(folder)) removeEmptyTree(join(folder, name));
  fs.rmdirSync(folder);
}

function take(root: string, { path, temporary }: Pick<Step, "path" | "temporary">): void {
  const target = resolve(root, path);
  if (temporary) {
    if (isFolder(target)) removeEmptyTree(target);
    fs.mkdirSync(dirname(target), { recursive: true });
    fs.renameSync(resolve(root, temporary), target);
  } else remove(root, target);
}

const removalsFirst = <T extends Pick<Write, "after">>(writes: T[]): T[] =>
  writes.toSorted((a, b) => Number(Boolean(a.after)) - Number(Boolean(b.after)));

/** Puts files in the given states, one by one. If it is cut short, it can be run again. */
export function putBack(root: string, writes: Omit<Write, "before">[]): void {
  for (const { path, after } of removalsFirst(writes)) {
    const temporary = after && temporaryFor(root, path, "back");
    try {
      if (after && temporary) {
        fs.rmSync(resolve(root, temporary), { force: true });
        writeDurably(resolve(root, temporary), after.bytes, after.mode, resolve(root, path));
      }
      take(root, { path, temporary });
    } finally {
      if (temporary) attempt(() => fs.rmSync(resolve(root, temporary), { force: true }));
    }
  }
}

/** Removes the temporary files of the steps that were not taken. */
export function discard(root: string, steps: Step[]): void {
  for (const { temporary } of steps) if (temporary) attempt(() => fs.rmSync(resolve(root, temporary)));
}

export function closeJournal(root: string): void {
  for (const phase of PHASES) attempt(() => fs.rmSync(journalPath(root, phase)));
}

/** For when a step fails for good, as on a file that is a mount point. */
function takeBack(root: string, taken: Write[]): void {
  try {
    putBack(
      root,
      taken.map(({ path, before }) => ({ path, after: before })),
    );
  } catch (error) {
    const paths = taken.map(({ path }) => path);
    throw new Failure(
      `part of the change was written and could not be taken back (${messageOf(error)}); check ${someOf(paths, 20)}`,
    );
  }
}

/** Node calls a handler only between ticks, so a signal cannot stop `work`. The command is about to end anyway. */
export function uninterrupted<T>(work: () => T): T {
  const ignore = (): void => {};
  for (const signal of STOP_SIGNALS) process.on(signal, ignore);
  try {
    return work();
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, ignore);
  }
}

/** All of `given`, or none. The caller holds the lock. */
export function writeAll(root: string, given: Write[], id: string, head: string | undefined): void {
  const writes = removalsFirst(given);
  const steps = writes.map(({ path, before, after }, index) => ({
    path,
    temporary: after && temporaryFor(root, path, `${id}-${index}`),
    before: hashOf(before),
  }));
  const newFolders = [...new Set(writes.flatMap(({ path }) => foldersAbove(path)))]
    .filter((folder) => !fs.existsSync(resolve(root, folder)))
    .sort((a, b) => b.length - a.length);
  const journal: Journal = { version: JOURNAL_VERSION, steps, head };
  let taken = 0;
  try {
    writeDurably(journalPath(root, "staging"), JSON.stringify(journal));
    for (const [index, { path, after }] of writes.entries()) {
      const temporary = steps[index]?.temporary as string;
      if (after) writeDurably(resolve(root, temporary), after.bytes, after.mode, resolve(root, path));
    }
    fs.renameSync(journalPath(root, "staging"), journalPath(root, "committed"));
    for (; taken < steps.length; taken++) take(root, steps[taken] as Step);
  } catch (error) {
    // The history's entry stays until the files are back, because a repair would need it.
    discard(root, steps.slice(0, -1));
    for (const folder of newFolders) attempt(() => fs.rmdirSync(resolve(root, folder)));
    takeBack(root, writes.slice(0, taken));
    discard(root, steps.slice(-1));
    closeJournal(root);
    throw error;
  }
  closeJournal(root);
}
