// A plan as JSON, which `apply` takes in any clone.
import { Failure } from "../base/errors";
import { refuseIfNewer } from "../base/json";
import { findOp, type Invocation, invocationOf } from "../ops/invoke";
import { diffsOf } from "./diff";
import type { Plan } from "./transaction";

const VERSION = 1;

export function planToJson({ op, args, workspace, verdict, warnings, token, id }: Plan): object {
  const { accepted, level, errors } = verdict;
  return {
    version: VERSION,
    op,
    args,
    files: workspace.changed,
    diff: diffsOf(workspace)
      .map(({ text }) => text)
      .join(""),
    verdict: { accepted, level, errors },
    warnings,
    token,
    ...(id === undefined ? {} : { written: id !== null, id }),
  };
}

/** Only the op, its arguments and the token are read: the change is always computed afresh. */
export async function readSavedPlan(
  saved: unknown,
  source: string,
  root: string,
): Promise<{ invocation: Invocation; token: string }> {
  const { version, op, args, token } = Object(saved);
  if (typeof op !== "string" || typeof version !== "number")
    throw new Failure(`${source} is not a plan; save one with --format json`);
  refuseIfNewer(version, VERSION, source);
  if (typeof token !== "string")
    throw new Failure(`${source} has no token, as the gate rejected it; plan again`);
  return { invocation: invocationOf(await findOp(op, root), args, root), token };
}
