// Questions from a project's history: a commit's subject, with the functions that it went on to change.
import { type LineSpan, Lines } from "../../src/base/lines";
import { fileTypeOf } from "../../src/languages/registry";
import { isTestPath } from "../../src/navigate/left-out";
import { readSymbols } from "../../src/syntax/read-symbols";
import { SymbolIndex } from "../../src/syntax/selector";
import { type Clone, isCode } from "../history/clone";

export interface ChangedFunction {
  path: string;
  name: string;
  /** Its trimmed lines that stand only once in the snapshot's file, so that an answer with them has the function. */
  lines: string[];
  /** Those of them that the commit changed, or put new lines beside. */
  changed: string[];
}

export interface CommitQuestion {
  subject: string;
  functions: ChangedFunction[];
}

/** A sweeping change would be answered by almost any code. */
const MAX_FUNCTIONS = 8;
const MIN_WORDS = 3;
const MIN_LINE_LENGTH = 10;

type Parsed = { lines: Lines; functions: (LineSpan & { name: string })[] };

async function parse(path: string, text: string): Promise<Parsed> {
  const lines = new Lines(text);
  const language = await fileTypeOf(path, () => text)?.outline();
  const symbols = language ? (await readSymbols(lines, language)).symbols : [];
  const functions = new SymbolIndex(symbols, lines, path).entries
    .filter(
      ({ symbol, qualified }) =>
        /^(function|method|constructor|[gs]etter)$/.test(symbol.kind) && !/^tests?\./.test(qualified),
    )
    .map(({ symbol: { startLine, endLine }, qualified }) => ({ startLine, endLine, name: qualified }));
  return { lines, functions };
}

const trimmed = (text: string): string[] => text.split("\n").map((line) => line.trim());

/** For each file, the old lines that the commit changed or put new ones beside. */
function touchedLines(clone: Clone, commit: string): Map<string, number[]> {
  const touched = new Map<string, number[]>();
  const patch = clone.git(["diff-tree", "-p", "-U0", "--diff-filter=M", `${commit}^`, commit]);
  for (const file of patch.split(/^diff --git /m)) {
    const path = /^--- a\/(.*)$/m.exec(file)?.[1];
    if (!path || !isCode([path]) || isTestPath(path)) continue;
    const hunks = [...file.matchAll(/^@@ -(\d+)(?:,(\d+))?/gm)];
    touched.set(
      path,
      hunks.flatMap(([, start, count = "1"]) =>
        Array.from({ length: Number(count) || 2 }, (_, i) => Number(start) + i),
      ),
    );
  }
  return touched;
}

/** The first `count` commits after `snapshot` that change a few of its functions, outside tests. */
export async function commitQuestions(
  clone: Clone,
  snapshot: string,
  count: number,
): Promise<CommitQuestion[]> {
  const present = new Set(clone.git(["ls-tree", "-r", "-z", "--name-only", snapshot]).split("\0"));
  const snapshots = new Map<string, Parsed>();
  const read = (revision: string, path: string): Promise<Parsed> =>
    parse(path, clone.git(["show", `${revision}:${path}`]));
  const questions: CommitQuestion[] = [];
  const log = clone.git([
    "log",
    "--reverse",
    "--no-merges",
    "--min-parents=1",
    "--format=%H %s",
    `${snapshot}..HEAD`,
  ]);
  for (const [, commit = "", subject = ""] of log.matchAll(/^(\w+) (.*)$/gm)) {
    if (questions.length === count) break;
    if (subject.split(" ").length < MIN_WORDS || questions.some((one) => one.subject === subject)) continue;
    const touched = [...touchedLines(clone, commit)].filter(([path]) => present.has(path));
    const functions: ChangedFunction[] = [];
    for (const [path, numbers] of touched.length > MAX_FUNCTIONS ? [] : touched) {
      const before = await read(`${commit}^`, path);
      const old = snapshots.get(path) ?? (await read(snapshot, path));
      snapshots.set(path, old);
      const all = trimmed(old.lines.text);
      for (const { name, startLine, endLine } of before.functions) {
        const own = numbers.filter(
          (line) => startLine < line && line < endLine + Number(path.endsWith(".py")),
        );
        const lines = old.functions
          .filter((one) => own.length && one.name === name)
          .flatMap((one) => trimmed(old.lines.slice(one.startLine, one.endLine)))
          .filter((line) => line.length >= MIN_LINE_LENGTH && all.indexOf(line) === all.lastIndexOf(line));
        const changed = own
          .map((line) => before.lines.slice(line).trim())
          .filter((line) => lines.includes(line));
        if (lines.length) functions.push({ path, name, lines, changed });
      }
    }
    if (functions.length && functions.length <= MAX_FUNCTIONS) questions.push({ subject, functions });
  }
  return questions;
}
