// Decides whether a pending change may be written.

import { Exit, Failure, MissingTool, messageOf } from "../base/errors";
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
  level?: Level;
  missing?: MissingTool;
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

const failureAt = (path: string, code: string, message: string): GateError => ({
  path,
  line: 1,
  column: 1,
  code,
  message,
});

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

async function judge(
  checker: Checker,
  context: Context,
  changed: string[],
  { returnsTo, check }: GateOptions,
): Promise<Findings> {
  const { workspace } = context;
  let { level } = checker;
  const unchecked: string[] = [];
  const warn = (message: string, shown = level): void => {
    if (!unchecked.includes(message)) unchecked.push(message);
    level = shown;
  };
  const current = await checker.check(context, { changed, warn });
  const added = await addedSince(workspace.original, current, checker, context, changed);
  if (returnsTo) {
    const unheardOf = new Set(await addedSince(returnsTo.earlier, added, checker, context, changed));
    const isNew = (error: Diagnostic): boolean => unheardOf.has(error) || returnsTo.isUnknown(error.path);
    const warnings = added
      .filter((error) => !isNew(error))
      .map((error) => `brings back ${describeError(quotable(workspace, error))}`);
    return { level, errors: added.filter(isNew), warnings: [...unchecked, ...warnings] };
  }
  const comparison = new Comparison(workspace.original, workspace);
  const isTolerated = (error: Diagnostic): boolean =>
    error.isUncertain === true && comparison.isInWrittenText(error);
  const errors = added.filter((error) => !isTolerated(error));
  const warnings = [...unchecked, ...added.filter(isTolerated).map(describeError)];
  const hiding = errors.length ? [] : current.filter(({ hidesErrors }) => hidesErrors);
  if (!hiding[0]) return { level, errors, warnings };
  if (check)
    return {
      level: "command",
      errors,
      warnings: [...warnings, `the checker stopped at ${describeError(quotable(workspace, hiding[0]))}`],
    };
  const why =
    "this error is not new, but it stops the checker early: fix it in the same change, or pass --check";
  return {
    level,
    errors: hiding.map((error) => ({ ...error, message: `${error.message} (${why})` })),
    warnings,
  };
}

async function findingsOf(toolchain: Toolchain, context: Context, options: GateOptions): Promise<Findings> {
  const changed = context.workspace.changed.filter(
    (path) => toolchainOf(path, context.workspace) === toolchain || toolchain.inputs?.test(path),
  );
  if (!changed[0]) return { errors: [], warnings: [] };
  let level: Level | undefined;
  try {
    const checker = await toolchain.checker();
    level = checker.level;
    if (checker.runsCode && !options.isExecuting) {
      for (const { name, howToInstall } of toolchain.programs ?? []) requireTool(name, howToInstall);
      return {
        level,
        errors: [],
        warnings: [
          `not checked yet: the ${toolchain.name} checker runs the code, so it runs when this is executed`,
        ],
      };
    }
    return await judge(checker, context, changed, options);
  } catch (error) {
    if (error instanceof MissingTool)
      return { missing: error, errors: [], warnings: [`not checked: ${error.message}`] };
    const message = `the ${toolchain.name} checker failed: ${messageOf(error)}`;
    if (options.returnsTo) return { errors: [], warnings: [message] };
    // Such as a limit: it is the user's to mend, and says nothing of the change.
    if (error instanceof Failure) throw error;
    return { level, errors: [failureAt(changed[0], "checker-failed", message)], warnings: [] };
  }
}

/** What was shown of one file. Code of which nothing was shown cannot be written. */
function levelOf(
  path: string,
  workspace: Workspace,
  findings: Map<Toolchain, Findings>,
  options: GateOptions,
): Level {
  const toolchain = toolchainOf(path, workspace) ?? toolchains.find(({ inputs }) => inputs?.test(path));
  const { level, missing, errors = [] } = (toolchain && findings.get(toolchain)) ?? {};
  if (level) return level;
  if (options.check) return "command";
  if (hasNothingToCompile(path) || options.returnsTo || errors.length) return "text";
  const way = "pass --check 'CMD' with a command that fails on broken code";
  throw new Failure(
    missing ? `${missing.message}, or ${way}` : `${path}: there is no checker for this kind of file; ${way}`,
    Exit.missingTool,
  );
}

export async function gate(context: Context, options: GateOptions): Promise<Verdict> {
  const { workspace } = context;
  const results = await Promise.all(
    toolchains.map(async (toolchain) => [toolchain, await findingsOf(toolchain, context, options)] as const),
  );
  const findings = new Map(results);
  const levels = workspace.changed.map((path) => levelOf(path, workspace, findings, options));
  const errors = results.flatMap(([, found]) => found.errors);
  const warnings = results.flatMap(([, found]) => found.warnings);

  const [first] = workspace.changed;
  if (options.check && first && !errors.length) {
    if (options.isExecuting) {
      const problem = await runUserCheck(workspace, options.check).catch(messageOf);
      if (problem) errors.push(failureAt(first, "check-failed", problem));
    } else warnings.push("the check command has not run: it runs when this is executed");
  }
  return {
    accepted: !errors.length,
    level: LEVELS.findLast((level) => levels.includes(level)) ?? "text",
    errors: errors.map((error) => toGateError(quotable(workspace, error))).sort(byPlace),
    warnings,
  };
}
