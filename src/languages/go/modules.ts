// Which files a Go import path means.

import { posix } from "node:path";
import { append } from "../../base/maps";
import type { ModulesOf } from "../../semantics/modules";
import { PathIndex } from "../../semantics/path-suffixes";
import { GoModules } from "./project/modules";

export const modulesOf: ModulesOf = (workspace, paths) => {
  const modules = new GoModules(workspace);
  const packages = new PathIndex();
  for (const path of paths)
    if (/(?<!_test)\.go$/.test(path)) append(packages.files, posix.dirname(path), path);

  /** Code that was copied out of its module still has the ends of its paths. */
  function bySuffix(importPath: string): string[] | undefined {
    const parts = importPath.split("/");
    return parts.map((_, at) => packages.ending(parts.slice(at).join("/"), "")).find(Boolean);
  }

  return {
    resolve(from, importPath) {
      const folder = posix.dirname(from);
      // The standard library is the module `std`, whose name its imports leave out.
      const found = modules.resolve(importPath, folder) ?? modules.resolve(`std/${importPath}`, folder);
      if (found) return packages.files.get(found) ?? [];
      return (modules.holding(folder).manifest ? undefined : bySuffix(importPath)) ?? [];
    },
  };
};
