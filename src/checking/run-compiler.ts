// Finds one of the user's checkers, runs it, and reads its errors.
import { resolve } from "node:path";
import { Inconclusive, MissingTool } from "../base/errors";
import { run, workingTool } from "../base/processes";
import { relativeWithin } from "../base/project";
import type { Workspace } from "../base/workspace";
import type { Diagnostic } from "./checker";
import type { Tool } from "./compiler";
import { codeFrom } from "./error-code";

/** English messages, and no start-up file that the user's environment names. */
export const ENV: Record<string, string | undefined> = {
  LC_ALL: "C.UTF-8",
  LANGUAGE: "",
  BASH_ENV: undefined,
};

export async function programOf(tool: Tool, cwd: string): Promise<string> {
  for (const name of tool.programs) {
    const path = await workingTool(name, { cwd }, tool.versionArguments);
    if (path) return path;
  }
  throw new MissingTool(tool.programs[0], tool.howToInstall);
}

export interface Invocation {
  program: string;
  args: string[];
  /** The copy of `workspace` that it runs in. */
  copy: string;
  workspace: Workspace;
  /** The file that an error belongs to if it names no file of the project. */
  target: string;
  /** As in a `Compiler`. */
  errors: RegExp;
  isWholeProgram?: boolean;
  exitsZero?: boolean;
}

export async function errorsOf(invocation: Invocation): Promise<Diagnostic[]> {
  const { program, args, copy, workspace, target } = invocation;
  const { code, stdout, stderr } = await run(program, args, { cwd: copy, env: ENV });
  if (code === 0 && !invocation.exitsZero) return [];
  const output = `${stderr}\n${stdout}`.replaceAll(`${copy}/`, "");
  // A template fails at the same place for each of its uses.
  const hasTemplates = /required from here|requested here/.test(output);
  const errors = Array.from(output.matchAll(invocation.errors), ({ groups = {}, index }): Diagnostic => {
    const message = (groups.message ?? "").replace(/\bline \d+/g, "line N");
    const path = groups.path ? relativeWithin(copy, resolve(copy, groups.path)) : target;
    const origin =
      hasTemplates || invocation.isWholeProgram ? `${target} ${index}` : `${groups.path}:${groups.line}`;
    // An error in a library's header, as from a template, belongs to the file that caused it.
    const code = codeFrom("error", groups.message ?? "");
    if (!path)
      return { path: target, line: 1, column: 1, code, message: `in ${groups.path}: ${message}`, origin };
    return {
      path,
      line: Number(groups.line),
      column: Number(groups.column ?? 1),
      code,
      message,
      origin: groups.column && workspace.exists(path) && !hasTemplates ? undefined : origin,
    };
  });
  if (code === 0 || (code !== null && errors.length)) return errors;
  const [firstLine = ""] = output.trim().split("\n");
  throw new Inconclusive({
    cause: `${program} failed on ${target} with output that names no error in the code: ${firstLine.slice(0, 200)}`,
    remedy: "correct that and run the command again",
  });
}

/** An error as a gap's cause gives it. A message quotes the code, so only the user's own files get theirs. */
export function cited(error: Diagnostic, workspace: Workspace, ownFiles: ReadonlySet<string>): string {
  const { path, line, message } = error;
  return `${path}:${line}${ownFiles.has(path) && workspace.mayQuote(path) ? ` (${message})` : ""}`;
}
