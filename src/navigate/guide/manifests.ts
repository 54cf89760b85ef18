// The build and test commands, and the entry points, that a project's manifests declare.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { Failure, messageOf } from "../../base/errors";
import { decode, readUserFile } from "../../base/files";
import { parseJson, stringsIn } from "../../base/json";

export interface Declared {
  commands: string[];
  entryPoints: string[];
}

type Reader = (text: string, has: (name: string) => boolean) => Partial<Declared>;

/** The pattern also keeps out any name that a shell would take for more than a word. */
const TASK = /^(build|compile|test|tests|lint|check|typecheck|format|fmt|dev|start)([:_-][\w:-]+)?$/;
const MAX_TASKS = 12;
const NODE_RUNNERS = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun" };
const PYTHON_RUNNERS = { "uv.lock": "uv run ", "poetry.lock": "poetry run ", "pdm.lock": "pdm run " };

const isTable = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null;
const at = (value: unknown, ...keys: string[]): unknown =>
  keys.reduce((inner, key) => (isTable(inner) ? inner[key] : undefined), value);
const byLockFile = (runners: Record<string, string>, has: (name: string) => boolean): string | undefined =>
  Object.entries(runners).find(([lock]) => has(lock))?.[1];

/** Plain tasks come before their variants, such as `test:watch`. */
function tasks(names: string[]): string[] {
  const isVariant = (name: string): number => Number(/[:_-]/.test(name));
  const sorted = [...new Set(names.filter((name) => TASK.test(name)))].sort();
  return sorted.sort((a, b) => isVariant(a) - isVariant(b)).slice(0, MAX_TASKS);
}

const packageJson: Reader = (text, has) => {
  const manifest = parseJson(text, "package.json");
  const declared = /^(pnpm|yarn|bun|npm)@/.exec(String(at(manifest, "packageManager")))?.[1];
  const runner = declared ?? byLockFile(NODE_RUNNERS, has) ?? "npm";
  const exported = at(manifest, "exports", ".") ?? at(manifest, "exports");
  return {
    commands: tasks(Object.keys(at(manifest, "scripts") ?? {})).map((name) =>
      name === "test" && runner !== "bun" ? `${runner} test` : `${runner} run ${name}`,
    ),
    entryPoints: [
      ...stringsIn(at(manifest, "bin")),
      ...stringsIn(at(manifest, "main") ?? exported).slice(0, 1),
    ],
  };
};

const pyproject: Reader = (text, has) => {
  let manifest: unknown;
  try {
    manifest = parseToml(text);
  } catch (error) {
    throw new Failure(`pyproject.toml: not valid TOML (${messageOf(error).split("\n")[0]})`);
  }
  const runner = byLockFile(PYTHON_RUNNERS, has) ?? "";
  const checks = ["pytest", "ruff check", "mypy .", "tox"].filter((command) => {
    const [tool] = command.split(" ");
    return new RegExp(`(\\[tool\\.|["']|^)${tool}\\b`, "m").test(text) || has(`${tool}.ini`);
  });
  const build = runner ? runner.replace("run ", "build") : "python -m build";
  return {
    commands: [...(at(manifest, "build-system") ? [build] : []), ...checks.map((check) => runner + check)],
    entryPoints: stringsIn([at(manifest, "project", "scripts"), at(manifest, "tool", "poetry", "scripts")]),
  };
};

const makefile: Reader = (text) => {
  const targets = [...text.matchAll(/^(\w[\w -]*):(?!:?=)/gm)].flatMap(([, names = ""]) => names.split(" "));
  return { commands: tasks(targets).map((target) => `make ${target}`) };
};

function wrapped(wrapper: string, program: string, goals: string[]): Reader {
  return (_, has) => ({
    commands: goals.map((goal) => `${has(wrapper) ? `./${wrapper}` : program} ${goal}`),
  });
}
const gradle = wrapped("gradlew", "gradle", ["build", "test"]);

const READERS: Record<string, Reader> = {
  Makefile: makefile,
  GNUmakefile: makefile,
  "package.json": packageJson,
  "pyproject.toml": pyproject,
  "go.mod": () => ({ commands: ["go build ./...", "go test ./...", "go vet ./..."] }),
  "Cargo.toml": (text) => ({
    commands: ["build", "test"].map(
      (goal) => `cargo ${goal}${/^\[workspace\]/m.test(text) ? " --workspace" : ""}`,
    ),
  }),
  "pom.xml": wrapped("mvnw", "mvn", ["package", "test"]),
  "build.gradle": gradle,
  "build.gradle.kts": gradle,
  "settings.gradle": gradle,
  "settings.gradle.kts": gradle,
};

export const isManifest = (name: string): boolean => Object.hasOwn(READERS, name);

export function declaredIn(folder: string): Declared {
  const has = (name: string): boolean => existsSync(join(folder, name));
  const found = Object.entries(READERS)
    .filter(([name]) => has(name))
    .map(([name, read]) => read(decode(readUserFile(join(folder, name))), has));
  return {
    commands: [...new Set(found.flatMap(({ commands = [] }) => commands))],
    entryPoints: found.flatMap(({ entryPoints = [] }) => entryPoints),
  };
}
