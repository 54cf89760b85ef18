// A package's own full build, on the files as they are on disk. Nothing here shares code with src/.
import { join } from "node:path";
import { ROOT } from "../lib/paths";
import { type Command, tryRun } from "../lib/process";
import type { OpLanguage } from "./catalogue";
import type { Checkout } from "./checkout";

const TIMEOUT_MS = 300_000;
/** A change can make a test loop for ever. */
const TESTS_TIMEOUT_MS = 20_000;

interface Step {
  argv: Command["argv"];
  env?: NodeJS.ProcessEnv;
  timeout?: number;
}

/** Python and plain JS have no build, so a script stands in. */
function scripted(program: Command["argv"], script: string): (checkout: Checkout) => Step[] {
  return (checkout) => {
    const all = checkout.currentPaths();
    const sources = all.filter((path) => checkout.source.sources.test(path));
    const tests = sources.filter((path) => checkout.isTest(path));
    const modules = sources.filter((path) => !checkout.isTest(path));
    const files = JSON.stringify({ all, modules, tests });
    const env = { PYTHONDONTWRITEBYTECODE: "1", PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1", PYTHONHASHSEED: "0" };
    return [{ argv: [...program, join(__dirname, script), files], env, timeout: TESTS_TIMEOUT_MS }];
  };
}

const BUILDS: Record<OpLanguage, (checkout: Checkout) => Step[]> = {
  TypeScript: () => [{ argv: [process.execPath, join(ROOT, "node_modules/typescript/bin/tsc"), "-p", "."] }],
  JavaScript: scripted([process.execPath, "--test-reporter=tap"], "run-javascript.js"),
  Python: scripted(["python3"], "run_python.py"),
  Go: ({ buildDir }) => [
    { argv: ["go", "build", "./..."], env: { GOOS: "linux" } },
    {
      argv: ["go", "test", "-c", "-vet=off", "-ldflags=-s -w", "-o", `${buildDir}/`, "./..."],
      env: { GOOS: "linux" },
    },
    // Between them, these two targets compile every file of the Go packages.
    { argv: ["go", "build", "./..."], env: { GOOS: "js", GOARCH: "wasm" } },
  ],
  Rust: ({ buildDir }) => [
    {
      argv: [
        "cargo",
        "check",
        "-q",
        "--offline",
        "--all-targets",
        "--message-format=short",
        "--target-dir",
        buildDir,
      ],
    },
  ],
};

/** For Python and plain JS, the build has run them. A TypeScript package without tests is only loaded. */
const TESTS: Partial<Record<OpLanguage, (checkout: Checkout) => Step[]>> = {
  TypeScript: ({ source, buildDir, sources }) => {
    const entry = sources.find((path) => /^src\/(index|immer)\.ts$/.test(path)) ?? "";
    const tool = (path: string): string => join(ROOT, "node_modules", path);
    return source.usesVitest
      ? [
          {
            argv: [process.execPath, tool("vitest/vitest.mjs"), "run", "--reporter=dot"],
            env: { BENCH_BUILD_DIR: buildDir },
          },
        ]
      : [{ argv: [process.execPath, tool("tsx/dist/cli.mjs"), entry] }];
  },
  Go: () => [{ argv: ["go", "test", "-vet=off", "-timeout=60s", "./..."] }],
  Rust: ({ buildDir }) => [
    { argv: ["cargo", "test", "-q", "--offline", "--lib", "--tests", "--target-dir", buildDir] },
  ],
};

/** What the build says is wrong, or undefined if it passes. */
export function buildErrors(checkout: Checkout): string[] | undefined {
  return errorsOf(checkout, BUILDS[checkout.source.language](checkout));
}

export function buildOrTestErrors(checkout: Checkout): string[] | undefined {
  return buildErrors(checkout) ?? errorsOf(checkout, TESTS[checkout.source.language]?.(checkout) ?? []);
}

function errorsOf(checkout: Checkout, steps: Step[]): string[] | undefined {
  for (const { argv, env, timeout = TIMEOUT_MS } of steps) {
    const command = { argv, cwd: checkout.dir, env: { ...checkout.env, ...env } };
    const { status, stdout, stderr } = tryRun(command, timeout);
    if (status === 0) continue;
    const lines = `${stderr}\n${stdout}`
      .split("\n")
      .filter((line) => line.trim() && !/\bwarning: /.test(line));
    return status === null ? ["did not finish", ...lines] : lines;
  }
  return undefined;
}
