// In a Java or C++ project: does `refs` agree with the compiler, and do renames leave the real build passing?
import { readFileSync, realpathSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { groupBy } from "../../src/base/maps";
import { Session } from "../../src/base/session";
import { refs } from "../../src/commands/graph";
import type { Clone } from "../history/clone";
import { interleave, isChosen, printCase } from "../lib/cases";
import { Caller } from "../refactorings/caller";
import { openClone } from "../refactorings/clone";
import { Judge } from "../refactorings/judge";
import { printResult, type Result, Results } from "../refactorings/results";
import { Snapshots } from "../refactorings/snapshots";
import type { Position } from "../references/oracle";
import { type ProjectSymbol, symbolsOf } from "../symbols/oracle";

const USAGE = "symbols CLONE 'BUILD' [--database FOLDER] [--refs N] [--renames N]";

/** The kinds of symbol take turns. */
const balanced = (symbols: ProjectSymbol[]): ProjectSymbol[] =>
  interleave([...groupBy(symbols, ({ row }) => row).values()]);

async function compareReferences({ dir, env }: Clone, symbols: ProjectSymbol[]): Promise<void> {
  Object.assign(process.env, env);
  // The bundler sets this, and here the sources run without it.
  Object.assign(globalThis, { BUILD_ID: "bench" });
  const session = new Session(true);
  const context = { cwd: dir, format: "json" as const, stdin: async () => Buffer.alloc(0), session };
  const places = (all: Position[]): string[] =>
    all
      .map(({ path, line, column }) => {
        return `${path}:${line}:${column} ${readFileSync(join(dir, path), "utf8").split("\n")[line - 1]}`;
      })
      // The compilers' trees do not say what a static import or a using-declaration means.
      .filter((place) => !/^\S+ \s*(import |using [\w:]+;)/.test(place));
  let [agreeing, expected] = [0, 0];
  for (const { id, path, name, line, column, uses, mayBeListed } of symbols) {
    const wanted = new Set(places(uses));
    const notes = await refs.run({ file: path, symbol: `${name}@${line}:${column}`, limit: 0 }, context).then(
      ({ output, messages = [] }) => {
        const { exact, references } = JSON.parse(output);
        const found = new Set(places(references));
        return {
          error: exact ? [] : ["not exact", ...messages],
          missed: [...wanted].filter((place) => !found.has(place)),
          extra: [...found].filter((place) => !wanted.has(place) && !places(mayBeListed).includes(place)),
        };
      },
      (error) => ({ error: [String(error)] }),
    );
    await session.endCommand();
    expected += wanted.size;
    if (Object.values(notes).flat().length) printCase(`DIFFERS: ${id}`, notes);
    else agreeing++;
  }
  await session.close();
  console.log(`\n\`refs\` agrees on ${agreeing} of ${symbols.length} symbols, with ${expected} uses.\n`);
}

/** One after another, in the same files. Types come last, since a Java class takes its file along. */
async function tryRenames(clone: Clone, build: string, symbols: ProjectSymbol[]): Promise<void> {
  const [results, snapshots, caller] = [new Results(""), new Snapshots(clone), new Caller(clone)];
  const judge = new Judge(build, clone, snapshots, results);
  const ordered = symbols.toSorted((a, b) => Number(a.row === "Types") - Number(b.row === "Types"));
  process.prependListener("exit", () => snapshots.restore(snapshots.original));
  while (results.all.length < symbols.length) {
    for (const { id, row, path, name, line } of ordered) {
      if (results.all.some((result) => result.id === id)) continue;
      const before = results.kept.at(-1)?.change.after ?? snapshots.original;
      snapshots.restore(before);
      const args = { file: path, symbol: `${name}@${line}`, new: `${name}Renamed` };
      const started = performance.now();
      const answer = await caller.attempt({ op: "rename-symbol", args });
      const seconds = (performance.now() - started) / 1000;
      const result: Result = {
        id,
        key: id,
        row,
        variant: row,
        op: "rename-symbol",
        args,
        ...answer,
        seconds,
      };
      const after = snapshots.take();
      if (after !== before) result.change = { before, after };
      else if (answer.outcome.endsWith("call")) result.outcome = "failed";
      results.all.push(result);
      printResult(result);
    }
    await judge.settle();
  }
  await caller.close();
  results.print();
}

export async function symbols(args: string[]): Promise<void> {
  const text = { type: "string" } as const;
  const options = { database: text, refs: text, renames: text };
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options });
  const [folder, build] = positionals;
  if (!folder || !build) throw new Error(`usage: ${USAGE}`);
  const clone = openClone(realpathSync(folder));
  const all = symbolsOf(clone, values.database && resolve(values.database));
  console.log(`${basename(clone.dir)} at ${clone.git(["rev-parse", "--short", "HEAD"]).trim()}`);
  await compareReferences(
    clone,
    balanced(all)
      .slice(0, Number(values.refs ?? 100))
      .filter(isChosen),
  );
  // One symbol of each name, so that no rename has already taken a later one along.
  const free = [
    ...groupBy(
      all.filter(({ isFixed }) => !isFixed),
      ({ name }) => name,
    ).values(),
  ];
  const renamed = balanced(free.flatMap((namesakes) => namesakes.slice(0, 1)));
  await tryRenames(clone, build, renamed.slice(0, Number(values.renames ?? 50)).filter(isChosen));
}
