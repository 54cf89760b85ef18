// A package's own full build, on the files as they are on disk. Nothing here shares code with src/.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../lib/paths";
import { type Command, tryRun } from "../lib/process";
import type { Scratch } from "../lib/scratch";
import { JUDGED, type OpLanguage } from "./catalogue";
import { Checkout } from "./checkout";

const TIMEOUT_MS = 300_000;
/** A change can make a test loop for ever. */
const TESTS_TIMEOUT_MS = 20_000;

interface Step {
  argv: Command["argv"];
  env?: NodeJS.ProcessEnv;
  timeout?: number;
}

/** Python and plain JS have no build, so a script stands in. Given BENCH_UNRUN, it writes its coverage there. */
function scripted(program: Command["argv"], script: string): (checkout: Checkout) => Step[] {
  return (checkout) => {
    const tests = checkout.sources.filter((path) => checkout.isTest(path));
    const modules = checkout.sources.filter((path) => !checkout.isTest(path));
    const files = JSON.stringify({ all: checkout.paths, modules, tests });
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

/** What the build says is wrong, or undefined if it passes. */
export function buildErrors(checkout: Checkout, extraEnv: NodeJS.ProcessEnv = {}): string[] | undefined {
  for (const { argv, env, timeout = TIMEOUT_MS } of BUILDS[checkout.source.language](checkout)) {
    const command = { argv, cwd: checkout.dir, env: { ...checkout.env, ...env, ...extraEnv } };
    const { status, stdout, stderr } = tryRun(command, timeout);
    if (status === 0) continue;
    const lines = `${stderr}\n${stdout}`
      .split("\n")
      .filter((line) => line.trim() && !/\bwarning: /.test(line));
    return status === null ? ["did not finish", ...lines] : lines;
  }
  return undefined;
}

export interface Project {
  checkout: Checkout;
  /** The lines of each unchanged file that the judge never runs. A compiler leaves none. */
  unrun: Record<string, number[]>;
}

/** Copies of a language's packages, each shown to pass its judge. */
export function openProjects(language: OpLanguage, scratch: Scratch): Project[] {
  return JUDGED.filter((source) => source.language === language).map((source) => {
    const checkout = new Checkout(source, scratch);
    const report = join(checkout.buildDir, "unrun.json");
    const isScripted = language === "Python" || language === "JavaScript";
    const errors = buildErrors(checkout, { BENCH_UNRUN: report });
    if (errors) throw new Error(`${source.name} fails its judge unchanged:\n${errors.join("\n")}`);
    if (checkout.changed().size > 0) throw new Error(`the judge of ${source.name} writes into its copy`);
    return { checkout, unrun: isScripted ? JSON.parse(readFileSync(report, "utf8")) : {} };
  });
}
