// The files that Go packages take in beside their Go code: what they embed, and C and assembly.
import { readdirSync } from "node:fs";
import { posix } from "node:path";
import { attempt } from "../../../base/errors";
import { append } from "../../../base/maps";
import { foldersAbove } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";
import { constraintOf } from "../project/constraints";
import { type GoFile, Layout } from "../project/layout";

const { basename, dirname, join, relative } = posix;

/** What the C compiler or the assembler is run on. */
export const NATIVE_UNIT = /\.(c|cc|cpp|cxx|m|s|S|sx|f|F|for|f90)$/;
const INCLUDABLE = /\.(c|cc|cpp|cxx|m|s|S|sx|f|F|for|f90|h|hh|hpp|hxx|inc|inl|def)$/;
const INCLUDE = /#\s*(?:include|import)\s*["<](?:\.\.?\/)*([^">\n]+)[">]/g;

function pathsIn(workspace: Workspace, folder: string): string[] {
  const onDisk = (attempt(() => readdirSync(workspace.absolute(folder))) ?? []).map((name) =>
    join(folder, name),
  );
  const pending = workspace.changed.filter((path) => dirname(path) === folder);
  return [...new Set([...onDisk, ...pending])].filter((path) => workspace.exists(path));
}

const isBesideGo = (workspace: Workspace, path: string): boolean =>
  [workspace, workspace.original].some((each) =>
    pathsIn(each, dirname(path)).some((other) => other.endsWith(".go")),
  );

/** The Go files with a `//go:embed` that may match one of `paths`. Only a file's coming or going can break one. */
export function embedders(workspace: Workspace, other: Workspace, paths: string[]): Map<string, string[]> {
  const found = new Map<string, string[]>();
  const below = new Map<string, string[]>();
  for (const path of paths)
    if (workspace.exists(path) !== other.exists(path))
      for (const folder of foldersAbove(path)) append(below, folder, path);
  for (const [folder, candidates] of below)
    for (const file of pathsIn(workspace, folder).filter((path) => path.endsWith(".go"))) {
      const patterns = [...(workspace.read(file) as string).matchAll(/^\s*\/\/go:embed\s(.*)/gm)]
        .flatMap(([, line]) => line?.match(/"[^"]*"|`[^`]*`|\S+/g) ?? [])
        .map((pattern) => pattern.replace(/^["`]?(all:)?|[*?[\\].*|["`]$/g, ""));
      for (const path of candidates) {
        // A go.mod takes its whole folder out of the module.
        const gone = basename(path) === "go.mod" ? `${relative(folder, dirname(path))}/` : undefined;
        if (
          patterns.some(
            (start) => relative(folder, path).startsWith(start) || (gone && start.startsWith(gone)),
          )
        )
          append(found, file, path);
      }
    }
  return found;
}

export const usesCgo = ({ imports }: GoFile): boolean => imports.some(({ path }) => path === "C");

/** A C or assembly file has build constraints too, and is planned for as a Go file is. */
export function nativeFile(path: string, text: string): GoFile {
  const header = /^(?:\s|\/\/.*|\/\*[\s\S]*?\*\/)*/.exec(text)?.[0] ?? "";
  const constraint = constraintOf(path, header, !path.endsWith(".s"));
  return { path, folder: dirname(path), packageName: "", isTest: false, imports: [], constraint };
}

/** For each of `paths` that has any, the cgo, C and assembly files that include it at any distance. */
export async function includers(layout: Layout, paths: string[]): Promise<Map<string, GoFile[]>> {
  const { workspace } = layout;
  const found = new Map<string, GoFile[]>();
  const wanted = new Set(paths.filter((path) => INCLUDABLE.test(path)));
  if (!wanted.size) return found;
  const byName = new Map<string, string[]>();
  const { ignored, submodules } = await workspace.buildFiles();
  for (const path of new Set([...wanted, ...(await workspace.files()), ...ignored, ...submodules]))
    if (INCLUDABLE.test(path)) append(byName, basename(path), path);
  const included = (from: string): string[] =>
    [...(workspace.read(from) ?? "").matchAll(INCLUDE)].flatMap(([, name = ""]) => {
      const fitting = byName.get(basename(name))?.filter((path) => `/${path}`.endsWith(`/${name}`)) ?? [];
      return fitting.includes(join(dirname(from), name)) ? join(dirname(from), name) : fitting;
    });
  for (const folder of layout.folders) {
    const natives = pathsIn(workspace, folder).filter((path) => NATIVE_UNIT.test(path));
    const units = [
      ...layout.filesIn(folder).filter(usesCgo),
      ...natives.map((path) => nativeFile(path, workspace.read(path) as string)),
    ];
    for (const unit of units) {
      const reached = new Set(included(unit.path));
      for (const path of reached) {
        if (wanted.has(path)) append(found, path, unit);
        for (const next of included(path)) reached.add(next);
      }
    }
  }
  return found;
}

/** The C and assembly files in a Go folder are Go's to check, whether or not a build compiles them. */
export const isOwnNative = (workspace: Workspace, path: string): boolean =>
  INCLUDABLE.test(path) && isBesideGo(workspace, path);

export async function assets(workspace: Workspace, paths: string[]): Promise<string[]> {
  const embedded = [...embedders(workspace, workspace.original, paths).values()].flat();
  const own = paths.filter((path) => isOwnNative(workspace, path));
  const elsewhere = paths.filter((path) => INCLUDABLE.test(path) && !own.includes(path));
  const included = elsewhere.length ? await includers(await Layout.of(workspace), elsewhere) : [];
  return [...embedded, ...own, ...new Map(included).keys()];
}
