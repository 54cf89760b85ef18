// The limit on how many files one command takes on.
import { Failure } from "./errors";
import { countByte } from "./files";
import { parseCount } from "./settings";

const VARIABLE = "AST_LENS_MAX_FILES";
const DEFAULT_MAX_FILES = 100_000;

/**
 * Watches a listing that has `nulsAFile` NULs for each file, so that a walk of a home folder ends at the
 * limit and not when it is done.
 */
export function fileCounter(subject: string, remedy: string, nulsAFile: number = 1): (chunk: Buffer) => void {
  const chosen = process.env[VARIABLE];
  const limit = chosen ? parseCount(chosen, VARIABLE) || Infinity : DEFAULT_MAX_FILES;
  let nuls = 0;
  return (chunk) => {
    nuls += countByte(chunk, 0);
    if (nuls > limit * nulsAFile)
      throw new Failure(
        `${subject} has more than ${limit.toLocaleString("en-US")} files; ${remedy}, or raise ${VARIABLE}`,
      );
  };
}
