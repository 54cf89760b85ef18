// What changed between two revisions, by declaration.
import { remember } from "../../base/cache";
import type { Git } from "../../base/git";
import { resolveRevisions } from "../../base/revisions";
import { changedFiles, type FilePair, readStored, type Version } from "./changed-files";
import { type Change, Comparison } from "./compare";
import type { Contents, Sides } from "./contents";
import { hideInternals } from "./internal";
import { joinRenames } from "./renames";

/** What the changes of declarations leave unsaid about a file. */
export interface FileChange {
  change: "renamed" | "added" | "removed" | "changed" | "outside" | "unparsed" | "reordered" | "mode";
  path: string;
  /** The first line that differs. */
  line?: number;
  from?: string;
  /** It is renamed, and has public declarations. */
  public?: boolean;
  /** As in a `Change`. */
  follows?: string;
}

export type Entry = Change | FileChange;

interface File extends FilePair {
  old?: Contents;
  now?: Contents;
  sides: Sides;
}

const OPTIMISER_PAYS_FILES = 100;
const ORDER = ["removed", "signature", "visibility", "moved", "renamed", "added", "body", "comments"];

/** Whether the users of the code can tell from its declarations. */
export function changesApi(entry: Entry): boolean {
  return entry.public === true && (entry.from !== undefined || !/body|comments/.test(entry.change));
}

function firstDifference({ outside: old }: Contents, { outside: now }: Contents): number | undefined {
  const differing = now.find(({ text }, at) => text !== old[at]?.text);
  if (differing || old.length === now.length) return differing?.line;
  return old[now.length]?.line;
}

const outsideText = ({ outside }: Contents): string => outside.map(({ text }) => text).join(" ");

function fileChanges({ before, after, old, now, sides }: File, comparison: Comparison): FileChange[] {
  const { path } = (after ?? before) as Version;
  if (!before || !after) {
    const contents = old ?? now;
    return contents?.declared?.length && !contents.outside.length
      ? []
      : [{ change: after ? "added" : "removed", path }];
  }
  const changes: FileChange[] = [];
  if (before.path !== path)
    changes.push({
      change: "renamed",
      path,
      from: before.path,
      public: sides.flat().some(({ isApi }) => isApi),
    });
  else if (before.mode !== after.mode) changes.push({ change: "mode", path });
  const line = old && now && firstDifference(old, now);
  if (now?.unparsed && (line || !old?.unparsed))
    changes.push({ change: "unparsed", path, line: now.unparsed.line });
  else if (line) {
    const follows = comparison.renameBehind(outsideText(old), outsideText(now));
    changes.push({ change: sides.flat().length ? "outside" : "changed", path, line, follows });
  } else if (!(old && now) && before.id !== after.id) changes.push({ change: "changed", path });
  if (comparison.isReordered(sides)) changes.push({ change: "reordered", path });
  return changes;
}

/** A version that was parsed before is neither fetched from git nor parsed again. */
async function readFiles(git: Git, pairs: FilePair[]): Promise<File[]> {
  let fetching: Promise<void> | undefined;
  const fetchStored = (): Promise<void> => (fetching ??= readStored(git, pairs));
  const parse = async (version: Version): Promise<Contents | undefined> => {
    if (version.isStored) await fetchStored();
    const { contentsOf } = await import("./declarations");
    if (pairs.length < OPTIMISER_PAYS_FILES) (await import("../../syntax/parser")).skipWasmOptimiser();
    return contentsOf(version);
  };
  const read = (version: Version): Promise<Contents | undefined> =>
    remember(
      Buffer.from(version.id ?? ""),
      ["contents", version.path, version.mode],
      () => parse(version),
      (contents) => contents?.declared !== undefined,
    );

  const mayHoldRenames = pairs.some(({ after }) => !after) && pairs.some(({ before }) => !before);
  if (mayHoldRenames) await fetchStored();
  const files: File[] = [];
  for (const pair of mayHoldRenames ? joinRenames(pairs) : pairs) {
    const old = pair.before && (await read(pair.before));
    const now = pair.after && (await read(pair.after));
    // Declarations are not removed just because one side was not parsed.
    const isComparable = (!pair.before || old?.declared) && (!pair.after || now?.declared);
    const sides: Sides = isComparable ? [old?.declared ?? [], now?.declared ?? []] : [[], []];
    files.push({ ...pair, old, now, sides });
  }
  return files;
}

/** Changes to the public API, then to other declarations, then to files. `inside` limits it to a path. */
export async function diffOf(git: Git, revision: string, inside: string): Promise<Entry[]> {
  const revisions = await resolveRevisions(git, revision);
  const files = await readFiles(git, await changedFiles(git, revisions, inside));
  await hideInternals(
    git,
    revisions.from,
    files.map(({ sides }) => sides[0]),
  );
  await hideInternals(
    git,
    revisions.to,
    files.map(({ sides }) => sides[1]),
  );
  const comparison = new Comparison(files.map(({ sides }) => sides));
  // A declaration that a syntax error hides is not removed.
  const hidden = new Map(files.map(({ before, now }) => [before?.path, new Set(now?.unparsed?.words)]));
  const isHidden = ({ change, path, name }: Change): boolean =>
    change === "removed" && hidden.get(path)?.has(name.slice(name.lastIndexOf(".") + 1)) === true;
  const entries: Entry[] = [
    ...comparison.changes.filter((change) => !isHidden(change)),
    ...files.flatMap((file) => fileChanges(file, comparison)),
  ];
  const rankOf = (entry: Entry): number =>
    changesApi(entry)
      ? ORDER.indexOf(entry.change)
      : ORDER.length + ("name" in entry ? ORDER.indexOf(entry.change) : ORDER.length);
  return entries.sort((a, b) => rankOf(a) - rankOf(b));
}
