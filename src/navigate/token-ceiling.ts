import { estimateTokens } from "../outline/tokens";

/** Two consonants that seldom meet within an English word, where a tokenizer is likely to cut. */
const RARE_PAIR =
  /(?!([a-z])\1|[bcfgp][lr]|[cgpstw]h|[dt]r|s[ckpt]|n[cdgst]|r[cdgkmnst]|l[dt]|[cfpx]t|ck|mp|[a-z]s\b)[b-df-hj-np-tv-xz](?=[b-df-hj-np-tv-xz])|[jqz]|[a-z]{8}|[A-Z](?=[A-Z])[A-Z]/g;
const MARGIN = 1.08;

/**
 * More than a real tokenizer counts. A map is all names and paths, which may be abbreviations, hashes or in
 * any script, and so take more tokens than the words of an outline.
 */
export function tokenCeiling(text: string): number {
  const wideCharacters = text.match(/[\u0800-\uffff]/g)?.length ?? 0;
  return Math.ceil(
    (estimateTokens(text) + (text.match(RARE_PAIR)?.length ?? 0) + 2 * wideCharacters) * MARGIN,
  );
}
