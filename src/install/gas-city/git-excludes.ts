// Hides the pack's files in work folders from git, with rules that no commit carries.
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { packageRoot } from "../../base/folders";
import { gitIn } from "../../base/git";
import { resolveLinks } from "../../base/project";
import { type ConfigEdit, installEdit, uninstallEdit } from "../setup";

/** `folders` tells for each work folder whether the pack serves it. A repository's worktrees share one file. */
export async function excludeEdits(folders: Map<string, boolean>): Promise<ConfigEdit[]> {
  const rules = readFileSync(join(packageRoot, "assets/git-exclude"), "utf8");
  const files = new Map<string, boolean>();
  for (const [folder, isServed] of folders) {
    const { code, stdout } = await gitIn(folder).run(["rev-parse", "--git-path", "info/exclude"]);
    if (code !== 0) continue;
    const path = resolveLinks(resolve(folder, stdout.replace(/\n$/, "")));
    files.set(path, isServed || !!files.get(path));
  }
  return [...files].map(([path, isServed]) =>
    isServed
      ? installEdit(path, "rig", (text) =>
          text.includes(rules) ? text : text + (/[^\n]$/.test(text) ? "\n" : "") + rules,
        )
      : uninstallEdit(path, "rig", (text) => text.replace(rules, "")),
  );
}
