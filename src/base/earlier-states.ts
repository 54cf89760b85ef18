// What the files that now differ were at a revision.
import type { FileState } from "./change-set";
import { Failure } from "./errors";
import { MAX_FILE_BYTES } from "./files";
import type { Git } from "./git";
import { openRepository, readBlobs, records, resolveRevisions } from "./revisions";
import type { Workspace } from "./workspace";

export type States = Map<string, FileState | undefined>;

const ABSENT = "000000";
const isFile = (mode: string): boolean => mode.startsWith("100");

/** Links, submodules and files over the size limit are left out, since no checker reads them as sources. */
export async function statesAt(git: Git, revision: string, workspace: Workspace): Promise<States> {
  const [fields, tracked, own] = await Promise.all([
    records(git, ["diff-index", "-z", "--no-renames", "--ignore-submodules", revision, "--"], 2),
    git.run(["ls-files", "-z"]),
    workspace.files(),
  ]);
  const entries = fields.flatMap((field, i) => {
    const [before = "", after = "", id = ""] = field.slice(1).split(" ");
    const isCompared = i % 2 === 0 && [before, after].every((mode) => mode === ABSENT || isFile(mode));
    return isCompared ? { path: fields[i + 1] as string, id: before === ABSENT ? undefined : id } : [];
  });
  const blobs = await readBlobs(
    git,
    entries.flatMap(({ id }) => id ?? []),
  );
  const known = new Set(tracked.stdout.split("\0"));
  const states: States = new Map(own.filter((path) => !known.has(path)).map((path) => [path, undefined]));
  for (const { path, id } of entries) {
    const bytes = id === undefined ? undefined : blobs.get(id);
    if (id === undefined || bytes) states.set(path, bytes && { bytes });
    else states.delete(path);
  }
  return new Map([...states].filter(([path]) => workspace.sizeOnDisk(path) <= MAX_FILE_BYTES));
}

/** The working tree as a change from `given`. `A...` means from where the current branch left A. */
export async function changeSince(workspace: Workspace, given: string): Promise<Workspace> {
  const git = await openRepository(workspace.root);
  if (/\.\.[^.]|[^.]\.\.$/.test(given))
    throw new Failure(`--since takes one revision, or "${given.split("..")[0]}..." for a branch's start`);
  const { from } = await resolveRevisions(git, given);
  return workspace.since(await statesAt(git, from, workspace));
}
