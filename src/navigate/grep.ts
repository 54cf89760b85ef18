// Ripgrep's matches with their enclosing symbols. One pass counts, and a second fetches only the lines that
// are shown, so that memory and parsing follow the limit and not the number of matches.
import { join } from "node:path";
import { Failure, messageOf } from "../base/errors";
import type { LineSpan } from "../base/lines";
import { isBinaryFile, ripgrep, searchFiles } from "../base/ripgrep";
import type { CodeSymbol } from "../syntax/symbols";
import { filesAt, isFolder, type Place } from "./files";
import { excerptAround } from "./grep-excerpt";

export interface Query {
  regex: string;
  globs: string[];
  ignoreCase?: boolean;
  fixedStrings?: boolean;
  wordRegexp?: boolean;
  limit: number;
}

interface Enclosing extends LineSpan {
  /** Qualified, as `show` takes it. */
  name: string;
  kind: string;
}

export interface Hit {
  path: string;
  line: number;
  /** Of the line's first match, in UTF-16 units from 1. */
  column: number;
  text: string;
  symbol?: Enclosing;
}

export interface Found {
  hits: Hit[];
  /** Matching lines, and the files that have any. */
  total: number;
  files: number;
}

function flagsOf({ regex, ignoreCase, fixedStrings, wordRegexp }: Query): string[] {
  return [
    ...["--crlf", "--null", "--with-filename", `--regexp=${regex}`],
    ...(ignoreCase ? ["--ignore-case"] : []),
    ...(fixedStrings ? ["--fixed-strings"] : []),
    ...(wordRegexp ? ["--word-regexp"] : []),
  ];
}

function asBadRegex(error: unknown): never {
  const message = messageOf(error);
  if (/is not allowed in a regex|pattern contains/.test(message))
    throw new Failure("bad regex: a match cannot hold a line break or a NUL; search for one line of text");
  const reason = (/^error: (.*)/m.exec(message) ?? /(compiled regex exceeds.*)/i.exec(message))?.[1];
  throw reason ? new Failure(`bad regex: ${reason}; fix it, or use -F for plain text`) : error;
}

/** Matching lines, by root-relative path and in order. */
async function countMatches(place: Place, globs: string[], flags: string[]): Promise<[string, number][]> {
  const paths = await filesAt(place, globs);
  const isNamed = !isFolder(place);
  const args = ["--count", ...(isNamed ? ["--text"] : []), ...flags];
  // With no file to search, a bad regex is still an error.
  const search = paths.length ? searchFiles(place.root, args, paths) : ripgrep(place.root, [...args, "-"]);
  const counts = new Map<string, number>();
  for (const [, path = "", lines] of (await search.catch(asBadRegex)).matchAll(/\.\/([^\0]*)\0(\d+)\r?\n/g))
    if (isNamed || !isBinaryFile(join(place.root, path))) counts.set(path, Number(lines));
  return paths.filter((path) => counts.has(path)).map((path) => [path, counts.get(path) as number]);
}

async function fetchLines(root: string, paths: string[], flags: string[], limit: number): Promise<Hit[]> {
  const hits: Hit[] = [];
  // One thread keeps the files in order.
  const args = ["--threads=1", "--text", "--line-number", "--column", `--max-count=${limit}`, ...flags];
  const output = await searchFiles(root, args, paths, "latin1");
  for (const [, path = "", line, column, text = ""] of output.matchAll(
    /\.\/([^\0]*)\0(\d+):(?:(\d+):)?([^\n]*)\n/g,
  )) {
    if (hits.length === limit) break;
    const excerpt = excerptAround(Buffer.from(text, "latin1"), Number(column ?? 1) - 1);
    hits.push({ path: Buffer.from(path, "latin1").toString(), line: Number(line), ...excerpt });
  }
  return hits;
}

/** `symbols` are in the file's order. */
function enclosing(symbols: CodeSymbol[], line: number, outer: string = ""): Enclosing | undefined {
  let [low, high] = [0, symbols.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((symbols[middle] as CodeSymbol).endLine < line) low = middle + 1;
    else high = middle;
  }
  const symbol = symbols[low];
  if (!symbol || symbol.startLine > line) return undefined;
  const { kind, startLine, endLine, owner, children } = symbol;
  const name = (outer || (owner ? `${owner}.` : "")) + symbol.name;
  // A line that several members share, or that opens their parent, belongs to the parent.
  const inner = line === startLine ? undefined : enclosing(children, line, `${name}.`);
  return inner ?? { name, kind, startLine, endLine };
}

export async function grep(place: Place, query: Query): Promise<Found> {
  const flags = flagsOf(query);
  const [matching] = await Promise.all([
    countMatches(place, query.globs, flags),
    // The index's library loads while ripgrep runs.
    import("./store").then(({ loadSqlite }) => loadSqlite()),
  ]);
  const shown: string[] = [];
  let total = 0;
  for (const [path, count] of matching) {
    if (total < query.limit) shown.push(path);
    total += count;
  }
  if (!shown.length) return { hits: [], total, files: 0 };
  const [hits, symbols] = await Promise.all([
    fetchLines(place.root, shown, flags, query.limit),
    import("./tree-index").then(({ symbolsOfFiles }) => symbolsOfFiles(place.root, shown)),
  ]);
  for (const hit of hits) hit.symbol = enclosing(symbols.get(hit.path)?.symbols ?? [], hit.line);
  return { hits, total, files: matching.length };
}
