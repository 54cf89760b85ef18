// What becomes of a write whose process was killed.
//
// Anything may have happened to the project since, so the gate's verdict no longer holds, and no more of the
// change is ever written. The files' contents alone tell how far it got.
import { existsSync, readFileSync, renameSync, rmdirSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { attempt, Exit, Failure } from "../base/errors";
import { headOf } from "../base/git";
import { readJson, refuseIfNewer } from "../base/json";
import { someOf } from "../base/message";
import { foldersAbove, resolveLinks } from "../base/project";
import { type Change, statesBefore } from "./history";
import {
  closeJournal,
  discard,
  JOURNAL_VERSION,
  type Journal,
  journalPath,
  PHASES,
  putBack,
  type Step,
  uninterrupted,
} from "./journal";
import { sha256 } from "./token";

const MAX_LISTED = 8;

export function needsRepair(root: string): boolean {
  return PHASES.some((phase) => existsSync(journalPath(root, phase)));
}

function readJournal(path: string): Journal | undefined {
  const journal = readJson<Journal>(path);
  refuseIfNewer(journal?.version, JOURNAL_VERSION, "the journal of an interrupted change");
  return journal;
}

/** `edited`: it is neither as it was nor as the change has it, and may hold part of the change. */
type Progress = "written" | "unwritten" | "edited";

function progressOf(root: string, { path, temporary, before }: Step, after?: string | null): Progress {
  const absolute = resolve(root, path);
  const hash = attempt(() => sha256(readFileSync(absolute))) ?? null;
  const isWaiting = temporary !== undefined && existsSync(resolve(root, temporary));
  // A step that changes only the mode leaves the hash as it was.
  if (hash === before) return hash === after && !isWaiting ? "written" : "unwritten";
  if (resolveLinks(absolute) !== absolute) return "edited";
  if (hash === after) return "written";
  return isWaiting || !temporary ? "unwritten" : "edited";
}

/** Files the part that was written in the history, so that it can be undone. */
function recordPart(entry: Step, change: Change, written: Set<string>): void {
  const files = change.files.filter(({ path }) => written.has(path));
  const draft = entry.temporary as string;
  writeFileSync(draft, JSON.stringify({ ...change, files }), { mode: 0o600 });
  renameSync(draft, entry.path);
}

function repairCommitted(root: string, { steps, head }: Journal, headNow: string | undefined): string {
  const entry = steps.at(-1) as Step;
  if (existsSync(entry.path)) return "an interrupted change had been written whole; see ast-lens op history";
  const change = readJson<Change>(resolve(root, entry.temporary ?? ""));
  const afters = new Map(change?.files.map(({ path, after }) => [path, after]));
  const found: Record<Progress, string[]> = { written: [], unwritten: [], edited: [] };
  for (const step of steps.slice(0, -1)) found[progressOf(root, step, afters.get(step.path))].push(step.path);
  const written = new Set(found.written);
  const hasHeadMoved = head !== undefined && head !== headNow;
  const isPartial = written.size > 0 && found.unwritten.length > 0;

  if (found.edited.length || (isPartial && hasHeadMoved)) {
    if (change && written.size) recordPart(entry, change, written);
    discard(root, steps);
    closeJournal(root);
    const lists = Object.entries(found).flatMap(([progress, paths]) =>
      paths.length
        ? `${progress === "edited" ? "changed since" : progress}: ${someOf(paths, MAX_LISTED)}`
        : [],
    );
    const since = found.edited.length ? "its files have changed" : "another commit was checked out";
    const undo = written.size ? `, or take back what was written with ast-lens op undo! ${change?.id}` : "";
    throw new Failure(
      `a change was interrupted, and ${since} since, so the files were left as they are (${lists.join("; ")}); check them and run this again${undo}`,
      Exit.stale,
    );
  }
  if (change && written.size && !isPartial) {
    recordPart(entry, change, written);
    return "an interrupted change had been written whole; see ast-lens op history";
  }
  discard(root, steps.slice(0, -1));
  // The kill may have come between making a new file's folder and putting the file there.
  for (const { path, before } of steps.slice(0, -1))
    for (const folder of before ? [] : foldersAbove(path).slice(0, -1))
      if (resolve(root, folder) !== process.cwd()) attempt(() => rmdirSync(resolve(root, folder)));
  const states = change ? statesBefore(change).filter(([path]) => written.has(path)) : [];
  putBack(
    root,
    states.map(([path, after]) => ({ path, after })),
  );
  return written.size
    ? "an interrupted change had been written in part, and was taken back"
    : "none of an interrupted change is in the files, so it was dropped";
}

/**
 * Leaves all of an interrupted change or none of it, and says which. Where neither is safe, it throws, once.
 * The caller holds the lock.
 */
export async function repair(root: string): Promise<string | undefined> {
  if (!needsRepair(root)) return undefined;
  const [staging, committed] = PHASES.map((phase) => readJournal(journalPath(root, phase)));
  const head = await headOf(root);
  return uninterrupted(() => {
    const message = committed
      ? repairCommitted(root, committed, head)
      : "an interrupted change had written nothing yet, and was dropped";
    discard(root, (committed ?? staging)?.steps ?? []);
    closeJournal(root);
    return message;
  });
}
