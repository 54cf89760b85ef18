// Revisions and their blobs.
import { Failure } from "./errors";
import { fileCounter } from "./file-count";
import { MAX_FILE_BYTES } from "./files";
import { type Git, gitIn, outputOf } from "./git";

const BYTES_A_BATCH = 128 * 1024 * 1024;
const NO_COMMIT = "the repository has no commit yet; commit first";

/** Without `to`, the working tree. */
export interface Revisions {
  from: string;
  to?: string;
}

/** The records of a command that ends each with a NUL. */
export async function records(git: Git, args: string[], recordsAFile: number = 1): Promise<string[]> {
  const watch = fileCounter("the change", "narrow it with --path", recordsAFile);
  const finished = await git.run(args, undefined, undefined, watch);
  if (finished.stderr.includes("bad revision 'HEAD'")) throw new Failure(NO_COMMIT);
  return outputOf(finished).split("\0").slice(0, -1);
}

export async function openRepository(folder: string): Promise<Git> {
  const git = gitIn(folder);
  const [top, filters] = await Promise.all([
    git.run(["rev-parse", "--show-toplevel"]),
    // Even plumbing runs a clean filter on a file that is as new as the index.
    git.run(["config", "-z", "--name-only", "--get-regexp", "^filter\\."]),
  ]);
  if (top.stderr.includes("not a git repository"))
    throw new Failure(`${folder} is not in a git repository; run it inside one`);
  const keys = filters.stdout.split("\0").filter(Boolean);
  return gitIn(
    outputOf(top).replace(/\n$/, ""),
    keys.map((key) => [key, ""]),
  );
}

async function objectOf(git: Git, revision: string, type: "commit" | "tree"): Promise<string> {
  const find = async (name: string): Promise<string | undefined> => {
    const { code, stdout } = await git.run(["rev-parse", "--verify", "--quiet", "--end-of-options", name]);
    return code === 0 && /^\w+\n$/.test(stdout) ? stdout.trim() : undefined;
  };
  // In `:/words` and `REV:PATH`, the suffix would count as part of the words or the path.
  const named = revision.includes(":") ? await find(revision) : revision;
  const id = named && (await find(`${named}^{${type}}`));
  if (id) return id;
  if (!(await find("HEAD"))) throw new Failure(NO_COMMIT);
  throw new Failure(`unknown revision "${revision}"; give a commit, branch or tag`);
}

/** `REV`, `A..B` or `A...B`. */
export async function resolveRevisions(git: Git, given: string): Promise<Revisions> {
  if (given === "HEAD") return { from: given };
  const [, left, dots, right] = /^(.*?)(\.{2,3})(.*)$/s.exec(given) ?? [];
  if (!dots) return { from: await objectOf(git, given, "tree") };
  const type = dots === ".." ? "tree" : "commit";
  const [from, to] = [await objectOf(git, left || "HEAD", type), await objectOf(git, right || "HEAD", type)];
  if (dots === "..") return { from, to };
  const base = (await git.run(["merge-base", from, to])).stdout.trim();
  if (!base) throw new Failure(`${given}: they have no common ancestor; use two dots`);
  return { from: base, to };
}

/** By id. Blobs that are too large, or that a partial clone lacks, are left out. */
export async function readBlobs(git: Git, ids: string[]): Promise<Map<string, Buffer>> {
  const blobs = new Map<string, Buffer>();
  if (!ids.length) return blobs;
  const sizes = outputOf(await git.run(["cat-file", "--batch-check"], `${[...new Set(ids)].join("\n")}\n`));
  const batches: [id: string, size: number][][] = [];
  let total = 0;
  for (const [id = "", type, digits] of sizes.split("\n").map((line) => line.split(" "))) {
    const size = Number(digits);
    if (type !== "blob" || size > MAX_FILE_BYTES) continue;
    total += size;
    const at = Math.floor(total / BYTES_A_BATCH);
    batches[at] ??= [];
    batches[at].push([id, size]);
  }
  for (const batch of batches) {
    const input = batch.map(([id]) => `${id}\n`).join("");
    const bytes = Buffer.from(outputOf(await git.run(["cat-file", "--batch"], input, "latin1")), "latin1");
    let at = 0;
    for (const [id, size] of batch) {
      const start = bytes.indexOf("\n", at) + 1;
      blobs.set(id, bytes.subarray(start, start + size));
      at = start + size + 1;
    }
  }
  return blobs;
}
