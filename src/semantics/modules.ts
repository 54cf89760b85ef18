// Which files an import means. Paths are relative to the workspace's root.
import type { Workspace } from "../base/workspace";

export interface Modules {
  /** Several files for a package, and none for what lies outside the project. */
  resolve(from: string, specifier: string): string[];
}

/** `paths` are the files that an import may lead to, with the manifests among them. */
export type ModulesOf = (workspace: Workspace, paths: readonly string[]) => Modules;
