// Asks `go list` about one build, and has it compile the packages.
import { join, relative } from "node:path";
import type { Finished } from "../../../base/processes";
import { relativeWithin } from "../../../base/project";
import type { Build } from "../project/builds";
import { type Go, outputOf } from "../project/command";
import type { Layout } from "../project/layout";
import { hollowed } from "./hollow";
import { NOT_DOWNLOADED } from "./missing";
import { asRelease } from "./releases";

const FILE_FIELDS = [
  "GoFiles",
  "CgoFiles",
  "InvalidGoFiles",
  "SFiles",
  "CFiles",
  "CXXFiles",
  "MFiles",
  "FFiles",
] as const;

export interface Package extends Partial<Record<(typeof FILE_FIELDS)[number], string[]>> {
  ImportPath: string;
  Name?: string;
  Dir?: string;
  /** Set once it has compiled. */
  Export?: string;
  DepOnly?: boolean;
  Imports?: string[];
  Error?: { Pos?: string; Err: string };
}

export interface ListOptions {
  hasTests: boolean;
  /** Some changed files are read only by `#include`. */
  hasHeaders?: boolean;
  /** Further texts for the overlay, by root-relative path. */
  texts?: Record<string, string>;
}

export interface Listing {
  cwd: string;
  overlay: Record<string, string>;
  packages: Package[];
  /** The compiler ran, and not just Go's loader. */
  isCompiled: boolean;
  /** Why Go could not load the module. */
  failure?: string;
  /** Go's complaint that go.mod needs tidying. The packages were loaded in spite of it. */
  untidy?: string;
  /** Go needed modules that are not downloaded to load any package, so it was told of none. */
  lacksRequirements: boolean;
}

/** Embedded files are looked for only when they are asked for. */
const FIELDS = `ImportPath,Name,Dir,Export,DepOnly,Standard,Imports,ImportMap,Module,Error,EmbedFiles,TestEmbedFiles,XTestEmbedFiles,${FILE_FIELDS}`;
/** Every error, and no time spent on inlining, bounds checks or debug data for code that never runs. */
const COMPILER_FLAGS = "-e -l -B -dwarf=false";

export const isManifest = (path: string): boolean =>
  /(^|\/)(go\.(mod|sum|work)|vendor\/modules\.txt)$/.test(path);

/** Those of its files that are in the project, the Go files first. */
export function pathsIn({ workspace }: Layout, listed: Package): string[] {
  const names = FILE_FIELDS.flatMap((field) => listed[field] ?? []);
  return names.flatMap((name) => relativeWithin(workspace.root, join(listed.Dir ?? "/", name)) ?? []);
}

/** An overlay in which the project's modules require only each other. */
function withoutRequirements(
  go: Go,
  { workspace, modules }: Layout,
  { module }: Build,
): Record<string, string> {
  const own = new Set(module.sources.map(([path]) => path));
  const entries = module.sources.map(([, folder]) => {
    const path = join(folder, "go.mod");
    const text = (modules.read(path) ?? "").replace(
      /^\s*(?:require\s+)?"?([^\s"]+)"?\s+v\d\S*[ \t]*(\/\/.*)?\r?$/gm,
      (line, name) => (own.has(name) ? line : ""),
    );
    return [workspace.absolute(path), go.copy(path, text)];
  });
  return Object.fromEntries(entries);
}

export async function list(
  go: Go,
  layout: Layout,
  build: Build,
  { hasTests, hasHeaders, texts = {} }: ListOptions,
): Promise<Listing> {
  const { workspace } = layout;
  const { files } = build;
  let { module } = build;
  const cwd = go.folderFor(workspace, module);
  const release = asRelease(go, layout, build.configuration);
  const configuration = { ...build.configuration, tags: [...build.configuration.tags, ...release.tags] };
  // Only the assembler can check assembly, so for that another platform's standard library is worth building.
  const hasAssembly = !configuration.hasCgo && files.some(({ path }) => path.endsWith(".s"));
  const isCompiled = hasAssembly || go.targets.isQuickToCompile(configuration);
  const overlay = {
    ...(isCompiled ? hollowed(go, workspace, files) : {}),
    ...go.overlay(workspace),
    ...release.overlay,
    ...Object.fromEntries(
      Object.entries(texts).map(([path, text]) => [workspace.absolute(path), go.copy(path, text)]),
    ),
  };
  const named = new Set(files.map((file) => (build.isProgram ? file.path : file.folder)));
  const patterns = [...named].map((path) => `./${relative(cwd, workspace.absolute(path))}`);
  const args = [
    ...(isCompiled ? ["-export", `-gcflags=${COMPILER_FLAGS}`] : []),
    "-deps",
    ...(hasTests ? ["-test"] : []),
    `-json=${FIELDS}`,
    ...(patterns.length ? patterns : ["unsafe"]),
  ];
  const ask = (): Promise<Finished> =>
    hasHeaders && isCompiled
      ? go.listInCopy(layout, module, configuration, args, overlay)
      : go.list(layout, module, configuration, args, overlay);
  const hasFailed = ({ code, stdout }: Finished): boolean =>
    code === 1 && !stdout && module.manifest !== undefined;

  let finished = await ask();
  const untidy =
    finished.code === 1 && finished.stderr.includes("updates to go.mod needed") ? finished.stderr : undefined;
  if (untidy) {
    module = { ...module, isLoose: true };
    finished = await ask();
  }
  const lacksRequirements =
    hasFailed(finished) && NOT_DOWNLOADED.test(finished.stderr) && !workspace.changed.some(isManifest);
  if (lacksRequirements) {
    Object.assign(overlay, withoutRequirements(go, layout, build));
    const again = await ask();
    if (!hasFailed(again)) finished = again;
  }
  const listing = { cwd, overlay, isCompiled, lacksRequirements, untidy };
  if (hasFailed(finished)) return { ...listing, packages: [], failure: finished.stderr };
  return { ...listing, packages: JSON.parse(`[${outputOf("go list", finished).replace(/^}\n{/gm, "},{")}]`) };
}
