// Does the gate write what a real project merged, and stop the half-finished parts that break its build?
import { mkdirSync, realpathSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { parseArgs } from "node:util";
import { type Change, Clone } from "../history/clone";
import { drawParts } from "../history/parts";
import { type Result, Results } from "../history/results";
import { opCommand } from "../lib/op";
import { run, tryRun } from "../lib/process";
import { createScratch, type Scratch } from "../lib/scratch";

const USAGE =
  "history CLONE 'BUILD' [--install CMD] [--test CMD] [--commits N] [--parts N] [--runs installed,parts,bare] [--only REGEX] [--results FILE]";

interface Judges {
  build: string;
  /** Asked only about a rejected change that builds: a build need not read a project's tests. */
  test?: string;
}

/** `written` means with the change's own bytes. Any other outcome must leave the files as they were. */
function askGate(clone: Clone, change: Change): Result {
  const wanted = clone.apply(change);
  clone.checkOut(change.parent);
  const before = clone.git(["write-tree"]).trim();
  const started = performance.now();
  const { status, stdout, stderr } = tryRun(
    opCommand(clone, ["apply-patch!", "--now", "--no-format"], clone.patchOf(change)),
  );
  const seconds = (performance.now() - started) / 1000;
  const { verdict, warnings = [] } = stdout.startsWith("{") ? JSON.parse(stdout) : { verdict: undefined };
  const errors: Record<string, string>[] = verdict?.errors ?? [];
  const notes = [
    ...errors.slice(0, 5).map(({ path, line, code, message }) => `${path}:${line} ${code} ${message}`),
    ...stderr.split("\n").filter(Boolean),
    ...warnings.slice(0, 5).map((warning: string) => `warning: ${warning}`),
  ];
  if (clone.tree(change) !== (status === 0 ? wanted : before))
    return { outcome: "failed", notes: [`exit ${status}, with the wrong bytes`, ...notes], seconds };
  const outcome = status === 0 ? "written" : status === 1 ? "rejected" : status === 4 ? "exit 4" : "failed";
  return { outcome, level: verdict?.level, notes, seconds };
}

/** `unjudged`: the build fails without the change too. */
function truthOf(clone: Clone, change: Change, { outcome }: Result, { build, test }: Judges) {
  const failure = clone.judge(change, "after", build);
  if (failure) return { truth: clone.judge(change, "before", build) ? "unjudged" : "breaking", failure };
  const tests = test && outcome === "rejected" ? clone.judge(change, "after", test) : "";
  const isNew = test && tests && !clone.judge(change, "before", test);
  return { truth: isNew ? "builds, fails tests" : "safe", failure: tests };
}

function printCase(title: string, { id, subject }: Change, lines: string[]): void {
  console.log(`\n${title}: ${id} (${subject})`);
  for (const line of lines.flatMap((text) => text.split("\n")))
    if (line) console.log(`  ${line.slice(0, 300)}`);
}

/** A fresh clone, with empty package caches and a Python that has no packages. */
function bareCloneOf(source: Clone, { dir, env }: Scratch): Clone {
  const [copy, venv] = [join(dir, basename(source.dir)), join(dir, "python")];
  run({ argv: ["git", "clone", "--quiet", "--shared", source.dir, copy] });
  const hasPython = tryRun({ argv: ["env", "python3", "-m", "venv", "--without-pip", venv] }).status === 0;
  const caches = { GOMODCACHE: join(dir, "go-modules"), CARGO_HOME: join(dir, "cargo") };
  for (const folder of Object.values(caches)) mkdirSync(folder);
  const PATH = hasPython ? [join(venv, "bin"), env.PATH].join(delimiter) : env.PATH;
  return new Clone(copy, { ...env, ...caches, PATH, VIRTUAL_ENV: undefined });
}

export async function history(args: string[]): Promise<void> {
  const text = { type: "string" } as const;
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { install: text, test: text, commits: text, parts: text, runs: text, only: text, results: text },
  });
  const [folder, build] = positionals;
  if (!folder || !build) throw new Error(`usage: ${USAGE}`);
  const { install, test, runs = "installed,parts,bare", only = "" } = values;
  const scratch = createScratch();
  const clone = new Clone(realpathSync(folder), { ...scratch.env });
  if (clone.git(["status", "--porcelain"]))
    throw new Error(`${folder} has uncommitted changes, which checking out its commits would lose`);
  const head = clone.git(["branch", "--show-current"]).trim();
  if (!head) throw new Error(`${folder} is not on a branch; check one out`);
  clone.keepIgnoring(join(scratch.dir, "ignored"));
  const commits = clone.codeCommits(Number(values.commits ?? 50));
  const parts = runs.includes("parts") ? drawParts(commits, Number(values.parts ?? 30)) : [];
  const isChosen = ({ id }: Change): boolean => new RegExp(only).test(id);
  const results = new Results(values.results);

  try {
    for (const commit of commits) {
      const whole = runs.includes("installed") ? [commit] : [];
      for (const change of [...whole, ...parts.filter((part) => part.commit === commit.commit)].filter(
        isChosen,
      )) {
        if (results.has(change.id)) continue;
        if (install) clone.install(change, install);
        const result = askGate(clone, change);
        const isWhole = change === commit;
        const { truth, failure } =
          isWhole && result.outcome !== "rejected"
            ? { truth: "safe", failure: "" }
            : truthOf(clone, change, result, { build, test });
        const row = !isWhole ? `Parts: ${truth}` : truth === "safe" ? "Commits" : `Commits: ${truth}`;
        results.add(change.id, row, result);
        if (result.outcome !== (truth === "safe" ? "written" : "rejected"))
          printCase(`${row}, ${result.outcome}`, change, [...result.notes, failure && `judge: ${failure}`]);
      }
    }
  } finally {
    clone.checkOut(head);
  }
  const bare = runs.includes("bare") ? bareCloneOf(clone, scratch) : undefined;
  for (const commit of bare ? commits.filter(isChosen) : []) {
    if (results.has(`${commit.id} bare`)) continue;
    const result = askGate(bare as Clone, commit);
    results.add(`${commit.id} bare`, "Commits, nothing installed", result);
    if (result.outcome === "rejected" || result.outcome === "failed")
      printCase(`Nothing installed, ${result.outcome}`, commit, result.notes);
  }

  console.log(`\n${basename(clone.dir)} at ${clone.git(["rev-parse", "--short", "HEAD"]).trim()}`);
  results.print();
}
