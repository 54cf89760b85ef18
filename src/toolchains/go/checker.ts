// Works out what a change can break, and checks that in each configuration that it has files for.
import { posix } from "node:path";
import type { CheckScope, Context, Diagnostic } from "../toolchain";
import { type Build, buildsOf } from "./builds";
import { Go } from "./command";
import { compile } from "./compile";
import { syntaxErrors } from "./gofmt";
import { type GoFile, Layout, readGoFile } from "./layout";

const { dirname } = posix;

/** The files to compile: those of the changed packages, and of all that import them. */
function affectedFiles(layout: Layout, changed: string[], others: Map<string, GoFile>): GoFile[] {
  const folders = new Set<string>();
  const imported = new Set<string>();
  const programs: GoFile[] = [];
  const include = (file: GoFile): unknown =>
    layout.standsAlone(file) ? programs.push(file) : folders.add(file.folder);
  for (const path of changed) {
    if (!path.endsWith(".go") || /(^|\/)vendor\//.test(path))
      for (const folder of layout.governedBy(path)) imported.add(folder);
    if (!path.endsWith(".go")) continue;
    const file = layout.file(path);
    if (file) include(file);
    const versions = [file, others.get(path)].filter((version) => version !== undefined);
    if (versions.every((version) => layout.standsAlone(version))) continue;
    (path.endsWith("_test.go") ? folders : imported).add(dirname(path));
  }
  layout.dependents(imported).forEach(include);
  const packaged = [...new Set([...folders, ...imported])].flatMap((folder) => layout.filesIn(folder));
  return [...packaged.filter((file) => !layout.standsAlone(file)), ...new Set(programs)];
}

/** Narrows another configuration's build to the packages that differ from the host's, and their importers. */
function narrowed(go: Go, layout: Layout, builds: Build[]): Build[] {
  const { targets } = go;
  return builds.map((build) => {
    if (build.isProgram || build.configuration === targets.host) return build;
    const differing = builds
      .filter((other) => other.configuration === build.configuration)
      .flatMap((other) => other.files.filter((file) => !targets.builds(targets.host, file.constraint)));
    const importers = layout.dependents(differing.filter((file) => !file.isTest).map((file) => file.folder));
    const folders = new Set([...differing, ...importers].map((file) => file.folder));
    return { ...build, files: build.files.filter((file) => folders.has(file.folder)) };
  });
}

/**
 * The other versions of the changed files. A configuration counts if a file had it before or has it after,
 * so that removing `a_windows.go` is checked, and old errors are sought wherever new ones were.
 */
async function otherVersions(
  { workspace, session }: Context,
  { changed, only }: CheckScope,
): Promise<GoFile[]> {
  const last = await session.resource("go: last checked", async () => ({ workspace, close() {} }));
  const other = only ? last.workspace : workspace.original;
  if (!only) last.workspace = workspace;
  return changed.flatMap((path) => {
    const text = /(^|\/)[^_./][^/]*\.go$/.test(path) ? other.read(path) : undefined;
    return text === undefined || text === workspace.read(path) ? [] : readGoFile(path, text);
  });
}

export async function check(context: Context, scope: CheckScope): Promise<Diagnostic[]> {
  const { workspace, session } = context;
  const { changed, only } = scope;
  const [go, layout] = await Promise.all([Go.of(session), Layout.of(workspace)]);
  const others = new Set(await otherVersions(context, scope));
  const planned = buildsOf(layout, go.targets, [
    ...affectedFiles(layout, changed, new Map([...others].map((file) => [file.path, file]))),
    ...others,
  ]);
  const needed = only?.every((path) => path.endsWith(".go")) ? new Set(only.map(dirname)) : undefined;
  const builds = narrowed(go, layout, planned)
    .map((build) => ({
      ...build,
      files: build.files.filter((file) => !others.has(file) && (needed?.has(file.folder) ?? true)),
    }))
    .filter((build) => build.files.length);
  // A manifest is read even where it has no packages.
  for (const path of changed.filter((each) => /(^|\/)go\.mod$/.test(each) && workspace.exists(each))) {
    const module = layout.modules.holding(dirname(path));
    if (!builds.some((build) => build.module === module))
      builds.push({ module, configuration: go.targets.host, files: [], isProgram: false });
  }

  const errors = new Map<string, Diagnostic>();
  const reported = new Set<string>();
  for (const build of builds) {
    const label = go.targets.label(build.configuration);
    const found = await compile(go, layout, build);
    const keyOf = ({ path, line, code }: Diagnostic): string => `${line} ${code} ${path}`;
    // An old error on one platform must not excuse a new one on another, so old ones are listed for each.
    for (const error of found.filter(
      (each) => only || !label || !reported.has(`${keyOf(each)} ${each.column}`),
    )) {
      const labelled = label ? { ...error, code: `${error.code} (${label})` } : error;
      errors.set(`${keyOf(labelled)} ${error.column}`, labelled);
    }
    for (const error of found) reported.add(`${keyOf(error)} ${error.column}`);
  }
  const built = new Set(
    planned.flatMap(({ files }) => files.filter((file) => !others.has(file))).map((file) => file.path),
  );
  const unbuilt = changed.filter(
    (path) => path.endsWith(".go") && workspace.exists(path) && !built.has(path),
  );
  return [...errors.values(), ...(await syntaxErrors(go, workspace, unbuilt))];
}
