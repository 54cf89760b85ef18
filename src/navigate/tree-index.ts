// The symbols of every file in a tree, up to date.
import { closeSync, openSync, readSync } from "node:fs";
import { attempt } from "../base/errors";
import { append } from "../base/maps";
import { fileTypeOf, mayBeScript } from "../languages/registry";
import type { FileSymbols } from "../syntax/symbols";
import { Detail } from "./detail";
import { GENERATED, reasonByPath } from "./left-out";
import { type Listing, Stamps } from "./listing";
import { refresh } from "./refresh";
import { type Store, withStore } from "./store";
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
  namespaces?: string[];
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

const NOTHING: FileSummary = { lines: 0, names: [], imports: [] };

function firstLine(path: string): string {
  const descriptor = openSync(path, "r");
  try {
    const head = Buffer.alloc(256);
    return head.toString("utf8", 0, readSync(descriptor, head));
  } finally {
    closeSync(descriptor);
  }
}

function languageAt(root: string, path: string): ReturnType<typeof fileTypeOf> {
  return fileTypeOf(path, () => (mayBeScript(path) ? attempt(() => firstLine(`${root}/${path}`)) : ""));
}

/** Updates the index of the tree, and lets `work` query it. Prose and data have only symbols. */
export function withIndex<T>(
  listing: Listing,
  detail: Detail,
  work: (tree: Tree, store: Store) => T | Promise<T>,
): Promise<T> {
  const { root, paths, stamps } = listing;
  return withStore(root, async (store) => {
    const index = store.files();
    const tree: Tree = { root, files: [], others: [], leftOut: new Map() };
    const leaveOut = (path: string, reason: string): void => append(tree.leftOut, reason, path);

    const known: { path: string; isData: boolean }[] = [];
    for (const path of await paths) {
      const reason = reasonByPath(path);
      const language = reason ? undefined : languageAt(root, path);
      if (reason) leaveOut(path, reason);
      else if (!language) tree.others.push(path);
      else known.push({ path, isData: language.isData === true });
    }
    const listed = new Set(await paths);
    const gone = [...index.keys()].filter((path) => !listed.has(path));
    if (gone.length) store.write(() => gone.map((path) => store.remove(path)));
    const wanted = known.filter(({ isData }) => !isData || detail === Detail.symbols).map(({ path }) => path);
    const { summaries, problems } = await refresh(store, index, stamps, wanted, detail);
    if (problems.size) listing.hasFailures = true;
    const stored = detail === Detail.symbols ? store.read("symbols", wanted) : undefined;

    for (const { path, isData } of known) {
      const summary: FileSummary = summaries.has(path) ? JSON.parse(summaries.get(path) as string) : NOTHING;
      const json = stored?.get(path);
      const symbols = (): FileSymbols | undefined => (json ? JSON.parse(json) : undefined);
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
    return work(tree, store);
  });
}

/** Only `withSymbols` are signatures kept, and prose and data parsed. */
export function indexTree(listing: Listing, { withSymbols = false } = {}): Promise<Tree> {
  return withIndex(listing, withSymbols ? Detail.symbols : Detail.summary, (tree) => tree);
}

/** The declarations of just these files of `root`, a real path, without landmarks or offsets. */
export function symbolsOfFiles(root: string, paths: string[]): Promise<Map<string, FileSymbols>> {
  const known = paths.filter((path) => languageAt(root, path));
  return withStore(root, async (store) => {
    await refresh(store, store.files(known), new Stamps(root), known, Detail.symbols);
    return new Map([...store.read("symbols", known)].map(([path, json]) => [path, JSON.parse(json)]));
  });
}
