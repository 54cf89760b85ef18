// Brings the index up to date. Only files that changed since the last call are parsed.
import { attempt } from "../base/errors";
import { readUserFile } from "../base/files";
import { fingerprint } from "../base/fingerprint";
import type { Detail } from "./detail";
import type { Job } from "./file-record";
import type { Stamps } from "./listing";
import type { Store, Stored } from "./store";

/** Short transactions let other processes in, and a run that is killed keeps what it had done. */
const FILES_A_WRITE = 200;

interface Refreshed {
  /** The JSON of each file's summary. */
  summaries: Map<string, string>;
  /** Why the others could not be read. */
  problems: Map<string, string>;
}

export async function refresh(
  store: Store,
  index: Map<string, Stored>,
  stamps: Stamps,
  paths: string[],
  detail: Detail,
): Promise<Refreshed> {
  const stale: (Job & { stamp: string })[] = [];
  const refreshed: Refreshed = { summaries: new Map(), problems: new Map() };
  let writes: (() => void)[] = [];
  const flush = (): void => {
    if (writes.length) store.write(() => writes.map((write) => write()));
    writes = [];
  };
  for (const path of paths) {
    const absolute = `${stamps.root}/${path}`;
    const { stamp, size } = stamps.of(path);
    const stored = index.get(path);
    const isSame = ({ stamp: old, hash }: Stored): boolean =>
      (stamp && old === stamp) || hash === attempt(() => fingerprint(readUserFile(absolute)));
    if (stored && stored.detail >= detail && isSame(stored)) {
      refreshed.summaries.set(path, stored.summary);
      if (stored.stamp !== stamp) writes.push(() => store.restamp(path, stored.hash, stamp));
    } else stale.push({ path, absolute, stamp, detail, size });
  }

  // The largest first, so that no thread is left alone with one at the end.
  stale.sort((a, b) => b.size - a.size);
  if (stale.length)
    await (await import("./threads")).readAll(stale, (at, reading) => {
      const { path, stamp } = stale[at] as (typeof stale)[number];
      if ("problem" in reading) refreshed.problems.set(path, reading.problem);
      else refreshed.summaries.set(path, reading.summary);
      writes.push(() =>
        "problem" in reading ? store.remove(path) : store.put(path, stamp, detail, reading),
      );
      if (writes.length >= FILES_A_WRITE) flush();
    });
  flush();
  return refreshed;
}
