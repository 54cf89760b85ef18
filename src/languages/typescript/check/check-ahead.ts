// Much unchecked JavaScript is all but sure to have old errors, so the gate will ask about the unchanged code
// next. The compiler can work on that while it checks the changed code.
import type { Diagnostic as CompilerError } from "typescript/async";
import type { Context } from "../../../base/context";
import { attempt } from "../../../base/errors";
import type { Workspace } from "../../../base/workspace";
import { JAVASCRIPT } from "../file-names";
import { programsOf, type Unit } from "../project/programs";

const MIN_FILES = 50;
const LONG_LINE = 10_000;

/** Each error comes with its whole line, so the thousands in one such line would fill the memory. */
export function isMinifiedScript(workspace: Workspace, path: string): boolean {
  const lines = JAVASCRIPT.test(path) ? (attempt(() => workspace.read(path)) ?? "").split(/[\r\n]/) : [];
  return lines.some((line) => line.length > LONG_LINE && (line.match(/[;(]/g)?.length ?? 0) > LONG_LINE / 20);
}

const started = new WeakMap<Unit, { paths: Set<string>; errors: Promise<readonly CompilerError[]> }>();

/** `paths` are about to be checked, and are in no config. */
export async function checkAhead(context: Context, changed: string[], paths: string[]): Promise<void> {
  const scripts = paths.filter((path) => JAVASCRIPT.test(path) && !isMinifiedScript(context.workspace, path));
  if (scripts.length < MIN_FILES || !context.workspace.changed.length) return;
  const workspace = context.workspace.original;
  for (const unit of (await programsOf({ ...context, workspace }, changed)).units) {
    const own = scripts.filter((path) => unit.owns.has(path));
    if (unit.config || !own.length || started.has(unit)) continue;
    const errors = unit.project.program.getSemanticDiagnostics(own.map((path) => workspace.absolute(path)));
    started.set(unit, { paths: new Set(own), errors });
    // It may never be asked for.
    errors.catch(() => {});
  }
}

export async function semanticErrors(
  workspace: Workspace,
  unit: Unit,
  paths: string[],
): Promise<CompilerError[]> {
  const ahead = started.get(unit);
  const absolute = (path: string): string => workspace.absolute(path);
  const wanted = new Set<string | undefined>(paths.map(absolute));
  const rest = paths
    .filter((path) => !ahead?.paths.has(path) && !isMinifiedScript(workspace, path))
    .map(absolute);
  return [
    ...((await ahead?.errors)?.filter(({ fileName }) => wanted.has(fileName)) ?? []),
    ...(rest.length ? await unit.project.program.getSemanticDiagnostics(rest) : []),
  ];
}
