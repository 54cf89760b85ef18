// `match` and `rewrite` against the native ast-grep CLI, on real code.

import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Workspace } from "../../src/base/workspace";
import { planRewrite } from "../../src/ops/patterns/change";
import { astGrepBinary } from "../lib/ast-grep";
import { goLibrary, type Language, sampleFiles } from "../lib/corpus";
import { writeFile } from "../lib/files";
import { AST_LENS, MODULES } from "../lib/paths";
import { type Command, run, runJsonLines } from "../lib/process";
import { createScratch, type Scratch } from "../lib/scratch";
import { countSetting } from "../lib/settings";
import { printList, printTable } from "../lib/table";
import { timeInterleaved } from "../lib/timing";

const FILES = 60;
const ROUNDS = countSetting("BENCH_ROUNDS", 3);
const RULES: [Language, lang: string, pattern: string, to: string][] = [
  ["TypeScript", "ts", "$F($$$A)", "call($F, $$$A)"],
  ["TypeScript", "ts", "const $A = $B", "let $A = $B"],
  ["TypeScript", "ts", "if ($C) { $$$B }", "if (ok($C)) {\n  before();\n  $$$B\n}"],
  ["TypeScript", "ts", "$A ? $B : $C", "!($A)\n  ? $C\n  : $B"],
  ["TypeScript", "ts", "return $A", "return wrap(\n  $A,\n)"],
  ["TSX", "tsx", "<$T $$$P />", "<Box>\n  <$T $$$P />\n</Box>"],
  ["TSX", "tsx", "$A && $B", "$A ? $B : null"],
  ["TSX", "tsx", "($$$P) => $B", "memo(($$$P) => $B)"],
  ["JavaScript", "js", "$A === $B", "Object.is($A, $B)"],
  ["JavaScript", "js", "$O.$M($$$A)", "$M.call($O, $$$A)"],
  ["JavaScript", "js", "new $C($$$A)", "make($C, [$$$A])"],
  ["JavaScript", "js", "function $F($$$P) { $$$B }", "const $F = ($$$P) => {\n    $$$B\n}"],
  ["Python", "python", "isinstance($A, $B)", "issubclass(type($A), $B)"],
  ["Python", "python", "raise $E($$$A)", "raise wrap(\n    $E($$$A)\n)"],
  ["Python", "python", "for $X in $Y:\n    $$$B", "for $X in list($Y):\n    if $X:\n        $$$B"],
  ["Python", "python", "self.$A = $B", "setattr(self, '$A', $B)"],
  ["Go", "go", "if $E != nil { $$$B }", "if failed($E) { $$$B }"],
  ["Go", "go", "$A := $B", "var $A = $B"],
  ["Go", "go", "$A + $B", "add($A, $B)"],
  ["Go", "go", "return $A, $B", "return pair($A, $B)"],
];
const SEARCHES: [tree: string, lang: string, pattern: string][] = [
  ["go", "go", "if $E != nil { return $$$R }"],
  ["go", "go", "defer $M.Unlock()"],
  ["effect", "ts", "$A === $B"],
];

interface TheirMatch {
  file: string;
  text: string;
  range: { start: { line: number }; end: { line: number } };
}
interface OurMatch {
  path: string;
  line: number;
  text: string;
}

const theirs = (cwd: string, ...args: string[]): Command => ({
  argv: [astGrepBinary(), "run", ...args],
  cwd,
  statuses: [0, 1],
});

/** Without the files that the grammar cannot read: recovery differs between UTF-8 and the binding's UTF-16. */
function copySample(language: Language, lang: string, dir: string): string[] {
  const files = sampleFiles(language, { count: FILES, maxLines: 1500 });
  for (const { label, text } of files) writeFile(join(dir, label), text);
  const errors = runJsonLines<TheirMatch>(theirs(dir, "--lang", lang, "--kind", "ERROR", "--json=stream"));
  const unparsed = new Set(errors.map(({ file }) => file));
  for (const file of unparsed) rmSync(join(dir, file));
  console.log(
    `${language}: ${files.length - unparsed.size} files, and ${unparsed.size} left out as unparsed`,
  );
  return files.map(({ label }) => label).filter((label) => !unparsed.has(label));
}

async function agreement({ dir, env }: Scratch): Promise<void> {
  const samples = new Map<Language, string[]>();
  const rows: (string | number)[][] = [];
  const differences: string[] = [];
  for (const [index, [language, lang, pattern, to]] of RULES.entries()) {
    const [cwd, copy] = [join(dir, language), join(dir, `rewritten-${index}`)];
    const paths = samples.get(language) ?? copySample(language, lang, cwd);
    samples.set(language, paths);
    const query = ["--lang", lang, "--pattern", pattern];
    const expected = runJsonLines<TheirMatch>(theirs(cwd, ...query, "--json=stream"));
    const argv: Command["argv"] = [AST_LENS, "match", pattern, "--lang", lang, "--limit=0", "--format=json"];
    const found: OurMatch[] = JSON.parse(run({ argv, cwd, env }).stdout).matches;
    const isSame =
      String(found.map(({ path, line, text }) => [path, line, text]).sort()) ===
      String(expected.map(({ file, range, text }) => [file, range.start.line + 1, text]).sort());

    cpSync(cwd, copy, { recursive: true });
    run(theirs(copy, ...query, "--rewrite", to, "--update-all"));
    // In this process, as the gate would reject these rewrites.
    const workspace = Workspace.open(cwd);
    const change = await planRewrite(workspace, { path: ".", pattern, to, lang });
    const [after, warnings] = [workspace.with(change), (change.warnings ?? []).map(String)];
    const differing = paths.filter((path) => after.read(path) !== readFileSync(join(copy, path), "utf8"));
    const causes = differing.map((path) => {
      if (warnings.some((text) => text.startsWith(`${path}:`) && text.includes("rest is kept")))
        return "rest";
      const [ours, peer] = [after.text(path), readFileSync(join(copy, path), "utf8")];
      const isSameWithout = (part: RegExp): boolean => ours.replace(part, "") === peer.replace(part, "");
      if (isSameWithout(/^[ \t]+/gm)) return /^\t/m.test(ours) ? "tabs" : "string";
      if (isSameWithout(/;|^[ \t]+/gm)) return "semicolon";
      return "other";
    });
    differences.push(...differing.map((path, at) => `${causes[at]}: rule ${index + 1}, ${path}`));
    const changed = new Set([...after.changed, ...differing]).size;
    rows.push([
      `${lang}: ${JSON.stringify(pattern)}`,
      expected.length,
      warnings.filter((text) => text.includes("overlaps")).length,
      expected.filter(({ range }) => range.end.line > range.start.line).length,
      isSame ? "yes" : "NO",
      `${changed - differing.length}/${changed}`,
      [...new Set(causes)]
        .map((cause) => `${cause} ${causes.filter((one) => one === cause).length}`)
        .join(", "),
    ]);
  }
  printTable(
    ["Pattern", "Matches", "Nested", "Multi-line", "Same matches", "Same bytes after rewrite", "Differences"],
    rows,
  );
  printList(
    "Differences that docs/patterns.md does not explain",
    differences.filter((line) => line.startsWith("other")),
  );
}

function timing({ dir, env }: Scratch): void {
  const trees: Record<string, string> = { go: goLibrary(), effect: join(dir, "effect") };
  cpSync(join(MODULES, "effect/src"), join(dir, "effect"), { recursive: true });
  const rows = SEARCHES.map(([tree, lang, pattern]) => {
    const cwd = trees[tree] as string;
    const { ours, peer } = timeInterleaved(
      {
        ours: {
          command: () => ({ argv: [AST_LENS, "match", pattern, "--lang", lang, "--limit=0"], cwd, env }),
          expect: /\d+ matches/,
        },
        peer: { command: () => theirs(cwd, "--lang", lang, "--pattern", pattern), expect: /:\d+:/ },
      },
      ROUNDS,
    );
    return [tree, pattern, Math.round(ours), Math.round(peer), (ours / peer).toFixed(2)];
  });
  printTable(["Tree", "Pattern", "match (ms)", "ast-grep (ms)", "Ratio"], rows);
}

export async function patterns(): Promise<void> {
  const scratch = createScratch();
  await agreement(scratch);
  timing(scratch);
}
