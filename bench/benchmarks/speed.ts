// Whole-process times of `outline` and the hook, beside ast-grep's native binary and an empty Node.
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { astGrepBinary } from "../lib/ast-grep";
import { LANGUAGES, type SourceFile, sampleFiles } from "../lib/corpus";
import { postRead, preRead } from "../lib/hook-events";
import { HOOK, OUTLINE } from "../lib/paths";
import type { Command } from "../lib/process";
import { createScratch, type Scratch } from "../lib/scratch";
import { countSetting } from "../lib/settings";
import { median } from "../lib/stats";
import { printTable } from "../lib/table";
import { peakMegabytes, timeInterleaved } from "../lib/timing";
import { askOracle } from "../oracles";

const ROUNDS = countSetting("BENCH_ROUNDS", 9);
const SIZES = {
  small: { count: 3, minLines: 200, maxLines: 499 },
  large: { count: 3, minLines: 1000, maxLines: 5000 },
};
const HOOK_FILE = { count: 1, minLines: 600, maxLines: 1500 };
const SPAN = /L\d+/;

const fixed = (value: number, digits = 1) => (Number.isNaN(value) ? "-" : value.toFixed(digits));
const signed = (ms: number) => `${ms < 0 ? "" : "+"}${fixed(ms)}`;

/**
 * A copy with content that the cache has not seen. Emptying the cache instead would also throw away what is
 * kept for all files, and so time the first run after an install.
 */
function newCopy(file: SourceFile, { dir }: Scratch) {
  const path = join(dir, basename(file.path));
  const text = `${file.text}\n${file.language === "Python" ? "#" : "//"} ${randomUUID()}\n`;
  writeFileSync(path, text);
  return { path, text };
}

const inScratch = ({ dir, env }: Scratch, ...argv: Command["argv"]): Command => ({ argv, cwd: dir, env });

function timeOutline(file: SourceFile, scratch: Scratch) {
  const { path } = newCopy(file, scratch);
  const fresh = () => inScratch(scratch, OUTLINE, newCopy(file, scratch).path);
  const times = timeInterleaved(
    {
      fresh: { command: fresh, expect: SPAN },
      cached: { command: () => inScratch(scratch, OUTLINE, path), expect: SPAN },
      peer: { command: () => inScratch(scratch, astGrepBinary(), "outline", path) },
    },
    ROUNDS,
  );
  return { ...times, lines: file.lines, megabytes: peakMegabytes(fresh()) };
}

function outlineRow(name: string, group: ReturnType<typeof timeOutline>[]) {
  return [
    name,
    Math.round(median(group.map((r) => r.lines))),
    ...(["peer", "cached", "fresh"] as const).map((run) => fixed(median(group.map((r) => r[run])))),
    ...(["cached", "fresh"] as const).map((run) => `${fixed(median(group.map((r) => r[run] / r.peer)), 2)}x`),
    fixed(Math.max(...group.map((r) => r.megabytes)), 0),
  ];
}

function compareOutlines(scratch: Scratch): void {
  const groups = LANGUAGES.flatMap((language) =>
    Object.entries(SIZES).map(([size, selection]) => ({
      name: `${language}, ${size}`,
      results: askOracle(language, sampleFiles(language, selection))
        .filter(({ declarations }) => declarations.length > 0)
        .map(({ file }) => timeOutline(file, scratch)),
    })),
  ).filter(({ results }) => results.length > 0);
  const all = { name: "All", results: groups.flatMap(({ results }) => results) };
  printTable(
    ["Files", "Lines", "ast-grep ms", "Cached ms", "New ms", "Cached ratio", "New ratio", "Peak MB"],
    [...groups, all].map(({ name, results }) => outlineRow(name, results)),
  );
}

function compareHook(scratch: Scratch): void {
  const [file] = sampleFiles("TypeScript", HOOK_FILE);
  if (!file) throw new Error("the corpus has no file to time the hook on");
  const empty = join(scratch.dir, "empty.js");
  const prose = { path: join(scratch.dir, "notes.md"), text: "Nothing to outline.\n" };
  writeFileSync(empty, "");
  writeFileSync(prose.path, prose.text);

  const hook = (input: string): Command => ({ ...inScratch(scratch, HOOK), input });
  // Contenders run in order, so each PostToolUse follows its PreToolUse and each cached run a new one.
  let copy = newCopy(file, scratch);
  const renew = () => {
    copy = newCopy(file, scratch);
    return copy;
  };
  const ms = timeInterleaved(
    {
      outlineNew: { command: () => inScratch(scratch, OUTLINE, renew().path), expect: SPAN },
      outlineCached: { command: () => inScratch(scratch, OUTLINE, copy.path), expect: SPAN },
      preNew: { command: (round) => hook(preRead({ ...renew(), session: `new-${round}` })) },
      preCached: { command: (round) => hook(preRead({ ...copy, session: `cached-${round}` })) },
      post: {
        command: (round) => hook(postRead({ ...copy, session: `cached-${round}` })),
        expect: /updatedToolOutput/,
      },
      node: { command: () => inScratch(scratch, "node", empty) },
      preUnused: { command: (round) => hook(preRead({ ...prose, session: `prose-${round}` })), expect: /^$/ },
      postUnused: {
        command: (round) => hook(postRead({ ...prose, session: `prose-${round}` })),
        expect: /^$/,
      },
    },
    ROUNDS * 4,
  );
  const rows: [string, number, string, number][] = [
    ["PreToolUse, new file", ms.preNew, "`outline`, new file", ms.outlineNew],
    ["PreToolUse, cached file", ms.preCached, "`outline`, cached file", ms.outlineCached],
    ["PostToolUse", ms.post, "`outline`, cached file", ms.outlineCached],
    ["PreToolUse, Markdown file", ms.preUnused, "empty `node`", ms.node],
    ["PostToolUse, Markdown file", ms.postUnused, "empty `node`", ms.node],
  ];
  console.log(`\nThe hook, on ${file.label} (${file.lines} lines):`);
  printTable(
    ["Event", "ms", "Baseline", "Baseline ms", "Added ms"],
    rows.map(([event, time, baseline, base]) => [
      event,
      fixed(time),
      baseline,
      fixed(base),
      signed(time - base),
    ]),
  );
}

export function speed(): void {
  const scratch = createScratch();
  compareOutlines(scratch);
  compareHook(scratch);
}
