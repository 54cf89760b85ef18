import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "./errors";
import { fingerprint } from "./fingerprint";
import { cacheFolder, evictOldest, evictSometimes, makePrivateFolder } from "./folders";

/** Set by the bundler. */
declare const BUILD_ID: string;

/** There are 16 shards. */
const SHARD_BYTES = 16 * 1024 * 1024;
const LARGE_BYTES = 64 * 1024;

/** A place in the cache. What is corrupt or half written is a miss, and a write that fails only costs time. */
export class CacheEntry {
  /** `folder` is under the cache's own, and is kept near `maxBytes`. */
  constructor(
    private readonly folder: string,
    private readonly key: string,
    private readonly maxBytes: number,
  ) {}

  read(): Buffer | undefined {
    const entry = attempt(() => readFileSync(join(cacheFolder(), this.folder, this.key)));
    const end = entry?.indexOf("\n") ?? 0;
    const stored = entry?.subarray(end + 1);
    return stored && entry?.toString("latin1", 0, end) === this.checksumOf(stored) ? stored : undefined;
  }

  write(bytes: Buffer): void {
    attempt(() => {
      const folder = makePrivateFolder(join(cacheFolder(), this.folder));
      writeFileSync(
        join(folder, this.key),
        Buffer.concat([Buffer.from(`${this.checksumOf(bytes)}\n`), bytes]),
        { mode: 0o600 },
      );
      // Listing a folder of many small entries would cost more than one of them saves.
      (bytes.length > LARGE_BYTES ? evictOldest : evictSometimes)(folder, this.maxBytes);
    });
  }

  private checksumOf(bytes: Buffer): string {
    return fingerprint(bytes) + this.key;
  }
}

/** The answer to `question` about `content`, computed once for each build of ast-lens. */
export async function remember<T>(
  content: Uint8Array,
  question: unknown,
  compute: () => Promise<T>,
  isLasting: (answer: T) => boolean = () => true,
): Promise<T> {
  const key = fingerprint(content) + fingerprint(BUILD_ID + JSON.stringify(question));
  const entry = new CacheEntry(`answers/${key.charAt(0)}`, key, SHARD_BYTES);
  const stored = entry.read();
  if (stored) return JSON.parse(stored.toString());
  const answer = await compute();
  if (isLasting(answer)) attempt(() => entry.write(Buffer.from(JSON.stringify(answer))));
  return answer;
}
