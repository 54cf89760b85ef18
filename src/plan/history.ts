// The changes that were written, with what it takes to undo each.

import { randomBytes } from "node:crypto";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { attempt, Exit, Failure } from "../base/errors";
import { evictSometimes, makePrivateFolder, stateFolder } from "../base/folders";
import { readJson, refuseIfNewer } from "../base/json";
import type { MessagePart } from "../base/message";
import { partsOf, pathText, say } from "../base/message";
import type { FileState, Workspace } from "../base/workspace";
import type { Write } from "./journal";
import type { Proposal } from "./proposal";
import { hashOf } from "./token";
import { worktreeKey } from "./worktree";

const VERSION = 1;
const MAX_HISTORY_BYTES = 512 * 1024 * 1024;

export interface Change {
  version: number;
  id: string;
  time: string;
  op: string;
  target: string;
  /** `target` with its paths apart. Changes from before this was kept lack it. */
  targetParts?: readonly MessagePart[];
  files: { path: string; before: { base64: string; mode?: number } | null; after: string | null }[];
}

const historyFolder = (): string => join(stateFolder(), "history");

/** Newest first. An entry's name is the worktree's key, a counter and the id. */
function entryNames(root: string): string[] {
  const names = attempt(() => readdirSync(historyFolder())) ?? [];
  const key = worktreeKey(root);
  return names
    .filter((name) => name.startsWith(key))
    .sort()
    .reverse();
}

function readEntries(names: string[]): Change[] {
  return names.flatMap((name) => {
    const change = readJson<Change>(join(historyFolder(), name));
    refuseIfNewer(change?.version, VERSION, "this worktree's history");
    return change ?? [];
  });
}

export function recentChanges(root: string, limit: number): { changes: Change[]; total: number } {
  const names = entryNames(root);
  return { changes: readEntries(names.slice(0, limit)), total: names.length };
}

/** The entry is written with the change itself, so neither exists without the other. */
export function historyEntry({ op, target, workspace }: Proposal): { id: string; write: Write } {
  evictSometimes(makePrivateFolder(historyFolder()), MAX_HISTORY_BYTES);
  const id = `c${randomBytes(4).toString("hex")}`;
  const files = workspace.changed.map((path) => {
    const before = workspace.original.state(path);
    return {
      path,
      before: before ? { base64: before.bytes.toString("base64"), mode: before.mode } : null,
      after: hashOf(workspace.state(path)),
    };
  });
  const change: Change = {
    version: VERSION,
    id,
    time: new Date().toISOString(),
    op,
    target: String(target),
    targetParts: partsOf(target),
    files,
  };
  const counter = Number(entryNames(workspace.root)[0]?.split("-")[1] ?? 0) + 1;
  const name = `${worktreeKey(workspace.root)}-${String(counter).padStart(9, "0")}-${id}.json`;
  const after = { bytes: Buffer.from(JSON.stringify(change)), mode: 0o600 };
  return { id, write: { path: join(historyFolder(), name), before: undefined, after } };
}

export function statesBefore({ files }: Change): [string, FileState | undefined][] {
  return files.map(({ path, before }) => [
    path,
    before ? { bytes: Buffer.from(before.base64, "base64"), mode: before.mode } : undefined,
  ]);
}

export function proposeUndo(project: Workspace, id: string): Proposal {
  const workspace = project.reopenedForCopying();
  const names = entryNames(workspace.root);
  const since = readEntries(names.slice(0, names.findIndex((name) => name.endsWith(`-${id}.json`)) + 1));
  const change = since.at(-1);
  if (change?.id !== id) throw new Failure(`no change "${id}" in this worktree; see ast-lens op history`);
  const stale = change.files.find(({ path, after }) => hashOf(workspace.state(path)) !== after);
  if (stale)
    throw new Failure(
      say`${pathText(stale.path)} has changed since ${id}; undo the later change first, or edit it by hand`,
      Exit.stale,
    );

  const recorded = new Set(since.flatMap(({ files }) => files.map(({ path }) => path)));
  const isEditedByHand = (path: string): boolean =>
    !recorded.has(path) &&
    (attempt(() => statSync(workspace.absolute(path)).mtimeMs) ?? 0) > Date.parse(change.time);
  return {
    op: "undo",
    args: { id },
    target: say`change ${id}: ${change.op} ${change.target}`,
    workspace: workspace.withStates(statesBefore(change)),
    warnings: [],
    returnsTo: { earlier: workspace.withStates(since.flatMap(statesBefore)), isUnknown: isEditedByHand },
  };
}
