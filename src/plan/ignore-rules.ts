// The ignore rules as they were when a checkpoint was taken.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { attempt } from "../base/errors";
import { gitIn } from "../base/git";
import { ignoredAmong } from "../base/project-files";
import { withScratchFolder } from "../base/scratch";

/** The rules that lie outside the worktree: the user's global ones, then the repository's. */
export async function outsideRules(root: string): Promise<string> {
  const git = gitIn(root);
  const answers = await Promise.all([
    git.run(["config", "--path", "core.excludesFile"]),
    git.run(["rev-parse", "--git-path", "info/exclude"]),
  ]);
  const [global, local = ""] = answers.map(({ stdout }) => stdout.replace(/\n$/, ""));
  const byDefault = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git", "ignore");
  return [global || byDefault, local]
    .map((path) => attempt(() => readFileSync(resolve(root, path), "utf8")) ?? "")
    .join("\n");
}

/** Asks git, in an empty repository that has only these rules. `ignoreFiles` are by root-relative path. */
export function ignoredUnder(
  ignoreFiles: [path: string, bytes: Buffer][],
  outside: string,
  paths: string[],
): Promise<Set<string>> {
  return withScratchFolder("rules", async (folder) => {
    await gitIn(folder).run(["init", "--quiet", "--template="]);
    for (const [path, content] of [...ignoreFiles, [".git/info/exclude", outside] as const]) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
    }
    return ignoredAmong(folder, paths);
  });
}
