// What became of an attempt to apply a bead. Its status and assignee stay: the refinery closes it.

import { Exit, Failure, messageOf } from "../base/errors";
import { joined, say } from "../base/message";
import { plural } from "../base/text";
import { describeError } from "../gate/errors";
import { shortLine } from "./bead-format";
import type { Bead, BeadStore } from "./bead-store";
import type { Plan } from "./transaction";

const MAX_CAUSE_BYTES = 1000;
const APPLIED_AT = "ast_lens.applied_at";

interface Outcome {
  outcome: "applied" | "stale" | "rejected";
  cause: string;
}

/** Returns a line for the user if it could not, since the result in the worktree stands either way. */
async function record(store: BeadStore, { id }: Bead, { outcome, cause }: Outcome): Promise<string[]> {
  const time = new Date().toISOString();
  try {
    await store.setMetadata(id, {
      "ast_lens.outcome": outcome,
      "ast_lens.cause": shortLine(cause, MAX_CAUSE_BYTES),
      "ast_lens.time": time,
      // It outlasts a later attempt, which finds the plan stale.
      ...(outcome === "applied" && { [APPLIED_AT]: time }),
    });
    return [];
  } catch (error) {
    return [`the outcome "${outcome}" was not recorded on bead ${id} (${messageOf(error)})`];
  }
}

export function recordVerdict(store: BeadStore, bead: Bead, { verdict, workspace }: Plan): Promise<string[]> {
  const { accepted, level, errors } = verdict;
  // A check's command and output stay on this machine: they can hold secrets.
  const described = errors.map((error) =>
    error.code === "check-failed" ? "the check command failed" : describeError(error),
  );
  const cause = accepted
    ? `wrote ${plural(workspace.changed.length, "file")}, checked at level ${level}`
    : `${plural(errors.length, "new error")}: ${described.join("; ")}`;
  return record(store, bead, { outcome: accepted ? "applied" : "rejected", cause });
}

/** A missing tool or a full disk says nothing about the plan, and is not recorded. */
export async function recordFailure(store: BeadStore, bead: Bead, error: unknown): Promise<void> {
  if (!(error instanceof Failure) || (error.exitCode !== Exit.stale && error.exitCode !== Exit.rejected))
    return;
  const appliedAt = bead.metadata?.[APPLIED_AT];
  if (appliedAt)
    error.reword(
      (text) => say`${text} (bead ${bead.id} was already applied at ${shortLine(String(appliedAt))})`,
    );
  const outcome = error.exitCode === Exit.stale ? "stale" : "rejected";
  const problems = await record(store, bead, { outcome, cause: error.message });
  error.reword((text) => joined([text, ...problems], "; "));
}
