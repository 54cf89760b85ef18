// The files that differ between two revisions.
import { createHash } from "node:crypto";
import { lstatSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../../base/errors";
import { readUserFile } from "../../base/files";
import type { Git } from "../../base/git";
import { type Revisions, readBlobs, records } from "../../base/revisions";

const ABSENT = "000000";
const SYMLINK = "120000";
const SUBMODULE = "160000";

export interface Version {
  path: string;
  mode: string;
  /** Git's name for the content, where it is known. */
  id?: string;
  /** Git holds the content, so `bytes` wait for `readStored`. */
  isStored?: boolean;
  /** Missing for a submodule, and for a file that is too large or cannot be read. */
  bytes?: Buffer;
}

export interface FilePair {
  before?: Version;
  after?: Version;
}

export const isRegular = ({ mode }: Version): boolean => mode.startsWith("100");

const inGit = (path: string, mode: string, id?: string): Version => ({
  path,
  mode,
  id,
  isStored: mode !== SUBMODULE,
});

const blobId = (bytes: Buffer, algorithm: string): string =>
  createHash(algorithm).update(`blob ${bytes.length}\0`).update(bytes).digest("hex");

/** No filter is run, so a file under Git LFS is compared by the pointer that git would store for it. */
function lfsPointer(bytes: Buffer): Buffer {
  const hash = createHash("sha256").update(bytes).digest("hex");
  return Buffer.from(
    `version https://git-lfs.github.com/spec/v1\noid sha256:${hash}\nsize ${bytes.length}\n`,
  );
}

function onDisk(root: string, path: string, algorithm: string, mode?: string): Version {
  const absolute = join(root, path);
  const isLink = attempt(() => lstatSync(absolute).isSymbolicLink());
  const bytes = attempt(() => (isLink ? readlinkSync(absolute, "buffer") : readUserFile(absolute)));
  const id = bytes && blobId(bytes, algorithm);
  return { path, mode: mode ?? (isLink ? SYMLINK : "100644"), id, bytes };
}

export async function changedFiles(git: Git, { from, to }: Revisions, inside: string): Promise<FilePair[]> {
  const flags = [
    "--raw",
    "-z",
    "--no-abbrev",
    "--no-renames",
    "--no-ext-diff",
    "--no-textconv",
    "--ignore-submodules=dirty",
  ];
  const [raw, untracked] = await Promise.all([
    records(
      git,
      [...(to ? ["diff-tree", "-r", ...flags, from, to] : ["diff-index", ...flags, from]), "--", inside],
      2,
    ),
    to ? [] : records(git, ["ls-files", "-z", "--others", "--exclude-standard", "--", inside]),
  ]);
  const algorithm = / \w{64} /.test(raw[0] ?? "") ? "sha256" : "sha1";
  const pairs = new Map<string, FilePair>();
  const add = (path: string, before?: Version, after?: Version): void => {
    // Git also names files that were only touched.
    const isSame = (id?: string): boolean =>
      id === after?.id || (after?.bytes !== undefined && id === blobId(lfsPointer(after.bytes), algorithm));
    if (before && before.mode === after?.mode && isSame(before.id)) pairs.delete(path);
    else if (before || after) pairs.set(path, { before, after });
  };
  for (let at = 0; at < raw.length; at += 2) {
    const [oldMode = "", mode = "", oldId, id] = (raw[at] as string).slice(1).split(" ");
    const path = raw[at + 1] as string;
    const before = oldMode === ABSENT ? undefined : inGit(path, oldMode, oldId);
    if (mode === ABSENT) add(path, before);
    else
      add(
        path,
        before,
        to || mode === SUBMODULE ? inGit(path, mode, id) : onDisk(git.root, path, algorithm, mode),
      );
  }
  for (const path of untracked) {
    const before = pairs.get(path)?.before;
    add(path, before, onDisk(git.root, path, algorithm, before?.mode));
  }
  return [...pairs.keys()].sort().map((path) => pairs.get(path) as FilePair);
}

/** Fills in the `bytes` of the versions that git holds. */
export async function readStored(git: Git, pairs: FilePair[]): Promise<void> {
  const stored = pairs
    .flatMap(({ before, after }) => [before ?? [], after ?? []].flat())
    .filter(({ isStored }) => isStored);
  const blobs = await readBlobs(
    git,
    stored.map(({ id }) => id as string),
  );
  for (const version of stored) version.bytes = blobs.get(version.id as string);
}
