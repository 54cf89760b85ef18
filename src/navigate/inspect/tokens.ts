// A file as a row of numbers, one for each word or sign, in which duplicates are looked for.

export interface Tokens {
  /** A sign is its character's code. A word is a hash, and negative. */
  values: Int32Array;
  /** The line of each. */
  lines: Int32Array;
}

const TOKEN = /([\p{L}\p{N}_$]+)|\S|\n/gu;
const NEWLINE = 10;

function hashOf(word: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), 0x01000193);
  return hash | 0x80000000;
}

export function packTokens(code: string): string {
  const values: number[] = [];
  for (const [token, word] of code.matchAll(TOKEN)) values.push(word ? hashOf(word) : token.charCodeAt(0));
  return Buffer.from(Int32Array.from(values).buffer).toString("base64");
}

export function unpackTokens(packed: string): Tokens {
  const values = new Int32Array(new Uint8Array(Buffer.from(packed, "base64")).buffer);
  const lines = new Int32Array(values.length);
  let count = 0;
  for (let at = 0, line = 1; at < values.length; at++) {
    if (values[at] === NEWLINE) line++;
    else {
      values[count] = values[at] as number;
      lines[count++] = line;
    }
  }
  return { values: values.subarray(0, count), lines: lines.subarray(0, count) };
}
