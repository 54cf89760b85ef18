// Puts every source file of a workspace into a program: its config's, or one made up for it.
import { createHash } from "node:crypto";
import type { SourceFile } from "typescript/ast";
import type { API, CreateSnapshotProgramParams, Program, Project, Snapshot } from "typescript/async";
import { remembered } from "../../base/maps";
import { relativeWithin } from "../../base/project";
import type { Workspace } from "../../base/workspace";
import type { Context } from "../toolchain";
import { compilerOf, snapshotOf } from "./compiler";
import { type Config, findConfigs, nearestConfig } from "./configs";
import { DECLARATIONS, JAVASCRIPT, SOURCE } from "./file-names";
import { configuredOptions, looseOptions } from "./options";
import { Packages } from "./packages";

export interface Unit {
  project: Project;
  /** Unset where the project does not itself check these files. */
  config?: Config;
  /** The project's files that the program reads. */
  reads: Set<string>;
  /** Those among them whose errors it reports. */
  owns: Set<string>;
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

function projectFiles(workspace: Workspace, names: readonly string[]): string[] {
  return names
    .flatMap((name) => relativeWithin(workspace.root, name) ?? [])
    .filter((path) => !/(^|\/)node_modules\//.test(path));
}

async function build(
  api: API,
  programs: Programs,
  createPrograms: CreateSnapshotProgramParams[],
): Promise<Unit[]> {
  if (!createPrograms.length) return [];
  const snapshot = await snapshotOf(api, programs.workspace, { createPrograms });
  programs.snapshots.push(snapshot);
  return Promise.all(
    (snapshot.operation.createdPrograms as Program[]).map(async (program) => ({
      project: program.getProject(),
      reads: new Set(projectFiles(programs.workspace, await program.getSourceFileNames())),
      owns: new Set<string>(),
    })),
  );
}

async function addConfigured(api: API, programs: Programs): Promise<void> {
  const { workspace, packages } = programs;
  const configs = programs.configs.filter(({ roots }) => roots.length);
  const units = await build(
    api,
    programs,
    configs.map((config) => {
      const compilerOptions = configuredOptions(config, packages);
      // A reference makes a sibling's sources resolve their imports with the sibling's own aliases.
      const targets = Object.values(packages.siblingPaths(config.path)).flat();
      const siblings = configs.filter(
        ({ parsed, folder, roots }) =>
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
  );
  const roots = configs.map((config) => new Set(projectFiles(workspace, config.roots)));
  const claimed = new Set(roots.flatMap((paths) => [...paths]));
  for (const [i, unit] of units.entries()) {
    const owned = [...unit.reads].filter((path) => roots[i]?.has(path) || !claimed.has(path));
    programs.units.push({ ...unit, config: configs[i], owns: new Set(owned) });
  }
}

async function addLoose(api: API, programs: Programs, sources: string[]): Promise<void> {
  const { workspace, configs, packages } = programs;
  const checked = new Set(
    programs.units.flatMap(({ owns, config }) =>
      [...owns].filter((path) => config?.parsed.options.checkJs || !JAVASCRIPT.test(path)),
    ),
  );
  const groups = new Map<string, { paths: string[]; config?: Config }>();
  for (const path of sources.filter((source) => !checked.has(source))) {
    const config = nearestConfig(configs, path);
    const key = JSON.stringify([config?.path, packages.folderOf(path), JAVASCRIPT.test(path)]);
    remembered(groups, key, () => ({ paths: [], config })).paths.push(path);
  }
  const members = [...groups.values()];
  const units = await build(
    api,
    programs,
    members.map(({ paths, config }) => {
      const first = paths[0] as string;
      const neighbours = config ? configuredOptions(config, packages) : {};
      const aliases = { ...packages.siblingPaths(first), ...neighbours.paths };
      const ambient = config?.roots.filter((name) => DECLARATIONS.test(name)) ?? [];
      return {
        rootFiles: [...paths.map((path) => workspace.absolute(path)), ...ambient],
        compilerOptions: looseOptions({ ...neighbours, paths: aliases }, JAVASCRIPT.test(first)),
      };
    }),
  );
  for (const [i, unit] of units.entries())
    programs.units.push({ ...unit, owns: new Set(members[i]?.paths.filter((path) => unit.reads.has(path))) });
}

async function load(api: API, workspace: Workspace, wanted: string[]): Promise<Programs> {
  const files = await workspace.files();
  const configs = await findConfigs(api, workspace, files);
  const packages = new Packages(workspace, configs, files);
  const programs: Programs = { workspace, configs, packages, units: [], snapshots: [] };
  await addConfigured(api, programs);
  const sources = files.filter((path) => SOURCE.test(path) && !packages.isOutput(path));
  await addLoose(api, programs, [...new Set([...sources, ...wanted])]);
  return programs;
}

/** `paths` get a program even if they are ignored or are build output. */
export async function programsOf(context: Context, paths: string[]): Promise<Programs> {
  const { workspace } = context;
  const [api] = await Promise.all([compilerOf(context), workspace.files()]);
  const wanted = paths.filter((path) => SOURCE.test(path) && workspace.exists(path));
  const cache = remembered(loaded, api, () => new Map());
  const pending = JSON.stringify(workspace.changed.map((path) => [path, workspace.read(path)]));
  // Those of earlier commands are kept only so that the compiler need not parse the same texts again.
  const key = `${context.session.command} ${createHash("sha256").update(pending).digest("hex")}`;

  // With no wait on a miss, callers that come together share one load.
  const known = cache.has(key) ? await cache.get(key) : undefined;
  const isEnough = known && wanted.every((path) => unitOf(known, path));
  const programs = isEnough ? Promise.resolve(known) : load(api, workspace, wanted);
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
