// Asks git, with plumbing only: nothing is written or fetched, and no program that a repository names runs.
import { existsSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { Failure, MissingTool } from "./errors";
import { type Finished, run } from "./processes";

/** The shell's exit code. */
const NO_SUCH_PROGRAM = 127;

export interface Git {
  /** Where it runs. */
  root: string;
  run(
    args: string[],
    input?: string,
    encoding?: "latin1",
    watch?: (chunk: Buffer) => void,
  ): Promise<Finished>;
}

export function gitIn(root: string, settings: [key: string, value: string][] = []): Git {
  const env: Record<string, string | undefined> = {
    // A git hook sets these for its own repository and folder.
    GIT_DIR: undefined,
    GIT_WORK_TREE: undefined,
    GIT_OPTIONAL_LOCKS: "0",
    GIT_LITERAL_PATHSPECS: "1",
    GIT_ALLOW_PROTOCOL: "",
    LC_ALL: "C",
  };
  let count = Number(process.env.GIT_CONFIG_COUNT) || 0;
  for (const [key, value] of settings) {
    env[`GIT_CONFIG_KEY_${count}`] = key;
    env[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  env.GIT_CONFIG_COUNT = String(count);
  return {
    root,
    run: (args, input, encoding, watch) =>
      run("git", ["-c", "core.fsmonitor=", ...args], { cwd: root, env, input, encoding, watch }),
  };
}

/** Git is not installed, or does not take the folder for a repository that it may use. */
export function isUnavailable({ code, stderr }: Finished): boolean {
  return code === NO_SUCH_PROGRAM || /not a git repository|dubious ownership|invalid gitfile/.test(stderr);
}

export function outputOf({ code, stdout, stderr }: Finished): string {
  if (code === NO_SUCH_PROGRAM) throw new MissingTool("git", "install it to work in a repository");
  if (code !== 0) throw new Failure(`git failed: ${stderr.trim().split("\n")[0]}; see git status`);
  return stdout;
}

/** If `root` is a linked worktree, the real path of the repository's main one. */
export async function mainWorktreeOf(root: string): Promise<string | undefined> {
  if (!statSync(join(root, ".git"), { throwIfNoEntry: false })?.isFile()) return undefined;
  const { stdout } = await gitIn(root).run(["worktree", "list", "--porcelain"]);
  const [, path, isBare] = /^worktree (.*)\n(bare\n)?/.exec(stdout) ?? [];
  // For a submodule, git names its folder under .git/modules, which has no .git of its own.
  if (!path || isBare || !existsSync(join(path, ".git"))) return undefined;
  const main = realpathSync.native(path);
  return main === root ? undefined : main;
}

/** The commit that is checked out. Undefined outside a repository, and before its first commit. */
export async function headOf(root: string): Promise<string | undefined> {
  if (!existsSync(join(root, ".git"))) return undefined;
  const { code, stdout } = await gitIn(root).run(["rev-parse", "--verify", "--quiet", "HEAD"]);
  return code === 0 ? stdout.trim() : undefined;
}
