// What every coding client's install is made of: the hook's command line, and links to the skills.
import { readdirSync, readlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { attempt } from "../base/errors";
import { packageRoot } from "../base/folders";
import { projectRoot, relativeWithin, resolveLinks } from "../base/project";
import { literal } from "../base/shell-words";
import type { AgentRequest } from "./agents";
import type { Hooks } from "./hook-entries";
import type { LinkEdit } from "./setup";

/** Relative to the package. Its argument names the client. */
export const HOOK = "hooks/outline-on-read.sh";

/** After the client's name, it makes the hook shorten a shell result. */
export const SHELL_FLAG = "--compress-output";

/** Where the package lies in the project, as in node_modules, the settings work in every clone. */
export const packageInProject = ({ cwd, isForUser }: AgentRequest): string | undefined =>
  isForUser ? undefined : relativeWithin(projectRoot(cwd), packageRoot);

/** How something in `folder` names a file of the package. */
export function pathFrom(folder: string, file: string, request: AgentRequest): string {
  const path = join(packageRoot, file);
  return packageInProject(request) ? relative(resolveLinks(folder), path) : path;
}

/**
 * It is silent where the package is missing, as on a teammate's machine. `projectWord` is shell text that
 * gives the project's root when the client runs the hook.
 */
export function hookCommand(request: AgentRequest, projectWord: string, client?: string): string {
  const inProject = packageInProject(request);
  const path = inProject
    ? `${projectWord}/${literal(join(inProject, HOOK))}`
    : literal(join(packageRoot, HOOK));
  const mode = request.mode === "prepend" ? 'AST_LENS_HOOK="${AST_LENS_HOOK:-prepend}" ' : "";
  const { turnCheck = "safe" } = request;
  const turn = turnCheck === "safe" ? "" : `AST_LENS_TURN_CHECK="\${AST_LENS_TURN_CHECK:-${turnCheck}}" `;
  return `h=${path}; [ -x "$h" ] && ${mode}${turn}"$h"${client ? ` ${client}` : ""}; exit 0`;
}

/** The entry for the client's after-tool event, if it was asked for. Other tools never start this command. */
export function shellEntries(
  request: AgentRequest,
  client: { name: string; projectWord: string; shellTool: string; timeout: number },
): Hooks[string] {
  const command = hookCommand(request, client.projectWord, `${client.name} ${SHELL_FLAG}`);
  const handler = { type: "command", command, timeout: client.timeout };
  return request.compressOutput ? [{ matcher: `^${client.shellTool}$`, hooks: [handler] }] : [];
}

const skillNames = (): string[] => readdirSync(join(packageRoot, "skills"));

/** Give a skills folder that is the client's own, so that no uninstall takes another client's links. */
export function skillLinks(folder: string, request: AgentRequest): LinkEdit[] {
  return skillNames().map((name) => ({
    path: join(folder, name),
    target: pathFrom(folder, join("skills", name), request),
  }));
}

export function skillUnlinks(folder: string): LinkEdit[] {
  return skillNames()
    .filter((name) => attempt(() => readlinkSync(join(folder, name)).endsWith(`/skills/${name}`)))
    .map((name) => ({ path: join(folder, name) }));
}
