// Finds a project's tsconfig and jsconfig files, and the files that each one claims.
import { posix } from "node:path";
import type { API, ParsedCommandLine } from "typescript/async";
import { foldersAbove, relativeWithin } from "../../base/project";
import type { Workspace } from "../../base/workspace";
import { snapshotOf } from "./compiler";
import { CONFIG } from "./file-names";

export interface Config {
  path: string;
  folder: string;
  parsed: ParsedCommandLine;
  /** Absolute. Empty for a solution, and for a variant whose files other configs check. */
  roots: string[];
}

const MAIN_CONFIG = /(^|\/)[jt]sconfig\.json$/;

async function parseAll(api: API, workspace: Workspace, paths: string[]): Promise<ParsedCommandLine[]> {
  const absolute = paths.map((path) => workspace.absolute(path));
  const readsAsOnDisk = workspace.changed.every(
    (path) => !path.endsWith(".json") && workspace.exists(path) && workspace.original.exists(path),
  );
  if (readsAsOnDisk) return Promise.all(absolute.map((path) => api.parseConfigFile(path)));
  // Slower, but only an opened project sees the layer.
  const snapshot = await snapshotOf(api, workspace, { openProjects: absolute });
  const parsed = absolute.map((path, i) => {
    const project = snapshot.getConfiguredProject(path);
    if (!project) throw new Error(`TypeScript could not load ${paths[i]}`);
    return project.parsedCommandLine;
  });
  await snapshot.dispose();
  return parsed;
}

function referencesOf(workspace: Workspace, parsed: ParsedCommandLine): string[] {
  return (parsed.projectReferences ?? []).flatMap(
    ({ path }) =>
      relativeWithin(workspace.root, path.endsWith(".json") ? path : `${path}/tsconfig.json`) ?? [],
  );
}

/** A file such as tsconfig.base.json includes its whole folder without meaning to. */
function namesFiles({ raw }: ParsedCommandLine): boolean {
  return ["files", "include"].some((key) => key in Object(raw));
}

export async function findConfigs(api: API, workspace: Workspace, files: string[]): Promise<Config[]> {
  const found = new Map<string, Config>();
  const referenced = new Set<string>();
  let paths = files.filter((path) => CONFIG.test(path));
  while (paths.length) {
    for (const [i, parsed] of (await parseAll(api, workspace, paths)).entries()) {
      const path = paths[i] as string;
      found.set(path, { path, folder: posix.dirname(path), parsed, roots: [] });
      for (const reference of referencesOf(workspace, parsed)) referenced.add(reference);
    }
    paths = [...referenced].filter((path) => !found.has(path) && workspace.exists(path));
  }

  const isMain = ({ path }: Config): boolean => MAIN_CONFIG.test(path) || referenced.has(path);
  const main = [...found.values()].filter(isMain);
  const variants = [...found.values()].filter((config) => !isMain(config));
  for (const config of main) config.roots = [...config.parsed.fileNames];
  const claimed = new Set(main.flatMap(({ roots }) => roots));
  for (const config of variants) {
    const { fileNames } = config.parsed;
    if (!namesFiles(config.parsed) || fileNames.every((name) => claimed.has(name))) continue;
    config.roots = [...fileNames];
    for (const name of fileNames) claimed.add(name);
  }
  return [...main, ...variants];
}

/** The config whose settings best fit a file that none includes. */
export function nearestConfig(configs: Config[], path: string): Config | undefined {
  for (const folder of foldersAbove(path)) {
    const here = configs.filter((config) => config.folder === folder);
    const config = here.find(({ roots }) => roots.length) ?? here[0];
    if (config) return config;
  }
  return undefined;
}
