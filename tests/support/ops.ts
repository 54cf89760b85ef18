import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { findTools } from "../../src/base/processes";
import { runProgram } from "../../src/cli/program";
import { git } from "./git";
import { project } from "./project";

/** A scratch project that is a git repository. */
export function repository(files = {}) {
  const dir = project(files);
  git(dir, "init", "--quiet");
  return dir;
}

/** Runs `ast-lens op ...argv --format json` in this process. The fields of its JSON are in the result. */
export async function op(dir, argv, stdin = "") {
  const result = await runProgram(["op", ...argv, "--format", "json"], dir, async () => Buffer.from(stdin));
  const { output, messages = [], exitCode = 0 } = result;
  return { ...(output ? JSON.parse(output) : {}), stderr: messages.join("\n"), code: exitCode };
}

/** Plans, gates and writes in one call. */
export const execute = (dir, [name, ...argv], stdin = "") => op(dir, [`${name}!`, ...argv, "--now"], stdin);

/** Plans to replace one text in a file. */
export const edit = (dir, path, from, to, ...flags) =>
  op(dir, ["edit", path, "--old", from, "--new", to, ...flags]);

export const errorLines = ({ verdict }) => verdict.errors.map(({ path, line }) => `${path}:${line}`);
export const errorCodes = ({ verdict }) =>
  verdict.errors.map(({ path, line, code }) => `${path}:${line} ${code}`);

export const read = (dir, path) => readFileSync(join(dir, path), "utf8");

/** The text of every file outside .git, by path. */
export function snapshot(dir) {
  const files = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((entry) => relative(dir, join(entry.parentPath, entry.name)));
  return Object.fromEntries(
    paths.filter((path) => !path.startsWith(".git/")).map((path) => [path, read(dir, path)]),
  );
}

const VERSION_FLAGS = {
  kotlinc: "-version",
  go: "version",
  gopls: "version",
  dotnet: "--list-sdks",
  luac: "-v",
  tmux: "-V",
};

/** For `describe.skipIf`: whether one of these programs is missing, which is then named. */
export function lacks(...tools) {
  const works = (tool) =>
    findTools(tool).some((path) => spawnSync(path, [VERSION_FLAGS[tool] ?? "--version"]).status === 0);
  const missing = tools.filter((tool) => !works(tool));
  if (missing.length) console.warn(`Skipped: the tests that need ${missing.join(" and ")}`);
  return missing.length > 0;
}
