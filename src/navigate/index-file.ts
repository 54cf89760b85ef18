// A tree's index in the cache: a checksum, a line of all summaries, then each file's symbols.
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../base/errors";
import { fingerprint } from "../base/fingerprint";
import { cacheFolder, evictOldest, makePrivateFolder } from "../base/folders";
import type { FileSummary } from "./tree-index";

/** Set by the bundler. */
declare const BUILD_ID: string;

const MAX_CACHE_BYTES = 512 * 1024 * 1024;

export interface Stored {
  /** Of the file's `stat`. Empty where that cannot be trusted. */
  stamp: string;
  hash: string;
  summary: FileSummary;
  /** JSON, which stays bytes until it is asked for. */
  symbols: Buffer;
}

type Row = [path: string, stamp: string, hash: string, summary: FileSummary, length: number];

const folder = (): string => join(cacheFolder(), "trees");
const header = (root: string, body: Buffer): string =>
  `${fingerprint(BUILD_ID + root)}${fingerprint(body)}\n`;

/** By path. An index that is missing, damaged or from another build is empty. */
export function loadIndex(root: string): Map<string, Stored> {
  const bytes = attempt(() => readFileSync(join(folder(), fingerprint(root)))) ?? Buffer.alloc(0);
  const start = bytes.indexOf("\n") + 1;
  const index = new Map<string, Stored>();
  if (bytes.toString("latin1", 0, start) !== header(root, bytes.subarray(start))) return index;
  let at = bytes.indexOf("\n", start) + 1;
  for (const [path, stamp, hash, summary, length] of JSON.parse(bytes.toString("utf8", start, at)) as Row[]) {
    index.set(path, { stamp, hash, summary, symbols: bytes.subarray(at, at + length) });
    at += length;
  }
  return index;
}

/** It is swapped in whole, so of several runs the last one wins, and one that is killed harms none. */
export function saveIndex(root: string, index: Map<string, Stored>): void {
  attempt(() => {
    const path = join(makePrivateFolder(folder()), fingerprint(root));
    const rows = [...index].map(
      ([file, { stamp, hash, summary, symbols }]): Row => [file, stamp, hash, summary, symbols.length],
    );
    const symbols = [...index.values()].map((stored) => stored.symbols);
    const body = Buffer.concat([Buffer.from(`${JSON.stringify(rows)}\n`), ...symbols]);
    const temporary = `${path}.${process.pid}.tmp`;
    writeFileSync(temporary, header(root, body), { mode: 0o600 });
    writeFileSync(temporary, body, { flag: "a" });
    renameSync(temporary, path);
    evictOldest(folder(), MAX_CACHE_BYTES);
  });
}
