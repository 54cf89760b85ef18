// The project as ops, toolchains and the gate see it: the disk, plus changes that are not written yet.

import { type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { type BuildFiles, listBuildFiles } from "./build-files";
import type { ChangeSet, FileChange, FileState } from "./change-set";
import { applyEdits, filledRanges, lineEndingOf, mapOffset, newLinesIn, sortedEdits } from "./edits";
import { attempt, Failure, MissingPath } from "./errors";
import { decode, isText, readUserFile } from "./files";
import { Spellings } from "./letter-case";
import type { Range } from "./lines";
import { remembered } from "./maps";
import { pathText, say } from "./message";
import { isInRoots, projectPath, refuseIfOutside } from "./project";
import { listFiles } from "./project-files";
import { filesWithWord } from "./ripgrep";

const BOM = Buffer.from([0xef, 0xbb, 0xbf]);
/** The undo history keeps what a change overwrites, as base64 in one string. */
const MAX_KEPT_BYTES = 256 * 1024 * 1024;

export type { FileState };

interface Pending {
  /** Undefined for a file that is removed. */
  state: FileState | undefined;
  /** Where the text is newly written by hand. */
  written: Range[];
}

const texts = new WeakMap<FileState, string>();
const textOf = (state: FileState): string => remembered(texts, state, () => decode(state.bytes));

/** Each file is read once, so that all who share it see the same bytes. */
class Disk {
  readonly spellings: Spellings;
  private readonly states = new Map<string, FileState | undefined>();
  private readonly found = new Map<string, Stats | undefined>();
  private readonly holders = new Map<string, Promise<string[]>>();
  private listing: Promise<string[]> | undefined;
  private others: Promise<BuildFiles> | undefined;

  constructor(
    readonly root: string,
    readonly roots?: readonly string[],
    private readonly maxBytes?: number,
  ) {
    this.spellings = new Spellings(root);
  }

  /** A file is there only under its own spelling, so that a change of case is a move like any other. */
  stats(path: string): Stats | undefined {
    if (!this.found.has(path)) {
      const look = (): Stats | undefined => statSync(join(this.root, path), { throwIfNoEntry: false });
      this.found.set(path, this.spellings.of(path) === path ? attempt(look) : undefined);
    }
    return this.found.get(path);
  }

  state(path: string): FileState | undefined {
    if (!this.states.has(path)) {
      const absolute = join(this.root, path);
      const stats = this.stats(path);
      const bytes = stats && !stats.isDirectory() && readUserFile(absolute, pathText(path), this.maxBytes);
      this.states.set(path, bytes ? { bytes, mode: stats.mode & 0o7777 } : undefined);
    }
    return this.states.get(path);
  }

  files(): Promise<string[]> {
    // Git goes on listing a file in its old case until the user stages the new one.
    this.listing ??= listFiles(this.root).then((paths) => paths.map((path) => this.spellings.of(path)));
    return this.listing;
  }

  filesContaining(word: string): Promise<string[]> {
    return remembered(this.holders, word, async () => filesWithWord(this.root, await this.files(), word));
  }

  buildFiles(): Promise<BuildFiles> {
    this.others ??= this.files().then((own) => listBuildFiles(this.root, own));
    return this.others;
  }
}

/** Immutable. Paths are relative to `root`; texts and their offsets leave out a BOM. */
export class Workspace {
  private unchanged: Workspace | undefined;

  private constructor(
    private readonly disk: Disk,
    private readonly pending: ReadonlyMap<string, Pending>,
    readonly renames: readonly { from: string; to: string }[],
    /** What the change started from, if that is not the disk. */
    private readonly earlier?: Workspace,
  ) {}

  /** `root` is a real path. All of it can be read, but with `roots` only what lies in them can change. */
  static open(root: string, roots?: readonly string[]): Workspace {
    return new Workspace(new Disk(root, roots), new Map(), []);
  }

  get root(): string {
    return this.disk.root;
  }

  get spellings(): Spellings {
    return this.disk.spellings;
  }

  /** The same project without the pending changes. */
  get original(): Workspace {
    // The same one each time, since what is worked out from a workspace is remembered by it.
    this.unchanged ??=
      this.earlier ??
      (this.pending.size || this.renames.length ? new Workspace(this.disk, new Map(), []) : this);
    return this.unchanged;
  }

  /** The disk as a change that is already written, from files that were in these states. */
  since(states: Iterable<[string, FileState | undefined]>): Workspace {
    const earlier = this.withStates(states);
    const textsOf = (side: Workspace): string[] =>
      earlier.changed.map((path) => {
        const bytes = side.state(path)?.bytes;
        return bytes && isText(bytes) ? decode(bytes) : "";
      });
    const written = newLinesIn(textsOf(earlier), textsOf(this));
    const pending = earlier.changed.map((path, i): [string, Pending] => [
      path,
      { state: this.state(path), written: written[i] ?? [] },
    ]);
    return new Workspace(this.disk, new Map(pending), [], earlier);
  }

  /** The disk as it is now, for work on whole files, which may be larger than any that is parsed. */
  reopenedForCopying(): Workspace {
    return new Workspace(new Disk(this.root, this.disk.roots, MAX_KEPT_BYTES), new Map(), []);
  }

  /** The files that differ from `original`, sorted. Removed files are among them. */
  get changed(): string[] {
    return [...this.pending.keys()].sort();
  }

  /** A workspace in which the file is the same, and that others share where they can. */
  holderOf(path: string): Workspace {
    return this.pending.has(path) ? this : this.original;
  }

  absolute(path: string): string {
    return join(this.root, path);
  }

  /** Of any other file, the user may be told places but no text. */
  mayQuote(path: string): boolean {
    return isInRoots(this.disk.roots, path, this.root);
  }

  state(path: string): FileState | undefined {
    return this.pending.has(path) ? this.pending.get(path)?.state : this.disk.state(path);
  }

  exists(path: string): boolean {
    if (this.pending.has(path)) return this.state(path) !== undefined;
    return this.disk.stats(path)?.isFile() ?? false;
  }

  /** 0 if there is no such file. */
  sizeOnDisk(path: string): number {
    return this.disk.stats(path)?.size ?? 0;
  }

  /** Undefined if there is no such file. */
  read(path: string): string | undefined {
    const state = this.state(path);
    return state && textOf(state);
  }

  /** The text of a file that is to be changed, which must exist and be UTF-8. */
  text(path: string): string {
    refuseIfOutside(this.disk.roots, path, this.root);
    const state = this.state(path);
    if (!state) throw this.noSuchFile(path);
    if (!isText(state.bytes))
      throw new Failure(
        say`${pathText(path)} is not UTF-8 text, so an edit could damage it; convert it first`,
      );
    return textOf(state);
  }

  /** The user's files, sorted. */
  async files(): Promise<string[]> {
    const onDisk = (await this.disk.files()).filter((path) => !this.pending.has(path));
    return [...onDisk, ...this.changed.filter((path) => this.exists(path))].sort();
  }

  /** What is not among `files()`, but may be read by a build. Never quote it, change it or keep it in a cache. */
  async buildFiles(): Promise<BuildFiles> {
    const { ignored, submodules, linked } = await this.disk.buildFiles();
    const unchanged = (paths: string[]): string[] => paths.filter((path) => !this.pending.has(path));
    return { ignored: unchanged(ignored), submodules: unchanged(submodules), linked: unchanged(linked) };
  }

  /** Those of `files()` whose text holds `word`, also as part of a longer one. */
  async filesContaining(word: string): Promise<string[]> {
    const onDisk = new Set(await this.disk.filesContaining(word));
    return (await this.files()).filter((path) =>
      this.pending.has(path) ? this.read(path)?.includes(word) : onDisk.has(path),
    );
  }

  writtenRanges(path: string): readonly Range[] {
    return this.pending.get(path)?.written ?? [];
  }

  with({ files, isMechanical = false, renamed }: Omit<ChangeSet, "target">): Workspace {
    const changes = [...files].map(([given, change]): [string, Pending] => {
      const path = projectPath(this.root, given);
      return [path, this.pendingAfter(path, change, isMechanical)];
    });
    return this.withPending(changes, renamed ? [...this.renames, renamed] : this.renames);
  }

  /** Sets files to exact bytes, or removes them. */
  withStates(states: Iterable<[string, FileState | undefined]>): Workspace {
    const changes = [...states].map(([path, state]): [string, Pending] => [path, { state, written: [] }]);
    return this.withPending(changes, this.renames);
  }

  private noSuchFile(path: string): Failure {
    const spelled = this.spellings.of(path);
    if (spelled !== path) return new Failure(say`${pathText(path)}: no such file; it is spelled ${spelled}`);
    const isFolder = attempt(() => statSync(this.absolute(path)).isDirectory());
    return isFolder
      ? new Failure(say`${pathText(path)}: is a directory; name a file`)
      : new MissingPath(pathText(path));
  }

  private withPending(changes: [string, Pending][], renames: Workspace["renames"]): Workspace {
    const pending = new Map(this.pending);
    for (const [path, change] of changes) {
      refuseIfOutside(this.disk.roots, path, this.root);
      if (!this.earlier && isSameState(change.state, this.disk.state(path))) pending.delete(path);
      else pending.set(path, change);
    }
    const changed = new Workspace(this.disk, pending, renames, this.earlier);
    changed.unchanged = this.original;
    return changed;
  }

  private pendingAfter(path: string, change: FileChange, isMechanical: boolean): Pending {
    if ("remove" in change) {
      if (!this.state(path)) throw this.noSuchFile(path);
      return { state: undefined, written: [] };
    }
    if ("state" in change) return { state: change.state, written: [] };
    if ("create" in change) {
      if (this.state(path)) throw new Failure(say`${pathText(path)} already exists`);
      const like = change.movedFrom ? this.state(change.movedFrom) : undefined;
      const written = isMechanical ? [] : [{ start: 0, end: change.create.length }];
      return { state: { ...encoded(change.create, like), mode: change.mode ?? like?.mode }, written };
    }
    const before = this.text(path);
    const ending = lineEndingOf(before);
    const edits = sortedEdits(change.edits).map((edit) => ({
      ...edit,
      text: edit.text.replace(/\r?\n/g, ending),
    }));
    const carried = this.writtenRanges(path).map(({ start, end }) => ({
      start: mapOffset(start, edits).offset,
      end: mapOffset(end, edits).offset,
    }));
    return {
      state: {
        ...encoded(applyEdits(before, edits), this.state(path)),
        ...(change.mode && { mode: change.mode }),
      },
      written: isMechanical ? carried : [...carried, ...filledRanges(edits)],
    };
  }
}

function encoded(text: string, like: FileState | undefined): FileState {
  const bom = like?.bytes.subarray(0, BOM.length).equals(BOM) ? [BOM] : [];
  return { bytes: Buffer.concat([...bom, Buffer.from(text)]), mode: like?.mode };
}

export function isSameState(a: FileState | undefined, b: FileState | undefined): boolean {
  return a && b ? a.bytes.equals(b.bytes) && (a.mode ?? b.mode) === (b.mode ?? a.mode) : a === b;
}
