// What one toolchain's checker says of a change.

import { totalmem } from "node:os";
import { join } from "node:path";
import type { Context } from "../base/context";
import { Failure, type Gap, Inconclusive, messageOf } from "../base/errors";
import { cacheFolder } from "../base/folders";
import { inTurn } from "../base/lock";
import type { Wording } from "../base/message";
import { distinct } from "../base/message";
import { requireTool } from "../base/processes";
import { TimedOut } from "../base/time-limit";
import type { Workspace } from "../base/workspace";
import type { Checker, CheckScope, Diagnostic, Toolchain } from "../checking/checker";
import { toolchainOf } from "../languages/registry";
import { describeError, type GateError, quotable } from "./errors";
import { Comparison } from "./new-errors";

/** The change goes back to an earlier state, and may bring back the errors that this had. */
export interface Return {
  earlier: Workspace;
  /** `earlier` does not hold what the file was then. */
  isUnknown(path: string): boolean;
}

export interface GateOptions {
  /** The user's own command. */
  check?: string;
  /** Only then does `check` run. */
  isExecuting: boolean;
  returnsTo?: Return;
  /** Checkers that would run the project's own code are left out. */
  withoutProjectCode?: boolean;
}

export interface Findings {
  /** The changed files that the checker was given. */
  paths: string[];
  level?: Checker["level"];
  /** Why the checker's silence proves nothing. */
  gaps: Gap[];
  errors: GateError[];
  warnings: Wording[];
}

/** The errors that the checker finds in `context.workspace`, and did not find in `baseline`. */
async function addedSince(
  baseline: Workspace,
  current: Diagnostic[],
  checker: Checker,
  context: Context,
  scope: Pick<CheckScope, "changed" | "withoutProjectCode">,
): Promise<Diagnostic[]> {
  if (!current.length) return [];
  const comparison = new Comparison(baseline, context.workspace);
  // Only an error in changed lines can have come there from another file.
  const origins = current.some((error) => comparison.isInChangedLines(error)) ? scope.changed : [];
  const only = [...new Set([...current.map(({ path }) => path), ...origins])];
  const earlier = await checker.check({ ...context, workspace: baseline }, { ...scope, only });
  return comparison.newErrors(earlier, current);
}

function gapBehind(error: Diagnostic): Gap {
  const cause = `an error that is not new could hide new ones: ${describeError(error)}`;
  return error.gap ?? { cause, remedy: "fix it in the same change" };
}

async function judge(
  checker: Checker,
  context: Context,
  paths: string[],
  { returnsTo, withoutProjectCode }: GateOptions,
): Promise<Findings> {
  const { workspace } = context;
  let { level } = checker;
  const notes = new Set<Wording>();
  const gaps: Gap[] = [];
  const scope = { changed: paths, withoutProjectCode };
  const current = await checker.check(context, {
    ...scope,
    warn(message, lower) {
      notes.add(message);
      level = lower ?? level;
    },
    unproved: (gap) => void gaps.push(gap),
  });
  const added = await addedSince(workspace.original, current, checker, context, scope);
  const certain = added.filter(({ gap }) => !gap);
  const shown = (errors: Diagnostic[]): Promise<Diagnostic[]> => quotable(workspace, errors);
  if (returnsTo) {
    const unheardOf = new Set(await addedSince(returnsTo.earlier, certain, checker, context, scope));
    const isNew = (error: Diagnostic): boolean => unheardOf.has(error) || returnsTo.isUnknown(error.path);
    const returning = await shown(certain.filter((error) => !isNew(error)));
    const warnings = [
      ...distinct([...notes]),
      ...returning.map((error) => `brings back ${describeError(error)}`),
    ];
    return { paths, level, gaps, errors: await shown(certain.filter(isNew)), warnings };
  }
  const comparison = new Comparison(workspace.original, workspace);
  const isTolerated = (error: Diagnostic): boolean =>
    error.isUncertain === true && comparison.isInWrittenText(error);
  const doubts = [...added.filter(({ gap }) => gap), ...current.filter(({ hidesErrors }) => hidesErrors)];
  return {
    paths,
    level,
    gaps: [...gaps, ...(await shown(doubts)).map(gapBehind)],
    errors: await shown(certain.filter((error) => !isTolerated(error))),
    warnings: [...distinct([...notes]), ...(await shown(certain.filter(isTolerated))).map(describeError)],
  };
}

const BYTES_A_CHECK = 2 * 1024 ** 3;

/** Many agents may share a machine, and a compiler of a large project takes this much of its memory. */
const checksAtOnce = (): number =>
  Math.max(2, Math.floor(Math.min(totalmem(), process.constrainedMemory() || Infinity) / BYTES_A_CHECK));

/** The changed files that can break the toolchain's sources. */
async function pathsFor(toolchain: Toolchain, workspace: Workspace): Promise<string[]> {
  const isOwn = (path: string): boolean =>
    toolchainOf(path, workspace) === toolchain || toolchain.inputs?.test(path) === true;
  const others = workspace.changed.filter((path) => !isOwn(path));
  const assets = new Set(others.length ? await toolchain.assets?.(workspace, others) : []);
  return workspace.changed.filter((path) => isOwn(path) || assets.has(path));
}

export async function findingsOf(
  toolchain: Toolchain,
  context: Context,
  options: GateOptions,
): Promise<Findings> {
  const isLeftOut = toolchain.runsProjectCode && options.withoutProjectCode;
  const paths = isLeftOut ? [] : await pathsFor(toolchain, context.workspace);
  const nothing: Findings = { paths, gaps: [], errors: [], warnings: [] };
  if (!paths.length) return nothing;
  try {
    const checker = await toolchain.checker();
    const work = (): Promise<Findings> => judge(checker, context, paths, options);
    if (!checker.runsCode || options.isExecuting)
      return await (checker.level === "types"
        ? inTurn(join(cacheFolder(), "checks"), checksAtOnce(), work)
        : work());
    for (const { name, howToInstall } of (await toolchain.programs?.()) ?? [])
      requireTool(name, howToInstall);
    const warning = `not checked yet: the ${toolchain.name} checker runs the code, so it runs when this is executed`;
    return { ...nothing, level: checker.level, warnings: [warning] };
  } catch (error) {
    if (error instanceof Inconclusive) return { ...nothing, gaps: [error.gap] };
    if (error instanceof TimedOut)
      return { ...nothing, gaps: [{ cause: error.message, remedy: "raise that limit" }] };
    // Such as a limit: it is the user's to mend, and says nothing of the change.
    if (error instanceof Failure && !options.returnsTo) throw error;
    const cause = `the ${toolchain.name} checker failed: ${messageOf(error)}`;
    return { ...nothing, gaps: [{ cause, remedy: "correct that and run the command again" }] };
  }
}
