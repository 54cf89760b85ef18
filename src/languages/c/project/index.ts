// What a C or C++ project holds, and which of its files a change can reach.
import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { attempt } from "../../../base/errors";
import { mainWorktreeOf } from "../../../base/git";
import { append } from "../../../base/maps";
import type { Workspace } from "../../../base/workspace";
import type { Diagnostic } from "../../../checking/checker";
import { BUILD_SCRIPTS, C_SOURCES, HEADER } from "../tools";
import { configure } from "./configure";
import { type Database, readDatabase } from "./database";

const FRAGMENT = /\.(inc|def)$|(^|\/)include\/([^.]+)$/i;
const INLINED = /\.(inl|[it]pp|tcc)$/i;
const BUILD_FILE =
  /(^|\/)(CMakeLists\.txt|(GNU)?[Mm]akefile(\.\w+)?|Kbuild|meson\.build|configure(\.ac)?|BUILD(\.bazel|\.gn)?|SCons\w+|wscript|build\.(rs|zig|ninja)|setup\.py|extconf\.rb|Makevars|Package\.swift|platformio\.ini|(xmake|premake\d)\.lua|Android\.bp)$|\.(cmake|mk|gypi?|pro|vcxproj|pbxproj)$/;
/** The group is empty where a macro names the file. */
const INCLUDE = /^[ \t]*#[ \t]*(?:include(?:_next)?|import)\b[ \t]*(?:["<]([^">\n]+))?/gm;

export interface Project {
  workspace: Workspace;
  ownFiles: Set<string>;
  /** All that can be included or compiled, also what is generated or lies in a submodule. */
  sources: string[];
  /** The headers behind a symlink. */
  linked: string[];
  buildFiles: string[];
  database?: Database;
  /** The build files differ from those that the database was made from. */
  isDatabaseStale: boolean;
  /** What CMake or Meson says of the build files. Unset if neither was run. */
  buildErrors?: Diagnostic[];
  /** Go checks the C files of its packages, with cgo's flags. */
  belongsToGo(path: string): boolean;
}

/** With `configures`, the build is run where the user has no database, or where its scripts are among these paths. */
export async function projectOf(workspace: Workspace, configures?: string[]): Promise<Project> {
  const own = await workspace.files();
  const { ignored, submodules, linked } = await workspace.buildFiles();
  const buildFiles = own.filter((path) => BUILD_FILE.test(path));
  const local = readDatabase(workspace, workspace.root);
  const owner = (local ? undefined : await mainWorktreeOf(workspace.root)) ?? workspace.root;
  const recorded = local ?? (owner === workspace.root ? undefined : readDatabase(workspace, owner));
  const isNeeded = configures && (!recorded || configures.some((path) => BUILD_SCRIPTS.test(path)));
  const configured = isNeeded ? await configure(workspace) : undefined;
  // The user's own has the options that they chose.
  const made =
    recorded || !configured?.entries
      ? undefined
      : readDatabase(workspace, workspace.root, configured.entries);
  const goFolders = new Set(own.filter((path) => path.endsWith(".go")).map(dirname));
  return {
    workspace,
    ownFiles: new Set(own),
    sources: [...own, ...submodules, ...ignored].filter(
      (path) => C_SOURCES.test(path) || FRAGMENT.test(path),
    ),
    linked: linked.filter((path) => HEADER.test(path)),
    buildFiles,
    database: recorded ?? made,
    buildErrors: configured?.errors,
    isDatabaseStale:
      !made &&
      buildFiles.some(
        (path) => !attempt(() => workspace.state(path)?.bytes.equals(readFileSync(join(owner, path)))),
      ),
    belongsToGo: (path) => goFolders.has(dirname(path)),
  };
}

/**
 * For each changed file, the translation units that may include it at any distance, itself among them. This goes
 * by file names alone, and the preprocessor drops those that do not.
 */
export function unitsReaching(project: Project, changed: string[]): Map<string, string[]> {
  const { workspace, sources, linked, database, ownFiles } = project;
  const includers = new Map<string, string[]>();
  for (const path of [...sources, ...linked]) {
    for (const [, included = ""] of attempt(() => workspace.read(path))?.matchAll(INCLUDE) ?? [])
      append(includers, basename(included), path);
    for (const flag of database?.get(path)?.().flags ?? [])
      if (/^-(include|imacros)/.test(flag)) append(includers, basename(flag), path);
  }
  const isUnit = (path: string): boolean =>
    C_SOURCES.test(path) &&
    !HEADER.test(path) &&
    workspace.exists(path) &&
    !project.belongsToGo(path) &&
    (ownFiles.has(path) || changed.includes(path) || database?.has(path) === true);
  return new Map(
    changed.map((start) => {
      const reached = new Set([start, ...((HEADER.test(start) && includers.get("")) || [])]);
      for (const path of reached)
        for (const includer of includers.get(basename(path)) ?? []) reached.add(includer);
      return [start, [...reached].filter(isUnit)];
    }),
  );
}

/** For each file that is no whole header, such as `a.inl`: a unit that includes it, and what that includes first. */
export function fragmentsIn(
  { workspace, sources }: Project,
  units: string[],
): Map<string, { unit: string; before: string[] }> {
  const fragments = new Map(
    sources.filter((path) => INLINED.test(path)).map((path) => [basename(path), path]),
  );
  const found = new Map<string, { unit: string; before: string[] }>();
  for (const unit of fragments.size ? units : []) {
    const included = Array.from(workspace.read(unit)?.matchAll(INCLUDE) ?? [], ([, name = ""]) => name);
    for (const [at, name] of included.entries()) {
      const fragment = fragments.get(basename(name));
      if (fragment) found.set(fragment, { unit, before: included.slice(0, at).filter(Boolean) });
    }
  }
  return found;
}

const PLATFORMS: Record<string, RegExp> = {
  linux: /^linux$/,
  darwin: /^(darwin|apple|mac|macos|macosx|osx|kqueue|bsd)$/,
  other:
    /^(win|win32|win64|windows|msvc|mingw|cygwin|aix|ibmi|os390|zos|sunos|solaris|haiku|hurd|qnx|\w+bsd|android|ios)$/,
};

/** Without a database, only its name tells that a file is for another system. */
export function namesAnotherPlatform(path: string): boolean {
  const words = path.toLowerCase().split(/[^a-z\d]+/);
  return Object.entries(PLATFORMS).some(
    ([platform, names]) => platform !== process.platform && words.some((word) => names.test(word)),
  );
}
