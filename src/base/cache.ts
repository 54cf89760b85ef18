import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "./errors";
import { fingerprint } from "./fingerprint";
import { cacheFolder, evictSometimes, makePrivateFolder } from "./folders";

/** Set by the bundler. */
declare const BUILD_ID: string;

/** There are 16 shards. */
const SHARD_BYTES = 16 * 1024 * 1024;

/**
 * The answer to `question` about `content`, computed once per build. An entry carries a checksum, so one
 * that is corrupt or half written is a miss, and a cache that cannot be written only costs time.
 */
export async function remember<T>(
  content: Uint8Array,
  question: unknown,
  compute: () => Promise<T>,
  isLasting: (answer: T) => boolean = () => true,
): Promise<T> {
  const key = fingerprint(content) + fingerprint(BUILD_ID + JSON.stringify(question));
  const shard = (): string => join(cacheFolder(), "answers", key.charAt(0));
  const entry = attempt(() => readFileSync(join(shard(), key), "utf8")) ?? "";
  const stored = entry.slice(entry.indexOf("\n") + 1);
  if (entry.startsWith(`${fingerprint(key + stored)}\n`)) return JSON.parse(stored);

  const answer = await compute();
  if (!isLasting(answer)) return answer;
  attempt(() => {
    const json = JSON.stringify(answer);
    const folder = makePrivateFolder(shard());
    writeFileSync(join(folder, key), `${fingerprint(key + json)}\n${json}`, { mode: 0o600 });
    evictSometimes(folder, SHARD_BYTES);
  });
  return answer;
}
