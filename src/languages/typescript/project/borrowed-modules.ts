// A linked worktree with nothing installed borrows the main worktree's node_modules, through symlinks that only the
// compiler sees. A link to one of the project's own packages leads back to the worktree.
import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import type { Context } from "../../../base/context";
import { attempt } from "../../../base/errors";
import { mainWorktreeOf } from "../../../base/git";
import { remembered } from "../../../base/maps";
import { relativeWithin } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";
import { MANIFEST } from "../file-names";
import { lockFilesOf } from "./lock-files";

/** From each link to its target, both absolute. */
export type BorrowedModules = ReadonlyMap<string, string>;

/** Where pnpm and Bun keep each package beside links to its own dependencies. */
const STORES = [".pnpm", ".bun"];

const namesIn = (folder: string): string[] => attempt(() => readdirSync(folder)) ?? [];

/** The packages in a node_modules folder. */
function packagesIn(folder: string): string[] {
  return namesIn(folder).flatMap((name) => {
    if (name.startsWith("@")) return namesIn(join(folder, name)).map((inner) => `${name}/${inner}`);
    return name.startsWith(".") ? [] : name;
  });
}

async function findLinks(workspace: Workspace): Promise<BorrowedModules> {
  const { root } = workspace;
  const links = new Map<string, string>();
  const main = await mainWorktreeOf(root);
  if (!main) return links;
  const manifests = (await workspace.files()).filter((path) => MANIFEST.test(path));
  const ownNames = new Set(manifests.map((path) => attempt(() => JSON.parse(workspace.text(path)).name)));
  const agreements = new Map<string, boolean>();
  const agrees = (path: string): boolean =>
    remembered(agreements, path, () =>
      Boolean(attempt(() => readFileSync(join(main, path)).equals(readFileSync(join(root, path))))),
    );
  /** Where a link in the main worktree leads, and the worktree's own folder if that is one of the project's. */
  const follow = (link: string): { real?: string; own?: string } => {
    const real = attempt(() => realpathSync.native(link));
    const inside = real && relativeWithin(main, real);
    return { real, own: inside && !/(^|\/)node_modules\//.test(inside) ? join(root, inside) : undefined };
  };

  for (const manifest of manifests) {
    const modules = posix.join(posix.dirname(manifest), "node_modules");
    if (!existsSync(join(main, modules))) continue;
    const locks = lockFilesOf(workspace, manifest);
    const [decisive = manifest] = locks;
    if (packagesIn(join(root, dirname(decisive), "node_modules")).length) continue;
    const isSame = [decisive, ...locks].every(agrees);
    // Each link slows the compiler, so a folder is linked whole where it can be.
    const isWhole = isSame && !existsSync(join(root, modules));
    if (isWhole) links.set(join(root, modules), join(main, modules));
    for (const name of packagesIn(join(main, modules))) {
      const { real, own } = follow(join(main, modules, name));
      if (own) links.set(join(main, modules, name), own);
      // A worktree inside the main one would find that one's packages above itself, whatever the lock files say.
      const target = own ?? (isSame ? real : undefined);
      if (target && !isWhole && !existsSync(join(root, modules, name)))
        links.set(join(root, modules, name), target);
    }
    // A dependency may import the project's own packages, as a plugin does its host.
    for (const store of STORES.map((name) => join(main, modules, name)))
      for (const folder of [".", ...namesIn(store)].map((entry) => join(store, entry, "node_modules")))
        for (const name of packagesIn(folder).filter((each) => ownNames.has(each))) {
          const { own } = follow(join(folder, name));
          if (own) links.set(join(folder, name), own);
        }
  }
  return links;
}

/** They depend on the disk alone, so the code before and after a change has the same. */
export async function borrowedModulesOf({ workspace, session }: Context): Promise<BorrowedModules> {
  const start = async () => ({ links: await findLinks(workspace.original), close() {} });
  return (await session.resource(`typescript-modules ${workspace.root}`, start)).links;
}
