import { existsSync } from "node:fs";
import { Exit, MissingPath } from "../base/errors";
import { bullets } from "../base/markdown";
import { projectPath, projectRoot } from "../base/project";
import { plural } from "../base/text";
import { Workspace } from "../base/workspace";
import { currentErrors } from "../gate/current-errors";
import { describeError } from "../gate/errors";
import { FromHere } from "../plan/from-here";
import { type Command, jsonResult } from "./command";
import { limitOption, PATH } from "./scope";
import { withSession } from "./session";

const DEFAULT_LIMIT = 50;

export const check: Command<{ path?: string; limit?: number }> = {
  name: "check",
  summary: "Print the errors that the gate's checkers find in the project as it is",
  example: "src",
  parameters: [PATH, limitOption("errors", DEFAULT_LIMIT)],
  async run({ path = ".", limit = DEFAULT_LIMIT }, context) {
    const workspace = Workspace.open(projectRoot(context.cwd));
    const under = projectPath(workspace.root, path, context.cwd);
    if (!existsSync(workspace.absolute(under))) throw new MissingPath(path, "file or folder");
    const { files, errors, uncertain, failures } = await withSession(context, (session) =>
      currentErrors({ workspace, session }, under),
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
    return {
      output: files
        ? `${list}${plural(errors.length, "error")} in ${plural(files, "file")} checked${doubts}.\n`
        : "",
      messages,
      exitCode,
    };
  },
};
