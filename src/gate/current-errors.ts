import type { Context } from "../base/context";
import { Exit, Failure, type Gap, Inconclusive, messageOf } from "../base/errors";
import { pathText, say } from "../base/message";
import { isUnder } from "../base/project";
import { TimedOut } from "../base/time-limit";
import type { Diagnostic } from "../checking/checker";
import { toolchainOf, toolchains } from "../languages/registry";
import { byPlace, type GateError, quotable, toGateError } from "./errors";

export interface CurrentErrors {
  /** How many were checked. */
  files: number;
  errors: GateError[];
  /** What a checker that the project does not use says of untyped code. */
  uncertain: GateError[];
  /** Checkers that are missing or did not finish. */
  failures: Failure[];
}

/** `under` is a root-relative file or folder. */
export async function currentErrors(context: Context, under: string): Promise<CurrentErrors> {
  const { workspace } = context;
  const isAsked = (path: string): boolean => isUnder(under, path);
  const paths = workspace.exists(under) ? [under] : (await workspace.files()).filter(isAsked);
  const found: Diagnostic[][] = [];
  const failures: Failure[] = [];
  let files = 0;
  const owners = paths.map((path) => toolchainOf(path, workspace));
  for (const toolchain of toolchains) {
    const changed = paths.filter((_, index) => owners[index] === toolchain);
    // Build scripts have no errors of their own, only those that a change to them causes.
    if (!changed.length || toolchain.judgesOnlyChanges) continue;
    try {
      const checker = await toolchain.checker();
      if (checker.runsCode)
        throw new Failure("its checker runs the code, so only a write uses it", Exit.missingTool);
      const gaps: Gap[] = [];
      const errors = await checker.check(context, {
        changed,
        only: under === "." ? undefined : changed,
        unproved: (gap) => void gaps.push(gap),
      });
      found.push(errors.filter(({ gap }) => !gap));
      const [gap] = [...gaps, ...errors.flatMap((error) => (isAsked(error.path) && error.gap) || [])];
      if (gap)
        failures.push(
          new Inconclusive({ ...gap, cause: say`${toolchain.name} was checked only in part: ${gap.cause}` }),
        );
      files += changed.length;
    } catch (error) {
      const exitCode =
        error instanceof Failure && !(error instanceof TimedOut) ? error.exitCode : Exit.missingTool;
      failures.push(new Failure(`${toolchain.name} was not checked: ${messageOf(error)}`, exitCode));
    }
  }
  if (!files && !failures.length)
    failures.push(
      new Failure(say`${pathText(under)}: there is no checker for what is here`, Exit.missingTool),
    );
  const asked = found.flat().filter(({ path }) => isAsked(path));
  const all = (workspace.exists(under) ? asked : await quotable(workspace, asked)).sort(byPlace);
  return {
    files,
    errors: all.filter(({ isUncertain }) => !isUncertain).map(toGateError),
    uncertain: all.filter(({ isUncertain }) => isUncertain).map(toGateError),
    failures,
  };
}
