// The one bound on the cache. Its small parts keep their own size, and the large folders make room for each other.
import { readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "./errors";
import { cacheFolder } from "./folders";
import { run } from "./processes";

const DEFAULT_MEGABYTES = 10 * 1024;
/** Each entry of these serves one project, and is touched when it is used. */
const LARGE = ["rust/mirrors", "clangd", "configured"];
/** A build or a language server may still be at work in an entry that was touched this lately. */
const IN_USE_MS = 30 * 60_000;
const MEASURED_EVERY_MS = 5 * 60_000;

const ageOf = (path: string): number =>
  Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);

async function kilobytesIn(path: string): Promise<number> {
  return Number.parseInt((await run("du", ["-sk", path], { cwd: "/" })).stdout, 10) || 0;
}

/** Removes the large entries that were used longest ago, until the cache fits. A failure only leaves it larger. */
export async function trimCache(): Promise<void> {
  const folder = cacheFolder();
  const mark = join(folder, "measured");
  if (ageOf(mark) < MEASURED_EVERY_MS || !attempt(() => writeFileSync(mark, "") ?? true)) return;
  const bound = 1024 * (Number(process.env.AST_LENS_CACHE_MB) || DEFAULT_MEGABYTES);
  let excess = (await kilobytesIn(folder)) - bound;
  const entries = LARGE.flatMap((part) =>
    (attempt(() => readdirSync(join(folder, part))) ?? []).map((name) => join(folder, part, name)),
  );
  for (const entry of entries.sort((a, b) => ageOf(b) - ageOf(a))) {
    if (excess <= 0) return;
    const size = await kilobytesIn(entry);
    // Renamed first, so that nobody starts on one that is half gone.
    attempt(() => {
      if (ageOf(entry) < IN_USE_MS) return;
      renameSync(entry, `${entry}.old`);
      rmSync(`${entry}.old`, { recursive: true, force: true });
      excess -= size;
    });
  }
}
