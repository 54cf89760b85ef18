// Claude Code without the plugin: hook entries in its settings, and links to the skills.
import { readdirSync, readlinkSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join, relative } from "node:path";
import { attempt, Exit, Failure } from "../base/errors";
import { packageRoot } from "../base/folders";
import { findTools, run } from "../base/processes";
import { projectRoot, relativeWithin } from "../base/project";
import { literal } from "../base/shell-words";
import type { AgentInstaller, AgentRequest } from "./agents";
import { hooksRunning, withOurHooks, withoutOurHooks } from "./hook-entries";
import { installEdit, uninstallEdit } from "./setup";

/** The first version whose hooks can replace a tool's result. */
const FIRST_TO_REPLACE = "2.1.121";
const HOOK = "hooks/outline-on-read.sh";

export function claudeFolder({ cwd, isForUser }: Pick<AgentRequest, "cwd" | "isForUser">): string {
  return isForUser
    ? process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude")
    : join(projectRoot(cwd), ".claude");
}

/** Undefined if the client on PATH can replace a result, or there is none. */
export async function clientTooOld(): Promise<string | undefined> {
  const [client] = findTools("claude");
  const version =
    client && /\d+\.\d+\.\d+/.exec((await run(client, ["--version"], { cwd: tmpdir() })).stdout)?.[0];
  if (!version || version.localeCompare(FIRST_TO_REPLACE, "en", { numeric: true }) >= 0) return undefined;
  return `Claude Code ${version} is too old to replace a Read's result (that takes ${FIRST_TO_REPLACE})`;
}

/** Where the package lies in the project, as in node_modules, the settings work in every clone. */
const packageInProject = ({ cwd, isForUser }: AgentRequest): string | undefined =>
  isForUser ? undefined : relativeWithin(projectRoot(cwd), packageRoot);

/** It is silent where the package is missing, as on a teammate's machine. */
function hookCommand(request: AgentRequest): string {
  const inProject = packageInProject(request);
  const path = inProject
    ? `"$CLAUDE_PROJECT_DIR"/${literal(join(inProject, HOOK))}`
    : literal(join(packageRoot, HOOK));
  const mode = request.mode === "prepend" ? 'AST_LENS_HOOK="${AST_LENS_HOOK:-prepend}" ' : "";
  return `h=${path}; [ -x "$h" ] && ${mode}"$h"; exit 0`;
}

const skillNames = (): string[] => readdirSync(join(packageRoot, "skills"));
const isOurLink = (path: string, name: string): boolean =>
  attempt(() => readlinkSync(path).endsWith(`/skills/${name}`)) ?? false;

export const claude: AgentInstaller = {
  async install(request) {
    const problem = request.mode === "replace" && (await clientTooOld());
    if (problem)
      throw new Failure(
        `${problem}; upgrade it, or add --mode prepend, which adds the outline beside the text`,
        Exit.missingTool,
      );
    const folder = claudeFolder(request);
    const settings = join(folder, "settings.json");
    const links = skillNames().map((name) => {
      const skill = join(packageRoot, "skills", name);
      return {
        path: join(folder, "skills", name),
        target: packageInProject(request) ? relative(join(folder, "skills"), skill) : skill,
      };
    });
    return {
      edits: [
        installEdit(settings, "claude", (text) =>
          withOurHooks(text, settings, hooksRunning(hookCommand(request))),
        ),
      ],
      links,
      notes: ["restart Claude Code to load the hook; ast-lens doctor tests it"],
    };
  },

  async uninstall(request) {
    const folder = claudeFolder(request);
    const settings = ["settings.json", "settings.local.json"].map((name) => join(folder, name));
    return {
      edits: settings.map((path) => uninstallEdit(path, "claude", (text) => withoutOurHooks(text, path))),
      links: skillNames().flatMap((name) =>
        isOurLink(join(folder, "skills", name), name) ? { path: join(folder, "skills", name) } : [],
      ),
      notes: [],
    };
  },
};
