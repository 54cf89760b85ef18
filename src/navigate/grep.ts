// Ripgrep's matches with their enclosing symbols. One pass counts, and a second fetches only the lines that
// are shown, so that memory and parsing follow the limit and not the number of matches.
import { join } from "node:path";
import { groupBy } from "../base/maps";
import { isBinaryFile, ripgrep, searchFiles } from "../base/ripgrep";
import { excerptAround, wholeLine } from "./grep-excerpt";
import { type Candidate, rankOf } from "./grep-files";
import type { Matching } from "./grep-options";
import { asBadRegex, BadRegex, flagsOf, isMultiline, otherReadings } from "./grep-pattern";
import { type Label, labeller } from "./grep-symbols";

/** Fewer of a file's lines say too little to be worth its heading. */
const LEAST_SHARE = 3;

export interface Row {
  line: number;
  /** With its indentation. */
  whole: string;
  /** Context has none. `column` is that of the line's first match, in UTF-16 units from 1. */
  match?: { column: number; text: string; label?: Label };
}

export interface MatchingFile extends Candidate {
  /** Of its matching lines. */
  count: number;
  /** Those that are shown, with their context. */
  rows: Row[];
}

export interface Found {
  /** In the order to show them. */
  files: MatchingFile[];
  /** As they were searched for, which may not be as they were given. */
  regexes: string[];
}

export interface Extent {
  limit: number;
  before: number;
  after: number;
}

const byRoot = <T extends Candidate>(files: T[]): [string, T[]][] => [...groupBy(files, ({ root }) => root)];

async function count(files: Candidate[], regexes: string[], matching: Matching): Promise<MatchingFile[]> {
  // Ripgrep's own count of a multiline search is not of lines.
  const countsRows = isMultiline(regexes, matching);
  const args = [
    ...(countsRows ? ["--line-number", "--max-columns=1"] : ["--count"]),
    ...(matching.maxCount === undefined ? [] : [`--max-count=${matching.maxCount}`]),
    ...["--text", ...flagsOf(regexes, matching)],
  ];
  // With no file to search, a bad regex is still an error.
  if (!files.length) await ripgrep("/", [...args, "-"]).catch(asBadRegex);
  const counts = new Map<string, number>();
  for (const [root, group] of byRoot(files)) {
    const paths = group.map(({ path }) => path);
    const output = await searchFiles(root, args, paths).catch(asBadRegex);
    for (const [, path, number] of output.matchAll(/\.\/([^\0]*)\0(\d+)[^\n]*\n/g)) {
      const key = `${root}/${path}`;
      counts.set(key, countsRows ? (counts.get(key) ?? 0) + 1 : Number(number));
    }
  }
  return files
    .flatMap((file) => {
      const count = counts.get(`${file.root}/${file.path}`);
      const isShown = count && (file.isNamed || !isBinaryFile(join(file.root, file.path)));
      return isShown ? { file: { ...file, count, rows: [] }, rank: rankOf(file) } : [];
    })
    .sort((a, b) => a.rank - b.rank)
    .map(({ file }) => file);
}

/** The files that match, without their rows. */
export async function findFiles(files: Candidate[], given: string[], matching: Matching): Promise<Found> {
  let fault: BadRegex | undefined;
  const search = (regexes: string[]): Promise<MatchingFile[]> =>
    count(files, regexes, matching).catch((error) => {
      if (!(error instanceof BadRegex)) throw error;
      if (regexes === given) fault = error;
      return [];
    });
  const found = await search(given);
  for (const regexes of found.length ? [] : otherReadings(given, matching, fault !== undefined)) {
    const others = await search(regexes);
    if (others.length) return { files: others, regexes };
  }
  if (fault) throw fault;
  return { files: found, regexes: given };
}

/** How many lines each file shows. Files of one rank share what is left, so that no one file takes it all. */
function sharesOf(files: MatchingFile[], limit: number): Map<MatchingFile, number> {
  const shares = new Map<MatchingFile, number>();
  let room = limit;
  for (const group of groupBy(files, rankOf).values()) {
    const wanting = group.filter((file) => {
      const share = Math.min(file.count, LEAST_SHARE, room);
      room -= share;
      if (share) shares.set(file, share);
      return share > 0;
    });
    for (const [at, file] of wanting.sort((a, b) => a.count - b.count).entries()) {
      const share = shares.get(file) as number;
      const more = Math.min(file.count - share, Math.floor(room / (wanting.length - at)));
      shares.set(file, share + more);
      room -= more;
    }
  }
  return shares;
}

function rowOf(line: number, rest: string, isMatch: boolean, matching: Matching): Row {
  const [prefix = "", column = "1"] = (isMatch && !matching.invertMatch && /^(\d+):/.exec(rest)) || [];
  const bytes = Buffer.from(rest.slice(prefix.length), "latin1");
  const offset = matching.onlyMatching ? 0 : Number(column) - 1;
  const match = isMatch ? excerptAround(bytes, offset) : undefined;
  if (match && matching.onlyMatching) match.column = Number(column);
  return { line, whole: wholeLine(bytes, offset), match };
}

/** The first `share` matches and their context. A later match that lies in it is shown too. */
function firstRows(rows: Row[], share: number, after: number): Row[] {
  const last = rows.filter(({ match }) => match)[share - 1];
  if (!last) return rows;
  return after ? rows.filter(({ line }) => line <= last.line + after) : rows.slice(0, rows.indexOf(last) + 1);
}

/** Fills in the rows of the files that the limit has room for. */
export async function fetchRows(
  { files, regexes }: Found,
  matching: Matching,
  extent: Extent,
): Promise<void> {
  const shares = sharesOf(files, extent.limit);
  const most = [...shares.values()].reduce((a, b) => Math.max(a, b), 0);
  const args = [
    ...["--text", "--line-number", "--column", "--no-context-separator"],
    ...[`--before-context=${extent.before}`, `--after-context=${extent.after}`],
    `--max-count=${Math.min(most, matching.maxCount ?? most)}`,
    ...flagsOf(regexes, matching),
  ];
  for (const [root, group] of byRoot([...shares.keys()])) {
    const byPath = new Map(group.map((file) => [Buffer.from(file.path).toString("latin1"), file]));
    const paths = group.map(({ path }) => path);
    const output = await searchFiles(root, args, paths, "latin1");
    for (const [, path = "", line, mark, rest = ""] of output.matchAll(
      /\.\/([^\0]*)\0(\d+)([:-])([^\n]*)\n/g,
    ))
      byPath.get(path)?.rows.push(rowOf(Number(line), rest, mark === ":", matching));
  }
  for (const [file, share] of shares) file.rows = firstRows(file.rows, share, extent.after);
}

export async function addLabels(files: MatchingFile[]): Promise<void> {
  for (const { root, path, rows } of files) {
    if (!rows.length) continue;
    const labelAt = await labeller(root, path);
    for (const { line, match } of rows) if (match) match.label = labelAt(line);
  }
}
