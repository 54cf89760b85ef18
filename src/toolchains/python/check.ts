// The Python gate.

import type * as Lsp from "vscode-languageserver-protocol";
import { holds, Lines } from "../../base/lines";
import { foldersAbove } from "../../base/project";
import { codeFrom } from "../error-code";
import { offsetAt } from "../lsp";
import { keyOf } from "../places";
import type { CheckScope, Context, Diagnostic } from "../toolchain";
import { filesThatSee } from "./affected";
import {
  certainException,
  type Finding,
  type Guard,
  guardsIn,
  isBreakage,
  isThirdPartyImport,
  OwnModules,
} from "./certainty";
import { type Environment, environmentOf } from "./environment";
import { isSource, type Layout, layoutOf } from "./layout";
import { reportsOf, warmUp } from "./reports";
import { type RuffErrors, ruffErrors } from "./syntax";
import { misspelt, untypedCallWarnings } from "./untyped-calls";

const IGNORE_COMMENT = /#\s*(type|pyright):\s*ignore/;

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
      const key = JSON.stringify([environment.config, environment.scope]);
      if (!groups.has(key)) groups.set(key, { environment, paths: [] });
      byFolder.set(folder, groups.get(key) as Group);
    }
    byFolder.get(folder)?.paths.push(path);
  }
  return groups;
}

async function filesAtRisk(context: Context, layout: Layout, changed: string[]): Promise<string[]> {
  const { workspace } = context;
  const atRisk = await filesThatSee(workspace, layout.sources, changed.filter(isSource));
  if (changed.every(isSource)) return atRisk;
  const original = { ...context, workspace: workspace.original };
  const before = await groupsOf(original, await layoutOf(original.workspace), layout.sources);
  const reconfigured = [...(await groupsOf(context, layout, layout.sources))].flatMap(([key, { paths }]) => {
    const same = new Set(before.get(key)?.paths);
    return paths.filter((path) => !same.has(path));
  });
  return [...atRisk, ...reconfigured];
}

async function typeErrors(
  reported: Lsp.Diagnostic[],
  environment: Environment,
  own: OwnModules,
  path: string,
  lines: Lines,
  misspeltAt: Set<string>,
): Promise<Diagnostic[]> {
  const errors: Diagnostic[] = [];
  let guards: Guard[] | undefined;
  // Any name may come from a library that is not installed.
  const hasUnknownNames = reported.some(
    ({ code, range }) =>
      code === "reportMissingImports" && /\bimport\s*\*/.test(lines.slice(range.start.line + 1)),
  );
  const isCertain = async (finding: Finding, offset: number): Promise<boolean> => {
    // The value's type is known and lacks the method, which is nowhere else either.
    const isTypo = finding.rule === "reportAttributeAccessIssue" && misspeltAt.has(keyOf({ path, offset }));
    const exception = isTypo ? /AttributeError/ : certainException(finding, lines.text, own);
    if (!exception || IGNORE_COMMENT.test(lines.slice(lines.lineAt(offset)))) return false;
    if (hasUnknownNames && finding.rule === "reportUndefinedVariable") return false;
    guards ??= await guardsIn(lines.text);
    return !guards.some((guard) => holds(guard, offset) && exception.test(guard.expects));
  };
  for (const { code, range, message: full } of reported) {
    const message = String(full).replace(/\s*\n\s*/g, "; ");
    const finding = { path, rule: code?.toString(), message };
    const isEnforced = environment.enforces(path, finding.rule);
    if (!(isEnforced || isBreakage(finding))) continue;
    const offset = offsetAt(lines, range.start);
    const isUncertain =
      isThirdPartyImport(finding, own) || !(isEnforced || (await isCertain(finding, offset)));
    errors.push({
      path,
      ...lines.positionOf(offset),
      code: finding.rule ?? codeFrom("error", message),
      message,
      ...(isUncertain && { isUncertain }),
    });
  }
  return errors;
}

/** Each error once: ruff's word on syntax, and basedpyright's on the rest. */
function withRuffErrors(found: Diagnostic[], { syntax, atRunTime }: RuffErrors, lines: Lines): Diagnostic[] {
  const reported = new Set(found.map(({ line, column }) => `${line}:${column}`));
  const isUnreported = ({ line, column }: Diagnostic): boolean =>
    !reported.has(`${line}:${column}`) && !IGNORE_COMMENT.test(lines.slice(line));
  const rest = syntax.length ? found.filter(({ code }) => !code.startsWith("error-")) : found;
  return [...syntax, ...rest, ...atRunTime.filter(isUnreported)];
}

export async function check(context: Context, { changed, only, warn }: CheckScope): Promise<Diagnostic[]> {
  const { workspace } = context;
  const layout = await layoutOf(workspace);
  const own = new OwnModules(layout, await layoutOf(workspace.original));
  const isPresent = (path: string): boolean => isSource(path) && workspace.exists(path);
  const first = only ? undefined : changed.find(isPresent);
  const likely = first && (await environmentOf(context, layout, first));
  const [, wanted] = await Promise.all([
    likely && warmUp(context, layout, likely),
    only ?? filesAtRisk(context, layout, changed),
  ]);
  const edited = new Set(changed);
  const groups = await groupsOf(context, layout, [...new Set(wanted)].filter(isPresent).sort());
  const pending = workspace.changed.filter(isSource);
  const misspellings = await misspelt(workspace, layout.sources, pending);
  const misspeltAt = new Set(misspellings.flatMap(({ calls }) => calls.map(keyOf)));
  const errors: Diagnostic[][] = [];
  for (const { environment, paths } of groups.values()) {
    const ruffErrorsIn = (path: string): Promise<RuffErrors> | undefined =>
      edited.has(path) ? ruffErrors(path, workspace.read(path) as string, environment.minor) : undefined;
    const [reports, ruffs] = await Promise.all([
      reportsOf(context, layout, environment, paths),
      Promise.all(paths.map(ruffErrorsIn)),
    ]);
    for (const [i, path] of paths.entries()) {
      const lines = new Lines(workspace.read(path) as string);
      const reported = reports.get(path) as Lsp.Diagnostic[];
      const found = await typeErrors(reported, environment, own, path, lines, misspeltAt);
      errors.push(ruffs[i] ? withRuffErrors(found, ruffs[i], lines) : found);
    }
  }
  const all = errors.flat();
  if (warn)
    for (const warning of await untypedCallWarnings(context, layout, pending, misspellings, all))
      warn(warning);
  return all;
}
