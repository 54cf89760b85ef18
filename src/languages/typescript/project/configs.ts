// Finds a project's tsconfig and jsconfig files, and the files that each one claims.

import { posix } from "node:path";
import type { Diagnostic as CompilerError, ParsedCommandLine } from "typescript/async";
import type { Context } from "../../../base/context";
import { foldersAbove, relativeWithin } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";
import { CONFIG, DECLARATIONS } from "../file-names";
import { borrowedModulesOf } from "./borrowed-modules";
import { compilerOf, snapshotOf } from "./compiler";

export interface Config {
  path: string;
  folder: string;
  parsed: ParsedCommandLine;
  /** Absolute. Empty for a solution, and for a config that is only there to be extended. */
  roots: string[];
  /** A variant whose files are all in other configs. Only the gate needs it. */
  isCovered?: boolean;
}

const MAIN_CONFIG = /(^|\/)[jt]sconfig\.json$/;

/** Whether the error says that a config's `extends` leads nowhere. */
export const lacksBase = ({ code }: CompilerError): boolean => code === 6053 || code === 5083;

async function parseAll(context: Context, paths: string[]): Promise<ParsedCommandLine[]> {
  const { workspace } = context;
  const [api, borrowed] = await Promise.all([compilerOf(context), borrowedModulesOf(context)]);
  const absolute = paths.map((path) => workspace.absolute(path));
  const readsAsOnDisk = workspace.changed.every(
    (path) => !path.endsWith(".json") && workspace.exists(path) && workspace.original.exists(path),
  );
  if (readsAsOnDisk) {
    const onDisk = await Promise.all(absolute.map((path) => api.parseConfigFile(path)));
    if (!borrowed.size || !onDisk.some(({ errors }) => errors.some(lacksBase))) return onDisk;
  }
  // Slower, but only an opened project sees the layer.
  const snapshot = await snapshotOf(context, { openProjects: absolute });
  const parsed = absolute.map((path, i) => {
    const project = snapshot.getConfiguredProject(path);
    if (!project) throw new Error(`TypeScript could not load ${paths[i]}`);
    return project.parsedCommandLine;
  });
  await snapshot.dispose();
  return parsed;
}

export function referencesOf(workspace: Workspace, parsed: ParsedCommandLine): string[] {
  return (parsed.projectReferences ?? []).flatMap(
    ({ path }) =>
      relativeWithin(workspace.root, path.endsWith(".json") ? path : `${path}/tsconfig.json`) ?? [],
  );
}

/** A file such as tsconfig.base.json includes its whole folder without meaning to. */
function namesFiles({ raw }: ParsedCommandLine): boolean {
  return ["files", "include"].some((key) => key in Object(raw));
}

/** The configs that it extends by a relative path. */
function basesOf({ folder, parsed }: Config): string[] {
  const given: string[] = [Object(parsed.raw).extends ?? []].flat();
  return given.map((base) => posix.join(folder, String(base).replace(/(\.json)?$/, ".json")));
}

/** A base that names no files also sweeps up those of the configs below it, which need their own options. */
function rootsOfMain(config: Config, main: Config[]): string[] {
  const below = main.filter(({ folder }) => foldersAbove(folder).includes(config.folder));
  const heirs = new Set([config]);
  if (!namesFiles(config.parsed))
    for (const { path } of heirs)
      for (const other of below) if (basesOf(other).includes(path)) heirs.add(other);
  heirs.delete(config);
  const theirs = new Set([...heirs].flatMap(({ parsed }) => parsed.fileNames));
  return config.parsed.fileNames.filter((name) => !theirs.has(name) || DECLARATIONS.test(name));
}

export async function findConfigs(context: Context, files: string[]): Promise<Config[]> {
  const { workspace } = context;
  const found = new Map<string, Config>();
  const referenced = new Set<string>();
  let paths = files.filter((path) => CONFIG.test(path));
  while (paths.length) {
    for (const [i, parsed] of (await parseAll(context, paths)).entries()) {
      const path = paths[i] as string;
      found.set(path, { path, folder: posix.dirname(path), parsed, roots: [] });
      for (const reference of referencesOf(workspace, parsed)) referenced.add(reference);
    }
    paths = [...referenced].filter((path) => !found.has(path) && workspace.exists(path));
  }

  const isMain = ({ path }: Config): boolean => MAIN_CONFIG.test(path) || referenced.has(path);
  const main = [...found.values()].filter(isMain);
  const variants = [...found.values()].filter((config) => !isMain(config));
  for (const config of main) config.roots = rootsOfMain(config, main);
  const claimed = new Set(main.flatMap(({ roots }) => roots));
  const extended = new Set([...found.values()].flatMap(basesOf));
  for (const config of variants) {
    const { fileNames } = config.parsed;
    const variesMain = !extended.has(config.path) && main.some(({ path }) => basesOf(config).includes(path));
    if (!namesFiles(config.parsed) && !variesMain) continue;
    config.roots = [...fileNames];
    config.isCovered = fileNames.every((name) => claimed.has(name));
    for (const name of fileNames) claimed.add(name);
  }
  return [...main, ...variants];
}

/** The config whose settings best fit a file that none includes. */
export function nearestConfig(configs: Config[], path: string): Config | undefined {
  for (const folder of foldersAbove(path)) {
    const here = configs.filter((config) => config.folder === folder);
    const config = here.find(({ roots, isCovered }) => roots.length && !isCovered) ?? here[0];
    if (config) return config;
  }
  return undefined;
}
