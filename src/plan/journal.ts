// Writes several files as one change.
//
// 1. The journal lists the steps, under the name `staging`.
// 2. Each new content goes to a temporary file beside its target. A crash here is repaired by deleting those.
// 3. The journal is renamed to `committed`. From here a crash is repaired by finishing the steps, which are
//    renames and deletions, and so need no room on the disk.
import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { attempt, Failure, messageOf } from "../base/errors";
import { readJson, refuseIfNewer } from "../base/json";
import { relativeWithin } from "../base/project";
import { someOf } from "../base/text";
import type { FileState } from "../base/workspace";
import { hashOf, sha256 } from "./token";
import { sharedFolder } from "./worktree";

const VERSION = 1;
const PHASES = ["staging", "committed"] as const;

export interface Write {
  /** Root-relative, or absolute for a file of our own. */
  path: string;
  before: FileState | undefined;
  after: FileState | undefined;
}

interface Step {
  path: string;
  /** Unset for a removal. */
  temporary?: string;
  before: string | null;
}

interface Journal {
  version: number;
  steps: Step[];
  /** Those that do not exist yet, deepest first. */
  folders: string[];
}

const journalPath = (root: string, phase: (typeof PHASES)[number]): string =>
  join(sharedFolder(root), `${phase}.json`);
const hashOnDisk = (path: string): string | null => attempt(() => sha256(fs.readFileSync(path))) ?? null;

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

function missingFolders(root: string, path: string): string[] {
  const folder = dirname(path);
  return fs.existsSync(resolve(root, folder)) ? [] : [folder, ...missingFolders(root, folder)];
}

/** As git does, it leaves no folder behind that the removal emptied. */
function remove(root: string, path: string): void {
  fs.rmSync(path, { force: true });
  let folder = dirname(path);
  const isRemovable = (): boolean =>
    (relativeWithin(root, folder) ?? ".") !== "." && folder !== process.cwd();
  while (isRemovable() && attempt(() => fs.rmdirSync(folder) ?? true)) folder = dirname(folder);
}

function discard(root: string, { steps, folders }: Journal): void {
  for (const { temporary } of steps) if (temporary) attempt(() => fs.rmSync(resolve(root, temporary)));
  for (const folder of folders) attempt(() => fs.rmdirSync(resolve(root, folder)));
}

function take(root: string, { path, temporary }: Step): void {
  if (temporary) fs.renameSync(resolve(root, temporary), resolve(root, path));
  else remove(root, resolve(root, path));
}

export function needsRepair(root: string): boolean {
  return PHASES.some((phase) => fs.existsSync(journalPath(root, phase)));
}

/** Ends a write that was cut short, and says what it did. The caller holds the lock. */
export function repair(root: string): string[] {
  const read = (path: string): Journal | undefined => {
    const journal = readJson<Journal>(path);
    refuseIfNewer(journal?.version, VERSION, "the journal of an interrupted change");
    return journal;
  };
  const messages: string[] = [];
  const staging = read(journalPath(root, "staging"));
  if (staging) {
    discard(root, staging);
    messages.push("an interrupted change had written nothing yet, and was dropped");
  }
  const committed = read(journalPath(root, "committed"));
  if (committed) {
    for (const step of committed.steps) {
      const path = resolve(root, step.path);
      if (!fs.existsSync(step.temporary ? resolve(root, step.temporary) : path)) continue;
      if (hashOnDisk(path) === step.before) take(root, step);
      else messages.push(`${step.path} was edited after the interruption and keeps that edit; check it`);
    }
    discard(root, { ...committed, folders: [] });
    messages.push("an interrupted change was finished; see ast-lens op history");
  }
  for (const phase of PHASES) fs.rmSync(journalPath(root, phase), { force: true });
  return messages;
}

/** For when a step fails for good, as on a file that is a mount point. */
function takeBack(root: string, taken: Write[], id: string): void {
  const reverse = taken.map(({ path, before, after }) => ({ path, before: after, after: before }));
  try {
    writeAll(root, reverse, `${id}-back`);
  } catch (error) {
    const paths = taken.map(({ path }) => path);
    throw new Failure(
      `part of the change was written and could not be taken back (${messageOf(error)}); check ${someOf(paths, 20)}`,
    );
  }
}

/** All of `writes`, or none. The caller holds the lock. */
export function writeAll(root: string, writes: Write[], id: string): void {
  const steps = writes.map(({ path, before, after }, index) => ({
    path,
    temporary: after && join(dirname(path), `.ast-lens-${id}-${index}.tmp`),
    before: hashOf(before),
  }));
  const folders = [
    ...new Set(writes.flatMap(({ path, after }) => (after ? missingFolders(root, path) : []))),
  ];
  const journal: Journal = { version: VERSION, steps, folders: folders.sort((a, b) => b.length - a.length) };
  let taken = 0;
  try {
    writeDurably(journalPath(root, "staging"), JSON.stringify(journal));
    for (const folder of folders) fs.mkdirSync(resolve(root, folder), { recursive: true });
    for (const [index, { path, after }] of writes.entries()) {
      const temporary = steps[index]?.temporary as string;
      if (after) writeDurably(resolve(root, temporary), after.bytes, after.mode, resolve(root, path));
    }
    fs.renameSync(journalPath(root, "staging"), journalPath(root, "committed"));
    for (; taken < steps.length; taken++) take(root, steps[taken] as Step);
    fs.rmSync(journalPath(root, "committed"));
  } catch (error) {
    if (taken === steps.length) return;
    for (const phase of PHASES) attempt(() => fs.rmSync(journalPath(root, phase)));
    discard(root, journal);
    if (taken) takeBack(root, writes.slice(0, taken), id);
    throw error;
  }
}
