// Which mirror a project uses. The worktrees of a repository take turns in one, and so share its build output.
import { existsSync, readdirSync, realpathSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { trimCache } from "../../../base/cache-bound";
import { attempt } from "../../../base/errors";
import { fingerprint } from "../../../base/fingerprint";
import { cacheFolder, makePrivateFolder } from "../../../base/folders";
import { mainWorktreeOf } from "../../../base/git";
import { inTurn, withLock } from "../../../base/lock";
import { relativeWithin } from "../../../base/project";
import { withScratchFolder } from "../../../base/scratch";
import type { Workspace } from "../../../base/workspace";
import { Mirror } from "./mirror";
import { Listing } from "./mirror-entries";

/** A worktree whose build reads what lies around it must keep its own place among those files. */
async function sharedRootOf(workspace: Workspace, mirrors: string): Promise<string> {
  const { root } = workspace;
  const main = await mainWorktreeOf(root);
  if (!main) return root;
  const { entries } = await new Listing(workspace, mirrors).fill([]);
  return [...entries.keys()].every((path) => relativeWithin(root, path)) ? main : root;
}

/** An earlier release kept ignored files in its mirrors, and listed them in entries.json. */
function removeOutdated(mirrors: string): void {
  for (const name of attempt(() => readdirSync(mirrors)) ?? [])
    if (existsSync(join(mirrors, name, "entries.json")))
      rmSync(join(mirrors, name), { recursive: true, force: true });
}

async function withMirrorIn<T>(
  folder: string,
  workspace: Workspace,
  work: (mirror: Mirror) => Promise<T>,
): Promise<T> {
  removeOutdated(join(folder, "mirrors"));
  const sharedRoot = await sharedRootOf(workspace, join(folder, "mirrors"));
  const [home, lock, queue] = ["mirrors", "locks", "queues"].map((part) =>
    join(folder, part, fingerprint(sharedRoot)),
  ) as [string, string, string];
  return inTurn(queue, 1, () =>
    withLock(lock, async () => {
      utimesSync(makePrivateFolder(home), new Date(), new Date());
      const mirror = new Mirror(home, workspace.root, sharedRoot);
      try {
        await mirror.show(workspace);
        return await work(mirror);
      } finally {
        await mirror.close();
        await trimCache();
      }
    }),
  );
}

/** Runs `work` alone with the project's mirror, which shows `workspace`. */
export async function withMirror<T>(workspace: Workspace, work: (mirror: Mirror) => Promise<T>): Promise<T> {
  const folder = attempt(() => {
    const real = realpathSync.native(makePrivateFolder(join(cacheFolder(), "rust")));
    writeFileSync(join(real, "CACHEDIR.TAG"), "Signature: 8a477f597d28d172789f06886806bc55\n");
    return real;
  });
  // Without a writable cache, as in a sandbox, each build is a cold one.
  return folder
    ? withMirrorIn(folder, workspace, work)
    : withScratchFolder("rust", (scratch) => withMirrorIn(scratch, workspace, work));
}
