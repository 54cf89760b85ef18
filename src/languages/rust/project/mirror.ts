// A private copy of the project for cargo, which has no overlays. It is kept, so that builds are incremental.
// A lent file lies in a scratch folder, and the mirror has only a link to it, so it ends with the process.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { attempt } from "../../../base/errors";
import { stampOf } from "../../../base/files";
import { fingerprint } from "../../../base/fingerprint";
import { readJson } from "../../../base/json";
import { relativeWithin, resolveLinks } from "../../../base/project";
import { makeScratchFolder, type ScratchFolder } from "../../../base/scratch";
import type { Workspace } from "../../../base/workspace";
import { CARGO_SETTINGS, type FileEntry, isFile, Listing } from "./mirror-entries";

const COARSEST_CLOCK_MS = 2000;
/** When its input closes, as it does if this process ends in any way, it removes one package's build output. */
const OUTPUT_REMOVER = `read finished; clean() {
  find "$1" -maxdepth 5 \\( -name "$2-????????????????" -o -name "$3-?????????????" -o -name "*$3-????????????????.*" \\) \\
    -prune -exec rm -rf -- {} +
}; clean "$@"; [ -n "$finished" ] || { sleep 1; clean "$@"; }`;

/** Cargo goes by mtime, so a file keeps its own while its bytes stay, and otherwise gets a later one. */
interface Copy {
  hash?: string;
  mtime?: number;
  /** That of the original. */
  stamp?: string;
}

/** Paths are those of the originals. */
interface State {
  /** The worktree that it last showed. */
  root?: string;
  /** What cargo and build scripts made is not among these, and stays. */
  placed: Record<string, Copy>;
  /** What a build failed without. */
  needed: string[];
  /** The files that build scripts write to. */
  outputs: string[];
  /** What a script wrote differs from the original, which comes back, so the script must run again. */
  isStale?: boolean;
}

const lstat = (path: string): fs.Stats | undefined =>
  attempt(() => fs.lstatSync(path, { throwIfNoEntry: false }));
const remove = (path: string): void => fs.rmSync(path, { recursive: true, force: true });
const hashOf = (bytes: Buffer | string): string => createHash("sha1").update(bytes).digest("hex");
const mtimeOf = (path: string): number => Math.round(attempt(() => fs.statSync(path).mtimeMs) ?? -1);
const setMtime = (path: string, ms: number): void => fs.utimesSync(path, new Date(ms), new Date(ms));
/** It is rewritten after each use. */
const stateOf = (home: string): string => join(home, "state.json");
const lastUseOf = (home: string): number => lstat(stateOf(home))?.mtimeMs ?? 0;

/** The same state, for another worktree of the repository. */
function movedTo(root: string, state: State): State {
  const moved = (path: string): string => {
    const inside = state.root && relativeWithin(state.root, path);
    return inside ? join(root, inside) : path;
  };
  if (state.root === root) return state;
  const placed = Object.fromEntries(Object.entries(state.placed).map(([path, copy]) => [moved(path), copy]));
  return { ...state, root, placed, needed: state.needed.map(moved), outputs: state.outputs.map(moved) };
}

function placeLink(path: string, target: string): void {
  if (lstat(path)?.isSymbolicLink() && fs.readlinkSync(path) === target) return;
  remove(path);
  fs.symlinkSync(target, path);
}

export class Mirror {
  /** Stands for the project's root. */
  readonly root: string;
  listing!: Listing;
  /** Stands for `/`, so that `path = "../x"` and inherited settings work. */
  private readonly tree: string;
  private readonly state: State;
  private readonly tried: string[] = [];
  private scratch: ScratchFolder | undefined;
  /** For each package whose build script reads an ignored file, what removes its build output. */
  private readonly removers = new Map<string, ReturnType<typeof spawn>>();

  constructor(
    private readonly home: string,
    readonly projectRoot: string,
    /** The project lies where this root would. Cargo and rustc reuse their work only for the same paths. */
    readonly sharedRoot: string = projectRoot,
  ) {
    this.tree = join(home, "tree");
    this.root = join(this.tree, sharedRoot);
    this.state = movedTo(projectRoot, readJson(stateOf(home)) ?? { placed: {}, needed: [], outputs: [] });
  }

  /** One for each Cargo workspace, because cargo tells packages apart by their paths within it. */
  targetFolder(workspaceRoot: string): string {
    return join(this.home, "target", fingerprint(workspaceRoot));
  }

  copyOf(original: string): string {
    const isInside = `${original}/`.startsWith(`${this.projectRoot}/`);
    return isInside ? this.root + original.slice(this.projectRoot.length) : join(this.tree, original);
  }

  /** The absolute path of what a path in the mirror stands for. */
  originalOf(absolute: string): string {
    if (`${absolute}/`.startsWith(`${this.root}/`))
      return this.projectRoot + absolute.slice(this.root.length);
    const prefix = [this.tree, this.scratch?.path].find(
      (folder) => folder && relativeWithin(folder, absolute),
    );
    return absolute.slice(prefix?.length ?? 0);
  }

  /** The root-relative path of a file in the mirror or the project. Behind a link, the real one if that is inside. */
  pathOf(absolute: string): string | undefined {
    const original = this.originalOf(absolute);
    const real = isFile(this.listing.entries.get(original))
      ? original
      : attempt(() => resolveLinks(original));
    return relativeWithin(this.projectRoot, real ?? original) ?? relativeWithin(this.projectRoot, original);
  }

  /** A tool's message, with the paths that the user knows. */
  withRealPaths(message: string): string {
    return message.replaceAll(`${this.root}/`, "").replaceAll(this.tree, "");
  }

  /** Gives the file system's present time. Whatever is written to the mirror from now on is newer. */
  markUse(): number {
    fs.writeFileSync(`${stateOf(this.home)}.new`, JSON.stringify(this.state));
    fs.renameSync(`${stateOf(this.home)}.new`, stateOf(this.home));
    return lastUseOf(this.home);
  }

  /** `extra` are originals that it would otherwise lack. They stay until it is closed. */
  async show(workspace: Workspace, extra: string[] = []): Promise<void> {
    const { state } = this;
    this.noteOutputs();
    this.tried.push(...extra);
    this.listing = await new Listing(workspace, this.home).fill([...state.needed, ...this.tried]);
    const { entries, scripts } = this.listing;
    for (const path of Object.keys(state.placed)) {
      if (entries.has(path)) continue;
      const folder = this.copyOf(dirname(path));
      if (attempt(() => fs.realpathSync.native(folder)) === folder) remove(this.copyOf(path));
      delete state.placed[path];
    }
    for (const path of entries.keys()) state.placed[path] ??= {};
    for (const path of state.isStale ? scripts.keys() : []) state.placed[path] = {};
    state.isStale = false;
    const lastUse = lastUseOf(this.home);
    this.markUse();

    const folders = new Set(["/"]);
    if (this.sharedRoot !== this.projectRoot) folders.add(dirname(this.projectRoot));
    const placeFolder = (path: string): void => {
      if (folders.has(path)) return;
      placeFolder(dirname(path));
      folders.add(path);
      if (lstat(this.copyOf(path))?.isDirectory()) return;
      remove(this.copyOf(path));
      fs.mkdirSync(this.copyOf(path));
    };
    fs.mkdirSync(dirname(this.root), { recursive: true });
    for (const [path, entry] of entries) {
      placeFolder(entry === "folder" ? path : dirname(path));
      if (isFile(entry)) this.placeFile(path, entry, lastUse);
      else if (entry !== "folder") placeLink(this.copyOf(path), this.copyOf(entry.link));
    }
    for (const { name, reads } of scripts.values())
      if (reads.some((path) => !state.outputs.includes(path))) this.removeOutputAtExit(name);
    this.markUse();
  }

  /** From now on it shows these originals too. */
  remember(paths: string[]): void {
    this.state.needed.push(...paths);
  }

  /** Changes when a file comes or goes, or a manifest changes. */
  shape(): string {
    const paths = [...this.listing.entries.keys()].sort();
    const settings = paths.filter((path) => CARGO_SETTINGS.test(path));
    return hashOf(
      JSON.stringify([
        paths.map((path) => this.copyOf(path)),
        settings.map((path) => this.state.placed[path]?.hash),
      ]),
    );
  }

  async close(): Promise<void> {
    try {
      this.noteOutputs();
      this.markUse();
    } finally {
      this.scratch?.remove();
      await Promise.all(
        [...this.removers.values()].map((child) => child.stdin?.end("done\n") && once(child, "exit")),
      );
    }
  }

  private bytesOf(path: string, { source, isBlank }: FileEntry): Buffer | undefined {
    if (isBlank)
      return Buffer.alloc(typeof source === "string" ? (lstat(source)?.size ?? 0) : source.bytes.length);
    const bytes = typeof source === "string" ? attempt(() => fs.readFileSync(source)) : source.bytes;
    if (!bytes || !CARGO_SETTINGS.test(path)) return bytes;
    // A package that is named by its absolute path would be built where it lies.
    return Buffer.from(
      `${bytes}`.replace(/(?<=\b(path|directory)\s*=\s*["'])\/[^"']*/g, (named) => this.copyOf(named)),
    );
  }

  private placeFile(path: string, entry: FileEntry, lastUse: number): void {
    const { source, isBorrowed } = entry;
    const mirrored = this.copyOf(path);
    const old = this.state.placed[path] as Copy;
    if (isBorrowed) {
      this.scratch ??= makeScratchFolder("rust");
      placeLink(join(this.home, "lent"), this.scratch.path);
      placeLink(mirrored, join(this.home, "lent", path));
    }
    const file = isBorrowed ? join(this.scratch?.path as string, path) : mirrored;
    const [present, original] = [lstat(file), typeof source === "string" ? lstat(source) : undefined];
    const isIntact = present?.isFile() && Math.round(present.mtimeMs) === old.mtime;
    const stamp = entry.isBlank ? "" : stampOf(original, Date.now());
    if (isIntact && stamp && stamp === old.stamp) return;
    const bytes = this.bytesOf(path, entry);
    const hash = bytes && hashOf(bytes);
    let mtime = hash === old.hash && (isIntact || !present?.isFile()) ? old.mtime : undefined;
    if (!isIntact || !mtime) {
      remove(file);
      if (!bytes) return;
      if (isBorrowed) fs.mkdirSync(dirname(file), { recursive: true });
      const mode = (typeof source === "string" ? original?.mode : source.mode) ?? 0o644;
      fs.writeFileSync(file, bytes, { mode: mode | 0o600 });
      setMtime(file, mtime ?? Math.max(mtimeOf(file), Math.floor(lastUse) + 1));
      if (!mtime && mtimeOf(file) <= lastUse) setMtime(file, lastUse + COARSEST_CLOCK_MS);
      mtime = mtimeOf(file);
    }
    this.state.placed[path] = { hash, mtime, stamp };
    // A new `a/mod.rs` clashes with `a.rs`, and the reverse, though no file that cargo watches has changed.
    const otherLayout = path.endsWith("/mod.rs") ? `${dirname(path)}.rs` : path.replace(/\.rs$/, "/mod.rs");
    if (!old.hash && otherLayout !== path && this.state.placed[otherLayout]?.hash)
      attempt(() => setMtime(this.copyOf(otherLayout), mtime));
  }

  /** Looks for the copies that a build script has written to. */
  private noteOutputs(): void {
    for (const [path, entry] of this.listing?.scripts.size ? this.listing.entries : []) {
      const [copy, file] = [this.state.placed[path], this.copyOf(path)];
      if (!copy?.mtime || !isFile(entry) || basename(path) === "Cargo.lock" || mtimeOf(file) === copy.mtime)
        continue;
      if (!this.state.outputs.includes(path)) this.state.outputs.push(path);
      const isSame = attempt(() => hashOf(fs.readFileSync(file))) === copy.hash;
      this.state.placed[path] = isSame ? { ...copy, mtime: mtimeOf(file) } : {};
      this.state.isStale ||= !isSame;
    }
  }

  /** What a build script reads may end up in all that is built for its package. */
  private removeOutputAtExit(name: string): void {
    if (this.removers.has(name)) return;
    const args = ["-c", OUTPUT_REMOVER, "sh", join(this.home, "target"), name, name.replaceAll("-", "_")];
    this.removers.set(
      name,
      spawn("/bin/sh", args, { cwd: "/", detached: true, stdio: ["pipe", "ignore", "ignore"] }),
    );
  }
}
