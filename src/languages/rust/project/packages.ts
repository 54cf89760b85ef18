// The project's Cargo packages, and which of them a change can break.
import { basename, dirname, join, resolve } from "node:path";
import { attempt } from "../../../base/errors";
import { append } from "../../../base/maps";
import { foldersAbove, isUnder, relativeWithin, resolveLinks } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";
import { buildScriptOf, dependenciesIn, parseManifest, type Table, tableOf } from "./manifest";
import type { Listing } from "./mirror-entries";

/** `#[path = "../x.rs"]`, `include!("../x.rs")` and a target's `path` reach into other packages. */
const FOREIGN_SOURCE = /\.\.\/(?:[^"\n]*?\/)??((?:[\w-]+\/)*[^"/\n]+\.rs)"/g;

export class Packages {
  /** By folder. A manifest that does not parse is empty. */
  private readonly manifests = new Map<string, Table>();
  private readonly sources = new Map<string, string[]>();

  /** Each symlink, and its target. The target is absolute if it lies outside the project. */
  private readonly links = new Map<string, string>();

  private constructor(private readonly workspace: Workspace) {}

  /** With a mirror's `listing`, it also knows of submodules, links and generated files. */
  static async of(workspace: Workspace, listing?: Listing): Promise<Packages> {
    const packages = new Packages(workspace);
    const placeOf = (path: string): string => relativeWithin(workspace.root, path) ?? path;
    for (const [path, entry] of listing?.entries ?? [])
      if (typeof entry === "object" && "link" in entry)
        packages.links.set(placeOf(path), placeOf(entry.link));
    const inputs = listing ? [...listing.inputs].map(placeOf).sort() : await workspace.files();
    const files = inputs.filter((path) => !path.startsWith("/"));
    for (const path of files.filter((file) => basename(file) === "Cargo.toml")) {
      packages.manifests.set(dirname(path), parseManifest(attempt(() => workspace.read(path))));
      packages.sources.set(dirname(path), []);
    }
    for (const path of inputs.filter((file) => file.endsWith(".rs")))
      for (const name of packages.namesOf(path))
        packages.sources.get(packages.ownerOf(name) ?? "")?.push(path.startsWith("/") ? name : path);
    return packages;
  }

  /** The root-relative paths that lead to a file. */
  private namesOf(path: string): string[] {
    const linked = [...this.links].flatMap(([link, target]) =>
      isUnder(target, path) && !isUnder(target, link) ? link + path.slice(target.length) : [],
    );
    return [path, ...linked].filter((name) => !name.startsWith("/"));
  }

  /** The folder of the nearest manifest. */
  ownerOf(path: string): string | undefined {
    return foldersAbove(path).find((folder) => this.manifests.has(folder));
  }

  sourcesOf(folder: string): string[] {
    return this.sources.get(folder) ?? [];
  }

  editionOf(path: string): string {
    const owner = this.ownerOf(path);
    if (!owner) return "2021";
    const { edition = "2015" } = tableOf(this.manifests.get(owner)?.package);
    if (typeof edition === "string") return edition;
    return String(tableOf(tableOf(this.rootOf(owner)?.manifest.workspace).package).edition ?? "2021");
  }

  /** The packages that hold these files, or are configured by them. */
  holding(paths: string[]): Set<string> {
    const folders = [...this.manifests.keys()];
    return new Set(
      paths
        .flatMap((path) => this.namesOf(path))
        .flatMap((path) => {
          if (path.endsWith(".rs")) return this.ownerOf(path) ?? [];
          const scope = dirname(path.replace(/\.cargo\/(?=[^/]+$)/, ""));
          const root = this.rootOf(scope)?.folder;
          // A workspace further down takes nothing from this manifest or lock file.
          const isApart = (folder: string): boolean =>
            /Cargo\.\w+$/.test(path) &&
            (![root, undefined].includes(this.rootOf(folder)?.folder) ||
              (folder !== scope && this.isExcluded(folder)));
          const configured = folders.filter((folder) => isUnder(scope, folder) && !isApart(folder));
          return root ? [...configured, root] : configured;
        }),
    );
  }

  /** These packages, and the others in their Cargo workspaces. */
  withFellows(folders: Set<string>): string[] {
    const homeOf = (folder: string): string =>
      (this.isExcluded(folder) ? undefined : this.rootOf(folder)?.folder) ?? folder;
    const homes = new Set([...folders].map(homeOf));
    return [...this.manifests.keys()].filter((folder) => homes.has(homeOf(folder)));
  }

  /** The packages that compile one of these files, though it lies in another. */
  private borrowing(paths: string[]): string[] {
    const names = paths.flatMap((path) => this.namesOf(path));
    const holders = this.holding(paths);
    const borrows = (path: string): boolean =>
      [...(attempt(() => this.workspace.read(path)) ?? "").matchAll(FOREIGN_SOURCE)].some(([, end]) =>
        names.some((name) => `/${name}`.endsWith(`/${end}`)),
      );
    return [...this.manifests.keys()].filter(
      (folder) =>
        !holders.has(folder) && [join(folder, "Cargo.toml"), ...this.sourcesOf(folder)].some(borrows),
    );
  }

  /** Whether other packages can only see these files through their declarations: none of the code runs in a build. */
  canContain(paths: string[]): boolean {
    const affected = this.affectedBy(paths);
    const runs = ([folder, manifest]: [string, Table]): boolean =>
      paths.includes(buildScriptOf(join(folder, "Cargo.toml"), manifest) ?? "") ||
      (affected.has(folder) && tableOf(manifest.lib)["proc-macro"] === true) ||
      this.dependenciesOf(folder, /build.dependencies$/).some((used) => affected.has(used));
    return (
      paths.every((path) => path.endsWith(".rs")) &&
      !this.borrowing(paths).length &&
      ![...this.manifests].some(runs)
    );
  }

  /** The packages that hold or borrow these files, and all that use them at any distance. */
  affectedBy(paths: string[]): Set<string> {
    const affected = new Set([...this.holding(paths), ...this.borrowing(paths)]);
    const users = new Map<string, string[]>();
    for (const folder of this.manifests.keys())
      for (const used of this.dependenciesOf(folder)) append(users, used, folder);
    const removed = paths.filter((path) => basename(path) === "Cargo.toml").map(dirname);
    for (const user of removed.flatMap((folder) => users.get(folder) ?? [])) affected.add(user);
    for (const folder of affected) for (const user of users.get(folder) ?? []) affected.add(user);
    return affected;
  }

  private rootOf(member: string): { folder: string; manifest: Table } | undefined {
    const folder = [member, ...foldersAbove(member)].find((above) => this.manifests.get(above)?.workspace);
    return folder ? { folder, manifest: this.manifests.get(folder) as Table } : undefined;
  }

  /** Whether the workspace above it leaves it out. */
  private isExcluded(member: string): boolean {
    const root = this.rootOf(member);
    const { exclude = [], members = [] } = tableOf(root?.manifest.workspace);
    const pathsIn = (list: unknown): string[] =>
      [list].flat().map((path) => join(root?.folder ?? ".", String(path), "."));
    return !pathsIn(members).includes(member) && pathsIn(exclude).some((folder) => isUnder(folder, member));
  }

  private dependenciesOf(folder: string, sections?: RegExp): string[] {
    const manifest = this.manifests.get(folder) as Table;
    const root = this.rootOf(folder) ?? { folder, manifest };
    const shared = tableOf(tableOf(root.manifest.workspace).dependencies);
    const located = (base: string, dependency: unknown): string[] => {
      const { path } = tableOf(dependency);
      if (typeof path !== "string") return [];
      return [
        relativeWithin(this.workspace.root, resolveLinks(resolve(this.workspace.root, base, path))) ?? [],
      ].flat();
    };
    const declared = dependenciesIn(manifest).filter(({ section }) => sections?.test(section) ?? true);
    const patches = Object.values(tableOf(sections ? {} : root.manifest.patch)).flatMap((table) =>
      Object.values(tableOf(table)),
    );
    return [
      ...declared.flatMap(({ name, value: dependency }) =>
        tableOf(dependency).workspace ? located(root.folder, shared[name]) : located(folder, dependency),
      ),
      ...patches.flatMap((patch) => located(root.folder, patch)),
    ];
  }
}
