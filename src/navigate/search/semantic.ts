// Adds the likeness of meaning to the ranking. Vectors are kept by their text, so an edit redoes only its own.
import type { Store } from "../store";
import type { Embed } from "./model";
import { byScore, type Hit, hitOf, IS_INSIDE, WITH_FILES } from "./rank";

/** The start of a symbol says most about it, and the time grows with the length. */
const TEXT = "lower(substr(name || '. ' || place || '. ' || substr(doc, 1, 200) || ' ' || body, 1, 400))";
const VECTORS_A_WRITE = 200;
/** The part of the score that comes from the words. */
const WORDS_SHARE = 0.35;

async function embedMissing(store: Store, inside: string, embed: Embed): Promise<void> {
  const missing = store
    .rows<[string]>(
      `SELECT ${TEXT} FROM ${WITH_FILES} WHERE ${IS_INSIDE} EXCEPT SELECT text FROM vectors`,
      inside,
    )
    .flat();
  if (missing.length) store.run(`DELETE FROM vectors WHERE text NOT IN (SELECT ${TEXT} FROM passages)`);
  while (missing.length) {
    const texts = missing.splice(0, VECTORS_A_WRITE);
    const vectors = await embed(texts);
    store.write(() => {
      for (const [i, { buffer, byteOffset, byteLength }] of vectors.entries())
        store.run(
          "REPLACE INTO vectors VALUES (?, ?)",
          texts[i],
          Buffer.from(buffer, byteOffset, byteLength),
        );
    });
  }
}

export async function withMeaning(
  store: Store,
  query: string,
  inside: string,
  byWords: Hit[],
  embed: Embed,
): Promise<Hit[]> {
  await embedMissing(store, inside, embed);
  const [asked] = (await embed([query])) as [Float32Array];
  const keyOf = ({ path, name, startLine }: Hit): string => `${startLine} ${name} ${path}`;
  const best = byWords[0]?.score || 1;
  const wordScores = new Map(byWords.map((hit) => [keyOf(hit), hit.score / best]));
  const sql = `SELECT path, symbol, vector FROM ${WITH_FILES} JOIN vectors ON text = ${TEXT} WHERE ${IS_INSIDE}`;
  const hits = store.rows<[string, string, Uint8Array]>(sql, inside).map(([path, shown, bytes]) => {
    const vector = new Float32Array(new Uint8Array(bytes).buffer);
    const likeness = vector.reduce((sum, value, i) => sum + value * (asked[i] as number), 0);
    const hit = hitOf(path, shown, Math.max(likeness, 0) * (1 - WORDS_SHARE));
    return { ...hit, score: hit.score + WORDS_SHARE * (wordScores.get(keyOf(hit)) ?? 0) };
  });
  return hits.sort(byScore);
}
