// Puts every source file of a workspace into a program: its config's, or one made up for it.
import { createHash } from "node:crypto";
import { join } from "node:path";
import type { SourceFile } from "typescript/ast";
import type {
  API,
  CompilerOptions,
  CreateSnapshotProgramParams,
  Program,
  Project,
  Snapshot,
} from "typescript/async";
import type { Context } from "../../../base/context";
import { attempt } from "../../../base/errors";
import { remembered } from "../../../base/maps";
import { foldersAbove } from "../../../base/project";
import { escapeRegExp } from "../../../base/text";
import type { Workspace } from "../../../base/workspace";
import { DECLARATIONS, JAVASCRIPT, SOURCE } from "../file-names";
import { borrowedModulesOf } from "./borrowed-modules";
import { compilerOf, snapshotOf } from "./compiler";
import { type Config, findConfigs, nearestConfig, referencesOf } from "./configs";
import { linkedPathsOf } from "./linked-paths";
import { configuredOptions, looseOptions } from "./options";
import { Packages } from "./packages";

export interface Unit {
  project: Project;
  /** Unset where the project does not itself check these files. */
  config?: Config;
  /** The project's files that the program reads. */
  reads: Set<string>;
  /** Those among them that it understands best. */
  owns: Set<string>;
  /** Those whose errors it reports: also what it imports from other configs, as `tsc` does. */
  checks: Set<string>;
}

export interface Programs {
  workspace: Workspace;
  configs: Config[];
  packages: Packages;
  /** The made-up programs come last. */
  units: Unit[];
  snapshots: Snapshot[];
}

/** A rename and its gate need the original, the renamed and the formatted workspace. */
const KEPT_WORKSPACES = 3;
const loaded = new WeakMap<API, Map<string, Promise<Programs>>>();

const DEPENDENCY = /(^|\/)node_modules\//;

/** A file in node_modules is the project's only if it is among `wanted`. */
function projectFiles({ root }: Workspace, names: readonly string[], wanted: string[] = []): string[] {
  return names
    .flatMap((name) => (name.startsWith(`${root}/`) ? name.slice(root.length + 1) : []))
    .filter((path) => !DEPENDENCY.test(path) || wanted.includes(path));
}

async function build(
  context: Context,
  programs: Programs,
  createPrograms: CreateSnapshotProgramParams[],
  wanted: string[],
): Promise<Unit[]> {
  if (!createPrograms.length) return [];
  const snapshot = await snapshotOf(context, { createPrograms });
  programs.snapshots.push(snapshot);
  return Promise.all(
    (snapshot.operation.createdPrograms as Program[]).map(async (program) => ({
      project: program.getProject(),
      reads: new Set(projectFiles(programs.workspace, await program.getSourceFileNames(), wanted)),
      owns: new Set<string>(),
      checks: new Set<string>(),
    })),
  );
}

/** Tells the files that `tsc` would read as build output under this config, where we read their sources. */
function standsForOutput(
  { workspace, configs, packages }: Programs,
  config: Config,
): (path: string) => boolean {
  const referenced = new Set([config]);
  for (const { parsed } of referenced)
    for (const path of referencesOf(workspace, parsed))
      for (const other of configs) if (other.path === path) referenced.add(other);
  referenced.delete(config);
  const built = new Set([...referenced].flatMap(({ roots }) => projectFiles(workspace, roots)));
  const home = packages.folderOf(config.path);
  const folders = new Set(
    Object.entries(packages.siblingPaths(config.path, "built")).flatMap(([specifier, targets]) => {
      const folder = packages.folderOf(projectFiles(workspace, targets)[0] ?? "");
      if (config.parsed.options.paths?.[specifier]) return [];
      // A package may import itself by name, but mostly does not.
      const quoted = new RegExp(
        `\\b(from|import|require)[\\s(]*["']${escapeRegExp(specifier).replace("\\*", ".*")}["']`,
      );
      const importsIt = (path: string): boolean => quoted.test(attempt(() => workspace.read(path)) ?? "");
      return folder !== home || projectFiles(workspace, config.roots).some(importsIt) ? folder : [];
    }),
  );
  return (path) => built.has(path) || folders.has(packages.folderOf(path));
}

async function addConfigured(context: Context, programs: Programs, wanted: string[]): Promise<void> {
  const { workspace, packages } = programs;
  const configs = programs.configs.filter(({ roots }) => roots.length);
  const units = await build(
    context,
    programs,
    configs.map((config) => {
      const compilerOptions = configuredOptions(config, packages);
      // A reference makes a sibling's sources resolve their imports with the sibling's own aliases.
      const targets = Object.values(packages.siblingPaths(config.path)).flat();
      const siblings = configs.filter(
        ({ parsed, folder, roots, isCovered }) =>
          !isCovered &&
          parsed.options.paths &&
          folder !== config.folder &&
          targets.some((target) => roots.includes(target)),
      );
      const projectReferences = [
        ...(config.parsed.projectReferences ?? []),
        ...siblings.map(({ path }) => ({ path: workspace.absolute(path) })),
      ];
      return { rootFiles: config.roots, compilerOptions, options: { projectReferences } };
    }),
    wanted,
  );
  const roots = configs.map((config) => new Set(projectFiles(workspace, config.roots)));
  const claimed = new Set(roots.flatMap((paths) => [...paths]));
  for (const [i, unit] of units.entries()) {
    const config = configs[i] as Config;
    const isForeign = (path: string): boolean => !roots[i]?.has(path) && claimed.has(path);
    const [owned, foreign] = [
      [...unit.reads].filter((path) => !isForeign(path)),
      [...unit.reads].filter(isForeign),
    ];
    const isOutput = foreign.length ? standsForOutput(programs, config) : undefined;
    const checks = new Set([...owned, ...foreign.filter((path) => !isOutput?.(path))]);
    programs.units.push({ ...unit, config, owns: new Set(config.isCovered ? [] : owned), checks });
  }
}

async function addLoose(
  context: Context,
  programs: Programs,
  sources: string[],
  wanted: string[],
): Promise<void> {
  const { workspace, configs, packages } = programs;
  const checked = new Set(
    programs.units.flatMap(({ owns, config }) =>
      [...owns].filter((path) => config?.parsed.options.checkJs || !JAVASCRIPT.test(path)),
    ),
  );
  const groups = new Map<string, { paths: string[]; config?: Config }>();
  const aliasesByFolder = new Map<string, string>();
  for (const path of sources.filter((source) => !checked.has(source))) {
    const config = nearestConfig(configs, path);
    const folder = packages.folderOf(path);
    const isScript = JAVASCRIPT.test(path);
    // Each program costs time, so the packages under one config share one where they resolve imports alike.
    const home =
      config && isScript
        ? remembered(aliasesByFolder, folder, () => JSON.stringify(packages.siblingPaths(path)))
        : folder;
    const key = `${config?.path}\0${isScript}\0${home}`;
    remembered(groups, key, () => ({ paths: [], config })).paths.push(path);
  }
  const members = [...groups.values()];
  const units = await build(
    context,
    programs,
    members.map(({ paths, config }) => {
      const first = paths[0] as string;
      const neighbours = config ? configuredOptions(config, packages) : {};
      const aliases = { ...packages.siblingPaths(first), ...neighbours.paths };
      // Without a config, the compiler would look for @types only above its own working folder.
      const above = foldersAbove(workspace.absolute(`${packages.folderOf(first)}/package.json`));
      const typeRoots = config
        ? neighbours.typeRoots
        : above.map((folder) => join(folder, "node_modules/@types"));
      const ambient = config?.roots.filter((name) => DECLARATIONS.test(name)) ?? [];
      return {
        rootFiles: [...paths.map((path) => workspace.absolute(path)), ...ambient],
        compilerOptions: looseOptions(
          { ...neighbours, paths: aliases, typeRoots } as CompilerOptions,
          JAVASCRIPT.test(first),
        ),
      };
    }),
    wanted,
  );
  const listed = new Set([...sources, ...checked]);
  for (const [i, unit] of units.entries()) {
    const owns = new Set(members[i]?.paths.filter((path) => unit.reads.has(path)));
    // Such as generated code that git ignores.
    const imported = [...unit.reads].filter(
      (path) => !listed.has(path) && SOURCE.test(path) && !packages.isOutput(path),
    );
    programs.units.push({ ...unit, owns, checks: new Set([...owns, ...imported]) });
  }
}

async function load(context: Context, wanted: string[]): Promise<Programs> {
  const { workspace } = context;
  const [linked, borrowed] = await Promise.all([linkedPathsOf(context), borrowedModulesOf(context)]);
  const files = (await workspace.files()).filter(
    (path) => !DEPENDENCY.test(path) && linked.realPath(path) === path,
  );
  const submodules = workspace.exists(".gitmodules") ? (await workspace.buildFiles()).submodules : [];
  const configs = await findConfigs(context, [...files, ...submodules]);
  const packages = new Packages(workspace, configs, [...files, ...submodules], borrowed);
  const programs: Programs = { workspace, configs, packages, units: [], snapshots: [] };
  await addConfigured(context, programs, wanted);
  const sources = files.filter((path) => SOURCE.test(path) && !packages.isOutput(path));
  await addLoose(context, programs, [...new Set([...sources, ...wanted])], wanted);
  return programs;
}

/** `paths` get a program even if they are ignored or are build output. */
export async function programsOf(context: Context, paths: string[]): Promise<Programs> {
  const { workspace } = context;
  const [api] = await Promise.all([compilerOf(context), linkedPathsOf(context)]);
  const wanted = paths.filter((path) => SOURCE.test(path) && workspace.exists(path));
  const cache = remembered(loaded, api, () => new Map());
  const pending = JSON.stringify(workspace.changed.map((path) => [path, workspace.read(path)]));
  // Those of earlier commands are kept only so that the compiler need not parse the same texts again.
  const key = `${context.session.command} ${createHash("sha256").update(pending).digest("hex")}`;

  // With no wait on a miss, callers that come together share one load.
  const known = cache.has(key) ? await cache.get(key) : undefined;
  const isEnough = known && wanted.every((path) => unitOf(known, path));
  const programs = isEnough ? Promise.resolve(known) : load(context, wanted);
  cache.delete(key);
  cache.set(key, programs);
  for (const [oldKey, old] of [...cache].slice(0, -KEPT_WORKSPACES)) {
    cache.delete(oldKey);
    for (const snapshot of (await old.catch(() => undefined))?.snapshots ?? []) await snapshot.dispose();
  }
  return programs;
}

/** The program that understands `path` best. */
export function unitOf({ units }: Programs, path: string): Unit | undefined {
  const owners = units.filter(({ owns }) => owns.has(path));
  const loose = owners.find(({ config }) => !config);
  return (
    loose ?? owners.toSorted((a, b) => (b.config?.folder.length ?? 0) - (a.config?.folder.length ?? 0))[0]
  );
}

/** The file's tree, in the program that understands it best. */
export async function openFile(
  programs: Programs,
  path: string,
): Promise<{ project: Project; file: SourceFile } | undefined> {
  const project = unitOf(programs, path)?.project;
  const file = await project?.program.getSourceFile(programs.workspace.absolute(path));
  return project && file && { project, file };
}

/** The project's JavaScript files. */
export function scriptsOf({ units }: Programs): string[] {
  return [...new Set(units.flatMap(({ owns }) => [...owns]))].filter((path) => JAVASCRIPT.test(path));
}
