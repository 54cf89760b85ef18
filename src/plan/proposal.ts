import type { Context } from "../base/context";
import type { Arguments } from "../base/parameters";
import type { Return } from "../gate/findings";
import { type Invocation, invoke, type Outcome } from "../ops/invoke";

/** A change that is not gated yet, with the op and the arguments that gave it. */
export interface Proposal extends Outcome {
  op: string;
  args: Arguments;
  returnsTo?: Return;
}

/** Computes a change from the project as it is now. */
export type Propose = (context: Context) => Proposal | Promise<Proposal>;

export function proposeOp(invocation: Invocation): Propose {
  return async (context) => ({
    op: invocation.op.name,
    args: invocation.args,
    ...(await invoke(invocation, context)),
  });
}
