// In a large package, each further build of a broken change takes long, and cannot alter the verdict.
import type { Workspace } from "../../../base/workspace";
import { type Build, cargoCheck, type Request } from "../project/cargo";
import type { Mirror } from "../project/mirror";
import type { Source } from "./features";
import type { CompilerError } from "./messages";

/** About 25,000 lines. */
const LARGE_BYTES = 1_000_000;

const provedBy = ({ errors }: Build): CompilerError[] => errors.filter(({ gap }) => !gap);

/** The errors of the `first` build of this request, if the sources are large and built without the change. */
export async function plainBreak(
  mirror: Mirror,
  workspace: Workspace,
  request: Request,
  first: Build,
  sources: Source[],
): Promise<CompilerError[]> {
  const errors = provedBy(first);
  const size = sources.reduce((sum, { text }) => sum + text.length, 0);
  if (!errors.length || size < LARGE_BYTES || !workspace.changed.length) return [];
  await mirror.show(workspace.original);
  const before = await cargoCheck(mirror, workspace.original, request);
  await mirror.show(workspace);
  return before.problem || before.isCutShort || provedBy(before).length ? [] : errors;
}
