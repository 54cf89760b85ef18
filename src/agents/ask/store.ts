// Each project's last conversation. It is kept here and sent again, so no client's own session is resumed.
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { Failure } from "../../base/errors";
import { fingerprint } from "../../base/fingerprint";
import { evictOldest, makePrivateFolder, stateFolder } from "../../base/folders";
import { readJson, refuseIfNewer } from "../../base/json";
import { AGENTS } from "./clients";

const VERSION = 1;
const MAX_THREAD_CHARACTERS = 600_000;
const MAX_FOLDER_BYTES = 16 * 1024 * 1024;

const TURN = v.object({ context: v.optional(v.string()), question: v.string(), answer: v.string() });
const THREAD = v.object({
  agent: v.picklist(AGENTS),
  /** The latest selection, and a fingerprint of its file at the time. */
  subject: v.object({ path: v.string(), selector: v.optional(v.string()), fingerprint: v.string() }),
  turns: v.array(TURN),
});
export type Turn = v.InferOutput<typeof TURN>;
export type Thread = v.InferOutput<typeof THREAD>;

export const askFolder = (): string => join(stateFolder(), "ask");
const pathFor = (root: string): string => join(askFolder(), `${fingerprint(root)}.json`);

/** Another `ask` that reads it meanwhile sees the old text or the new. */
export function writePrivately(path: string, text: string): void {
  const draft = `${path}.${process.pid}`;
  writeFileSync(draft, text, { mode: 0o600 });
  renameSync(draft, path);
}

export function lastThread(root: string): Thread {
  const saved = readJson<{ version: number; root: string }>(pathFor(root));
  refuseIfNewer(saved?.version, VERSION, "the last ask");
  const { success, output } = v.safeParse(THREAD, saved);
  if (!success || saved?.root !== root)
    throw new Failure("there is no earlier ask in this project; leave out --continue");
  return output;
}

/** Drops the oldest turns, but neither the last nor the one that holds the latest selection. */
function bounded(turns: Turn[]): Turn[] {
  const sizeOf = ({ context = "", question, answer }: Turn): number =>
    context.length + question.length + answer.length;
  const needed = [turns.at(-1), turns.findLast(({ context }) => context)];
  let size = turns.reduce((sum, turn) => sum + sizeOf(turn), 0);
  return turns.filter((turn) => {
    if (size <= MAX_THREAD_CHARACTERS || needed.includes(turn)) return true;
    size -= sizeOf(turn);
    return false;
  });
}

export function saveThread(root: string, thread: Thread): void {
  makePrivateFolder(askFolder());
  const saved = { version: VERSION, root, ...thread, turns: bounded(thread.turns) };
  writePrivately(pathFor(root), JSON.stringify(saved));
  evictOldest(askFolder(), MAX_FOLDER_BYTES);
}
