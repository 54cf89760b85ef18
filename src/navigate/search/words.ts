const IDENTIFIER = /[\p{L}\p{N}\p{M}]{2,}/gu;
const HUMP = /(?<=\p{Ll}|\p{N})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
/** These scripts put no spaces between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;
const MAX_WORD_LENGTH = 60;

/** The words of prose or code: `parseHTTPHeader` and `parse_http_header` both give three. */
export function wordsOf(text: string): string[] {
  const words: string[] = [];
  for (const run of text.match(IDENTIFIER) ?? []) {
    if (/^[A-Z]?[a-z\d]+$/.test(run)) words.push(run);
    else
      for (const part of run.replace(UNSPACED, " $& ").split(" ")) if (part) words.push(...part.split(HUMP));
  }
  return words.filter(({ length }) => length <= MAX_WORD_LENGTH);
}
