import { estimateTokens } from "../outline/tokens";

/** Letters that seldom meet within an English word, where a tokenizer is likely to cut. */
const RARE_PAIR =
  /(?!([a-z])\1|[bcfgp][lr]|[cgpstw]h|[dt]r|s[ckpt]|n[cdgst]|r[cdgkmnst]|l[dt]|[cfpx]t|ck|mp|[a-z]s$)[b-df-hj-np-tv-xz](?=[b-df-hj-np-tv-xz])|[jz]|q(?!u)|[aiuy](?=[ahwy])/g;
const MARGIN = 1.08;

/** Tokens beyond those of an English word. Letters without sense take a token for every two. */
function surcharge(word: string): number {
  if (word.toUpperCase() === word) return word.length * 0.35;
  const rare = word.match(RARE_PAIR)?.length ?? 0;
  return rare > 1 ? word.length * 0.55 : rare + Number(word.length > 8) / 2;
}

/**
 * More than a real tokenizer counts. A map is all names and paths, which may be abbreviations, hashes or in
 * any script, and so take more tokens than the words of an outline.
 */
export function tokenCeiling(text: string): number {
  const words = text.match(/[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])/g) ?? [];
  const wideCharacters = text.match(/[\u0800-\uffff]/g)?.length ?? 0;
  const tokens = words.reduce(
    (sum, word) => sum + surcharge(word),
    estimateTokens(text) + 2 * wideCharacters,
  );
  return Math.ceil(tokens * MARGIN);
}
