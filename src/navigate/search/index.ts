import { Failure } from "../../base/errors";
import { isUnder } from "../../base/project";
import { MARKED } from "../../outline/skip";
import { Detail } from "../detail";
import { Listing } from "../listing";
import { withIndex } from "../tree-index";
import type { Embed } from "./model";
import { type Hit, queryWords, rankByWords } from "./rank";

export interface Query {
  text: string;
  /** A root-relative file or folder, or `.`. */
  inside: string;
  limit: number;
  embed?: Embed;
}

/** The best symbols first, and the files that could not be read. */
export function search(
  root: string,
  { text, inside, limit, embed }: Query,
): Promise<{ hits: Hit[]; problems: string[] }> {
  if (!queryWords(text).length)
    throw new Failure("the query has no words; to find punctuation, use ast-lens grep");
  return withIndex(new Listing(root), Detail.passages, async ({ files }, store) => {
    const byWords = rankByWords(store, text, inside, limit);
    const hits = embed
      ? await (await import("./semantic")).withMeaning(store, text, inside, byWords, embed)
      : byWords;
    const problems = files
      .filter(({ skipped }) => skipped && skipped !== MARKED)
      .filter(({ path }) => isUnder(inside, path))
      .map(({ path, skipped }) => `${path}: not searched: ${skipped}`);
    return { hits: hits.slice(0, limit), problems };
  });
}
