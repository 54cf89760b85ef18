// The Python gate.

import { posix } from "node:path";
import type * as Lsp from "vscode-languageserver-protocol";
import type { Context } from "../../../base/context";
import type { Lines } from "../../../base/lines";
import { keyOf, linesOf } from "../../../base/places";
import { foldersAbove } from "../../../base/project";
import type { CheckScope, Diagnostic } from "../../../checking/checker";
import { isSource } from "../file-names";
import { type Environment, environmentOf } from "../project/environment";
import { type Layout, layoutOf } from "../project/layout";
import { reachOf } from "../project/reach";
import { reportsOf, warmUp } from "../server/reports";
import { filesThatSee } from "./affected";
import { withoutUnseenEdits } from "./bodies";
import { IGNORE_COMMENT, OwnModules } from "./certainty";
import { type InactiveLine, inactiveLines } from "./conditions";
import { Gaps } from "./gaps";
import { Grader } from "./grading";
import { Libraries, libraryFolders } from "./libraries";
import { isLarge } from "./spread";
import { type RuffErrors, ruffErrors } from "./syntax";
import { misspelt, untypedCallWarnings } from "./untyped-calls";
import { Variants } from "./variants";

interface Group {
  environment: Environment;
  paths: string[];
}

/** The files that each server is to check, by its configuration. */
async function groupsOf(context: Context, layout: Layout, paths: string[]): Promise<Map<string, Group>> {
  const groups = new Map<string, Group>();
  const byFolder = new Map<string | undefined, Group>();
  for (const path of paths) {
    const [folder] = foldersAbove(path);
    if (!byFolder.has(folder)) {
      const environment = await environmentOf(context, layout, path);
      const key = JSON.stringify([environment.config, environment.scope, environment.mypy?.folder]);
      if (!groups.has(key)) groups.set(key, { environment, paths: [] });
      byFolder.set(folder, groups.get(key) as Group);
    }
    byFolder.get(folder)?.paths.push(path);
  }
  return groups;
}

async function filesAtRisk(
  context: Context,
  layout: Layout,
  changed: string[],
  warn: CheckScope["warn"],
): Promise<string[]> {
  const { workspace } = context;
  const inEachProject = [...layout.projects.keys()].map((folder) => posix.join(folder, "setup.py"));
  const libraries = async (): Promise<string[]> =>
    [...(await groupsOf(context, layout, [...changed, ...inEachProject])).values()].flatMap(
      ({ environment }) => libraryFolders(workspace, environment),
    );
  const sources = changed.filter(isSource);
  const [first = "a.py"] = sources;
  const usesPyright = (await environmentOf(context, layout, first)).enforces(
    first,
    "reportAttributeAccessIssue",
  );
  const onCutShort = (): boolean => {
    if (!usesPyright)
      warn?.(
        "types that are only inferred from this change were followed to the nearest files, and not to all",
      );
    return usesPyright;
  };
  // In a small project, checking the users costs less than asking whether they need it.
  const narrows = isLarge(workspace, layout.sources) && !workspace.renames.length;
  const narrowed = narrows ? await withoutUnseenEdits(context, sources) : { workspace, isInBodies: false };
  const seen = sources.filter(
    (path) => !narrows || narrowed.workspace.read(path) !== workspace.original.read(path),
  );
  const options = { libraries, onCutShort, isInBodies: narrowed.isInBodies };
  const atRisk = [...sources, ...(await filesThatSee(narrowed.workspace, layout.sources, seen, options))];
  if (changed.every(isSource)) return atRisk;
  const original = { ...context, workspace: workspace.original };
  const before = await groupsOf(original, await layoutOf(original.workspace), layout.sources);
  const reconfigured = [...(await groupsOf(context, layout, layout.sources))].flatMap(([key, { paths }]) => {
    const same = new Set(before.get(key)?.paths);
    return paths.filter((path) => !same.has(path));
  });
  return [...atRisk, ...reconfigured];
}

/** Each error once: ruff's word on syntax, and basedpyright's on the rest. */
function withRuffErrors(found: Diagnostic[], { syntax, atRunTime }: RuffErrors, lines: Lines): Diagnostic[] {
  const reported = new Set(found.map(({ line, column }) => `${line}:${column}`));
  const isUnreported = ({ line, column }: Diagnostic): boolean =>
    !reported.has(`${line}:${column}`) && !IGNORE_COMMENT.test(lines.slice(line));
  const rest = syntax.length ? found.filter(({ code }) => !code.startsWith("error-")) : found;
  return [...syntax, ...rest, ...atRunTime.filter(isUnreported)];
}

export async function check(given: Context, scope: CheckScope): Promise<Diagnostic[]> {
  const { only, warn, unproved } = scope;
  const { workspace, layout, aliases } = await reachOf(given.workspace);
  const context = { ...given, workspace };
  const changed = [...scope.changed, ...workspace.changed.filter((path) => aliases.has(path))];
  const own = new OwnModules(layout, await layoutOf(workspace.original));
  const isChecked = (path: string): boolean => isSource(path) && workspace.exists(path) && !aliases.has(path);
  const first = only ? undefined : changed.find(isChecked);
  const likely = first && (await environmentOf(context, layout, first));
  const [, wanted] = await Promise.all([
    likely && warmUp(context, layout, likely),
    only ?? filesAtRisk(context, layout, changed, warn),
  ]);
  const edited = new Set(changed);
  const groups = await groupsOf(context, layout, [...new Set(wanted)].filter(isChecked).sort());
  const pending = given.workspace.changed.filter(isSource);
  const misspellings = await misspelt(workspace, layout.sources, pending);
  const misspeltAt = new Set(misspellings.flatMap(({ calls }) => calls.map(keyOf)));
  const all: Diagnostic[] = [];
  // The gate looks at the old code next, which must be checked under the same settings.
  const variants = await context.session.resource("python variants", async () => new Variants());
  if (!only) variants.close();
  for (const { environment, paths } of groups.values()) {
    const libraries = new Libraries(workspace, environment, own);
    const grader = new Grader({ workspace, sources: layout.sources, own, misspeltAt }, libraries);
    const ruffErrorsIn = (path: string): Promise<RuffErrors> | undefined =>
      edited.has(path) ? ruffErrors(path, workspace.read(path) as string, environment.minor) : undefined;
    const [reports, ruffs] = await Promise.all([
      reportsOf(context, layout, environment, paths),
      Promise.all(paths.map(ruffErrorsIn)),
    ]);
    const errors: Diagnostic[] = [];
    const inactive: InactiveLine[] = [];
    for (const [i, path] of paths.entries()) {
      const report = reports.get(path) as Lsp.Diagnostic[];
      const found = await grader.errorsIn(path, report, environment);
      errors.push(...(ruffs[i] ? withRuffErrors(found, ruffs[i], linesOf(workspace, path)) : found));
      if (unproved) inactive.push(...(await inactiveLines(workspace, environment, path, report)));
    }
    const isUnreported = (error: Diagnostic): boolean =>
      !errors.some(
        ({ path, line, column }) => path === error.path && line === error.line && column === error.column,
      );
    const subject = { context, layout, environment, grader };
    const elsewhere = unproved
      ? await variants.check(subject, inactive, unproved)
      : await variants.repeat(subject, paths);
    errors.push(...elsewhere.filter(isUnreported));
    const written = paths.filter((path) => pending.includes(path));
    all.push(
      ...(unproved ? await new Gaps(context, layout, libraries, unproved).weigh(written, errors) : errors),
    );
  }
  if (warn)
    for (const warning of await untypedCallWarnings(context, layout, pending, misspellings, all))
      warn(warning);
  return all;
}
