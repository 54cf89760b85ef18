// Checks what a change can break, in each configuration that it has files for.

import { posix } from "node:path";
import type { Context } from "../../../base/context";
import { type Gap, Inconclusive } from "../../../base/errors";
import { append, remembered } from "../../../base/maps";
import { pathText, say } from "../../../base/message";
import { inParallel } from "../../../base/parallel";
import type { Session } from "../../../base/session";
import type { Workspace } from "../../../base/workspace";
import type { CheckScope, Diagnostic } from "../../../checking/checker";
import { identityOf } from "../../../checking/error-code";
import { syntaxErrors } from "../gofmt";
import type { Build } from "../project/builds";
import { Go } from "../project/command";
import { isVendored, Layout } from "../project/layout";
import { aliasesOf, realPath } from "../project/links";
import type { Module } from "../project/modules";
import { isAtLeast } from "../project/versions";
import { type Affected, affectedBy, plannedBuilds } from "./affected";
import { compile } from "./compile";
import { type Result, reportCoverage } from "./coverage";
import { editsOf } from "./edits";
import { isFixture, noteFixtures } from "./fixtures";
import { isManifest } from "./listing";
import { isPrivateChange } from "./private-change";
import { filesThatSeeRename } from "./renamed";

const { basename, dirname } = posix;
const MAX_PARALLEL_BUILDS = 4;
/** What code for a later release may use, and this one lacks. */
const MAY_BE_NEWER =
  /^undefined: \w+\.|no field or method|unknown field|could not import|syntax error|requires (newer )?go/i;

/** The last full check of a list of changed files. Old errors are sought wherever it found errors. */
interface LastCheck {
  workspace?: Workspace;
  cleanBuilds: Set<string>;
  /** No importer or test can see the change. */
  isPrivate: boolean;
  /** Set for a rename that only the packages of these files can see. */
  spelling?: string[];
  /** An error stood in a file that may be of another package than its own. */
  hadStrays?: boolean;
  close(): void;
}

/** An old error on one platform must not excuse a new one on another, so a code names its configuration. */
function merged(results: Result[], keepsRepeats: boolean): Diagnostic[] {
  const all = new Map<string, Diagnostic>();
  // The compiler and go/types put some errors in different columns.
  const firstLabels = new Map<string, string>();
  for (const { go, build, errors } of results) {
    const label = go.targets.label(build.configuration);
    for (const error of errors) {
      const { path, line, code, message, origin } = error;
      const first = remembered(firstLabels, `${line} ${origin} ${message} ${path}`, () => label);
      if (!keepsRepeats && first !== label) continue;
      const key = `${identityOf(error)} ${keepsRepeats ? label : ""}`;
      if (!all.has(key)) all.set(key, label ? { ...error, code: `${code} (${label})` } : error);
    }
  }
  return [...all.values()];
}

/** Each module is built by the Go that it asks for. One that asks for a Go which is not here is left out. */
async function plan(
  session: Session,
  layout: Layout,
  affected: Affected,
  changed: string[],
  final: Workspace,
): Promise<{ planned: { go: Go; build: Build }[]; leftOut: Map<Module, Gap> }> {
  const others = new Set(affected.others.values());
  const files = [...affected.files, ...others];
  const moduleOf = (path: string): Module => layout.modules.holding(dirname(path));
  // A manifest is read even where it has no packages.
  const manifests = changed.filter((path) => basename(path) === "go.mod" && layout.workspace.exists(path));
  const modules = new Map<Go, Module[]>();
  const leftOut = new Map<Module, Gap>();
  for (const module of new Set([...files.map(({ path }) => path), ...manifests].map(moduleOf)))
    try {
      append(modules, await Go.for(session, module), module);
    } catch (error) {
      if (!(error instanceof Inconclusive)) throw error;
      leftOut.set(module, error.gap);
    }
  const required = new Set(final.changed.filter((path) => final.exists(path)));
  const planned = [...modules].flatMap(([go, own]) => {
    const builds = plannedBuilds(
      go,
      layout,
      files.filter(({ path }) => own.includes(moduleOf(path))),
      others,
      required,
    );
    for (const module of manifests.map(moduleOf))
      if (own.includes(module) && !builds.some((build) => build.module === module))
        builds.push({ module, configuration: go.targets.host, files: [], isProgram: false });
    return builds.map((build) => ({ go, build }));
  });
  return { planned, leftOut };
}

/** Keeps the errors that count in this build, and says what each proves. */
function weighed(
  { go, build, errors }: Result,
  layout: Layout,
  { embedders }: Affected,
  final: Workspace,
): Diagnostic[] {
  const { host, minorVersion } = go.targets;
  const { release = minorVersion } = build.configuration;
  const isHosts = (path: string): boolean =>
    build.files.some((file) => file.path === path && go.targets.builds(host, file.constraint));
  const isRetired = release < minorVersion && !isAtLeast(`1.${release}.99`, build.module.version ?? "1.0");
  const changed = new Set(final.changed);
  const embedsIn = (workspace: Workspace, path: string): string =>
    String(workspace.read(path)?.match(/\/\/go:embed.*/g) ?? "");
  const embedding = [
    ...embedders,
    ...final.changed.filter(
      (path) => path.endsWith(".go") && embedsIn(final, path) !== embedsIn(final.original, path),
    ),
  ];
  return errors.flatMap((error) => {
    const { path, message } = error;
    // Nobody builds for a release that go.mod rules out, so only the changed files for it are judged.
    if (isRetired && (isHosts(path) || !changed.has(path))) return [];
    // A file under `//go:build tools` imports commands only to keep them in go.mod.
    const command = /import "(.*)" is a program, not an importable package/.exec(message)?.[1];
    if (
      command &&
      !isHosts(path) &&
      layout.file(path)?.imports.some((each) => each.path === command && each.name === "_")
    )
      return [];
    // Go stops at a package's first bad pattern.
    if (message.startsWith("pattern ") && embedding.some((file) => dirname(file) === dirname(path)))
      return { ...error, hidesErrors: true };
    if (release <= minorVersion || !MAY_BE_NEWER.test(message)) return error;
    return {
      ...error,
      gap: {
        cause: say`${pathText(path)}:${error.line} may need Go 1.${release}${changed.has(path) ? `: ${message}` : ""}`,
        remedy: `install Go 1.${release}`,
      },
    };
  });
}

/** Whether a changed manifest or vendored file decides what the module's imports mean. */
function isRelinked({ workspace }: Layout, { folder, work, sources }: Module): boolean {
  const homes = new Set([folder, dirname(work ?? `${folder}/go.mod`), ...sources.map(([, at]) => at)]);
  return workspace.changed.some(
    (path) =>
      (isManifest(path) || isVendored(path)) &&
      homes.has(dirname(path.replace(/(?<=^|\/)vendor\/.*/, "go.mod"))),
  );
}

export async function check(context: Context, scope: CheckScope): Promise<Diagnostic[]> {
  const { session } = context;
  const { only } = scope;
  const aliases = await aliasesOf(context.workspace, [
    ...new Set([...scope.changed, ...context.workspace.changed]),
  ]);
  const workspace = context.workspace.withStates(
    [...aliases].map(([alias, path]) => [alias, context.workspace.state(path)]),
  );
  const layout = await Layout.ofBuild(workspace);
  const last = await session.resource<LastCheck>(`go check ${scope.changed.join("\0")}`, async () => ({
    cleanBuilds: new Set(),
    isPrivate: false,
    close() {},
  }));
  const final = (only && last.workspace) || workspace;
  const other = (only && last.workspace) || workspace.original;
  const reached = [...aliases].filter(
    ([alias, path]) => scope.changed.includes(path) && layout.folders.includes(dirname(alias)),
  );
  const all = [...scope.changed, ...reached.map(([alias]) => alias)];
  const pending = new Set([...workspace.changed, ...other.changed]);
  const fixtures = all.filter((path) => pending.has(path) && isFixture(layout, path));
  // Like `./...`, a check of a whole folder leaves out its untouched test data and vendored code.
  const proper = all.filter((path) => pending.has(path) || !layout.isSkipped(dirname(path)));
  const changed = (proper.length ? proper : all).filter((path) => !fixtures.includes(path));
  if (!only) {
    let isPrivate = true;
    for (const path of all) isPrivate &&= await isPrivateChange(layout, path);
    const spelling = isPrivate ? undefined : await filesThatSeeRename(session, layout, all);
    Object.assign(last, { workspace, isPrivate, spelling, cleanBuilds: new Set() });
  }

  const affected = await affectedBy(
    layout,
    other,
    [...changed, ...(last.spelling ?? [])],
    all,
    last.isPrivate || !!last.spelling,
  );
  const needed =
    !last.hadStrays && only?.every((path) => path.endsWith(".go")) ? new Set(only.map(dirname)) : undefined;
  const edits = only || !workspace.changed.length ? undefined : editsOf(workspace);
  const hasHeaders = workspace.changed.some((path) => affected.includers.has(path));
  // With `only`, it compiles just what can hold an old error in those files.
  const compileOne = async ({ go, build }: { go: Go; build: Build }): Promise<Result[]> => {
    const key = `${go.targets.label(build.configuration)} ${build.isProgram ? build.files[0]?.path : build.module.folder}`;
    const files = build.files.filter((file) => needed?.has(file.folder) ?? true);
    if (only && (last.cleanBuilds.has(key) || (needed && !files.length))) return [];
    const change = edits && { ...edits, Relinked: isRelinked(layout, build.module) };
    const result = {
      go,
      build,
      ...(await compile(go, layout, { ...build, files }, { hasTests: !last.isPrivate, hasHeaders, change })),
    };
    result.errors = weighed(result, layout, affected, final);
    if (!only && !result.errors.length) last.cleanBuilds.add(key);
    return [result];
  };
  const { planned, leftOut } = await plan(session, layout, affected, changed, final);
  for (const gap of leftOut.values()) scope.unproved?.(gap);
  // A module's other builds find most packages in Go's cache once its first has ended.
  const firsts = new Map<Module, Promise<Result[]>>();
  const compileInTurn = async (each: { go: Go; build: Build }): Promise<Result[]> => {
    const { module, configuration } = each.build;
    if (!each.go.targets.isQuickToCompile(configuration)) return compileOne(each);
    const first = firsts.get(module);
    return first ? first.then(() => compileOne(each)) : remembered(firsts, module, () => compileOne(each));
  };
  const results = (await inParallel(planned, compileInTurn, MAX_PARALLEL_BUILDS)).flat();
  for (const error of results.flatMap(({ errors }) => errors)) {
    const path = realPath(workspace, error.path);
    if (!only && (error.origin || path !== error.path)) last.hadStrays = true;
    error.path = path;
  }

  const built = new Set(planned.flatMap(({ build }) => build.files.map((file) => file.path)));
  // An older parser may not know the syntax of a module that asks for a newer Go.
  const readable = changed.filter((path) => !leftOut.has(layout.modules.holding(dirname(path))));
  const unbuilt = only
    ? readable.filter((path) => path.endsWith(".go") && workspace.exists(path) && !built.has(path))
    : await reportCoverage(layout, affected, results, readable, scope);
  if (!only) await noteFixtures(session, workspace, fixtures, scope);
  return [
    ...merged(results, Boolean(only && last.workspace)),
    ...(await syntaxErrors(session, workspace, unbuilt)),
  ];
}
