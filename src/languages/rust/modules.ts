// Which file a Rust path means, where modules lie in the files that their names imply.

import { posix } from "node:path";
import { attempt } from "../../base/errors";
import { foldersAbove } from "../../base/project";
import type { ModulesOf } from "../../semantics/modules";

const { dirname, join } = posix;

export const modulesOf: ModulesOf = (workspace, paths) => {
  /** By the module's path on disk: `a/b` for both `a/b.rs` and `a/b/mod.rs`. */
  const files = new Map<string, string>();
  const crates = new Map<string, string>();
  for (const path of paths) {
    if (path.endsWith(".rs")) files.set(path.replace(/(\/mod)?\.rs$/, ""), path);
    if (posix.basename(path) !== "Cargo.toml") continue;
    const name = /^name\s*=\s*"([^"]+)/m.exec(attempt(() => workspace.read(path)) ?? "")?.[1];
    if (name) crates.set(name.replaceAll("-", "_"), join(dirname(path), "src"));
  }
  const crateRootIn = (folder: string): string | undefined =>
    files.get(join(folder, "lib")) ?? files.get(join(folder, "main"));

  function find(from: string, path: string): string | undefined {
    const parts = path.split("::");
    const first = parts[0] as string;
    let base = crates.get(first) ?? join(from.replace(/(^|\/)(mod|lib|main)\.rs$|\.rs$/, ""));
    if (first === "crate") base = foldersAbove(from).find(crateRootIn) ?? ".";
    const isAnchored = crates.has(first) || /^(crate|self|super)$/.test(first);
    if (isAnchored && first !== "super") parts.shift();
    for (; parts[0] === "super"; parts.shift()) base = dirname(base);
    // The last parts may be items, not modules.
    for (; parts.length; parts.pop())
      if (files.has(join(base, ...parts))) return files.get(join(base, ...parts));
    return isAnchored ? (files.get(base) ?? crateRootIn(base)) : undefined;
  }

  return { resolve: (from, path) => [find(from, path) ?? []].flat() };
};
