// What is run. A command is a line for `sh`, and the commands of a case share a folder, in order.
import {
  c,
  type Files,
  go,
  install,
  javascript,
  lintErrors,
  python,
  rust,
  rustErrors,
  tree,
} from "./projects";

export interface Case {
  tool: string;
  /** Whether its commands must end with an error. */
  fails: boolean;
  files: Files;
  /** Runs first, unmeasured. */
  setup?: string;
  commands: string[];
  /** What must survive, where the failures are not our own. */
  evidence?: RegExp;
}

const SIZE = 12;

const both = (tool: string, files: (fails: boolean) => Files, ...commands: string[]): Case[] =>
  [false, true].map((fails) => ({ tool, fails, files: files(fails), commands }));
const failing = (tool: string, files: Files, ...commands: string[]): Case => ({
  tool,
  fails: true,
  files,
  commands,
});
const passing = (tool: string, files: Files, ...commands: string[]): Case => ({
  tool,
  fails: false,
  files,
  commands,
});
const js = (runner: string) => (fails: boolean) => javascript(SIZE, fails, runner);

const HISTORY = `git init -q; git config user.name Ada; git config user.email ada@example.com
for i in $(seq 150); do git commit -q --allow-empty -m "Handle the error of step $i" -m "It failed before."; done`;

export const CASES: Case[] = [
  ...both("vitest", js("vitest run"), "vitest run", "vitest run --reporter=verbose", "npm test"),
  ...both("jest", js("jest --verbose"), "jest", "jest --verbose", "pnpm test"),
  ...both("bun", js("bun test"), "bun test", "bun run test"),
  ...both(
    "pytest",
    (fails) => python(SIZE, fails),
    "python -m pytest tests",
    "python -m pytest -v tests",
    "make test",
  ),
  failing(
    "pytest",
    python(SIZE, true),
    "python -m pytest -v --continue-on-collection-errors",
    "python -m pytest -vs --tb=short tests",
  ),
  ...both(
    "go",
    (fails) => go(SIZE, fails),
    "go test -timeout 1s ./...",
    "go test -v -timeout 1s ./...",
    "make test",
  ),
  ...both("cargo", (fails) => rust(SIZE, fails), "cargo test", "cargo test -- --nocapture", "make test"),
  failing("cargo", rustErrors(20), "cargo build"),
  failing("tsc", lintErrors(60), "tsc", "tsc --pretty"),
  failing("eslint", lintErrors(60), "eslint src", "npm run lint"),
  failing("biome", lintErrors(15), "biome lint src", "biome check src"),
  ...both("make", (fails) => c(100, fails), "make -k"),
  ...both("npm", install, "npm install --no-audit --loglevel http"),
  { ...passing("npm", install(false), "npm ls --all"), setup: "npm install --no-audit" },
  ...both("pnpm", install, "pnpm install"),
  ...both("bun", install, "bun install"),
  {
    ...passing("git", tree(600), "git log", "git status -uall", "git add -v .", "git commit -m Add"),
    setup: HISTORY,
  },
  passing("ls", tree(1500), "ls -R", "ls -lR", "ls -l src/cache"),
  passing("find", tree(1500), "find . -type f", "find src/error"),
  passing("du", tree(1500), "du -a"),
];
