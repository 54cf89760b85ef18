// Reading the files that configure Python's tools.

import { posix } from "node:path";
import { parse as parseJson } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { attempt } from "../../../base/errors";
import type { Lines } from "../../../base/lines";
import { remembered } from "../../../base/maps";
import { linesOf } from "../../../base/places";
import { foldersAbove } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";

export type Table = Record<string, unknown>;

const tables = new WeakMap<Lines, Table | undefined>();

export function valueAt(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((inner, key) => (inner as Table | undefined)?.[key], value);
}

export function tableAt(value: unknown, ...keys: string[]): Table | undefined {
  const found = valueAt(value, ...keys);
  return found && typeof found === "object" ? (found as Table) : undefined;
}

export function stringsIn(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === "string");
}

/** Undefined for a file that is missing or broken. The gate of its own format reports a broken one. */
export function readTable(workspace: Workspace, path: string): Table | undefined {
  if (!workspace.exists(path)) return undefined;
  // Each folder of a project asks for the same few files.
  const lines = linesOf(workspace, path);
  return remembered(tables, lines, () =>
    tableAt(attempt(() => (path.endsWith(".toml") ? parseToml(lines.text) : parseJson(lines.text)))),
  );
}

export function pyprojectIn(workspace: Workspace, folder: string): Table | undefined {
  return readTable(workspace, posix.join(folder, "pyproject.toml"));
}

/** The first answer of `find` for the folders that hold `path`. */
export function nearest<T>(path: string, find: (folder: string) => T | undefined): T | undefined {
  for (const folder of foldersAbove(path)) {
    const found = find(folder);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** The N of the oldest Python 3.N that the project supports. */
export function oldestMinor(workspace: Workspace, path: string): number | undefined {
  const range = nearest(path, (folder) =>
    valueAt(pyprojectIn(workspace, folder), "project", "requires-python"),
  );
  return Number(/[>~=]=?\s*3\.(\d+)/.exec(String(range))?.[1]) || undefined;
}

/** The sections of an INI file, of which there are none if it is missing. */
export function readIni(workspace: Workspace, path: string): Record<string, Table | undefined> {
  const text = workspace.exists(path) ? (workspace.read(path) as string).replace(/^\s*[#;].*|\r/gm, "") : "";
  const sections = Array.from(text.matchAll(/^\[(.+)\].*((?:\n(?!\[).*)*)/gm), ([, title, body = ""]) => {
    const entries = body.matchAll(/^([\w-]+)[ \t]*[=:](.*(?:\n+[ \t].*)*)/gm);
    return [title, Object.fromEntries(Array.from(entries, ([, key, value = ""]) => [key, value.trim()]))];
  });
  return Object.fromEntries(sections);
}

/** A setting that is a list, or a string of items with commas or spaces between them. */
export function listIn(value: unknown): string[] {
  return typeof value === "string" ? value.split(/[,\s]+/).filter(Boolean) : stringsIn(value);
}
