// Runs a compiler's program on a temporary copy, and tells which of its errors are certain.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt, type Gap } from "../base/errors";
import { remembered } from "../base/maps";
import { pathText, say } from "../base/message";
import { inParallel } from "../base/parallel";
import { run } from "../base/processes";
import { isUnder } from "../base/project";
import { withScratchFolder } from "../base/scratch";
import type { Workspace } from "../base/workspace";
import type { Checker, Diagnostic } from "./checker";
import type { Compiler } from "./compiler";
import { cited, errorsOf, programOf } from "./run-compiler";

/** Without a BOM, which some of these programs cannot read. */
export function copyFiles(workspace: Workspace, paths: string[], copy: string): void {
  for (const path of paths) {
    const text = attempt(() => workspace.read(path));
    mkdirSync(dirname(join(copy, path)), { recursive: true });
    if (text !== undefined) writeFileSync(join(copy, path), text);
  }
}

/** A compiler, and the program that was found for it. */
type Dialect = Compiler & { program: string };

async function compile(compiler: Dialect, workspace: Workspace, paths: string[]): Promise<Diagnostic[]> {
  const readable = compiler.reads
    ? (await workspace.files()).filter((path) => compiler.reads?.test(path))
    : [];
  const copied = [...new Set([...paths.filter((path) => workspace.exists(path)), ...readable])];
  const targets = compiler.isWholeProgram ? copied : copied.filter((path) => paths.includes(path));
  const [target] = targets;
  if (!target) return [];
  return withScratchFolder("gate", (scratch) => {
    const [copy, output] = [join(scratch, "copy"), join(scratch, "output")];
    mkdirSync(output);
    copyFiles(workspace, copied, copy);
    const dotted = (path: string): string => `./${path}`;
    const args = compiler.args({ files: targets.map(dotted), copied: copied.map(dotted), output });
    return errorsOf({ ...compiler, args, copy, workspace, target });
  });
}

/** Set if the project names a later version of the language than the program has. */
export async function versionGap(
  compiler: Dialect,
  workspace: Workspace,
  paths: string[],
): Promise<Gap | undefined> {
  if (!compiler.version) return undefined;
  const { files, pattern } = compiler.version;
  const { stdout, stderr } = await run(compiler.program, compiler.versionArguments ?? ["--version"], {
    cwd: workspace.root,
  });
  const installed = /\d+\.\d+/.exec(stdout + stderr)?.[0] ?? "";
  for (const file of await workspace.files()) {
    if (!files.test(file) || !paths.some((path) => isUnder(dirname(file), path))) continue;
    const [named, wanted] = pattern.exec(workspace.read(file) ?? "") ?? [];
    if (named && (!wanted || wanted.localeCompare(installed, "en", { numeric: true }) > 0))
      return {
        cause: say`${pathText(file)} asks for a later version of the language than ${compiler.programs[0]} ${installed} knows`,
        remedy: wanted ? `install version ${wanted}` : "pass the project's own build as the check",
      };
  }
  return undefined;
}

/** The error that shows a library to be missing. A file that the change removed is no library. */
function missingLibrary(
  { libraries }: Compiler,
  errors: Diagnostic[],
  workspace: Workspace,
  ownFiles: string[],
): Diagnostic | undefined {
  if (!libraries || (libraries.manifest && !ownFiles.some((path) => libraries.manifest?.test(path))))
    return undefined;
  const removed = workspace.changed.filter((path) => !workspace.exists(path));
  return errors.find(({ message }) => {
    const match = libraries.missing.exec(message);
    return match && !removed.some((path) => `/${path}`.endsWith(`/${match.groups?.file}`));
  });
}

async function judged(
  compiler: Dialect,
  workspace: Workspace,
  paths: string[],
  errors: Diagnostic[],
  earlier: Diagnostic[],
): Promise<Diagnostic[]> {
  const stops = ({ message }: Diagnostic): boolean => compiler.stopsAfter?.test(message) ?? true;
  const ownFiles = await workspace.files();
  const cite = (error: Diagnostic): string => cited(error, workspace, new Set(ownFiles));
  const [name] = compiler.programs;
  const missing = missingLibrary(compiler, errors, workspace, ownFiles);
  const library = missing && {
    cause: `${name} may lack a library or a setting of the build, at ${cite(missing)}`,
    remedy: compiler.libraries?.remedy ?? "",
  };
  const stopped = earlier.find(stops);
  const refused = stopped && {
    cause: `${name} already stops at ${cite(stopped)}, so it cannot judge the change`,
    remedy: `fix that in the same change, or install a ${name} that knows this syntax`,
  };
  const gap = (await versionGap(compiler, workspace, paths)) ?? (refused && (library ?? refused));
  return errors.map((error) => ({
    ...error,
    // A whole program is parsed before any library is read.
    gap: gap ?? (compiler.isWholeProgram && stops(error) ? undefined : library),
    hidesErrors: stops(error) || library !== undefined,
  }));
}

export function checkerOf(compiler: Compiler): Checker {
  const programs = new Map<string, Promise<string>>();
  /** What each group of files had before the change, in the dialect that judged it. */
  const before = new Map<string, Diagnostic[]>();

  async function dialectOf(overrides: Partial<Compiler>, { root }: Workspace): Promise<Dialect> {
    const tool = { ...compiler, ...overrides };
    return { ...tool, program: await remembered(programs, tool.programs[0], () => programOf(tool, root)) };
  }

  async function checkTogether(workspace: Workspace, paths: string[]): Promise<Diagnostic[]> {
    const isChanged = workspace.changed.length > 0;
    const known = before.get(paths.join());
    if (known && !isChanged) return known;
    const [path = ""] = paths;
    if (!compiler.isWholeProgram && !workspace.exists(path)) return [];
    const dialectsIn = (version: Workspace): Partial<Compiler>[] =>
      compiler.dialects?.(version.read(path) ?? "") ?? [{}];
    let result: Diagnostic[] = [];
    for (const [index, overrides] of dialectsIn(workspace).entries()) {
      const dialect = await dialectOf(overrides, workspace);
      const errors = await compile(dialect, workspace, paths);
      if (!errors.length || !isChanged) return errors;
      // The change may be to the line that names the dialect.
      const former = await dialectOf(dialectsIn(workspace.original)[index] ?? overrides, workspace);
      const earlier = await compile(former, workspace.original, paths);
      before.set(paths.join(), earlier);
      result = await judged(dialect, workspace, paths, errors, earlier);
      if (!earlier.length) break;
    }
    return result;
  }

  return {
    level: compiler.level,
    runsCode: compiler.runsCode,
    async check({ workspace }, { changed }) {
      const groups = compiler.isWholeProgram ? [changed] : changed.map((path) => [path]);
      const found = await inParallel(groups, (paths) => checkTogether(workspace, paths));
      // Each file that uses a module repeats the module's errors.
      return [...new Map(found.flat().map((error) => [JSON.stringify(error), error])).values()];
    },
  };
}
