// What a mirror holds. A build script may write anywhere, so all of it is a copy, and no link leads out.
// The user's files are kept. Any other file is lent for one build, if it is small or the build names it.
import { type Dirent, existsSync, lstatSync, readdirSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { attempt } from "../../../base/errors";
import { mainWorktreeOf } from "../../../base/git";
import { foldersAbove, relativeWithin, resolveLinks } from "../../../base/project";
import { DEPENDENCY_FOLDERS, FOREIGN_MARKERS, gitEntries } from "../../../base/project-files";
import type { FileState, Workspace } from "../../../base/workspace";
import { embeddingsIn, matchesPattern, pathsSpeltIn } from "../check/embedded";
import { buildScriptOf, parseManifest, pathsIn, tableOf } from "./manifest";

export interface FileEntry {
  /** The file that it is a copy of, or its pending state. */
  source: string | FileState;
  isBorrowed: boolean;
  /** Only its size is copied. rustc would otherwise store the bytes in its output, which is kept. */
  isBlank?: boolean;
}

export type Entry = "folder" | { link: string } | FileEntry;

/** For what the build does not name: the most for one file or folder. All together may have four times this. */
const SMALL = { files: 250, bytes: 2 * 1024 * 1024 };
const SETTINGS = [".cargo/config.toml", ".cargo/config", "rust-toolchain.toml", "rust-toolchain"];
const MODULE = /\bmod\s+(?:r#)?(\w+)\s*[;{]|\bpath\s*=\s*"([^"]+\.rs)"/g;
const IN_GIT = /\/\.git(\/|$)/;
const NO_SECRET = /\.rs$|(^|\/)(Cargo\.lock$|target$|\.git\b)/;
export const CARGO_SETTINGS: RegExp = /\/(Cargo\.toml|\.cargo\/config(\.toml)?)$/;

const entriesOf = (folder: string): Dirent[] =>
  attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
const statOf = (path: string) => attempt(() => statSync(path, { throwIfNoEntry: false }));
const isForeign = (folder: string): boolean =>
  DEPENDENCY_FOLDERS.includes(basename(folder)) ||
  FOREIGN_MARKERS.some((name) => existsSync(join(folder, name)));
export const isFile = (entry: Entry | undefined): entry is FileEntry =>
  typeof entry === "object" && "source" in entry;

/** The files, links and empty folders at or below `path`. It looks no further than it is asked to. */
function* leavesOf(path: string): Generator<string> {
  const entries = entriesOf(path);
  if (!entries.length) yield path;
  for (const entry of entries) {
    const inner = join(path, entry.name);
    if (entry.name === ".git") continue;
    if (!entry.isDirectory()) yield inner;
    else if (!isForeign(inner)) yield* leavesOf(inner);
  }
}

function expand(pattern: string): string[] {
  if (!pattern.includes("*")) return [pattern];
  return expand(dirname(pattern)).flatMap((folder) =>
    entriesOf(folder).flatMap(({ name }) =>
      matchesPattern(basename(pattern), name) ? join(folder, name) : [],
    ),
  );
}

/** All paths are real and absolute. */
export class Listing {
  readonly entries = new Map<string, Entry>();
  /** The sources and manifests that are the user's, or that those lead to. It is also the list to be scanned. */
  readonly inputs = new Set<string>();
  /** Each build script, with its package's name and the ignored files and folders that it names. */
  readonly scripts = new Map<string, { name: string; reads: string[] }>();
  /** The folders that were gone through, and whether each is the user's. */
  private readonly whole = new Map<string, boolean>();
  /** What is not the user's. */
  private readonly others = new Set<string>();
  /** The pending state of each changed file. */
  private readonly changed = new Map<string, FileState | undefined>();
  private readonly left = { files: 4 * SMALL.files, bytes: 4 * SMALL.bytes };

  /** Cargo reads the settings above `cacheFolder` where they lie, and would apply a copy's flags twice. */
  constructor(
    private readonly workspace: Workspace,
    private readonly cacheFolder: string,
  ) {}

  async fill(needed: string[]): Promise<this> {
    const { workspace } = this;
    await this.addCheckout(workspace.root, await workspace.original.files());
    for (const path of workspace.changed) {
      const [absolute, source] = [workspace.absolute(path), workspace.state(path)];
      const old = this.entries.get(absolute);
      this.changed.set(absolute, source);
      if (source) this.add(absolute, { source, isBorrowed: !isFile(old) || old.isBorrowed });
    }
    await this.addSurroundings();
    await this.addMainLockFiles();
    for (const path of needed) await this.need(path);
    for (const path of this.inputs)
      if (this.isRemoved(path)) this.inputs.delete(path);
      else await (path.endsWith(".rs") ? this.scanSource(path) : this.scanSettings(path));
    for (const path of this.others) this.offer(path);
    for (const [path, state] of this.changed) if (!state) this.entries.delete(path);
    // A build script needs the real bytes.
    for (const path of [...this.scripts.values()].flatMap(({ reads }) => reads))
      if (isFile(this.entries.get(path))) (this.entries.get(path) as FileEntry).isBlank = false;
    return this;
  }

  /** Whether something is at or below this path that the mirror lacks. */
  lacks(path: string): boolean {
    if (relativeWithin(path, this.workspace.root) || !existsSync(path) || IN_GIT.test(path)) return false;
    const real = resolveLinks(path);
    if (this.whole.has(real)) return false;
    for (const leaf of leavesOf(real)) if (!this.entries.has(leaf) && !this.isRemoved(leaf)) return true;
    return false;
  }

  private isRemoved(path: string): boolean {
    return this.changed.has(path) && !this.changed.get(path);
  }

  private textOf(path: string): string {
    const entry = this.entries.get(path);
    if (!isFile(entry)) return "";
    const { source } = entry;
    return (
      (typeof source === "string" ? attempt(() => readFileSync(source, "utf8")) : `${source.bytes}`) ?? ""
    );
  }

  private add(path: string, entry: Entry): void {
    this.entries.set(path, entry);
    if (isFile(entry) && (path.endsWith(".rs") || CARGO_SETTINGS.test(path))) this.inputs.add(path);
  }

  /** Where `path` leads. The links on the way are added. */
  private reach(path: string): string {
    if (path === "/" || this.whole.has(path) || isFile(this.entries.get(path))) return path;
    const within = join(this.reach(dirname(path)), basename(path));
    if (!attempt(() => lstatSync(within, { throwIfNoEntry: false })?.isSymbolicLink())) return within;
    const link = attempt(() => resolveLinks(within));
    if (link) this.entries.set(within, { link });
    return link ?? within;
  }

  private lend(path: string): void {
    const real = this.reach(path);
    // With part of a repository, git would fail in other ways than without one.
    const stats = this.entries.has(real) || IN_GIT.test(real) ? undefined : statOf(real);
    if (stats?.isFile()) this.entries.set(real, { source: real, isBorrowed: true });
    else if (stats?.isDirectory()) this.entries.set(real, "folder");
  }

  /** `files` are those that git lists in `root`. */
  private async addCheckout(root: string, files: string[]): Promise<void> {
    const own = new Set(files.map((path) => join(root, path)));
    const pending = new Set([root, ...[...own].map(dirname)]);
    for (const folder of pending) if (folder !== root) pending.add(dirname(folder));
    for (const folder of pending) {
      if (this.whole.has(folder) || this.reach(folder) !== folder) continue;
      this.whole.set(folder, true);
      this.entries.set(folder, "folder");
      const ignored: string[] = [];
      for (const entry of entriesOf(folder)) {
        const path = `${folder}/${entry.name}`;
        if (entry.name === ".git" || pending.has(path) || this.changed.has(path)) continue;
        if (entry.isSymbolicLink()) ignored.push(this.reach(path));
        else if (entry.isFile() && own.has(path)) this.add(path, { source: path, isBorrowed: false });
        else ignored.push(path);
        if (/^(Cargo\.(toml|lock)|rust-toolchain(\.toml)?)$/.test(entry.name)) await this.need(path);
        if (entry.name === ".cargo") for (const file of expand(`${path}/config*`)) await this.need(file);
      }
      // One tracked file does not make a large ignored folder worth going through.
      if (ignored.length <= SMALL.files) for (const path of ignored) this.others.add(path);
    }
    for (const [, path = ""] of this.textOf(join(root, ".gitmodules")).matchAll(/^\s*path\s*=\s*(.*\S)/gm))
      await this.need(join(root, path));
  }

  /** Adds a file, or all that a folder holds, whatever the size. */
  private async need(given: string, only?: RegExp): Promise<void> {
    const path = this.reach(given);
    const stats = this.whole.has(path) ? undefined : statOf(path);
    if (stats?.isDirectory() && !only) {
      const files = await gitEntries(path);
      if (files?.length) return this.addCheckout(path, files);
      this.whole.set(path, false);
    }
    if (!stats) return;
    for (const leaf of leavesOf(path)) {
      if (only && !only.test(leaf)) continue;
      this.lend(leaf);
      const real = this.reach(leaf);
      const entry = this.entries.get(real);
      if (entry) this.add(real, entry);
    }
  }

  /** Adds a file or folder if it is small. A large folder is left empty, so that a script can write there. */
  private offer(path: string): void {
    if (this.whole.has(path) || isFile(this.entries.get(path)) || IN_GIT.test(path)) return;
    if (statOf(path)?.isDirectory()) {
      this.entries.set(path, "folder");
      if (isForeign(path)) return;
    }
    const leaves: string[] = [];
    let bytes = 0;
    for (const leaf of leavesOf(path)) {
      bytes += statOf(leaf)?.size ?? 0;
      if (leaves.push(leaf) > Math.min(SMALL.files, this.left.files)) return;
      if (bytes > Math.min(SMALL.bytes, this.left.bytes)) return;
    }
    this.left.files -= leaves.length;
    this.left.bytes -= bytes;
    for (const leaf of leaves) this.lend(leaf);
  }

  /** The settings that the project inherits, and the workspace around it if one of its packages looks for that. */
  private async addSurroundings(): Promise<void> {
    const { root } = this.workspace;
    const cargoHome = resolve(process.env.CARGO_HOME ?? join(homedir(), ".cargo"));
    const isRoot = (folder: string): boolean =>
      !!parseManifest(this.textOf(join(folder, "Cargo.toml"))).workspace;
    let looksFurther =
      !isRoot(root) &&
      [...this.inputs].some((path) => basename(path) === "Cargo.toml" && !foldersAbove(path).some(isRoot));
    for (const folder of foldersAbove(root)) {
      const isReadAnyway = join(folder, ".cargo") === cargoHome || relativeWithin(folder, this.cacheFolder);
      for (const name of SETTINGS)
        if (!isReadAnyway || !name.startsWith(".cargo")) await this.need(join(folder, name));
      if (!looksFurther) continue;
      this.lend(join(folder, "Cargo.toml"));
      if (!isRoot(folder)) continue;
      looksFurther = false;
      for (const name of ["Cargo.toml", "Cargo.lock"]) await this.need(join(folder, name));
      if (parseManifest(this.textOf(join(folder, "Cargo.toml"))).package)
        await this.need(join(folder, "src"));
    }
  }

  /** A fresh linked worktree lacks an ignored lock file. The main worktree's serves, if the manifests agree. */
  private async addMainLockFiles(): Promise<void> {
    const { root } = this.workspace;
    const main = await mainWorktreeOf(root);
    if (!main) return;
    const inMainWorktree = (path: string): string => main + path.slice(root.length);
    const read = (path: string) => attempt(() => readFileSync(path, "utf8"));
    const manifests = [...this.inputs].filter((path) => basename(path) === "Cargo.toml");
    for (const folder of manifests.filter((path) => relativeWithin(root, path)).map(dirname)) {
      const lock = join(folder, "Cargo.lock");
      if (this.entries.has(lock) || !existsSync(inMainWorktree(lock))) continue;
      if (
        manifests.every((path) => !relativeWithin(folder, path) || read(path) === read(inMainWorktree(path)))
      )
        this.entries.set(lock, { source: inMainWorktree(lock), isBorrowed: true });
    }
  }

  private async scanSettings(path: string): Promise<void> {
    const folder = dirname(path.replace(/\/\.cargo\/(?=[^/]+$)/, "/"));
    const isManifest = basename(path) === "Cargo.toml";
    // A vendored crate is complete, and was added with the others.
    if (existsSync(join(folder, ".cargo-checksum.json"))) return;
    const manifest = parseManifest(this.textOf(path));
    for (const named of pathsIn(manifest).flatMap((written) => expand(resolve(folder, written)))) {
      if (isManifest && !named.endsWith(".rs") && !existsSync(join(named, "Cargo.toml"))) continue;
      await this.need(named);
      // It may inherit from its own workspace.
      for (const above of foldersAbove(named))
        if (!relativeWithin(above, path)) this.lend(join(above, "Cargo.toml"));
    }
    const script = buildScriptOf(path, manifest);
    if (script) await this.need(script);
    const text = script ? this.textOf(this.reach(script)) : "";
    if (!script || !text) return;
    const named = pathsSpeltIn(text).map((name) => resolve(folder, `./${name}`));
    if (text.includes("dotenv")) named.push(...foldersAbove(path).map((above) => join(above, ".env")));
    const reads: string[] = [];
    for (const real of named.map((name) => this.reach(name))) {
      const stats = statOf(real);
      if (!stats) this.lend(dirname(real));
      else if (stats.isFile()) this.lend(real);
      else if (!relativeWithin(real, folder)) this.others.add(real);
      const entry = this.entries.get(real);
      const isIgnored = stats?.isFile() ? isFile(entry) && entry.isBorrowed : stats && !this.whole.get(real);
      const inside = relativeWithin(this.workspace.root, real);
      if (isIgnored && (inside ? !NO_SECRET.test(inside) : real.endsWith("/.env"))) reads.push(real);
    }
    this.scripts.set(this.reach(script), { name: String(tableOf(manifest.package).name), reads });
  }

  private async scanSource(path: string): Promise<void> {
    const text = this.textOf(path);
    for (const [, name, written] of text.matchAll(MODULE)) {
      if (written) await this.need(resolve(dirname(path), written));
      for (const base of name ? [join(dirname(path), name), join(path.slice(0, -3), name)] : []) {
        await this.need(`${base}.rs`);
        if (!this.whole.has(base)) await this.need(base, /\.rs$/);
      }
    }
    if (!text.includes("include")) return;
    const folder = foldersAbove(path).find((above) => this.entries.has(join(above, "Cargo.toml"))) ?? "/";
    for (const { path: pattern, kind } of embeddingsIn(text, path, folder))
      for (const real of expand(pattern).map((match) => this.reach(match))) {
        if (!statOf(real)?.isFile()) continue;
        await this.need(real);
        const entry = this.entries.get(real);
        if (isFile(entry) && entry.isBorrowed && kind !== "code" && !this.inputs.has(real))
          entry.isBlank = true;
      }
  }
}
