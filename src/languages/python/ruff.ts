// Ruff, from PATH or as WebAssembly, and the project's settings for it.
import { posix } from "node:path";
import type * as Wasm from "@astral-sh/ruff-wasm-nodejs";
import picomatch from "picomatch";
import { Failure, messageOf } from "../../base/errors";
import { tuneForShortRun } from "../../base/optimisers";
import { matchInTime } from "../../base/time-limit";
import type { Workspace } from "../../base/workspace";
import { nearest, oldestMinor, readTable, stringsIn, type Table, tableAt } from "./project/settings-files";

const CONFIG_FILES = [".ruff.toml", "ruff.toml", "pyproject.toml"];
const LAYOUT_SETTINGS = ["line-length", "indent-width", "target-version", "preview"];

export interface Ruff {
  check(text: string): Wasm.Diagnostic[];
  format(text: string): string;
}

export interface RuffConfig {
  /** What its paths are relative to. */
  folder: string;
  table: Table;
}

/** Runs `work` with the WebAssembly build, which knows no file names and reads no files. */
export async function withRuff<T>(settings: Table, work: (ruff: Ruff) => T): Promise<T> {
  // Optimising its 10 MB takes seconds, and running it a fraction of one.
  tuneForShortRun("--no-wasm-tier-up --no-wasm-dynamic-tiering");
  const { Workspace, PositionEncoding } = await import("@astral-sh/ruff-wasm-nodejs");
  let ruff: Wasm.Workspace;
  try {
    ruff = new Workspace(settings, PositionEncoding.Utf16);
  } catch (error) {
    throw badSettings(messageOf(error));
  }
  try {
    return work(ruff);
  } finally {
    ruff.free();
  }
}

export function badSettings(reason: string): Failure {
  // The program first repeats all of the settings.
  const cause = reason
    .replace(/.*Could not parse the supplied argument[^\n]*/s, "")
    .replace(/For more info.*/s, "");
  return new Failure(`ruff failed (${cause.trim().replace(/\s+/g, " ").slice(0, 300)}); check its settings`);
}

function merged(base: Table, own: Table): Table {
  const entries = Object.entries(own).map(([key, value]) => {
    const [inherited, table] = [tableAt(base, key), tableAt(value)];
    return [key, inherited && table && !Array.isArray(value) ? merged(inherited, table) : value];
  });
  return { ...base, ...Object.fromEntries(entries) };
}

function readSettings(workspace: Workspace, path: string, seen: string[] = []): Table | undefined {
  const file = seen.includes(path) ? undefined : readTable(workspace, path);
  const own = path.endsWith("pyproject.toml") ? tableAt(file, "tool", "ruff") : file;
  if (typeof own?.extend !== "string") return own;
  const base = readSettings(workspace, posix.join(posix.dirname(path), own.extend), [...seen, path]);
  return merged(base ?? {}, own);
}

export function ruffConfigFor(workspace: Workspace, path: string): RuffConfig | undefined {
  return nearest(path, (folder) => {
    const table = CONFIG_FILES.map((name) => readSettings(workspace, posix.join(folder, name))).find(Boolean);
    return table && { folder, table };
  });
}

/** The settings that decide how code is laid out. */
export function layoutSettings(workspace: Workspace, path: string, table: Table = {}): Table {
  const minor = oldestMinor(workspace, path);
  const { exclude: _files, ...format } = tableAt(table, "format") ?? {};
  return {
    ...(minor && { "target-version": `py3${Math.max(7, minor)}` }),
    ...Object.fromEntries(Object.entries(table).filter(([key]) => LAYOUT_SETTINGS.includes(key))),
    format,
  };
}

/** Whether one of ruff's patterns names the file or a folder that holds it. */
export function matches({ folder }: RuffConfig, patterns: unknown, path: string): boolean {
  return stringsIn(patterns).some((pattern) => {
    const isNegated = pattern.startsWith("!");
    const glob = posix.join(pattern.replace(/^!/, ""), ".");
    const anywhere = glob.includes("/") ? glob : `**/${glob}`;
    const isMatch = picomatch([anywhere, `${anywhere}/**`], { dot: true, bash: true });
    return matchInTime(() => isMatch(posix.relative(folder, path))) !== isNegated;
  });
}
