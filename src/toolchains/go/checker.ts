// Works out what a change can break, and checks that in each configuration that it has files for.

import { posix } from "node:path";
import { remembered } from "../../base/maps";
import type { Workspace } from "../../base/workspace";
import { identityOf } from "../error-code";
import { inParallel } from "../parallel";
import type { CheckScope, Context, Diagnostic } from "../toolchain";
import { type Build, buildsOf } from "./builds";
import { Go } from "./command";
import { compile } from "./compile";
import { syntaxErrors } from "./gofmt";
import { type GoFile, isVendored, Layout, readGoFile } from "./layout";
import { isPrivateChange } from "./private-change";

const { dirname } = posix;
const MAX_PARALLEL_BUILDS = 4;

/** The files to compile: those of the changed packages, and of all that import them. */
function affectedFiles(
  layout: Layout,
  changed: string[],
  others: Map<string, GoFile>,
  isPrivate: boolean,
): GoFile[] {
  const folders = new Set<string>();
  const imported = new Set<string>();
  const programs: GoFile[] = [];
  const include = (file: GoFile): unknown =>
    layout.standsAlone(file) ? programs.push(file) : folders.add(file.folder);
  for (const path of changed) {
    if (!path.endsWith(".go") || isVendored(path))
      for (const folder of layout.governedBy(path)) imported.add(folder);
    if (!path.endsWith(".go")) continue;
    const file = layout.file(path);
    if (file) include(file);
    const versions = [file, others.get(path)].filter((version) => version !== undefined);
    if (versions.every((version) => layout.standsAlone(version))) continue;
    (isPrivate || path.endsWith("_test.go") ? folders : imported).add(dirname(path));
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

/** The last full check of a list of changed files. Old errors are sought wherever it found errors. */
interface LastCheck {
  workspace?: Workspace;
  cleanBuilds: Set<string>;
  /** No importer or test can see the change. */
  isPrivate: boolean;
  /** An error stood in a file that may be of another package than its own. */
  hadStrays?: boolean;
  close(): void;
}

/** A configuration counts if a file had it before or has it after, so that removing `a_windows.go` is checked. */
function otherVersions(workspace: Workspace, other: Workspace, changed: string[]): Map<string, GoFile> {
  const versions = new Map<string, GoFile>();
  for (const path of changed.filter((each) => /(^|\/)[^_./][^/]*\.go$/.test(each))) {
    const text = other.read(path);
    if (text !== undefined && text !== workspace.read(path)) versions.set(path, readGoFile(path, text));
  }
  return versions;
}

function plannedBuilds(
  go: Go,
  layout: Layout,
  changed: string[],
  others: Map<string, GoFile>,
  isPrivate: boolean,
): Build[] {
  const files = [...affectedFiles(layout, changed, others, isPrivate), ...others.values()];
  const builds = narrowed(go, layout, buildsOf(layout, go.targets, files))
    .map((build) => ({ ...build, files: build.files.filter((file) => others.get(file.path) !== file) }))
    .filter((build) => build.files.length);
  // A manifest is read even where it has no packages.
  for (const path of changed.filter((each) => /(^|\/)go\.mod$/.test(each) && layout.workspace.exists(each))) {
    const module = layout.modules.holding(dirname(path));
    if (!builds.some((build) => build.module === module))
      builds.push({ module, configuration: go.targets.host, files: [], isProgram: false });
  }
  return builds;
}

interface Result {
  /** Of its configuration. */
  label: string;
  errors: Diagnostic[];
}

/** An old error on one platform must not excuse a new one on another, so a code names its configuration. */
function merged(results: Result[], keepsRepeats: boolean): Diagnostic[] {
  const all = new Map<string, Diagnostic>();
  // The compiler and go/types put some errors in different columns.
  const firstLabels = new Map<string, string>();
  for (const { label, errors } of results)
    for (const error of errors) {
      const { path, line, code, message, origin } = error;
      const first = remembered(firstLabels, `${line} ${origin} ${message} ${path}`, () => label);
      if (!keepsRepeats && first !== label) continue;
      const key = `${identityOf(error)} ${keepsRepeats ? label : ""}`;
      if (!all.has(key)) all.set(key, label ? { ...error, code: `${code} (${label})` } : error);
    }
  return [...all.values()];
}

/** Like `./...`, a check of a whole folder leaves out its untouched test data and vendored code. */
function soughtAmong(changed: string[], layout: Layout, other: Workspace): string[] {
  const pending = new Set([...layout.workspace.changed, ...other.changed]);
  const proper = changed.filter((path) => pending.has(path) || !layout.isSkipped(dirname(path)));
  return proper.length ? proper : changed;
}

/** With `only`, it compiles just what can hold an old error in those files. */
function compileAll(
  go: Go,
  layout: Layout,
  builds: Build[],
  { cleanBuilds, isPrivate, hadStrays }: LastCheck,
  only: string[] | undefined,
): Promise<Result[]> {
  const needed =
    !hadStrays && only?.every((path) => path.endsWith(".go")) ? new Set(only.map(dirname)) : undefined;
  const compileOne = async (build: Build): Promise<Result> => {
    const label = go.targets.label(build.configuration);
    const key = `${label} ${build.isProgram ? build.files[0]?.path : build.module.folder}`;
    const files = build.files.filter((file) => needed?.has(file.folder) ?? true);
    const isSkipped = only && (cleanBuilds.has(key) || (needed && !files.length));
    const errors = isSkipped ? [] : await compile(go, layout, { ...build, files }, !isPrivate);
    if (!only && !errors.length) cleanBuilds.add(key);
    return { label, errors };
  };
  return inParallel(builds, compileOne, MAX_PARALLEL_BUILDS);
}

export async function check(
  { workspace, session }: Context,
  { changed, only, warn }: CheckScope,
): Promise<Diagnostic[]> {
  const [go, layout] = await Promise.all([Go.of(session), Layout.of(workspace)]);
  const last = await session.resource<LastCheck>(`go check ${changed.join("\0")}`, async () => ({
    cleanBuilds: new Set(),
    isPrivate: false,
    close() {},
  }));
  if (!only) {
    let isPrivate = true;
    for (const path of changed) isPrivate &&= await isPrivateChange(layout, path);
    Object.assign(last, { workspace, isPrivate, cleanBuilds: new Set() });
  }
  const other = (only && last.workspace) || workspace.original;
  const sought = soughtAmong(changed, layout, other);
  const builds = plannedBuilds(go, layout, sought, otherVersions(workspace, other, changed), last.isPrivate);
  const results = await compileAll(go, layout, builds, last, only);
  if (!only) last.hadStrays = results.some(({ errors }) => errors.some(({ origin }) => origin));
  const built = new Set(builds.flatMap(({ files }) => files.map((file) => file.path)));
  const unbuilt = sought.filter((path) => path.endsWith(".go") && workspace.exists(path) && !built.has(path));
  for (const path of unbuilt) warn?.(`${path} is in no build, so only its syntax was checked`, "syntax");
  return [
    ...merged(results, Boolean(only && last.workspace)),
    ...(await syntaxErrors(go, workspace, unbuilt)),
  ];
}
