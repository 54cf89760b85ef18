// A private copy of the project for cargo, which has no overlays. It is kept, so that builds are incremental.

import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { attempt } from "../../base/errors";
import { fingerprint } from "../../base/fingerprint";
import { cacheFolder, makePrivateFolder } from "../../base/folders";
import { readJson } from "../../base/json";
import { withLock } from "../../base/lock";
import { foldersAbove, relativeWithin } from "../../base/project";
import type { Workspace } from "../../base/workspace";
import { type Entry, mirrorEntries } from "./mirror-entries";

const MAX_MIRRORS = 4;
/** A mirror that was used this recently may have a language server on it. */
const IN_USE_MS = 10 * 60_000;
const COARSEST_CLOCK_MS = 2000;

const lstat = (path: string): fs.Stats | undefined => attempt(() => fs.lstatSync(path));
const remove = (path: string): void => fs.rmSync(path, { recursive: true, force: true });
/** The list of what was put in a mirror. It is rewritten after each use. */
const listOf = (home: string): string => join(home, "entries.json");
const lastUseOf = (home: string): number => lstat(listOf(home))?.mtimeMs ?? 0;
const lockOf = (home: string): string => join(dirname(dirname(home)), "locks", basename(home));

export class Mirror {
  /** Stands for the project's root. */
  readonly root: string;
  /** The absolute paths of what it shows. */
  private shown = new Set<string>();

  constructor(
    private readonly home: string,
    private readonly projectRoot: string,
  ) {
    this.root = join(home, "tree", projectRoot);
  }

  /** One for each Cargo workspace, because cargo tells packages apart by their paths within it. */
  targetFolder(workspaceRoot: string): string {
    return join(this.home, "target", fingerprint(workspaceRoot));
  }

  /** The root-relative path of a file in the mirror or the project. */
  pathOf(absolute: string): string | undefined {
    return relativeWithin(this.root, absolute) ?? relativeWithin(this.projectRoot, absolute);
  }

  /** A tool's message, with the paths that the user knows. */
  withRealPaths(message: string): string {
    return message.replaceAll(`${this.root}/`, "").replaceAll(join(this.home, "tree"), "");
  }

  /** Gives the file system's present time. Whatever is written to the mirror from now on is newer. */
  markUse(): number {
    fs.writeFileSync(listOf(this.home), attempt(() => fs.readFileSync(listOf(this.home))) ?? "[]");
    return lastUseOf(this.home);
  }

  async show(workspace: Workspace): Promise<void> {
    const lastUse = lastUseOf(this.home);
    this.linkSurroundings(lastUse);
    // What was copied once stays a copy: a link would bring back an old mtime, which cargo takes for unchanged.
    const wasCopied = (path: string): boolean => lstat(join(this.root, path))?.isSymbolicLink() === false;
    const entries = await mirrorEntries(workspace, this.root, wasCopied);
    // What cargo and build scripts wrote is not listed, and stays.
    const listed = readJson<string[]>(listOf(this.home)) ?? [];
    for (const path of listed)
      if (!entries.has(path) && this.isUnlinked(dirname(path))) remove(join(this.root, path));
    fs.writeFileSync(listOf(this.home), JSON.stringify([...entries.keys()]));
    for (const [path, entry] of entries) place(join(this.root, path), entry, lastUse);
    const removed = new Set(workspace.changed.filter((path) => !workspace.exists(path)));
    this.shown = new Set(
      [...entries.keys()].flatMap((path) => (removed.has(path) ? [] : join(this.root, path))),
    );
  }

  /** False for what lies around the project or behind a link. */
  holds(absolute: string): boolean {
    return this.shown.has(absolute);
  }

  /** Changes when a file comes or goes, or a manifest changes, also one above the project. */
  shape(): string {
    const paths = [...this.shown].sort();
    const above = foldersAbove(this.root).map((folder) => join(folder, "Cargo.toml"));
    const manifests = [...paths.filter((path) => basename(path) === "Cargo.toml"), ...above];
    const texts = manifests.map((path) => attempt(() => fs.readFileSync(path, "utf8")));
    return createHash("sha1")
      .update(JSON.stringify([paths, texts]))
      .digest("hex");
  }

  private isUnlinked(folder: string): boolean {
    const absolute = join(this.root, folder);
    return attempt(() => fs.realpathSync.native(absolute)) === absolute;
  }

  /** Links to what lies around the project keep `path = "../x"` and inherited settings working. */
  private linkSurroundings(lastUse: number): void {
    let onTheWay = this.projectRoot;
    fs.mkdirSync(this.root, { recursive: true });
    const cargoHome = resolve(process.env.CARGO_HOME ?? join(homedir(), ".cargo"));
    for (const folder of foldersAbove(this.projectRoot)) {
      const names = new Set(attempt(() => fs.readdirSync(folder)));
      const mirrored = join(this.home, "tree", folder);
      // A link that is there already is right, for where it stands says where it leads.
      for (const link of fs.readdirSync(mirrored, { withFileTypes: true }))
        if (link.isSymbolicLink() && !names.delete(link.name)) fs.unlinkSync(join(mirrored, link.name));
      for (const name of names) {
        const real = join(folder, name);
        // Cargo reads these anyway, and would apply their flags twice.
        const isReadAnyway = real === cargoHome || (name === ".cargo" && relativeWithin(folder, this.home));
        if (real === onTheWay || name === ".git" || isReadAnyway) continue;
        const entry = name === "Cargo.lock" ? { bytes: () => fs.readFileSync(real) } : { link: real };
        attempt(() => place(join(mirrored, name), entry, lastUse));
      }
      onTheWay = folder;
    }
  }
}

/** Cargo goes by mtime, so a file keeps its own while its bytes stay, and otherwise gets a later one. */
function place(path: string, entry: Entry, lastUse: number): void {
  const stats = lstat(path);
  if (entry === "folder") {
    if (stats?.isDirectory()) return;
    remove(path);
    fs.mkdirSync(path);
  } else if ("link" in entry) {
    if (stats?.isSymbolicLink() && fs.readlinkSync(path) === entry.link) return;
    remove(path);
    fs.symlinkSync(entry.link, path);
  } else {
    const bytes = entry.bytes();
    if (stats?.isFile() && bytes?.equals(fs.readFileSync(path))) return;
    remove(path);
    if (!bytes) return;
    fs.writeFileSync(path, bytes, { mode: (entry.mode ?? 0o644) | 0o600 });
    const later = new Date(lastUse + COARSEST_CLOCK_MS);
    if (fs.statSync(path).mtimeMs <= lastUse) fs.utimesSync(path, later, later);
    // A new `a/mod.rs` clashes with `a.rs`, and the reverse, though no file that cargo watches has changed.
    const twin = path.endsWith("/mod.rs") ? `${dirname(path)}.rs` : path.replace(/\.rs$/, "/mod.rs");
    if (!stats && twin !== path && lstat(twin)?.isFile()) fs.utimesSync(twin, new Date(), new Date());
  }
}

async function evictOthers(home: string): Promise<void> {
  const others = fs.readdirSync(dirname(home)).map((name) => join(dirname(home), name));
  const oldest = others.filter((other) => other !== home).sort((a, b) => lastUseOf(b) - lastUseOf(a));
  for (const [rank, other] of oldest.slice(MAX_MIRRORS - 1).entries()) {
    const isSpared = rank < MAX_MIRRORS && Date.now() - lastUseOf(other) < IN_USE_MS;
    if (isSpared || attempt(() => fs.readdirSync(lockOf(other)).length)) continue;
    await withLock(lockOf(other), async () => remove(other));
  }
}

/** Runs `work` alone with the project's mirror, which shows `workspace`. */
export async function withMirror<T>(workspace: Workspace, work: (mirror: Mirror) => Promise<T>): Promise<T> {
  const mirrors = fs.realpathSync.native(makePrivateFolder(join(cacheFolder(), "rust", "mirrors")));
  fs.writeFileSync(join(mirrors, "..", "CACHEDIR.TAG"), "Signature: 8a477f597d28d172789f06886806bc55\n");
  const home = join(mirrors, fingerprint(workspace.root));
  if (!fs.existsSync(home)) await evictOthers(home);
  return withLock(lockOf(home), async () => {
    const mirror = new Mirror(makePrivateFolder(home), workspace.root);
    await mirror.show(workspace);
    return work(mirror).finally(() => mirror.markUse());
  });
}
