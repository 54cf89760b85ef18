// What it means that an import names a library which is not here.

import { join, resolve } from "node:path";
import type { Gap } from "../../../base/errors";
import { remembered } from "../../../base/maps";
import { pathText, say } from "../../../base/message";
import { linesOf } from "../../../base/places";
import type { Workspace } from "../../../base/workspace";
import type { Environment } from "../project/environment";
import { isInstalled } from "../project/installation";
import { sourcesContaining, standardModules } from "../project/layout";
import {
  howToInstall,
  type Requirement,
  requirementFor,
  requirementsIn,
  requirementsOf,
} from "../project/requirements";
import { stringsIn } from "../project/settings-files";
import type { OwnModules } from "./certainty";
import { importsOf } from "./import-graph";
import { type Import, importsIn } from "./references";

const topOf = (module: string): string => module.split(".")[0] as string;

/** Where imports of libraries are looked for. */
export function libraryFolders(workspace: Workspace, { config, installation }: Environment): string[] {
  const configured = stringsIn([config.stubPath ?? "typings", config.extraPaths].flat());
  return [...installation.searchPaths, ...configured.map((path) => resolve(workspace.root, path))];
}

export class Libraries {
  private readonly installed = new Map<string, boolean>();
  private readonly imports = new Map<string, Promise<Import[]>>();
  private readonly declared = new Map<string, Requirement | undefined>();
  private readonly imported = new Map<string, Promise<boolean>>();
  private requirements: Requirement[] | undefined;
  private readonly folders: string[];

  constructor(
    private readonly workspace: Workspace,
    private readonly environment: Environment,
    private readonly own: OwnModules,
  ) {
    this.folders = libraryFolders(workspace, environment);
  }

  isLibrary(module: string, importer: string): boolean {
    return !standardModules.has(topOf(module)) && !this.own.has(module, importer);
  }

  isAbsent(module: string, importer: string): boolean {
    if (!this.isLibrary(module, importer) || module === "__main__") return false;
    return !remembered(this.installed, module, () => isInstalled(module, this.folders));
  }

  importsIn(path: string): Promise<Import[]> {
    return remembered(this.imports, path, () => importsIn(linesOf(this.workspace, path).text));
  }

  /** The file's imports of libraries that it cannot do without, and that are not installed. */
  async missingIn(path: string): Promise<Import[]> {
    const isAbsent = (module: string): boolean => this.isAbsent(module, path);
    const { text } = linesOf(this.workspace, path);
    const likely = importsOf(path, text).filter((module) => !module.startsWith("/"));
    if (!likely.some((module) => isAbsent(module.replaceAll("/", ".")))) return [];
    const all = await this.importsIn(path);
    const optional = new Set(all.filter(({ isOptional }) => isOptional).map(({ module }) => topOf(module)));
    const { mypy } = this.environment;
    return all.filter(
      ({ module }) => isAbsent(module) && !optional.has(topOf(module)) && !mypy?.ignores(module),
    );
  }

  /** Undefined for a library that the project neither declares nor imported before. */
  async gapFor(module: string, importer: string): Promise<Gap | undefined> {
    const { workspace } = this;
    const name = topOf(module);
    this.requirements ??= await requirementsOf(workspace);
    const declared =
      remembered(this.declared, module, () => requirementFor(module, this.requirements ?? [])) ??
      requirementFor(module, requirementsIn(linesOf(workspace, importer).text));
    const { venv, isBorrowed } = this.environment.installation;
    const pip = venv && !isBorrowed ? join(venv, "bin", "pip") : "pip";
    const cause = say`${pathText(importer)} imports ${name}, which is not installed`;
    if (declared) return { cause, remedy: howToInstall(workspace, declared, pip) };
    const remedy = "install the package that has it, which the project does not declare";
    return (await remembered(this.imported, name, () => this.wasImported(name)))
      ? { cause, remedy }
      : undefined;
  }

  private async wasImported(name: string): Promise<boolean> {
    const { original } = this.workspace;
    for (const path of await sourcesContaining(original, name)) {
      const imports = await importsIn(original.read(path) ?? "");
      if (imports.some(({ module }) => topOf(module) === name)) return true;
    }
    return false;
  }
}
