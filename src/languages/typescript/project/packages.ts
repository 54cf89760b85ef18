// A project's package.json files: what they depend on, and the sources behind their built entry points.

import { existsSync, realpathSync } from "node:fs";
import { join, posix } from "node:path";
import { attempt } from "../../../base/errors";
import { readJson } from "../../../base/json";
import { remembered } from "../../../base/maps";
import { foldersAbove, isUnder, relativeWithin } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";
import type { Manifest } from "../entry-points";
import { conventionalStems, entryPoints, sourcesAt } from "../entry-points";
import { MANIFEST, SOURCE, stemOf } from "../file-names";
import type { BorrowedModules } from "./borrowed-modules";
import type { Config } from "./configs";
import { installRootOf, lockedTypeScript, lockFilesOf } from "./lock-files";

export type PathMap = Record<string, string[]>;

const REQUIRED_FIELDS = ["dependencies", "devDependencies"];
const DEPENDENCY_FIELDS = [...REQUIRED_FIELDS, "peerDependencies", "optionalDependencies"];

export class Packages {
  private readonly manifests = new Map<string, Manifest>();
  private readonly entries = new Map<string, { built: PathMap; plain: PathMap }>();
  private readonly names = new Set<string>();
  private readonly links = new Map<string, string | undefined>();
  private readonly installRoots = new Map<string, string | undefined>();
  private readonly versions = new Map<string, string | undefined>();
  private readonly lacking = new Map<string, string[]>();
  /** Folders of build output, which is neither checked nor renamed. */
  private readonly outputs = new Set<string>();

  constructor(
    private readonly workspace: Workspace,
    private readonly configs: Config[],
    private readonly files: string[],
    private readonly borrowed: BorrowedModules,
  ) {
    for (const path of files.filter((file) => MANIFEST.test(file)))
      this.manifests.set(posix.dirname(path), Object(attempt(() => JSON.parse(workspace.text(path)))));
    for (const { parsed, folder } of configs)
      for (const output of [parsed.options.outDir, parsed.options.declarationDir]) {
        const path = output && relativeWithin(workspace.root, output);
        if (path && !isUnder(path, folder) && !parsed.fileNames.some((name) => isUnder(output, name)))
          this.outputs.add(path);
      }
    for (const [folder, manifest] of this.manifests) this.mapEntryPoints(folder, manifest);
  }

  isOutput(path: string): boolean {
    return /\.min\.js$/.test(path) || foldersAbove(path).some((folder) => this.outputs.has(folder));
  }

  isSourceFile(absolute: string): boolean {
    const path = relativeWithin(this.workspace.root, absolute);
    return !!path && SOURCE.test(path) && this.workspace.exists(path) && !this.isOutput(path);
  }

  /** Whether its package.json offers `path`, or what is built from it, to other packages. */
  isEntryPoint(path: string): boolean {
    const folder = this.folderOf(path);
    const { built, plain } = this.entries.get(folder) ?? {};
    const absolute = this.workspace.absolute(path);
    return [...Object.values(built ?? {}), ...Object.values(plain ?? {})].flat().some((target) => {
      const [head = "", tail] = target.split("*");
      if (tail === undefined) return target === absolute;
      return this.manifests.get(folder)?.exports && absolute.startsWith(head) && absolute.endsWith(tail);
    });
  }

  /** The folder of the package that `path` belongs to. */
  folderOf(path: string): string {
    return foldersAbove(path).find((folder) => this.manifests.has(folder)) ?? ".";
  }

  /** Names and version ranges, from every package.json above `path`. */
  dependenciesOf(path: string, fields: string[] = DEPENDENCY_FIELDS): Record<string, string> {
    const manifests = foldersAbove(path).map((folder) => this.manifests.get(folder));
    return Object.assign({}, ...manifests.reverse().flatMap((each) => fields.map((key) => each?.[key])));
  }

  /** The real folder of the package that `path` would load by this name. */
  installed(name: string, path: string): string | undefined {
    for (const folder of foldersAbove(this.workspace.absolute(path))) {
      const modules = join(folder, "node_modules");
      const link = join(this.borrowed.get(modules) ?? modules, name);
      const real = remembered(
        this.links,
        link,
        () => this.borrowed.get(link) ?? (existsSync(link) ? realpathSync.native(link) : undefined),
      );
      if (real) return real;
    }
    return undefined;
  }

  /** The packages that an install would give to `path`, and that are not there, or are too old. */
  missing(path: string): string[] {
    const manifest = posix.join(this.folderOf(path), "package.json");
    return remembered(this.lacking, manifest, () => {
      const foreign = Object.keys(this.dependenciesOf(manifest)).filter((name) => !this.isOwn(name));
      const absent = foreign.filter((name) => !this.installed(name, manifest));
      // An install may leave out a peer or an optional dependency.
      const required = this.dependenciesOf(manifest, REQUIRED_FIELDS);
      if (absent.length === foreign.length) return absent;
      return foreign.filter(
        (name) => name in required && (absent.includes(name) || this.isOutdated(name, manifest)),
      );
    });
  }

  /** Whether one install covers the packages of both files. Without a lock file, it is taken to. */
  areInstalledTogether(path: string, other: string): boolean {
    const [one, two] = [path, other].map((each) => {
      const folder = this.folderOf(each);
      return remembered(this.installRoots, folder, () => installRootOf(this.workspace, folder));
    });
    return one === two || one === undefined || two === undefined;
  }

  /** Whether one of the project's own packages has this name. */
  isOwn(name: string): boolean {
    return this.names.has(name);
  }

  /** The package.json that `path` belongs to. */
  manifestOf(path: string): Manifest {
    return this.manifests.get(this.folderOf(path)) ?? {};
  }

  /** The folder of the nearest package above `path` that depends on `name`. */
  dependentOn(name: string, path: string): string | undefined {
    return foldersAbove(path).find((folder) =>
      DEPENDENCY_FIELDS.some((key) => name in Object(this.manifests.get(folder)?.[key])),
    );
  }

  /** The major version of the project's own TypeScript. */
  compilerVersion(path: string): number | undefined {
    const version = this.versionOf("typescript", path) ?? this.dependenciesOf(path).typescript;
    const given = version?.startsWith("catalog:") ? lockedTypeScript(this.workspace, path) : version;
    return Number(/\d+/.exec(String(given))?.[0]) || undefined;
  }

  /** `paths` that lead from `path` to its siblings' sources, since their build output is stale or absent. */
  siblingPaths(path: string, only?: "built"): PathMap {
    const dependencies = this.dependenciesOf(path);
    const paths: PathMap = {};
    for (const [folder, { built, plain }] of this.entries) {
      const name = this.manifests.get(folder)?.name as string;
      if (!(name in dependencies) && !Object.keys(built).length) continue;
      // A package that is installed apart gets this name from the registry.
      const isPublished = /^[\^~><=]*\d|^latest$/.test(dependencies[name] ?? "");
      if (isPublished && !this.areInstalledTogether(path, `${folder}/package.json`)) continue;
      const installed = this.installed(name, path);
      if (installed === this.workspace.absolute(folder)) Object.assign(paths, built);
      else if (!installed && name in dependencies) Object.assign(paths, only ? {} : plain, built);
      else if (!installed && folder === this.folderOf(path)) Object.assign(paths, built);
    }
    return paths;
  }

  private versionOf(name: string, path: string): string | undefined {
    const folder = this.installed(name, path);
    return (
      folder &&
      remembered(
        this.versions,
        folder,
        () => readJson<{ version?: string }>(join(folder, "package.json"))?.version,
      )
    );
  }

  /** As after a pull, or in a change that raises a version. An override may keep it low, which the lock file shows. */
  private isOutdated(name: string, path: string): boolean {
    const range = String(this.dependenciesOf(path)[name]);
    const [, least] = /^(?:[\^~]|>=)?(\d+\.\d+\.\d+)$/.exec(range) ?? [];
    const version = least && this.versionOf(name, path);
    if (!version || version.localeCompare(least, "en", { numeric: true }) >= 0) return false;
    const manifest = posix.join(this.dependentOn(name, path) ?? ".", "package.json");
    const isRaised = !this.workspace.original.read(manifest)?.includes(`"${name}": "${range}"`);
    const isLocked = lockFilesOf(this.workspace, path).some((lock) =>
      this.workspace.state(lock)?.bytes.includes(version),
    );
    return isRaised || !isLocked;
  }

  private mapEntryPoints(folder: string, manifest: Manifest): void {
    const { name } = manifest;
    if (typeof name !== "string" || !name) return;
    this.names.add(name);
    const [built, plain]: [PathMap, PathMap] = [{}, {}];
    const absolute = (path: string): string => this.workspace.absolute(path);
    const mayExist = (path: string): boolean =>
      path.includes("*")
        ? existsSync(absolute(posix.dirname(path.replace(/\*.*/, "*"))))
        : this.workspace.exists(path);
    for (const [subpath, given] of entryPoints(manifest)) {
      const specifier = posix.join(name, subpath);
      const targets = given.map((target) => posix.join(folder, target));
      const sources = targets.flatMap((target) => this.sourcesOf(folder, target)).filter(mayExist);
      if (sources.length) built[specifier] = [...new Set(sources)].map(absolute);
      else
        plain[specifier] = targets.filter((target) => SOURCE.test(target) && mayExist(target)).map(absolute);
      if (!plain[specifier]?.length) delete plain[specifier];
      if (sources.length && given.some((target) => /^(\.\/)?dist\//.test(target)))
        this.outputs.add(posix.join(folder, "dist"));
    }
    // Without "exports", any built file can be imported by its path.
    if (!manifest.exports)
      for (const output of [...this.outputs].filter((path) => this.folderOf(path) === folder))
        for (const ending of ["*.js", "*"]) {
          const sources = this.sourcesOf(folder, `${output}/*`).filter(mayExist).map(absolute);
          if (sources.length) built[posix.join(name, posix.relative(folder, output), ending)] = sources;
        }
    this.entries.set(folder, { built, plain });
  }

  /** The files that may have been built into `target`, likeliest first. */
  sourcesOf(folder: string, target: string): string[] {
    // A folder of the user's own files, such as declaration files, is built from nothing.
    if (
      target.includes("*") &&
      this.files.some((path) => path.startsWith(target.replace(/\*.*/, "")) && SOURCE.test(path))
    )
      return [];
    const stem = stemOf(target);
    const stems = this.configs.flatMap(({ parsed: { options }, folder: configFolder }) =>
      [options.outDir, options.declarationDir].flatMap((absolute) => {
        const output = absolute && relativeWithin(this.workspace.root, absolute);
        if (!output || !this.outputs.has(output) || !isUnder(output, stem)) return [];
        const rootDir = options.rootDir && relativeWithin(this.workspace.root, options.rootDir);
        const roots = rootDir ? [rootDir] : [`${configFolder}/src`, configFolder];
        return roots.map((root) => posix.join(root, posix.relative(output, stem)));
      }),
    );
    return [...stems, ...conventionalStems(folder, target)].flatMap(sourcesAt);
  }
}
