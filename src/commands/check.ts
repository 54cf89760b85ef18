import { existsSync } from "node:fs";
import type { Context } from "../base/context";
import { changeSince } from "../base/earlier-states";
import { Exit, Inconclusive, MissingPath } from "../base/errors";
import { bullets } from "../base/markdown";
import { say } from "../base/message";
import { isUnder, projectPath, projectRoot } from "../base/project";
import { plural, printable } from "../base/text";
import { Workspace } from "../base/workspace";
import { type CurrentErrors, currentErrors } from "../gate/current-errors";
import { describeError } from "../gate/errors";
import { errorsAdded } from "../gate/since";
import { FromHere } from "../plan/from-here";
import { type Command, jsonResult } from "./command";
import { limitOption, PATH } from "./scope";
import { withSession } from "./session";

const DEFAULT_LIMIT = 50;

async function errorsSince(
  revision: string,
  { workspace, session }: Context,
  under: string,
): Promise<CurrentErrors> {
  const { files, errors, gaps } = await errorsAdded({
    workspace: await changeSince(workspace, revision),
    session,
  });
  return {
    files,
    errors: errors.filter(({ path }) => isUnder(under, path)),
    uncertain: [],
    failures: gaps
      .slice(0, 1)
      .map((gap) => new Inconclusive({ ...gap, cause: say`not checked: ${gap.cause}` })),
  };
}

export const check: Command<{ path?: string; since?: string; limit?: number }> = {
  name: "check",
  summary: "Print the compilers' errors in the project, or only those that a git revision did not have",
  example: "--since main",
  parameters: [
    PATH,
    { name: "since", placeholder: "REV", help: "only the errors that this revision did not have" },
    limitOption("errors", DEFAULT_LIMIT),
  ],
  async run({ path = ".", since, limit = DEFAULT_LIMIT }, context) {
    const workspace = Workspace.open(projectRoot(context.cwd));
    const under = projectPath(workspace.root, path, context.cwd);
    if (!existsSync(workspace.absolute(under))) throw new MissingPath(path, "file or folder");
    const { files, errors, uncertain, failures } = await withSession(context, (session) =>
      since === undefined
        ? currentErrors({ workspace, session }, under)
        : errorsSince(since, { workspace, session }, under),
    );
    const messages = failures.map(({ message }) => message);
    const exitCode = errors.length ? Exit.rejected : (failures[0]?.exitCode ?? Exit.done);
    if (context.format === "json")
      return { ...jsonResult({ files, errors, warnings: uncertain }), messages, exitCode };
    const doubts = uncertain.length
      ? `; ${plural(uncertain.length, "warning")} on untyped code (see --format json)`
      : "";
    const here = new FromHere(workspace.root, context.cwd);
    const lines = errors.map((error) => describeError({ ...error, path: here.path(error.path) }));
    const list = errors.length ? `${bullets(lines, limit || Infinity, "--limit 0 shows all")}\n` : "";
    const summary =
      since === undefined
        ? files && `${plural(errors.length, "error")} in ${plural(files, "file")} checked${doubts}.\n`
        : `${plural(errors.length, "new error")} since ${printable(since)}, from ${plural(files, "changed file")}.\n`;
    return { output: list + (summary || ""), messages, exitCode };
  },
};
