// Plan, gate, execute.

import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Context } from "../base/context";
import { Exit, Failure, messageOf } from "../base/errors";
import { headOf } from "../base/git";
import { withLock } from "../base/lock";
import { pathText, say, type Wording } from "../base/message";
import { TOKEN_PATTERN } from "../base/parameters";
import { howToGetAccess } from "../base/sandbox";
import type { Session } from "../base/session";
import { isSameState, Workspace } from "../base/workspace";
import { gate, type Verdict } from "../gate/gate";
import type { TestResult } from "../gate/tests";
import { formatted } from "./format";
import { historyEntry } from "./history";
import { uninterrupted, writeAll } from "./journal";
import { refuseIfBlocked } from "./obstacles";
import type { Proposal, Propose } from "./proposal";
import { needsRepair, repair } from "./repair";
import { tokenOf } from "./token";
import { sharedFolder } from "./worktree";

export interface Request {
  root: string;
  session: Session;
  /** The change must have this token. */
  token?: string;
  /** The user's own check command. */
  check?: string;
  /** An execute also runs the tests that the change can reach. */
  test?: boolean;
  /** Once this is aborted, nothing is written. */
  signal?: AbortSignal;
  /** Takes what the user should know but is not part of the result. */
  report(message: string): void;
}

export interface Plan extends Proposal {
  verdict: Verdict;
  /** Null if the gate rejected the change. */
  token: string | null;
  /** Set where tests were run. */
  tests?: TestResult;
  /** Set by an execute: the id of the change, or null if nothing was written. */
  id?: string | null;
}

function remedyFor(code: string): string {
  if (["ENOSPC", "EDQUOT"].includes(code)) return "make room on the disk";
  if (["EROFS", "EACCES", "EPERM"].includes(code)) return howToGetAccess();
  return "correct that and run the command again";
}

const stale = (cause: Wording): Failure => new Failure(say`${cause}; plan again`, Exit.stale);

/** Words an error from the file system. Any other stays as it is. */
function withRemedy(error: unknown): unknown {
  const { code = "", syscall, path }: NodeJS.ErrnoException = Object(error);
  if (!/^E[A-Z]+$/.test(code)) return error;
  // Node's recursive mkdir reports a read-only file system so.
  if (code === "ENOENT" && syscall === "mkdir")
    return new Failure(say`nothing was written: cannot create ${pathText(path)}; ${howToGetAccess()}`);
  return new Failure(`nothing was written: ${messageOf(error)}; ${remedyFor(code)}`);
}

/** Runs `work` while no other op writes, and after repairing any write that was cut short. */
export async function whileLocked<T>(
  { root, report }: Pick<Request, "root" | "report">,
  work: () => Promise<T>,
): Promise<T> {
  try {
    return await withLock(join(sharedFolder(root), "lock"), async () => {
      const repaired = await repair(root);
      if (repaired) report(repaired);
      return work();
    });
  } catch (error) {
    throw withRemedy(error);
  }
}

export async function repairIfNeeded(request: Pick<Request, "root" | "report">): Promise<void> {
  if (needsRepair(request.root)) await whileLocked(request, async () => {});
}

async function recompute(
  propose: Propose,
  { root, session, token: expected }: Request,
): Promise<Proposal & { token: string }> {
  let proposal: Proposal;
  try {
    proposal = await propose({ workspace: Workspace.open(root, session.roots), session });
  } catch (error) {
    // The op worked when the token was made, so the files must have changed.
    const hadWorked =
      TOKEN_PATTERN.test(expected ?? "") && error instanceof Failure && error.exitCode !== Exit.missingTool;
    throw hadWorked ? stale(`the plan no longer fits (${messageOf(error)})`) : error;
  }
  refuseIfBlocked(proposal.workspace);
  const token = tokenOf(proposal.op, proposal.args, proposal.workspace);
  if (expected !== undefined && expected !== token)
    throw stale("stale token: the files or the arguments differ from the plan's");
  return { ...proposal, token };
}

async function tested(context: Context): Promise<TestResult> {
  const { runTests, suitesOf } = await import("../gate/tests");
  return runTests(await suitesOf(context), context.workspace);
}

async function judged(
  proposal: Proposal & { token: string },
  { session, check, test }: Request,
  isExecuting: boolean,
): Promise<Plan> {
  const { workspace, returnsTo } = proposal;
  const verdict = await gate({ workspace, session }, { check, isExecuting, returnsTo });
  const warnings = [...proposal.warnings, ...verdict.warnings];
  if (test && !isExecuting) warnings.push("the tests have not run: they run when this is executed");
  const tests = test && isExecuting && verdict.accepted ? await tested({ workspace, session }) : undefined;
  const accepted = verdict.accepted && !tests?.failed.length;
  return {
    ...proposal,
    verdict: { ...verdict, accepted },
    tests,
    warnings,
    token: accepted ? proposal.token : null,
  };
}

/** Writes nothing. */
export async function plan(propose: Propose, request: Request): Promise<Plan> {
  return judged(await recompute(propose, request), request, false);
}

/** Under the lock throughout, because two changes that each pass can break the build together. */
export function execute(propose: Propose, request: Request, shouldFormat: boolean): Promise<Plan> {
  const { root, session, signal } = request;
  return whileLocked(request, async () => {
    const proposal = await recompute(propose, request);
    const workspace =
      shouldFormat && !proposal.returnsTo
        ? await formatted({ workspace: proposal.workspace, session })
        : proposal.workspace;
    const [result, head] = await Promise.all([
      judged({ ...proposal, workspace }, request, true),
      headOf(root),
    ]);
    if (!result.verdict.accepted || !workspace.changed.length) return { ...result, id: null };

    const writes = workspace.changed.map((path) => ({
      path,
      before: workspace.original.state(path),
      after: workspace.state(path),
    }));
    const entry = historyEntry(result);
    // A cancellation that came while a compiler held the event loop has not been read yet.
    if (signal) await sleep(2);
    signal?.throwIfAborted();
    const disk = workspace.reopenedForCopying();
    const moved = writes.find(({ path, before }) => !isSameState(disk.state(path), before));
    if (moved) throw stale(say`${pathText(moved.path)} changed while the gate ran`);
    uninterrupted(() => writeAll(root, [...writes, entry.write], entry.id, head));
    return { ...result, id: entry.id };
  });
}
