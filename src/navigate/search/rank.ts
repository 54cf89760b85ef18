// Ranks symbols for a query: SQLite's BM25 finds the candidates, and their names decide among them.

import { compareText } from "../../base/text";
import { isTestPath } from "../left-out";
import { PASSAGES_A_FILE, type Store } from "../store";
import type { Shown } from "./passages";
import { wordsOf } from "./words";

export interface Hit {
  /** Root-relative. */
  path: string;
  name: string;
  kind: string;
  startLine: number;
  endLine: number;
  signature: string;
  score: number;
}

const CANDIDATES = 300;
const MAX_QUERY_WORDS = 64;
/** Name, place, signature, doc and body. */
const WEIGHTS = "6, 2, 2, 3, 1";
const STOP_WORDS = new Set(
  "an and are as at be by can do does for from has how if in into is it its of on or that the this to was what when where which will with".split(
    " ",
  ),
);
/** The condition that `path` is `?1` or lies in it. */
export const IS_INSIDE = "(?1 = '.' OR path = ?1 OR substr(path, 1, length(?1) + 1) = ?1 || '/')";
export const WITH_FILES = `passages JOIN files ON files.id = passages.rowid / ${PASSAGES_A_FILE}`;

export function queryWords(query: string): string[] {
  const all = [...new Set(wordsOf(query).map((word) => word.toLowerCase()))];
  const telling = all.filter((word) => !STOP_WORDS.has(word));
  return (telling.length ? telling : all.length ? all : (query.match(/[\p{L}\p{N}]/gu) ?? [])).slice(
    0,
    MAX_QUERY_WORDS,
  );
}

/** Tests and private names are less often what is asked for. */
export function hitOf(path: string, shown: string, score: number): Hit {
  const [name, kind, startLine, endLine, signature, isPublic] = JSON.parse(shown) as Shown;
  const weight = (isTestPath(path) ? 0.5 : 1) * (isPublic ? 1 : 0.9);
  return { path, name, kind, startLine, endLine, signature, score: score * weight };
}

export function byScore(a: Hit, b: Hit): number {
  return b.score - a.score || compareText(a.path, b.path) || a.startLine - b.startLine;
}

/** The ids and the BM25 scores of the best matches of an FTS5 expression. */
export function bestPassages(
  store: Store,
  expression: string,
  inside: string,
  limit: number,
): [number, number][] {
  return store.rows(
    `SELECT passages.rowid, -bm25(passages, ${WEIGHTS}) FROM ${WITH_FILES} WHERE passages MATCH ?2 AND ${IS_INSIDE}
     ORDER BY 2 DESC, path, 1 LIMIT ?3`,
    inside,
    expression,
    BigInt(limit),
  );
}

export function rankByWords(store: Store, query: string, inside: string, least: number): Hit[] {
  const words = queryWords(query);
  // Neighbours may be one word in the code, as in `backoff` for "back off".
  const joined = words.slice(1).map((word, i) => words[i] + word);
  const expression = [...words, ...joined].map((word) => `"${word}"`).join(" OR ");
  const scores = new Map(bestPassages(store, expression, inside, Math.max(CANDIDATES, least)));
  const rows = store.rows<[string, string, string, number]>(
    `SELECT path, symbol, highlight(passages, 0, '[', ''), passages.rowid FROM ${WITH_FILES}
     WHERE passages MATCH ? AND +passages.rowid IN (SELECT value FROM json_each(?))`,
    expression,
    JSON.stringify([...scores.keys()]),
  );
  const typed = query.trim().replaceAll("::", ".");
  const hits = rows.map(([path, shown, name, id]) => {
    const score = scores.get(id) as number;
    const nameWords = name.split(" ");
    const matched = nameWords.filter((word) => word.startsWith("[")).length;
    // In a small tree BM25 gives next to nothing for any word, so the bonuses multiply.
    const hit = hitOf(
      path,
      shown,
      score * (1 + (0.3 * matched) / nameWords.length + (0.6 * matched) / words.length),
    );
    return `.${hit.name}`.endsWith(`.${typed}`) ? { ...hit, score: hit.score * 3 } : hit;
  });
  return hits.sort(byScore);
}
