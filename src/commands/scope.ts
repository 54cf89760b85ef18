// What the commands that only read share: where they look, and how much they print.

import { realpathSync, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { attempt, MissingPath } from "../base/errors";
import type { Parameter } from "../base/parameters";
import { projectRoot, relativeWithin } from "../base/project";
import type { Place } from "../navigate/files";

/** `path` may be a glob. */
export function locate(path: string, cwd: string): Place {
  const here = realpathSync.native(cwd);
  const given = resolve(here, path);
  const real = attempt(() => realpathSync.native(given));
  const root = projectRoot(real ? (statSync(real).isDirectory() ? real : dirname(real)) : cwd);
  const inside = relativeWithin(root, real ?? given) ?? path;
  return { root, inside, shown: (file) => relative(here, join(root, file)) };
}

export function locateExisting(path: string, cwd: string): Place {
  if (!attempt(() => statSync(resolve(cwd, path)))) throw new MissingPath(path, "file or folder");
  return locate(path, cwd);
}

export const PATH: Parameter = {
  name: "path",
  positional: true,
  optional: true,
  isPath: true,
  help: "a file or a folder (default: .)",
};

export function limitOption(what: string, byDefault: number): Parameter {
  return {
    name: "limit",
    type: "count",
    help: `the most ${what} to print, or 0 for all (default: ${byDefault})`,
  };
}

/** Ends the count of a list that `--limit` may have cut. */
export function notShown(omitted: number): string {
  return omitted ? `; ${omitted} more not shown (--limit 0 shows all)` : "";
}
