// The project's Cargo packages, and which of them a change can break.
import { basename, dirname, join, resolve } from "node:path";
import { parse } from "smol-toml";
import { attempt } from "../../base/errors";
import { append } from "../../base/maps";
import { foldersAbove, relativeWithin } from "../../base/project";
import type { Workspace } from "../../base/workspace";

type Table = Record<string, unknown>;

/** `#[path = "../x.rs"]`, `include!("../x.rs")` and a target's `path` reach into other packages. */
const FOREIGN_SOURCE = /\.\.\/(?:[^"\n]*\/)?([^"/\n]+\.rs)"/g;

const tableOf = (value: unknown): Table => (typeof value === "object" && value ? (value as Table) : {});

export class Packages {
  /** By folder. A manifest that does not parse is empty. */
  private readonly manifests = new Map<string, Table>();
  private readonly sources = new Map<string, string[]>();

  private constructor(private readonly workspace: Workspace) {}

  static async of(workspace: Workspace): Promise<Packages> {
    const packages = new Packages(workspace);
    const files = await workspace.files();
    for (const path of files.filter((file) => basename(file) === "Cargo.toml")) {
      packages.manifests.set(dirname(path), attempt(() => parse(workspace.read(path) ?? "")) ?? {});
      packages.sources.set(dirname(path), []);
    }
    for (const path of files.filter((file) => file.endsWith(".rs")))
      packages.sources.get(packages.ownerOf(path) ?? "")?.push(path);
    return packages;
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
      paths.flatMap((path) => {
        if (path.endsWith(".rs")) return this.ownerOf(path) ?? [];
        const scope = dirname(path.replace(/\.cargo\/(?=[^/]+$)/, ""));
        const root = this.rootOf(scope)?.folder;
        const configured = folders.filter((folder) => [folder, ...foldersAbove(folder)].includes(scope));
        return root ? [...configured, root] : configured;
      }),
    );
  }

  /** Those packages, and all that use them at any distance. */
  affectedBy(paths: string[]): Set<string> {
    const affected = this.holding(paths);
    const names = new Set(paths.map((path) => basename(path)));
    const users = new Map<string, string[]>();
    for (const folder of this.manifests.keys()) {
      const borrows = (path: string): boolean =>
        [...(attempt(() => this.workspace.read(path)) ?? "").matchAll(FOREIGN_SOURCE)].some(([, name]) =>
          names.has(name as string),
        );
      if (!affected.has(folder) && [join(folder, "Cargo.toml"), ...this.sourcesOf(folder)].some(borrows))
        affected.add(folder);
      for (const used of this.dependenciesOf(folder)) append(users, used, folder);
    }
    const removed = paths.filter((path) => basename(path) === "Cargo.toml").map(dirname);
    for (const user of removed.flatMap((folder) => users.get(folder) ?? [])) affected.add(user);
    for (const folder of affected) for (const user of users.get(folder) ?? []) affected.add(user);
    return affected;
  }

  private rootOf(member: string): { folder: string; manifest: Table } | undefined {
    const folder = [member, ...foldersAbove(member)].find((above) => this.manifests.get(above)?.workspace);
    return folder ? { folder, manifest: this.manifests.get(folder) as Table } : undefined;
  }

  private dependenciesOf(folder: string): string[] {
    const manifest = this.manifests.get(folder) as Table;
    const root = this.rootOf(folder) ?? { folder, manifest };
    const shared = tableOf(tableOf(root.manifest.workspace).dependencies);
    const located = (base: string, dependency: unknown): string[] => {
      const { path } = tableOf(dependency);
      if (typeof path !== "string") return [];
      return [relativeWithin(this.workspace.root, resolve(this.workspace.root, base, path)) ?? []].flat();
    };
    const declared = [manifest, ...Object.values(tableOf(manifest.target))]
      .flatMap((section) => Object.entries(tableOf(section)))
      .flatMap(([key, table]) => (key.endsWith("dependencies") ? Object.entries(tableOf(table)) : []));
    const patches = Object.values(tableOf(root.manifest.patch)).flatMap((table) =>
      Object.values(tableOf(table)),
    );
    return [
      ...declared.flatMap(([name, dependency]) =>
        tableOf(dependency).workspace ? located(root.folder, shared[name]) : located(folder, dependency),
      ),
      ...patches.flatMap((patch) => located(root.folder, patch)),
    ];
  }
}
