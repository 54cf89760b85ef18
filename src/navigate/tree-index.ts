// The symbols of every file in a tree, up to date. Only files that changed since the last call are parsed.
import {
  accessSync,
  closeSync,
  constants,
  openSync,
  readSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import { attempt, Failure } from "../base/errors";
import { readUserFile } from "../base/files";
import { fingerprint } from "../base/fingerprint";
import { folderHolding } from "../base/project";
import { listFiles } from "../base/ripgrep";
import { languageOf, mayBeScript } from "../languages/registry";
import type { FileSymbols } from "../syntax/symbols";
import type { Job } from "./file-record";
import { loadIndex, type Stored, saveIndex } from "./index-file";
import { GENERATED, reasonByPath } from "./left-out";
import type { Import } from "./uses";

export type PublicName = [name: string, ...members: string[]];

/** All text in it is the file's own, and not yet sanitised. */
export interface FileSummary {
  language?: string;
  lines: number;
  /** Why it has no symbols. */
  skipped?: string;
  /** The weightiest first. */
  names: PublicName[];
  imports: Import[];
}

export interface IndexedFile extends FileSummary {
  /** Relative to the root, with forward slashes. */
  path: string;
  isData: boolean;
  /** It could not be read this time, and `skipped` says why. */
  hasFailed?: boolean;
  /** Declarations, without landmarks or offsets. Ask `withSymbols` for them; a skipped file has none. */
  symbols(): FileSymbols | undefined;
}

export interface Tree {
  /** Absolute, with symlinks followed. */
  root: string;
  /** Those in a known language, sorted. */
  files: IndexedFile[];
  /** Those in no known language. */
  others: string[];
  /** Paths, by reason. */
  leftOut: Map<string, string[]>;
}

/** A file may change again within one tick of its clock, and the coarsest tick is this long. */
const RACY_MS = 2000;
const NOTHING: FileSummary = { lines: 0, names: [], imports: [] };

function stampOf(stats: Stats | undefined, now: number): string {
  if (!stats || Math.max(stats.mtimeMs, stats.ctimeMs) > now - RACY_MS) return "";
  return `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs} ${stats.ino}`;
}

function firstLine(path: string): string {
  const descriptor = openSync(path, "r");
  try {
    const head = Buffer.alloc(256);
    return head.toString("utf8", 0, readSync(descriptor, head));
  } finally {
    closeSync(descriptor);
  }
}

/** Brings the stored index up to date for `paths`, and gives the problems of those that could not be read. */
async function refresh(
  root: string,
  paths: string[],
  index: Map<string, Stored>,
  withSymbols: boolean,
): Promise<Map<string, string>> {
  const now = Date.now();
  const stale: (Job & { stamp: string })[] = [];
  const problems = new Map<string, string>();
  for (const path of paths) {
    const absolute = `${root}/${path}`;
    const stats = attempt(() => statSync(absolute));
    const stamp = stampOf(stats, now);
    let stored = index.get(path);
    if (withSymbols && !stored?.symbols.length && !stored?.summary.skipped) stored = undefined;
    if (stamp && stored?.stamp === stamp) continue;
    if (!stored || stored.hash !== attempt(() => fingerprint(readUserFile(absolute))))
      stale.push({ path, absolute, stamp, withSymbols, size: stats?.size ?? 0 });
    else if (stored.stamp !== stamp) index.set(path, { ...stored, stamp });
  }
  if (!stale.length) return problems;

  // The largest first, so that no thread is left alone with one at the end.
  stale.sort((a, b) => b.size - a.size);
  const readings = await (await import("./threads")).readAll(stale);
  for (const [at, reading] of readings.entries()) {
    const { path, stamp } = stale[at] as (typeof stale)[number];
    if ("problem" in reading) {
      problems.set(path, reading.problem);
      index.delete(path);
    } else index.set(path, { ...reading, stamp, symbols: Buffer.from(reading.symbols) });
  }
  return problems;
}

function listTree(root: string): Promise<string[]> {
  if (!attempt(() => accessSync(root, constants.R_OK | constants.X_OK) ?? true))
    throw new Failure(`${root}: permission denied; check the folder's mode`);
  // In a repository, the ignore files of the folders above count too, up to its top.
  return listFiles(root, folderHolding(root, [".git"]) ? ["--ignore-parent", "--require-git"] : []);
}

/** Only `withSymbols` are signatures kept, and prose and data parsed. */
export async function indexTree(folder: string, { withSymbols = false } = {}): Promise<Tree> {
  const root = realpathSync.native(folder);
  const listing = listTree(root);
  const before = loadIndex(root);
  const tree: Tree = { root, files: [], others: [], leftOut: new Map() };
  const leaveOut = (path: string, reason: string): void =>
    void (tree.leftOut.get(reason)?.push(path) ?? tree.leftOut.set(reason, [path]));

  const index = new Map<string, Stored>();
  const known: { path: string; isData: boolean; isRead: boolean }[] = [];
  for (const path of await listing) {
    const reason = reasonByPath(path);
    const head = (): string | undefined =>
      mayBeScript(path) ? attempt(() => firstLine(`${root}/${path}`)) : "";
    const language = reason ? undefined : languageOf(path, head);
    const stored = before.get(path);
    if (stored) index.set(path, stored);
    if (reason) leaveOut(path, reason);
    else if (!language) tree.others.push(path);
    else known.push({ path, isData: language.isData === true, isRead: withSymbols || !language.isData });
  }
  const wanted = known.filter(({ isRead }) => isRead).map(({ path }) => path);
  const problems = await refresh(root, wanted, index, withSymbols);
  if (index.size !== before.size || [...index].some(([path, stored]) => before.get(path) !== stored))
    saveIndex(root, index);

  for (const { path, isData, isRead } of known) {
    const { summary = NOTHING, symbols: json } = (isRead && index.get(path)) || {};
    const symbols = (): FileSymbols | undefined => (json?.length ? JSON.parse(json.toString()) : undefined);
    const problem = problems.get(path);
    if (summary.skipped === GENERATED) leaveOut(path, GENERATED);
    else
      tree.files.push({
        ...summary,
        path,
        isData,
        symbols,
        ...(problem && { skipped: problem, hasFailed: true }),
      });
  }
  return tree;
}
