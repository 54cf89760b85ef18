// How vitest, jest and Node's own runner are found and run.
import { existsSync } from "node:fs";
import { join, posix, relative } from "node:path";
import picomatch from "picomatch";
import { attempt, MissingTool } from "../../../base/errors";
import { readJson } from "../../../base/json";
import { run } from "../../../base/processes";
import { foldersAbove } from "../../../base/project";
import { escapeRegExp } from "../../../base/text";
import type { Workspace } from "../../../base/workspace";
import { readJUnit, withExit } from "../../../testing/reports";
import type { FailedTest, Outcome, Stage } from "../../../testing/runner";

export type Runner = "vitest" | "jest" | "node --test";
type Run = (workspace: Workspace, stage: Stage, folder: string, units?: string[]) => Promise<Outcome>;

/** The report that vitest and jest share. */
interface Report {
  numPassedTests: number;
  testResults: {
    name: string;
    status: string;
    message?: string;
    assertionResults: { fullName: string; status: string; failureMessages?: string[] }[];
  }[];
}

const USES: [Runner, RegExp][] = [
  ["vitest", /\bvitest\b/],
  ["jest", /\bjest\b/],
  ["node --test", /\b(node|tsx)\b[^&|;]* --test\b/],
];
const SETTING = /^[A-Z_]+=/;

/** The package's scripts, with `test` first. */
function scriptsIn(workspace: Workspace, folder: string): string[] {
  const { scripts = {} } =
    attempt(() => JSON.parse(workspace.read(join(folder, "package.json")) ?? "")) ?? {};
  return Object.keys(scripts)
    .filter((name) => /^test\b/.test(name))
    .sort()
    .map((name) => String(scripts[name]));
}

export function runnerIn(workspace: Workspace, folder: string): Runner | undefined {
  if (!workspace.exists(join(folder, "package.json"))) return undefined;
  const configs = ["vitest", "jest"].filter((name) =>
    ["ts", "mts", "js", "mjs", "cjs", "json"].some((ending) =>
      workspace.exists(join(folder, `${name}.config.${ending}`)),
    ),
  );
  return [...scriptsIn(workspace, folder), ...configs].flatMap(
    (text) => USES.find(([, use]) => use.test(text))?.[0] ?? [],
  )[0];
}

/** The words of the command that starts the runner in the package's script, and the variables that it sets. */
function commandOf(
  workspace: Workspace,
  folder: string,
  runner: Runner,
): { words: string[]; env: Record<string, string> } {
  const [, use] = USES.find(([name]) => name === runner) as [Runner, RegExp];
  const command = scriptsIn(workspace, folder)
    .flatMap((script) => script.split(/&&|\|\||;/))
    .find((each) => use.test(each));
  const words = (command?.match(/(?:[^\s"']|"[^"]*"|'[^']*')+/g) ?? []).map((word) =>
    word.replace(/["']/g, ""),
  );
  const settings = words.filter((word) => SETTING.test(word)).map((word) => word.split(/=(.*)/s).slice(0, 2));
  return {
    words: words.filter((word) => !SETTING.test(word) && word !== "cross-env"),
    env: Object.fromEntries(settings),
  };
}

function installed({ root }: Stage, folder: string, name: string): string {
  const program = [folder, ...foldersAbove(folder)]
    .map((each) => join(root, each, "node_modules/.bin", name))
    .find(existsSync);
  if (!program) throw new MissingTool(name, "install the project's packages");
  return program;
}

const withReport =
  (name: "vitest" | "jest", flags: string[], filterFor: (path: string) => string): Run =>
  async (workspace, stage, folder, units = []) => {
    const { words, env } = commandOf(workspace, folder, name);
    const at = words.findIndex((word) => word === "--config" || word === "-c");
    const config = at < 0 ? words.filter((word) => word.startsWith("--config=")) : words.slice(at, at + 2);
    const file = join(stage.scratch, "report.json");
    const filters = units.map((path) => filterFor(join(stage.root, path)));
    const finished = await run(
      installed(stage, folder, name),
      [...flags, ...config, "--passWithNoTests", `--outputFile=${file}`, ...filters],
      // With CI set, neither writes new snapshots.
      { cwd: join(stage.root, folder), env: { ...stage.env, ...env, CI: "true" } },
    );
    const report = readJson<Report>(file);
    const failed = (report?.testResults ?? []).flatMap(
      ({ name: path, status, message = "", assertionResults }): FailedTest[] => {
        const unit = relative(stage.root, path);
        const own = assertionResults
          .filter((test) => test.status === "failed")
          .map(({ fullName, failureMessages = [] }) => ({
            name: `${unit} > ${fullName}`,
            unit,
            message: failureMessages.join("\n"),
          }));
        return own.length || status !== "failed" ? own : [{ name: unit, unit, message }];
      },
    );
    return withExit({ passed: report?.numPassedTests ?? 0, failed }, finished);
  };

/** Node runs any file that it is given, so only those are given that the script or Node itself would take. */
const NODE_TESTS = ["**/*[._-]test.?(c|m)[jt]s", "**/test?(-*).?(c|m)[jt]s", "**/test/**/*.?(c|m)[jt]s"];
const TAKES_VALUE =
  /^(-r|--(import|require|loader|experimental-loader|conditions|env-file|test-(reporter|reporter-destination|concurrency|timeout)))$/;

const nodeTest: Run = async (workspace, stage, folder, units) => {
  const { words, env } = commandOf(workspace, folder, "node --test");
  const start = words.findIndex((word) => word === "node" || word === "tsx");
  const rest = words
    .slice(start + 1)
    .filter(
      (word, i, all) =>
        ![word, all[i - 1]].some((each) => /^--test-reporter(-destination)?$/.test(each ?? "")) &&
        !word.startsWith("--test-reporter"),
    );
  const isFlag = (word: string, i: number): boolean =>
    word.startsWith("-") || TAKES_VALUE.test(rest[i - 1] ?? "");
  const globs = rest
    .filter((word, i) => !isFlag(word, i))
    .flatMap((word) => [posix.normalize(word), posix.join(word, "**/*.?(c|m)[jt]s")]);
  const isTest = picomatch(globs.length ? globs : NODE_TESTS);
  const tests = (units ?? (await workspace.files()))
    .map((path) => posix.relative(folder, path))
    .filter((path) => !path.startsWith("../") && isTest(path) && existsSync(join(stage.root, folder, path)));
  if (!tests.length) return { passed: 0, failed: [] };
  const file = join(stage.scratch, "report.xml");
  const finished = await run(
    words[start] === "tsx" ? installed(stage, folder, "tsx") : process.execPath,
    [
      ...rest.filter(isFlag),
      "--test-reporter=junit",
      `--test-reporter-destination=${file}`,
      ...tests.map((path) => `./${path}`),
    ],
    { cwd: join(stage.root, folder), env: { ...stage.env, ...env, NODE_TEST_CONTEXT: undefined } },
  );
  const nameOf = (parts: (string | undefined)[]): string =>
    parts.filter(Boolean).join(" > ").replaceAll(`${stage.root}/`, "");
  return withExit(
    readJUnit([file], ({ suites, name }) => ({ name: nameOf([suites, name]) })),
    finished,
  );
};

export const RUNNERS: Record<Runner, Run> = {
  vitest: withReport("vitest", ["run", "--reporter=json", "--coverage.enabled=false"], (path) => path),
  jest: withReport("jest", ["--json", "--coverage=false"], (path) => `^${escapeRegExp(path)}$`),
  "node --test": nodeTest,
};
