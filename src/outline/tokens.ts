/** Roughly how a BPE tokenizer cuts code: words and their leading mark, three digits, runs of marks. */
const PIECES =
  /[ .(_]?(?:[A-Z]?[a-z]{1,9}|[A-Z]{1,3}(?![a-z]))|\d{1,3}| ?[!-/:-@[-`{-~]{1,3}\n*|\s{1,40}|[^\0-\x7f]/g;
const SAMPLE_SIZE = 500;
const SAMPLES = 24;

export function estimateTokens(text: string): number {
  return text.match(PIECES)?.length ?? 0;
}

/** For whole files: from evenly spread samples, so that the cost does not grow with the file. */
export function estimateFileTokens(text: string): number {
  if (text.length <= SAMPLE_SIZE * SAMPLES) return estimateTokens(text);
  const step = Math.floor(text.length / SAMPLES);
  const sample = Array.from({ length: SAMPLES }, (_, i) => text.slice(i * step, i * step + SAMPLE_SIZE)).join(
    "",
  );
  return Math.round((estimateTokens(sample) * text.length) / sample.length);
}
