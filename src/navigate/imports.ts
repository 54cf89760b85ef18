// Which files of a tree an import stands for. Each language's own resolver answers.

import { posix } from "node:path";
import { groupBy, remembered } from "../base/maps";
import { projectRoot, relativeWithin } from "../base/project";
import { Workspace } from "../base/workspace";
import { languageWith } from "../languages/registry";
import type { Modules } from "../semantics/modules";
import { modulesBySuffix } from "../semantics/path-suffixes";
import { isTestPath } from "./left-out";
import type { IndexedFile, Tree } from "./tree-index";

export class ImportResolver {
  /** One array for each set of files, so that callers can compare them. */
  private readonly groups = new Map<string, IndexedFile[]>();

  private constructor(
    /** Where the tree lies in its project. A part of a project is resolved with the whole project's settings. */
    private readonly prefix: string,
    private readonly byPath: Map<string, IndexedFile>,
    private readonly byFileType: Map<string | undefined, Modules>,
  ) {}

  static async of(tree: Pick<Tree, "root" | "files" | "others">): Promise<ImportResolver> {
    const workspace = Workspace.open(projectRoot(tree.root));
    const prefix = relativeWithin(workspace.root, tree.root) as string;
    const inProject = (path: string): string => (prefix === "." ? path : `${prefix}/${path}`);
    const byPath = new Map(tree.files.map((file) => [inProject(file.path), file]));
    const paths = [...byPath.keys(), ...tree.others.map(inProject)];

    const code = [...byPath].filter(([, { language, isData }]) => language && !isData);
    const byLoader = groupBy(code, ([, { language }]) => languageWith(language)?.modules);
    const byFileType = new Map<string | undefined, Modules>();
    for (const [load, files] of byLoader) {
      const modules = load
        ? (await load())(workspace, paths)
        : modulesBySuffix(
            files.map(([path]) => path),
            isTestPath,
          );
      for (const [, { language }] of files) byFileType.set(language, modules);
    }
    return new ImportResolver(prefix, byPath, byFileType);
  }

  /** Several files for a package, and none for what lies outside the tree. */
  resolve(file: IndexedFile, specifier: string): IndexedFile[] {
    const paths =
      this.byFileType.get(file.language)?.resolve(posix.join(this.prefix, file.path), specifier) ?? [];
    return remembered(this.groups, paths.join("\0"), () =>
      paths.flatMap((path) => this.byPath.get(path) ?? []),
    );
  }
}
