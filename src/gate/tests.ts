// Runs the tests that a change can reach, and tells its own failures from those that were there before.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Context } from "../base/context";
import { Inconclusive } from "../base/errors";
import { isUnder } from "../base/project";
import { withScratchFolder } from "../base/scratch";
import { TimedOut } from "../base/time-limit";
import type { Workspace } from "../base/workspace";
import { languages } from "../languages/registry";
import { WHOLE_RUN } from "../testing/reports";
import type { FailedTest, Outcome, Selection, Stage, Suite } from "../testing/runner";
import { ProjectCopy } from "./project-copy";

export interface TestResult {
  passed: number;
  /** Those that the change has made fail. */
  failed: FailedTest[];
  /** The names of those that fail in the same way without it. */
  failedBefore: string[];
  /** It stopped at the first new failures, with other tests left. */
  isPartial: boolean;
}

/** Every suite of the project. One that the change cannot reach has no units. */
export async function suitesOf(context: Context): Promise<Suite[]> {
  const found = await Promise.all(languages.map(async ({ tests }) => (await tests?.())?.(context) ?? []));
  if (!found.flat().length)
    throw new Inconclusive({
      cause: "found no tests of vitest, jest, node --test, pytest, go, cargo, Maven or Gradle",
      remedy: "run yours with ast-lens run -- COMMAND, or give an op --check 'COMMAND'",
    });
  const { changed } = context.workspace;
  const reached = changed.length ? found.flat().filter(({ whole, units }) => whole || units.size) : [];
  // Those that hold the change are the likeliest to fail.
  const holdsChange = ({ folder }: Suite): number => Number(changed.some((path) => isUnder(folder, path)));
  return reached.sort((a, b) => holdsChange(b) - holdsChange(a));
}

/** Without `pending`, it runs in the project itself. Messages have the paths that the user knows. */
function runSuite(suite: Suite, root: string, selection: Selection, pending?: Workspace): Promise<Outcome> {
  return withScratchFolder("test", async (folder) => {
    const scratch = join(folder, "reports");
    mkdirSync(scratch);
    const work = async (stage: Stage): Promise<Outcome> => {
      const { passed, failed } = await suite.run(stage, selection);
      const plain = (text: string): string =>
        stripVTControlCharacters(text)
          .replaceAll(`file://${stage.root}/`, "")
          .replaceAll(`${stage.root}/`, "");
      return { passed, failed: failed.map((test) => ({ ...test, message: plain(test.message) })) };
    };
    if (!pending) return work({ root, env: {}, scratch });
    const staged = suite.staged?.(pending, scratch, work);
    if (staged) return staged;
    const copy = new ProjectCopy(pending, join(folder, "copy"), true);
    await copy.fill();
    return work({ root: copy.root, env: await copy.environment(), scratch });
  }).catch((error) => {
    throw error instanceof TimedOut
      ? new Inconclusive({ cause: error.message, remedy: "raise that limit" })
      : error;
  });
}

/**
 * What stays the same when a test fails twice for one reason: not stacks, line numbers, times, addresses, temporary paths or
 * the order of its lines.
 */
const gistOf = ({ name, message }: FailedTest): string =>
  `${name}\n${message
    .replace(/^\s*at .*$|^goroutine \d+ \[[\s\S]*/gm, "")
    .replace(/\/tmp\/\S+|0x[\da-f]+|:\d+|\(\d+\)|[\d.]+ ?m?s\b|line \d+/g, "")
    .split("\n")
    .map((line) => line.replace(/\s+/g, " ").trim())
    .filter(Boolean)
    .sort()}`;

type Judged = Omit<TestResult, "isPartial">;

async function judge(
  suite: Suite,
  selection: Selection,
  workspace: Workspace,
  isOnDisk: boolean,
): Promise<Judged> {
  const { root, original } = workspace;
  const runAfter = (tests: Selection): Promise<Outcome> =>
    runSuite(suite, root, tests, isOnDisk ? undefined : workspace);
  const { passed, failed } = await runAfter(selection);
  if (!failed.length) return { passed, failed, failedBefore: [] };
  const ofAll = (key: "unit" | "filter"): string[] | undefined =>
    failed.every((test) => test[key]) ? [...new Set(failed.map((test) => test[key] as string))] : undefined;
  const [again, filters] = [ofAll("unit") ?? selection.units, ofAll("filter") ?? selection.filters];
  // A runner may refuse to start if it is given a file that is not there.
  const existing = again?.filter((unit) => !workspace.exists(unit) || original.exists(unit));
  const before =
    existing?.length === 0
      ? []
      : (await runSuite(suite, root, { units: existing, filters }, original)).failed;
  const broken = failed.find(({ name }) => name === WHOLE_RUN);
  const old = new Set(before.map(gistOf));
  if (broken && old.has(gistOf(broken)))
    throw new Inconclusive({
      cause: `${suite.runner} fails without the change too, and names no test: ${broken.message.slice(-600)}`,
      remedy: "make the tests run first",
    });
  // A message that differs says nothing, if it also differs between two runs with the change.
  const names = new Set(before.map(({ name }) => name));
  const isInDoubt = (test: FailedTest): boolean =>
    test !== broken && names.has(test.name) && !old.has(gistOf(test));
  const repeated = failed.some(isInDoubt) ? (await runAfter({ units: again, filters })).failed : [];
  const steady = new Set(repeated.map(gistOf));
  const isOld = (test: FailedTest): boolean =>
    old.has(gistOf(test)) || (isInDoubt(test) && !steady.has(gistOf(test)));
  return {
    passed,
    failed: failed.filter((test) => !isOld(test)),
    failedBefore: failed.filter(isOld).map(({ name }) => name),
  };
}

/** The parts in which a suite is run. One that `isRepeated` is in the next too. */
function partsOf(
  { whole, units, nearest }: Suite,
  isFull: boolean,
): (Selection & { isRepeated?: boolean })[] {
  const all = whole ? undefined : [...units.keys()];
  if (isFull || !nearest) return [{ units: all }];
  if (!all || nearest.filters) return [{ ...nearest, isRepeated: true }, { units: all }];
  return [nearest, { units: all.filter((unit) => !nearest.units?.includes(unit)) }];
}

/** `isOnDisk`: the change is already written, as `Workspace.since` has it. `isFull`: go on after a new failure. */
export async function runTests(
  suites: Suite[],
  workspace: Workspace,
  { isOnDisk = false, isFull = false }: { isOnDisk?: boolean; isFull?: boolean } = {},
): Promise<TestResult> {
  const all: TestResult = { passed: 0, failed: [], failedBefore: [], isPartial: false };
  for (const suite of suites)
    for (const part of partsOf(suite, isFull)) {
      if (all.failed.length && !isFull) return { ...all, isPartial: true };
      const { passed, failed, failedBefore } = await judge(suite, part, workspace, isOnDisk);
      if (part.isRepeated && !failed.length) continue;
      all.passed += passed;
      all.failed = all.failed.concat(failed);
      all.failedBefore = all.failedBefore.concat(failedBefore);
    }
  return all;
}
