import { delimiter, join } from "node:path";
import { Clone } from "../history/clone";
import { ROOT } from "../lib/paths";
import { createScratch } from "../lib/scratch";

/** A clean clone that a benchmark may change, with an empty cache unless one is given. */
export function openClone(dir: string, cache?: string): Clone {
  const { env } = createScratch();
  if (cache) env.AST_LENS_CACHE_DIR = cache;
  const PATH = [join(ROOT, ".tools", "bin"), env.PATH].join(delimiter);
  // Python would take a stale .pyc for a file that changed within the second and kept its size.
  const clone = new Clone(dir, { ...env, PATH, PYTHONDONTWRITEBYTECODE: "1" });
  if (clone.git(["rev-parse", "--show-prefix"]).trim())
    throw new Error(`${dir} is not the root of its clone`);
  if (clone.git(["status", "--porcelain"]))
    throw new Error(`${dir} has uncommitted changes, which restoring it would lose`);
  return clone;
}
