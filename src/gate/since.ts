// The errors that a change has added, where it is already on the disk.
import type { Context } from "../base/context";
import type { Gap } from "../base/errors";
import { toolchainsFor } from "../languages/registry";
import { type GateError, nearestFirst, toGateError } from "./errors";
import { findingsOf } from "./findings";
import { once } from "./gate";

export interface Added {
  /** How many changed files a checker read. */
  files: number;
  errors: GateError[];
  gaps: Gap[];
}

/** `context.workspace` comes from `Workspace.since`. A file that has no checker is passed over. */
export async function errorsAdded(context: Context, withoutProjectCode: boolean = false): Promise<Added> {
  const { workspace } = context;
  const options = { isExecuting: false, withoutProjectCode };
  const findings = await Promise.all(
    (await toolchainsFor(workspace)).map((toolchain) => findingsOf(toolchain, context, options)),
  );
  return {
    files: new Set(findings.flatMap(({ paths }) => paths)).size,
    errors: nearestFirst(once(findings.flatMap(({ errors }) => errors.map(toGateError))), workspace.changed),
    gaps: findings.flatMap(({ gaps }) => gaps),
  };
}
