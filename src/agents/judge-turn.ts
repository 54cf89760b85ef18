// What to tell an agent of the errors that its turn has added.
import { type States, statesAt } from "../base/earlier-states";
import { Failure } from "../base/errors";
import { bullets } from "../base/markdown";
import { openRepository } from "../base/revisions";
import { Session } from "../base/session";
import { plural } from "../base/text";
import { Workspace } from "../base/workspace";
import { describeError } from "../gate/errors";
import { errorsAdded } from "../gate/since";
import type { TurnStart } from "./turn-start";

const MAX_FILES = 500;
const MAX_ERRORS = 20;
const MAX_LINE = 300;

/** Empty if it has added none. */
export async function judgeTurn({ root, commit, files }: TurnStart): Promise<string> {
  const disk = Workspace.open(root);
  const states: States = commit
    ? await statesAt(await openRepository(root), commit, disk)
    : new Map((await disk.files()).map((path) => [path, undefined]));
  for (const [path, , copy] of files)
    if (copy === "unknown") states.delete(path);
    else states.set(path, copy === undefined ? undefined : { bytes: Buffer.from(copy, "base64") });
  const workspace = disk.since(states);
  if (workspace.changed.length > MAX_FILES) throw new Failure(`more than ${MAX_FILES} files changed`);
  const session = new Session();
  const withoutProjectCode = process.env.AST_LENS_TURN_CHECK !== "all";
  const { errors } = await errorsAdded({ workspace, session }, withoutProjectCode).finally(() =>
    session.close(),
  );
  if (!errors.length) return "";
  const lines = errors.map((error) => describeError(error).slice(0, MAX_LINE));
  return [
    `ast-lens: the edits of this turn added ${plural(errors.length, "compiler error")}. Older errors are left out.`,
    bullets(lines, MAX_ERRORS, "ast-lens check shows all"),
    "Fix them, or say why they should stay. Paths start at the repository's root.",
  ].join("\n");
}
