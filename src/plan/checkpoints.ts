// Named copies of a worktree's files. They are never evicted.
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt, Failure } from "../base/errors";
import { MAX_FILE_BYTES } from "../base/files";
import { makePrivateFolder, stateFolder } from "../base/folders";
import { parseJson, refuseIfNewer } from "../base/json";
import { foldersAbove, projectPath } from "../base/project";
import type { FileState, Workspace } from "../base/workspace";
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
    const manifest: Manifest = { version: VERSION, files, skipped: entriesBeside(workspace, paths) };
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

export async function proposeRestore(workspace: Workspace, name: string): Promise<Proposal> {
  const folder = existingFolder(workspace.root, name);
  const manifest = readFileSync(join(folder, "manifest.json"), "utf8");
  const { version, files, skipped } = parseJson(manifest, `checkpoint "${name}"`) as Manifest;
  refuseIfNewer(version, VERSION, `checkpoint "${name}"`);
  const states: [string, FileState | undefined][] = [];
  for (const { path, hash, mode } of files) {
    const absolute = workspace.absolute(path);
    if (attempt(() => sha256(readFileSync(absolute)) === hash && (statSync(absolute).mode & 0o7777) === mode))
      continue;
    if (projectPath(workspace.root, path) !== path)
      throw new Failure(`${path} is now behind a symlink; remove the link first`);
    const bytes = readFileSync(join(folder, hash));
    if (sha256(bytes) !== hash)
      throw new Failure(`checkpoint "${name}" is damaged at ${path}; nothing was restored`);
    states.push([path, { bytes, mode }]);
  }
  const existed = new Set([...files.map(({ path }) => path), ...skipped]);
  for (const path of await copyableFiles(workspace))
    if (!withAncestors(path).some((part) => existed.has(part))) states.push([path, undefined]);

  const restored = workspace.withStates(states);
  return {
    op: "restore",
    args: { name },
    target: `checkpoint ${name}`,
    workspace: restored,
    warnings: [],
    returnsTo: { earlier: restored, isUnknown: () => false },
  };
}
