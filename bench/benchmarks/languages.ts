// For each row of bench/languages: does the outline list what an oracle finds, and how much does it save?

import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { drawn } from "../lib/cases";
import { type SourceFile, walk } from "../lib/corpus";
import { readSource } from "../lib/files";
import type { LanguageRow, Tag } from "../lib/language-row";
import { hasWord } from "../lib/listing";
import { type JsonSymbol, jsonOutlines, markdownOutline } from "../lib/outlines";
import { BENCH } from "../lib/paths";
import { createScratch, type Scratch } from "../lib/scratch";
import { chosenLanguages, countSetting } from "../lib/settings";
import { median, sum } from "../lib/stats";
import { percent, printList, printTable } from "../lib/table";
import { tokens } from "../lib/tokens";
import { REGISTRIES } from "../projects/fetch";

const ROWS = join(BENCH, "languages");
const LARGE_LINES = 500;
const LARGE_SHARE = 1 / 3;

type File = Omit<SourceFile, "language">;

const isLarge = ({ lines }: File): boolean => lines >= LARGE_LINES;

/** The sources take turns. A third of the places go to large files first; the rest go to any file. */
function sample({ sources, files }: LanguageRow, count: number): File[] {
  const bySource = sources.map((source) =>
    [...walk(REGISTRIES[source.registry](source), source.name)]
      .filter(({ label }) => files.test(label))
      .map((file) => ({ ...file, id: file.label })),
  );
  const all = drawn(bySource).map(({ path, label }) => ({ path, label, ...readSource(path) }));
  const large = all.filter(isLarge).slice(0, Math.ceil(count * LARGE_SHARE));
  return [...new Set([...large, ...all.filter(({ text }) => text.trim())])].slice(0, count);
}

/** Tools differ in spacing and in how much of a qualified name they give. */
function isSameName(ours: string, theirs: string): boolean {
  const last = (name: string) => name.replace(/\s+/g, "").replace(/^.+(::|[.:\\])(?=.)/, "");
  return last(ours) === last(theirs) || hasWord(ours, theirs);
}

function isListed(tag: Tag, symbols: JsonSymbol[] = []): boolean {
  return symbols.some(
    ({ name, startLine, endLine, children }) =>
      (startLine <= tag.line && tag.line <= endLine && isSameName(name, tag.name)) || isListed(tag, children),
  );
}

function measure(name: string, row: LanguageRow, scratch: Scratch): (string | number)[] {
  const files = sample(row, countSetting("BENCH_COUNT", 60));
  if (files.length === 0) throw new Error(`${name}: no file matches ${row.files}`);
  const outlines = jsonOutlines(files, scratch);
  const results = files.map((file, i) => {
    const { symbols, unparsed = [], skipped } = outlines[i] ?? {};
    const tags = row.oracle(file.path, file.text);
    const misses = tags
      .filter((tag) => !isListed(tag, symbols))
      .map((tag) => `${file.label}:${tag.line} ${tag.kind} ${tag.name}${skipped ? ` (${skipped})` : ""}`);
    return { file, tags: tags.length, misses, isPartial: unparsed.length > 0 };
  });
  // With no outline the agent reads the whole file, so an empty answer saves nothing.
  const savings = files
    .filter(isLarge)
    .map((file) => 1 - tokens(markdownOutline(file, scratch) || file.text) / tokens(file.text));
  const partial = results.filter(({ isPartial }) => isPartial).map(({ file }) => file.label);
  const misses = results.flatMap((result) => result.misses);
  const tags = sum(results.map((result) => result.tags));
  printList(`${name}: files with unparsed lines`, partial);
  printList(`${name}: not listed`, misses);
  return [
    name,
    files.length,
    percent(partial.length / files.length),
    tags,
    percent(1 - misses.length / tags),
    savings.length,
    percent(median(savings)),
  ];
}

export async function languages(): Promise<void> {
  const scratch = createScratch();
  const rows = [];
  for (const name of chosenLanguages(readdirSync(ROWS).map((file) => basename(file, ".ts")))) {
    const { row }: { row: LanguageRow } = await import(join(ROWS, `${name}.ts`));
    rows.push(measure(name, row, scratch));
  }
  printTable(
    [
      "Language",
      "Files",
      "With unparsed lines",
      "Functions and types",
      "Listed",
      "Large files",
      "Saved: median",
    ],
    rows,
  );
}
