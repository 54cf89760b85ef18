// Reads `compile_commands.json`.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { attempt } from "../../../base/errors";
import { relativeWithin, resolveLinks } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";

export const NAME = "compile_commands.json";
const COMPILER = /(^|-)(cc|c\+\+|gcc|g\+\+|clang|clang\+\+)(-[\d.]+)?$/;
const WITH_VALUE = /^(-[DUx]|-std=)(.*)/s;
const WITH_PATH = /^(-I|-isystem|-iquote|-idirafter|-include(?!-)|-imacros|-isysroot|--sysroot=)(.*)/s;
/** Only flags that say what the code means, or what counts as an error. Others can load plugins or write files. */
const DIALECT =
  /^(-W(?!fatal-errors)[\w+=-]*|-w|-O\w*|-m(?!llvm)[\w=.+-]+|-pthread|-ansi|-pedantic(-errors)?|-nostdinc(\+\+)?|-stdlib=[\w+]+|--target=[\w.-]+|-f(no-)?(exceptions|rtti|openmp|permissive|ms-extensions|(un)?signed-char|short-\w+|pi[ce]|PI[CE]|coroutines|concepts|char8_t|blocks|freestanding|builtin|gnu89-inline|operator-names|access-control|sized-deallocation))$/;

export interface Entry {
  directory: string;
  file: string;
  command?: string;
  arguments?: string[];
}

export interface Command {
  /** The compiler's name, without its folder. */
  compiler?: string;
  /** Defines, include folders and the standard. Paths in the project are relative to its root. */
  flags: string[];
  /** Flags that only that compiler may know. */
  dialect: string[];
}

/** By root-relative path, the first command for each file. */
export type Database = Map<string, () => Command>;

const entriesIn = (folder: string): string[] => attempt(() => readdirSync(folder).sort()) ?? [];

function findEntries(root: string): Entry[] | undefined {
  const below = (folder: string): string[] => entriesIn(join(root, folder)).map((name) => join(folder, name));
  for (const folder of [
    ".",
    "build",
    ...below("."),
    ...below("build"),
    ...below("out"),
    ...below("out/build"),
  ]) {
    const entries = attempt(() => JSON.parse(readFileSync(join(root, folder, NAME), "utf8")));
    const valid = Array.isArray(entries)
      ? entries.filter((entry) => typeof entry?.directory === "string" && typeof entry.file === "string")
      : [];
    if (valid.length) return valid;
  }
  return undefined;
}

export function wordsOf({ arguments: words, command = "" }: Partial<Entry>): string[] {
  const unquoted = (word: string): string =>
    word.replace(/\\(.)|'([^']*)'|"((?:\\.|[^"\\])*)"/g, (_, escaped, single, double) =>
      double === undefined ? (escaped ?? single) : double.replace(/\\(["\\$`])/g, "$1"),
    );
  return words ?? command.match(/(?:\\.|"(?:\\.|[^"\\])*"|'[^']*'|[^\s"'\\])+/g)?.map(unquoted) ?? [];
}

/** `owner` is the worktree that the database was made in. */
function commandOf(entry: Entry, owner: string, workspace: Workspace): Command {
  const words = wordsOf(entry);
  const mapped = (value: string): string => {
    const absolute = resolveLinks(resolve(owner, entry.directory, value));
    const inside = relativeWithin(owner, absolute);
    // A fresh worktree lacks the build folder and the submodules, so those are read in the main one.
    const isHere =
      inside &&
      (owner === workspace.root || workspace.exists(inside) || entriesIn(workspace.absolute(inside)).length);
    return isHere ? `./${inside}` : absolute;
  };
  const flags = words.flatMap((word, index) => {
    const [, flag, joined] = WITH_PATH.exec(word) ?? WITH_VALUE.exec(word) ?? [];
    const value = joined || words[index + 1];
    if (!flag || !value || words[index - 1] === "-Xclang") return [];
    return flag + (WITH_PATH.test(word) ? mapped(value) : value);
  });
  return {
    compiler: words
      .slice(0, 2)
      .map((word) => basename(word))
      .find((name) => COMPILER.test(name)),
    flags,
    dialect: words.filter((word) => DIALECT.test(word)),
  };
}

/** The database in `owner`, which is the project's root or its main worktree. */
export function readDatabase(
  workspace: Workspace,
  owner: string,
  entries: Entry[] | undefined = findEntries(owner),
): Database | undefined {
  const database: Database = new Map();
  for (const entry of entries?.toReversed() ?? []) {
    const path = relativeWithin(owner, resolveLinks(resolve(owner, entry.directory, entry.file)));
    if (path) database.set(path, () => commandOf(entry, owner, workspace));
  }
  return database.size ? database : undefined;
}
