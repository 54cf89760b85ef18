// Which file a specifier means. The compiler cannot say that for mocks and assets, and it prefers a `.d.ts` to
// the code that runs. get-tsconfig reads `paths`, and resolve-pkg-maps reads `exports` and `imports`.

import { posix } from "node:path";
import { createPathsMatcher, parseTsconfig, type TsConfigResult } from "get-tsconfig";
import { resolveExports, resolveImports } from "resolve-pkg-maps";
import { attempt } from "../../base/errors";
import { parseJson, stringsIn } from "../../base/json";
import { remembered } from "../../base/maps";
import { foldersAbove, relativeWithin } from "../../base/project";
import type { Workspace } from "../../base/workspace";
import type { ModulesOf } from "../../semantics/modules";
import type { Manifest } from "./entry-points";
import { conventionalStems, entryPoints, packageNameOf } from "./entry-points";
import { MANIFEST, stemOf } from "./file-names";

const { dirname, join } = posix;
/** Tried in turn, as a project's own sources may stand behind any of them. */
const CONDITIONS = [
  ["source", "development"],
  ["import", "node"],
  ["require", "node"],
  ["types", "browser"],
];
/** The prefixes that bundlers and frameworks give to the project's root or its `src`, without a tsconfig. */
const USUAL_ALIAS = /^(?:[@~]{1,2}\/|\/|(?=src\/)|\$(?=lib\b))/;

const ENDINGS = [".ts", ".tsx", ".js", ".jsx", ".d.ts", ".mts", ".mjs", ".cts", ".cjs", ".json"];

export const isRelative = (specifier: string): boolean => /^\.\.?(\/|$)/.test(specifier);

export function relativePath(importer: string, target: string): string {
  const path = posix.relative(posix.dirname(`/root/${importer}`), `/root/${target}`);
  return isRelative(path) ? path : `./${path}`;
}

/** The absolute paths that a tsconfig's `paths` and `baseUrl` make of a specifier. */
export type Aliases = (specifier: string) => string[];

export class ScriptModules {
  private readonly manifests = new Map<string, Manifest | undefined>();

  constructor(
    private readonly workspace: Workspace,
    private readonly exists: (path: string) => boolean = (path) => workspace.exists(path),
    /** The folder of each of the project's packages, by its name. */
    private readonly packages: ReadonlyMap<string, string> = new Map(),
  ) {}

  resolve(importer: string, specifier: string, aliases?: Aliases): string | undefined {
    const bare = specifier.replace(/\?.*/, "");
    if (isRelative(bare)) return this.fileAt(join(dirname(importer), bare), /(^|\/)\.{0,2}$/.test(bare));
    const aliased = (aliases?.(bare) ?? []).flatMap(
      (path) => relativeWithin(this.workspace.root, path) ?? [],
    );
    return (
      this.first(aliased) ?? (bare.startsWith("#") ? this.imported(importer, bare) : this.exported(bare))
    );
  }

  /** The file at a path that may lack its extension, or be that of a folder. */
  fileAt(path: string, isFolder: boolean = false): string | undefined {
    const typed = /\.([cm]?)jsx?$/.exec(path);
    const sources = typed ? ["ts", "tsx"].map((ending) => `${stemOf(path)}.${typed[1]}${ending}`) : [];
    const files = [...sources, path, ...ENDINGS.map((ending) => path + ending), `${stemOf(path)}.d.ts`];
    const file = isFolder ? undefined : files.find(this.exists);
    if (file) return file;
    const inside = [...stringsIn(this.manifestIn(path)?.main), ...ENDINGS.map((ending) => `index${ending}`)];
    return inside.map((name) => join(path, name)).find(this.exists);
  }

  first(paths: string[]): string | undefined {
    for (const path of paths) {
      const file = this.fileAt(path);
      if (file) return file;
    }
    return undefined;
  }

  manifestIn(folder: string): Manifest | undefined {
    const path = join(folder, "package.json");
    return remembered(this.manifests, path, () =>
      this.exists(path) ? attempt(() => JSON.parse(this.workspace.read(path) ?? "")) : undefined,
    );
  }

  /** What a package offers is often built, so its source comes first. */
  private behind(folder: string, targets: string[]): string | undefined {
    const paths = targets.map((target) => join(folder, target));
    return this.first(paths.flatMap((path) => [...conventionalStems(folder, path), path]));
  }

  private imported(importer: string, specifier: string): string | undefined {
    const folder = foldersAbove(importer).find((above) => this.manifestIn(above)) ?? ".";
    const map = Object(this.manifestIn(folder)?.imports);
    return this.behind(
      folder,
      CONDITIONS.flatMap((conditions) => attempt(() => resolveImports(map, specifier, conditions)) ?? []),
    );
  }

  private exported(specifier: string): string | undefined {
    const name = packageNameOf(specifier);
    const folder = this.packages.get(name);
    const manifest = folder && this.manifestIn(folder);
    if (!manifest) return undefined;
    const subpath = specifier.slice(name.length + 1);
    const map = manifest.exports as Parameters<typeof resolveExports>[0];
    const targets = map
      ? CONDITIONS.flatMap((conditions) => attempt(() => resolveExports(map, subpath, conditions)) ?? [])
      : subpath
        ? [subpath]
        : (entryPoints(manifest)[0]?.[1] ?? []);
    return this.behind(folder, [...targets, join("src", subpath)]);
  }
}

/** For a config that the compiler has read, whose `paths` are absolute. */
export function aliasesFrom(paths: Record<string, readonly string[] | undefined> = {}): Aliases | undefined {
  return (
    createPathsMatcher({
      path: "/tsconfig.json",
      config: { compilerOptions: { paths: paths as Record<string, string[]> } },
    }) ?? undefined
  );
}

/** The aliases of the config in a folder, and of those that it refers to. */
function aliasesIn(workspace: Workspace, folder: string): Aliases | undefined {
  const read = (path: string): TsConfigResult[] =>
    attempt(() => [{ path, config: parseTsconfig(path) }]) ?? [];
  const name = ["tsconfig.json", "jsconfig.json"].find((each) => workspace.exists(join(folder, each)));
  if (!name) return undefined;
  const own = workspace.absolute(join(folder, name));
  // Its base may be in a package that is not installed.
  const [
    config = {
      path: own,
      config: Object(attempt(() => parseJson(workspace.read(join(folder, name)) ?? "", name))),
    },
  ] = read(own);
  const references = (config.config.references ?? []).flatMap(({ path }: { path: string }) =>
    read(posix.resolve(dirname(own), path, path.endsWith(".json") ? "" : "tsconfig.json")),
  );
  const matchers = [config, ...references].flatMap((each) => attempt(() => createPathsMatcher(each)) ?? []);
  return (specifier) => matchers.flatMap((match) => match(specifier));
}

export const modulesOf: ModulesOf = (workspace, paths) => {
  const listed = new Set(paths);
  const packages = new Map<string, string>();
  // A manifest may lie above the listed files.
  const modules = new ScriptModules(
    workspace,
    (path) => listed.has(path) || (MANIFEST.test(path) && workspace.exists(path)),
    packages,
  );
  const folders = [
    ...paths.filter((path) => MANIFEST.test(path)).map(dirname),
    ...foldersAbove(paths[0] ?? ""),
  ];
  for (const folder of folders) {
    const name = modules.manifestIn(folder)?.name;
    if (typeof name === "string" && !packages.has(name)) packages.set(name, folder);
  }

  const configs = new Map<string, Aliases | undefined>();
  const aliasesFor = (folder: string): Aliases | undefined =>
    remembered(
      configs,
      folder,
      () => aliasesIn(workspace, folder) ?? (folder === "." ? undefined : aliasesFor(dirname(folder))),
    );
  const byUsualAlias = (from: string, specifier: string): string | undefined => {
    if (!USUAL_ALIAS.test(specifier)) return undefined;
    const rest = specifier.replace(USUAL_ALIAS, "");
    return modules.first(
      foldersAbove(from).flatMap((folder) => [join(folder, "src", rest), join(folder, rest)]),
    );
  };
  const known = new Map<string, string[]>();
  return {
    resolve: (from, specifier) =>
      remembered(known, `${dirname(from)}\0${specifier}`, () => {
        const aliases = isRelative(specifier) ? undefined : aliasesFor(dirname(from));
        return [modules.resolve(from, specifier, aliases) ?? byUsualAlias(from, specifier) ?? []].flat();
      }),
  };
};
