// What git ignores is absent from a fresh linked worktree. Its go.work and vendor/ come from the main one.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { attempt } from "../../../base/errors";
import { gitIn, mainWorktreeOf } from "../../../base/git";
import { folderHolding, foldersAbove, relativeWithin } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";
import { directives, GoModules, withPaths } from "./modules";

export interface Borrowed {
  /** Texts, by the root-relative path at which each would lie. */
  manifests: Map<string, string>;
  /** The lines of a go.work that lead to the vendored modules, by the folder that lacks them. */
  replacements: Map<string, string>;
  /** A go.mod for each of those modules, by its absolute path. */
  overlay: Map<string, string>;
}

const textAt = (path: string): string | undefined => attempt(() => readFileSync(path, "utf8"));

/** `from` is the go.work's folder on disk, and `folder` its place in the worktree. */
function borrowWork(
  workspace: Workspace,
  main: string,
  from: string,
  folder: string,
  { manifests }: Borrowed,
): void {
  const text = withPaths(textAt(join(from, "go.work")) ?? "", (path) => {
    const own = relativeWithin(main, resolve(from, path));
    return own && workspace.exists(join(own, "go.mod")) ? `./${relative(folder, own)}` : resolve(from, path);
  });
  // A member that this branch lacks would come from the main worktree's code.
  const members = directives(text, "use").flat();
  if (members.some((path) => path.startsWith("/") && relativeWithin(main, path))) return;
  manifests.set(join(folder, "go.work"), text);
  manifests.set(join(folder, "go.work.sum"), textAt(join(from, "go.work.sum")) ?? "");
}

/** Go reads vendor/modules.txt past its overlay, so each vendored module is given as a replacement instead. */
function borrowVendor(workspace: Workspace, main: string, folder: string, borrowed: Borrowed): void {
  const list = textAt(join(main, folder, "vendor/modules.txt")) ?? "";
  const work = new GoModules(workspace, borrowed.manifests).read(join(folder, "go.work")) ?? "";
  const members = list.startsWith("## workspace") ? directives(work, "use").flat() : ["."];
  const manifests = members.flatMap((member) =>
    ["go.mod", "go.sum"].map((name) => join(folder, member, name)),
  );
  if (manifests.some((path) => workspace.read(path) !== textAt(join(main, path)))) return;
  // A module that is replaced by a folder stays so, which leads to the worktree's own code.
  const vendored = [...list.matchAll(/^# (\S+) (v\S+)(?: => [^./].*)?\r?\n(## .*)?/gm)];
  const implied = vendored
    .filter(([, , , notes]) => !notes?.includes("explicit"))
    .map(([, path, version]) => `require ${path} ${version}\n`);
  const replacements = vendored.map(([, path = "", , notes = ""]) => {
    const home = join(main, folder, "vendor", path);
    borrowed.overlay.set(
      join(home, "go.mod"),
      `module ${path}\ngo ${/go (\S+)/.exec(notes)?.[1] ?? "1.16"}\n${implied.join("")}`,
    );
    return `replace ${path} => ${JSON.stringify(home)}\n`;
  });
  borrowed.replacements.set(folder, replacements.join(""));
}

/** `paths` are the user's files. */
export async function borrowedBy(workspace: Workspace, paths: string[]): Promise<Borrowed> {
  const borrowed: Borrowed = { manifests: new Map(), replacements: new Map(), overlay: new Map() };
  const main = await mainWorktreeOf(workspace.root);
  if (!main) return borrowed;
  const folders = new Set(paths.filter((path) => /(^|\/)go\.mod$/.test(path)).flatMap(foldersAbove));
  const absent = ["go.work", "vendor/modules.txt"]
    .flatMap((name) => [...folders].map((folder) => join(folder, name)))
    .filter(
      (path) =>
        existsSync(join(main, path)) && !existsSync(workspace.absolute(path)) && !workspace.exists(path),
    );
  // What the main worktree tracks, this branch lacks on purpose.
  const tracked = absent.length
    ? (await gitIn(main).run(["ls-files", "-z", "--", ...absent])).stdout.split("\0")
    : [];
  const outer = folderHolding(main, ["go.work"]);
  if (outer && outer !== main && !workspace.exists("go.work"))
    borrowWork(workspace, main, outer, ".", borrowed);
  for (const path of absent.filter((each) => !tracked.includes(each))) {
    const folder = dirname(path);
    if (path.endsWith("go.work")) borrowWork(workspace, main, join(main, folder), folder, borrowed);
    else borrowVendor(workspace, main, dirname(folder), borrowed);
  }
  return borrowed;
}
