// What C and C++ need beyond a command line: who includes a header, and where headers are.
import { basename, dirname, posix, resolve } from "node:path";
import { attempt } from "../../base/errors";
import { append, remembered } from "../../base/maps";
import { relativeWithin } from "../../base/project";
import type { Workspace } from "../../base/workspace";
import { languageOf } from "../../languages/registry";
import type { Run } from "./row";

export const HEADER: RegExp = /\.(h|hh|hpp|hxx|h\+\+|inl|[it]pp|tcc)$/i;
export const INCLUDABLE: RegExp = /\.([ch]|cc|hh|[ch]pp|[ch]xx|[ch]\+\+|inl|[it]pp|tcc|inc|def)$/i;
const INCLUDE = /^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)/gm;
const MAX_HEADER_FOLDERS = 500;

/** The files of `language` to compile: changed ones, and those that include a changed one at any distance. */
export function unitsAffected(
  language: string,
  workspace: Workspace,
  changed: string[],
  readable: string[],
): string[] {
  const includers = new Map<string, string[]>();
  for (const path of readable)
    for (const [, included = ""] of attempt(() => workspace.read(path))?.matchAll(INCLUDE) ?? [])
      append(includers, basename(included), path);
  const isUnit = (path: string): boolean => !HEADER.test(path) && languageOf(path) !== undefined;
  const units = changed.flatMap((start) => {
    const reached = new Set([start]);
    for (const path of reached)
      for (const includer of includers.get(basename(path)) ?? []) reached.add(includer);
    // A header need not compile alone, so it is only tried alone where nothing includes it.
    return [...reached].some(isUnit) ? [...reached].filter(isUnit) : [start];
  });
  return [...new Set(units)].filter(
    (path) => workspace.exists(path) && languageOf(path, () => workspace.read(path))?.name === language,
  );
}

interface CompileCommand {
  directory: string;
  file: string;
  command?: string;
  arguments?: string[];
}

const commandsByWorkspace = new WeakMap<Workspace, Map<string, CompileCommand>>();

/** By absolute path, each file's first. */
function recordedCommands(workspace: Workspace): Map<string, CompileCommand> {
  return remembered(commandsByWorkspace, workspace, () => {
    const text = workspace.read("compile_commands.json") ?? workspace.read("build/compile_commands.json");
    const commands: CompileCommand[] = attempt(() => JSON.parse(text ?? "[]")) ?? [];
    return new Map(commands.reverse().map((each) => [resolve(each.directory, each.file), each]));
  });
}

/** Of the build's own flags, only those that say what the code means. Others can load plugins or write files. */
function recordedFlags({ workspace, files: [file = ""] }: Run): string[] {
  const entry = recordedCommands(workspace).get(workspace.absolute(file));
  const words =
    entry?.arguments ??
    entry?.command
      ?.match(/(?:\\.|"(?:\\.|[^"\\])*"|[^\s"\\])+/g)
      ?.map((word) => word.replace(/\\(.)|"/g, "$1")) ??
    [];
  return words.flatMap((word, index) => {
    const [, flag, joined] = /^(-[DUI]|-isystem|-std=)(.*)/s.exec(word) ?? [];
    const value = joined || words[index + 1];
    if (!flag || !value) return [];
    if (flag !== "-I" && flag !== "-isystem") return flag + value;
    const folder = resolve(entry?.directory ?? "", value);
    const inProject = relativeWithin(workspace.root, folder);
    return inProject ? [`-I./${inProject}`, ...ignoredHeaders(workspace, [inProject])] : `-isystem${folder}`;
  });
}

/** Generated headers are ignored by git, and so not copied. The real tree would also hide a removal. */
function ignoredHeaders(workspace: Workspace, folders: string[]): string[] {
  const isRemoving = workspace.changed.some((path) => !workspace.exists(path));
  return isRemoving ? [] : folders.map((folder) => `-idirafter${workspace.absolute(folder)}`);
}

export function compilerFlags(run: Run): string[] {
  const { workspace, copied, files } = run;
  const folders = [...new Set(copied.filter((path) => HEADER.test(path)).map(posix.dirname))].slice(
    0,
    MAX_HEADER_FOLDERS,
  );
  const includeRoots = new Set(folders.flatMap((folder) => /^.*\/include(?=\/|$)/.exec(folder) ?? []));
  return [
    ...recordedFlags(run),
    ...[".", ...includeRoots].map((folder) => `-I${folder}`),
    // After the system's folders, so that a project's own time.h does not stand in for <time.h>.
    ...["./src", ...folders].map((folder) => `-idirafter${folder}`),
    ...ignoredHeaders(workspace, [".", "build", "include", dirname(files[0] ?? ".")]),
  ];
}
