// The Python gate.

import type * as Lsp from "vscode-languageserver-protocol";
import { holds, Lines } from "../../base/lines";
import { foldersAbove } from "../../base/project";
import { codeFrom } from "../error-code";
import { offsetAt } from "../lsp";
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
import { answersOf, diagnosticsOf, serverIn } from "./server";
import { type RuffErrors, ruffErrors } from "./syntax";

const ERROR_SEVERITY = 1;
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
): Promise<Diagnostic[]> {
  const errors: Diagnostic[] = [];
  let guards: Guard[] | undefined;
  // Any name may come from a library that is not installed.
  const hasUnknownNames = reported.some(
    ({ code, range }) =>
      code === "reportMissingImports" && /\bimport\s*\*/.test(lines.slice(range.start.line + 1)),
  );
  const isCertain = async (finding: Finding, offset: number): Promise<boolean> => {
    const exception = certainException(finding, lines.text, own);
    if (!exception || IGNORE_COMMENT.test(lines.slice(lines.lineAt(offset)))) return false;
    if (hasUnknownNames && finding.rule === "reportUndefinedVariable") return false;
    guards ??= await guardsIn(lines.text);
    return !guards.some((guard) => holds(guard, offset) && exception.test(guard.expects));
  };
  for (const { severity, code, range, message: full } of reported) {
    const message = String(full).replace(/\s*\n\s*/g, "; ");
    const finding = { path, rule: code?.toString(), message };
    const isEnforced = environment.enforces(path, finding.rule);
    if (severity !== ERROR_SEVERITY || !(isEnforced || isBreakage(finding))) continue;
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

export async function check(context: Context, { changed, only }: CheckScope): Promise<Diagnostic[]> {
  const { workspace } = context;
  const layout = await layoutOf(workspace);
  const own = new OwnModules(layout, await layoutOf(workspace.original));
  const wanted = new Set(only ?? (await filesAtRisk(context, layout, changed)));
  const paths = [...wanted].filter((path) => isSource(path) && workspace.exists(path)).sort();
  const edited = new Set(changed);
  const errors: Diagnostic[][] = [];
  for (const group of (await groupsOf(context, layout, paths)).values()) {
    const server = await serverIn(context, layout, group.environment);
    server.show(workspace, group.paths);
    const answers = answersOf(server);
    for (const path of group.paths) {
      const lines = new Lines(workspace.read(path) as string);
      const reported = async (): Promise<Diagnostic[]> => {
        const report = answers.get(path) ?? (await diagnosticsOf(server, path));
        answers.set(path, report);
        return typeErrors(report, group.environment, own, path, lines);
      };
      const [found, ruff] = await Promise.all([
        reported(),
        edited.has(path) ? ruffErrors(path, lines.text, group.environment.minor) : undefined,
      ]);
      errors.push(ruff ? withRuffErrors(found, ruff, lines) : found);
    }
  }
  return errors.flat();
}
