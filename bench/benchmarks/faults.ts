// With seeded faults in a real project: does `test` find a failing test whenever the whole suite has one?
import { appendFileSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { groupBy } from "../../src/base/maps";
import { interleave } from "../lib/cases";
import { AST_LENS } from "../lib/paths";
import { tryRun } from "../lib/process";
import { shuffled } from "../lib/sample";
import { median } from "../lib/stats";
import { percent, printTable } from "../lib/table";
import { timed } from "../lib/timing";
import { openClone } from "../refactorings/clone";

const USAGE = "faults CLONE 'TEST COMMAND' [--count N] [--only REGEX]";
const SOURCE = /\.([cm]?[jt]sx?|py|go|rs|java)$/;
const ASIDE = /(^|[/_.-])(tests?|spec|testdata|examples?|bench\w*|docs?|tools|scripts)([/_.-]|$)/;
const RETIMED_EVERY = 5;
const OPPOSITES: Record<string, string> = {
  " === ": " !== ",
  " !== ": " === ",
  " == ": " != ",
  " != ": " == ",
  " is not ": " is ",
  "if not ": "if ",
};
const CONDITION = new RegExp(
  `(?<=^\\s*(?:(?:\\} else |el)?if\\b|return\\b).*?|^\\s*)(${Object.keys(OPPOSITES).join("|")})`,
  "gm",
);

interface Fault {
  path: string;
  offset: number;
  old: string;
}

export async function faults(args: string[]): Promise<void> {
  const text = { type: "string" } as const;
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { count: text, only: text },
  });
  const [folder, command] = positionals;
  if (!folder || !command) throw new Error(`usage: ${USAGE}`);
  const clone = openClone(realpathSync(folder));
  const { dir: cwd } = clone;
  const whole = (limit?: number): boolean =>
    tryRun({ argv: ["sh", "-c", command], cwd, env: clone.env }, limit).status === 0;
  if (!whole()) throw new Error("the test command fails with no fault");

  const paths = clone
    .git(["ls-files"])
    .split("\n")
    .filter((path) => SOURCE.test(path) && !ASIDE.test(path) && new RegExp(values.only ?? "").test(path));
  const all = paths.flatMap((path) =>
    Array.from(
      readFileSync(join(cwd, path), "utf8").matchAll(CONDITION),
      ({ 0: old, index }): Fault => ({ path, offset: index, old }),
    ),
  );
  // The files take turns, so that the largest does not fill the sample.
  const drawn = interleave([
    ...groupBy(
      shuffled(all, ({ path, offset }) => `${path} ${offset}`),
      ({ path }) => path,
    ).values(),
  ]);
  const timeWhole = async ({ path }: Fault): Promise<number> => {
    // The whole suite, too, must compile a changed file.
    appendFileSync(join(cwd, path), `${path.endsWith(".py") ? "#" : "//"} ${Date.now()}\n`);
    return timed(whole).finally(() => clone.git(["checkout", "--quiet", "."]));
  };
  let wholeMs = await timeWhole(drawn[0] as Fault);
  // A fault can make a test loop for ever, which counts as a failure on both sides.
  const limit = Math.round(4 * wholeMs + 20_000);
  const env = { ...clone.env, AST_LENS_TIMEOUT: String(limit / 1000) };

  const counts = { found: 0, harmless: 0, missed: 0, unanswered: 0 };
  const [shares, passing]: [number[], number[]] = [[], []];
  process.prependListener("exit", () => clone.git(["checkout", "--quiet", "."]));
  for (const fault of drawn.slice(0, Number(values.count ?? 50))) {
    const { path, offset, old } = fault;
    // The machine's load drifts.
    if (shares.length % RETIMED_EVERY === RETIMED_EVERY - 1) wholeMs = await timeWhole(fault);
    const before = readFileSync(join(cwd, path), "utf8");
    writeFileSync(
      join(cwd, path),
      before.slice(0, offset) + OPPOSITES[old] + before.slice(offset + old.length),
    );
    const started = performance.now();
    const { status, stderr } = tryRun({ argv: [AST_LENS, "test"], cwd, env });
    shares.push((performance.now() - started) / wholeMs);
    const isFound = status === 1 || /timed out/.test(stderr);
    const outcome = isFound ? "found" : status !== 0 ? "unanswered" : whole(limit) ? "harmless" : "missed";
    counts[outcome]++;
    if (status === 0) passing.push(shares.at(-1) as number);
    console.log(
      `${path}:${before.slice(0, offset).split("\n").length} ${outcome}, ${percent(shares.at(-1) as number, 0)} ${stderr.slice(0, 200)}`.trim(),
    );
    writeFileSync(join(cwd, path), before);
  }
  printTable(
    [
      "Project",
      "Faults",
      "Found",
      "No test fails",
      "Missed",
      "Unanswered",
      "Whole suite s",
      "Median share",
      "If none fails",
    ],
    [
      [
        basename(cwd),
        shares.length,
        ...Object.values(counts),
        (wholeMs / 1000).toFixed(1),
        percent(median(shares), 0),
        passing.length ? percent(median(passing), 0) : "-",
      ],
    ],
  );
}
