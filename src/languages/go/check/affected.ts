// Works out what a change can break, and the builds that would show it.
import { posix } from "node:path";
import type { Workspace } from "../../../base/workspace";
import { type Build, buildsOf } from "../project/builds";
import type { Go } from "../project/command";
import { type GoFile, isVendored, type Layout, readGoFile } from "../project/layout";
import { embedders, includers, NATIVE_UNIT, nativeFile } from "./assets";
import { isManifest } from "./listing";

const { dirname } = posix;

export interface Affected {
  /** The Go files to compile, and the C and assembly files that the change reaches. */
  files: GoFile[];
  /** The changed files as the other side of the comparison has them. */
  others: Map<string, GoFile>;
  /** For each changed file that is included, the files that include it. */
  includers: Map<string, GoFile[]>;
  /** The Go files that may embed a file which comes or goes. */
  embedders: string[];
}

function fileIn(workspace: Workspace, path: string): GoFile | undefined {
  const text =
    /(^|\/)[^_./][^/]*$/.test(path) && (path.endsWith(".go") || NATIVE_UNIT.test(path))
      ? workspace.read(path)
      : undefined;
  return text === undefined ? undefined : (path.endsWith(".go") ? readGoFile : nativeFile)(path, text);
}

/** The files of the changed packages, and of all that import them. `assets` may be more than `changed`. */
export async function affectedBy(
  layout: Layout,
  other: Workspace,
  changed: string[],
  assets: string[],
  isPrivate: boolean,
): Promise<Affected> {
  const { workspace } = layout;
  // A configuration counts if a file had it before or has it after, so that removing `a_windows.go` is checked.
  const others = new Map<string, GoFile>();
  const embedding = [...embedders(workspace, other, assets).keys()];
  const including = await includers(layout, assets);
  const natives = new Map([...including.values()].flat().map((file) => [file.path, file]));
  const folders = new Set<string>();
  const imported = new Set([...natives.values()].map(({ folder }) => folder));
  const programs: GoFile[] = [];
  const include = (file: GoFile): unknown =>
    layout.standsAlone(file) ? programs.push(file) : folders.add(file.folder);
  for (const path of changed) {
    if (isManifest(path) || isVendored(path))
      for (const folder of layout.governedBy(path)) imported.add(folder);
    const file = path.endsWith(".go") ? layout.file(path) : fileIn(workspace, path);
    const old = fileIn(other, path);
    if (old && other.read(path) !== workspace.read(path)) others.set(path, old);
    if (file) include(file);
    if (file && !path.endsWith(".go")) natives.set(path, file);
    if ([file, others.get(path)].every((version) => !version || layout.standsAlone(version))) continue;
    (isPrivate || !/(?<!_test)\.go$/.test(path) ? folders : imported).add(dirname(path));
  }
  for (const file of embedding.flatMap((path) => layout.file(path) ?? []))
    if (layout.folders.includes(file.folder)) include(file);
  layout.dependents(imported).forEach(include);
  const packaged = [...new Set([...folders, ...imported])].flatMap((folder) => layout.filesIn(folder));
  const units = [...natives.values()].filter(
    ({ path, folder }) => !path.endsWith(".go") && layout.filesIn(folder).length,
  );
  const files = [...packaged.filter((file) => !layout.standsAlone(file)), ...new Set(programs), ...units];
  return { files, others, includers: including, embedders: embedding };
}

/** Narrows another configuration's build to the packages that differ from the host's, and their importers. */
function narrowed({ targets }: Go, layout: Layout, builds: Build[]): Build[] {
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

/** `required` are the files that the change leaves behind, which must each be in a build. */
export function plannedBuilds(
  go: Go,
  layout: Layout,
  files: GoFile[],
  others: Set<GoFile>,
  required: Set<string>,
): Build[] {
  const constraints = files.filter(({ path }) => required.has(path)).map(({ constraint }) => constraint);
  return narrowed(go, layout, buildsOf(layout, go.targets, files, constraints))
    .map((build) => ({ ...build, files: build.files.filter((file) => !others.has(file)) }))
    .filter((build) => build.files.some(({ path }) => path.endsWith(".go")));
}
