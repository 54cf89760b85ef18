// Decides whether a pending change may be written.

import { Failure, type Gap, Inconclusive, messageOf } from "../base/errors";
import { requireTool } from "../base/processes";
import { compareText } from "../base/text";
import type { Workspace } from "../base/workspace";
import { toolchainOf, toolchains } from "../toolchains/registry";
import type { Checker, Context, Diagnostic, Toolchain } from "../toolchains/toolchain";
import { Comparison } from "./new-errors";
import { hasNothingToCompile } from "./text-files";
import { runUserCheck } from "./user-check";

/** Strongest first. */
const LEVELS = ["types", "syntax", "command", "text"] as const;
export type Level = (typeof LEVELS)[number];

export type GateError = Pick<Diagnostic, "path" | "line" | "column" | "code" | "message">;

export interface Verdict {
  accepted: boolean;
  level: Level;
  errors: GateError[];
  warnings: string[];
}

/** The change goes back to an earlier state, and may bring back the errors that this had. */
export interface Return {
  earlier: Workspace;
  /** `earlier` does not hold what the file was then. */
  isUnknown(path: string): boolean;
}

interface GateOptions {
  /** The user's own command. */
  check?: string;
  /** Only then does `check` run. */
  isExecuting: boolean;
  returnsTo?: Return;
}

interface Findings {
  /** The changed files that the checker was given. */
  paths: string[];
  level?: Level;
  /** Why the checker's silence proves nothing. */
  gaps: Gap[];
  errors: GateError[];
  warnings: string[];
}

export function toGateError({ path, line, column, code, message }: GateError): GateError {
  return { path, line, column, code, message };
}

export function byPlace(a: GateError, b: GateError): number {
  return compareText(a.path, b.path) || a.line - b.line || a.column - b.column;
}

export function describeError({ path, line, column, code, message }: GateError): string {
  // Go has no codes, so ours is a phrase of the message.
  const isRepeated = path.endsWith(".go") && message.startsWith(code.replaceAll("-", " "));
  return `${path}:${line}:${column} ${isRepeated ? "" : `${code} `}${message}`;
}

/** A compiler's message quotes the code. */
function quotable<T extends GateError>(workspace: Workspace, error: T): T {
  return workspace.mayQuote(error.path) ? error : { ...error, message: "(outside the client's roots)" };
}

/** The errors that the checker finds in `context.workspace`, and did not find in `baseline`. */
async function addedSince(
  baseline: Workspace,
  current: Diagnostic[],
  checker: Checker,
  context: Context,
  changed: string[],
): Promise<Diagnostic[]> {
  if (!current.length) return [];
  const only = [...new Set([...current.map(({ path }) => path), ...changed])];
  const earlier = await checker.check({ ...context, workspace: baseline }, { changed, only });
  return new Comparison(baseline, context.workspace).newErrors(earlier, current);
}

function gapBehind(error: Diagnostic, workspace: Workspace): Gap {
  const described = describeError(quotable(workspace, error));
  return (
    error.gap ?? {
      cause: `an error that is not new could hide new ones: ${described}`,
      remedy: "fix it in the same change",
    }
  );
}

async function judge(
  checker: Checker,
  context: Context,
  paths: string[],
  { returnsTo }: GateOptions,
): Promise<Findings> {
  const { workspace } = context;
  let { level } = checker;
  const notes = new Set<string>();
  const gaps: Gap[] = [];
  const current = await checker.check(context, {
    changed: paths,
    warn(message, lower) {
      notes.add(message);
      level = lower ?? level;
    },
    unproved: (gap) => void gaps.push(gap),
  });
  const added = await addedSince(workspace.original, current, checker, context, paths);
  const certain = added.filter(({ gap }) => !gap);
  if (returnsTo) {
    const unheardOf = new Set(await addedSince(returnsTo.earlier, certain, checker, context, paths));
    const isNew = (error: Diagnostic): boolean => unheardOf.has(error) || returnsTo.isUnknown(error.path);
    const warnings = certain
      .filter((error) => !isNew(error))
      .map((error) => `brings back ${describeError(quotable(workspace, error))}`);
    return { paths, level, gaps, errors: certain.filter(isNew), warnings: [...notes, ...warnings] };
  }
  const comparison = new Comparison(workspace.original, workspace);
  const isTolerated = (error: Diagnostic): boolean =>
    error.isUncertain === true && comparison.isInWrittenText(error);
  const doubts = [...added.filter(({ gap }) => gap), ...current.filter(({ hidesErrors }) => hidesErrors)];
  return {
    paths,
    level,
    gaps: [...gaps, ...doubts.map((error) => gapBehind(error, workspace))],
    errors: certain.filter((error) => !isTolerated(error)),
    warnings: [...notes, ...certain.filter(isTolerated).map((e) => describeError(quotable(workspace, e)))],
  };
}

/** The changed files that can break the toolchain's sources. */
async function pathsFor(toolchain: Toolchain, workspace: Workspace): Promise<string[]> {
  const isOwn = (path: string): boolean =>
    toolchainOf(path, workspace) === toolchain || toolchain.inputs?.test(path) === true;
  const others = workspace.changed.filter((path) => !isOwn(path));
  const assets = new Set(others.length ? await toolchain.assets?.(workspace, others) : []);
  return workspace.changed.filter((path) => isOwn(path) || assets.has(path));
}

async function findingsOf(toolchain: Toolchain, context: Context, options: GateOptions): Promise<Findings> {
  const paths = await pathsFor(toolchain, context.workspace);
  const nothing: Findings = { paths, gaps: [], errors: [], warnings: [] };
  if (!paths.length) return nothing;
  try {
    const checker = await toolchain.checker();
    if (!checker.runsCode || options.isExecuting) return await judge(checker, context, paths, options);
    for (const { name, howToInstall } of toolchain.programs ?? []) requireTool(name, howToInstall);
    const warning = `not checked yet: the ${toolchain.name} checker runs the code, so it runs when this is executed`;
    return { ...nothing, level: checker.level, warnings: [warning] };
  } catch (error) {
    if (error instanceof Inconclusive) return { ...nothing, gaps: [error.gap] };
    // Such as a limit: it is the user's to mend, and says nothing of the change.
    if (error instanceof Failure && !options.returnsTo) throw error;
    const cause = `the ${toolchain.name} checker failed: ${messageOf(error)}`;
    return { ...nothing, gaps: [{ cause, remedy: "correct that and run the command again" }] };
  }
}

const PASS_CHECK = "pass --check 'CMD' with a command that fails on broken code";

/** What was shown of one file, and whether that is code. */
function coverageOf(
  path: string,
  workspace: Workspace,
  findings: Map<Toolchain, Findings>,
): { level?: Level; isCode: boolean } {
  const toolchain = toolchainOf(path, workspace) ?? toolchains.find(({ inputs }) => inputs?.test(path));
  const found = toolchain && findings.get(toolchain);
  if (found) return { level: found.gaps.length ? undefined : found.level, isCode: !toolchain.isData };
  return hasNothingToCompile(path) ? { level: "text", isCode: false } : { isCode: true };
}

/** An accepted or a rejected change. Where neither can be told, it throws `Inconclusive`. */
export async function gate(context: Context, options: GateOptions): Promise<Verdict> {
  const { workspace } = context;
  const { check, returnsTo } = options;
  const results = await Promise.all(
    toolchains.map(async (toolchain) => [toolchain, await findingsOf(toolchain, context, options)] as const),
  );
  const findings = new Map(results);
  const errors = results.flatMap(([, found]) => found.errors);
  const gaps = results.flatMap(([, found]) => found.gaps);
  const warnings = results.flatMap(([, found]) => found.warnings);
  const files = workspace.changed.map((path) => ({ path, ...coverageOf(path, workspace, findings) }));

  if (errors.length) {
    const checked = results.flatMap(([, found]) => (found.errors.length ? (found.level ?? []) : []));
    const level = LEVELS.find((candidate) => checked.includes(candidate)) ?? "text";
    return { accepted: false, level, errors: shown(errors, workspace), warnings };
  }
  if (!check && !returnsTo) {
    const [gap] = gaps;
    if (gap) throw new Inconclusive({ cause: gap.cause, remedy: `${gap.remedy}, or ${PASS_CHECK}` });
    const unchecked = files.find(({ level }) => !level);
    const cause = `${unchecked?.path}: there is no checker for this kind of file`;
    if (unchecked) throw new Inconclusive({ cause, remedy: PASS_CHECK });
  }
  warnings.push(...new Set(gaps.map(({ cause }) => `not checked: ${cause}`)));

  const [first] = workspace.changed;
  if (check && first) {
    if (options.isExecuting) {
      const problem = await runUserCheck(workspace, check).catch(messageOf);
      if (problem) errors.push({ path: first, line: 1, column: 1, code: "check-failed", message: problem });
    } else warnings.push("the check command has not run: it runs when this is executed");
  }
  const fallback: Level = check ? "command" : "text";
  const ofCode = files.filter(({ isCode }) => isCode);
  const levels = (ofCode.length ? ofCode : files).map(({ level }) =>
    level && level !== "text" ? level : fallback,
  );
  if (gaps.length) levels.push(fallback);
  const level = LEVELS.findLast((candidate) => levels.includes(candidate)) ?? "text";
  return { accepted: !errors.length, level, errors: shown(errors, workspace), warnings };
}

function shown(errors: GateError[], workspace: Workspace): GateError[] {
  return errors.map((error) => toGateError(quotable(workspace, error))).sort(byPlace);
}
