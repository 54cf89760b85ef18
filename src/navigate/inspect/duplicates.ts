// Runs of tokens that stand in several places: Rabin-Karp over typed arrays, in linear time.
import type { LineSpan } from "../../base/lines";
import type { Tokens } from "./tokens";

const MIN_TOKENS = 50;
const MIN_LINES = 5;
/** Fewer different words than this are a table of data. */
const MIN_WORDS = 8;
const BASE = 0x01000193;

interface Copy extends LineSpan {
  /** An index into the files given. */
  file: number;
}

interface Duplicate {
  tokens: number;
  copies: Copy[];
}

/** Calls `visit` with the hash of each window. It answers how many further windows to pass over. */
function eachWindow(values: Int32Array, visit: (start: number, hash: number) => number): void {
  let leaving = 1;
  for (let count = 0; count < MIN_TOKENS; count++) leaving = Math.imul(leaving, BASE);
  for (let end = 0, hash = 0, next = 0; end < values.length; end++) {
    const start = end + 1 - MIN_TOKENS;
    const left = start > 0 ? Math.imul(values[start - 1] as number, leaving) : 0;
    hash = (Math.imul(hash, BASE) + (values[end] as number) - left) | 0;
    if (start >= next) next = start + 1 + visit(start, hash);
  }
}

/** Without the signs that close what came before, and the part of a line that goes on differently. */
function trimmed({ values, lines }: Tokens, start: number, length: number): [skip: number, length: number] {
  let from = start;
  let to = start + length;
  while (from < to && (values[from] as number) > 0) from++;
  while (to > from && lines[to - 1] === lines[to]) to--;
  return [from - start, to - from];
}

/** The most repeated tokens first. */
export function findDuplicates(files: Tokens[]): Duplicate[] {
  const total = files.reduce((sum, { values }) => sum + values.length, 0);
  const bits = Math.ceil(Math.log2(total * 1.5 + 2));
  // Open addressing. A slot is a window's hash, its file plus one, and its start.
  const slots = new Int32Array(3 * 2 ** bits);
  const found = new Map<string, Duplicate>();
  const copyAt = (file: number, start: number, length: number): Copy => {
    const { lines } = files[file] as Tokens;
    return { file, startLine: lines[start] as number, endLine: lines[start + length - 1] as number };
  };

  const follow = (firstFile: number, firstStart: number, file: number, start: number): number => {
    const first = files[firstFile] as Tokens;
    const { values } = files[file] as Tokens;
    const most = Math.min(values.length - start, firstFile === file ? start - firstStart : Infinity);
    let same = 0;
    while (same < most && first.values[firstStart + same] === values[start + same]) same++;
    if (same < MIN_TOKENS) return 0;
    const [skip, tokens] = trimmed(first, firstStart, same);
    const original = copyAt(firstFile, firstStart + skip, tokens);
    const words = new Set(values.subarray(start, start + same).filter((value) => value < 0));
    if (tokens && original.endLine - original.startLine + 1 >= MIN_LINES && words.size >= MIN_WORDS) {
      const key = Object.values(original).join();
      const duplicate = found.get(key) ?? { tokens, copies: [original] };
      found.set(key, duplicate);
      duplicate.copies.push(copyAt(file, start + skip, tokens));
    }
    return same - 1;
  };

  for (const [file, { values }] of files.entries())
    eachWindow(values, (start, hash) => {
      let at = 3 * (Math.imul(hash, 0x9e3779b1) >>> (32 - bits));
      while (slots[at + 1] && slots[at] !== hash) at = (at + 3) % slots.length;
      if (slots[at + 1]) return follow((slots[at + 1] as number) - 1, slots[at + 2] as number, file, start);
      slots[at] = hash;
      slots[at + 1] = file + 1;
      slots[at + 2] = start;
      return 0;
    });
  const weight = ({ tokens, copies }: Duplicate): number => tokens * (copies.length - 1);
  return [...found.values()].sort((a, b) => weight(b) - weight(a));
}
