// Named copies of a worktree's files. They are never evicted.

import { existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { attempt, Failure } from "../base/errors";
import { MAX_FILE_BYTES } from "../base/files";
import { makePrivateFolder, stateFolder } from "../base/folders";
import { parseJson, refuseIfNewer } from "../base/json";
import { pathText, say, someOf } from "../base/message";
import { foldersAbove, projectPath } from "../base/project";
import type { FileState, Workspace } from "../base/workspace";
import { ignoredUnder, outsideRules } from "./ignore-rules";
import type { Proposal } from "./proposal";
import { sha256 } from "./token";
import { worktreeKey } from "./worktree";

const VERSION = 1;

interface Manifest {
  version: number;
  /** Each content is stored beside the manifest, under its hash. */
  files: { path: string; hash: string; mode: number }[];
  /** What was there but not copied, such as ignored files and folders. A restore leaves these alone. */
  skipped: string[];
  /** The ignore rules from outside the worktree. The others are among the files. */
  outsideRules?: string;
}

const checkpointsFolder = (root: string): string => join(stateFolder(), "checkpoints", worktreeKey(root));

function folderOf(root: string, name: string): string {
  if (!/^[\p{L}\d][\p{L}\d._ -]{0,60}$/u.test(name))
    throw new Failure(
      `"${name}" is not a checkpoint name; use letters, digits, dots, dashes and underscores`,
    );
  return join(checkpointsFolder(root), name);
}

export function checkpointNames(root: string): string[] {
  return (attempt(() => readdirSync(checkpointsFolder(root))) ?? [])
    .filter((name) => !name.startsWith("."))
    .sort();
}

function existingFolder(root: string, name: string): string {
  const folder = folderOf(root, name);
  if (!existsSync(folder))
    throw new Failure(`no checkpoint "${name}" in this worktree; see ast-lens op history`);
  return folder;
}

async function copyableFiles(workspace: Workspace): Promise<string[]> {
  return (await workspace.files()).filter(
    (path) => statSync(workspace.absolute(path)).size <= MAX_FILE_BYTES,
  );
}

const withAncestors = (path: string): string[] => [path, ...foldersAbove(path)];

/** What lies in the folders of `paths` and is none of them, other than empty folders. */
function entriesBeside(workspace: Workspace, paths: string[]): string[] {
  const folders = new Set([".", ...paths.flatMap(foldersAbove)]);
  const known = new Set([...paths, ...folders]);
  return [...folders]
    .flatMap((folder) => readdirSync(workspace.absolute(folder)).map((name) => join(folder, name)))
    .filter((path) => !known.has(path) && attempt(() => readdirSync(workspace.absolute(path)).length) !== 0);
}

/** Gives the number of files. The caller holds the lock. */
export async function saveCheckpoint(workspace: Workspace, name: string): Promise<number> {
  const folder = folderOf(workspace.root, name);
  if (existsSync(folder))
    throw new Failure(`checkpoint "${name}" exists; choose another name, or --delete it first`);
  const paths = await copyableFiles(workspace);
  const draft = join(checkpointsFolder(workspace.root), ".draft");
  // A save that was killed leaves its draft.
  rmSync(draft, { recursive: true, force: true });
  try {
    makePrivateFolder(draft);
    const files = paths.map((path) => {
      const bytes = readFileSync(workspace.absolute(path));
      const hash = sha256(bytes);
      writeFileSync(join(draft, hash), bytes);
      return { path, hash, mode: statSync(workspace.absolute(path)).mode & 0o7777 };
    });
    const manifest: Manifest = {
      version: VERSION,
      files,
      skipped: entriesBeside(workspace, paths),
      outsideRules: await outsideRules(workspace.root),
    };
    writeFileSync(join(draft, "manifest.json"), JSON.stringify(manifest));
    renameSync(draft, folder);
    return files.length;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

export function deleteCheckpoint(root: string, name: string): void {
  rmSync(existingFolder(root, name), { recursive: true });
}

/** The files that came since the checkpoint, less those that it would have ignored. */
async function addedSince(workspace: Workspace, manifest: Manifest, folder: string): Promise<string[]> {
  const kept = new Set(manifest.files.map(({ path }) => path));
  const skipped = new Set(manifest.skipped);
  const added = (await copyableFiles(workspace)).filter(
    (path) => !kept.has(path) && !withAncestors(path).some((part) => skipped.has(part)),
  );
  if (!added.length) return [];
  const ignoreFiles = manifest.files
    .filter(({ path }) => basename(path) === ".gitignore")
    .map(({ path, hash }): [string, Buffer] => [path, readFileSync(join(folder, hash))]);
  const ignored = await ignoredUnder(ignoreFiles, manifest.outsideRules ?? "", added);
  return added.filter((path) => !ignored.has(path));
}

export async function proposeRestore(project: Workspace, name: string): Promise<Proposal> {
  const workspace = project.reopenedForCopying();
  const folder = existingFolder(workspace.root, name);
  const manifestText = readFileSync(join(folder, "manifest.json"), "utf8");
  const manifest = parseJson(manifestText, `checkpoint "${name}"`) as Manifest;
  refuseIfNewer(manifest.version, VERSION, `checkpoint "${name}"`);
  const own = new Set(await workspace.files());
  const states: [string, FileState | undefined][] = [];
  const spared: string[] = [];
  for (const { path, hash, mode } of manifest.files) {
    const absolute = workspace.absolute(path);
    const stats = attempt(() => statSync(absolute));
    const mayBeSame = stats?.isFile() && stats.size <= MAX_FILE_BYTES && (stats.mode & 0o7777) === mode;
    if (mayBeSame && attempt(() => sha256(readFileSync(absolute))) === hash) continue;
    if (projectPath(workspace.root, path) !== path)
      throw new Failure(say`${pathText(path)} is now behind a symlink; remove the link first`);
    if (stats?.isFile() && !own.has(path)) {
      spared.push(path);
      continue;
    }
    const bytes = readFileSync(join(folder, hash));
    if (sha256(bytes) !== hash)
      throw new Failure(say`checkpoint "${name}" is damaged at ${pathText(path)}; nothing was restored`);
    states.push([path, { bytes, mode }]);
  }
  for (const path of await addedSince(workspace, manifest, folder)) states.push([path, undefined]);

  const restored = workspace.withStates(states);
  return {
    op: "restore",
    args: { name },
    target: `checkpoint ${name}`,
    workspace: restored,
    warnings: spared.length ? [say`ignored now, and so left as they are: ${someOf(spared, 20)}`] : [],
    returnsTo: { earlier: restored, isUnknown: () => false },
  };
}
