// One build's errors: the compiler's, and those of go/types where the compiler does not get to.
import { join, relative } from "node:path";
import { packageRoot } from "../../base/folders";
import { Lines } from "../../base/lines";
import { run } from "../../base/processes";
import { relativeWithin } from "../../base/project";
import type { Diagnostic } from "../toolchain";
import type { Build } from "./builds";
import { type Go, outputOf } from "./command";
import { hollowTests } from "./hollow-tests";
import type { Layout } from "./layout";
import { Messages } from "./messages";

interface Package {
  ImportPath: string;
  Name?: string;
  Dir?: string;
  /** Set once it has compiled. */
  Export?: string;
  DepOnly?: boolean;
  GoFiles?: string[];
  CgoFiles?: string[];
  InvalidGoFiles?: string[];
  Error?: { Pos?: string; Err: string };
}

/** Embedded files are looked for only when they are asked for. */
const FIELDS =
  "ImportPath,Name,Dir,Export,DepOnly,GoFiles,CgoFiles,SFiles,InvalidGoFiles,ImportMap,Module,Error,EmbedFiles";
/** Every error, and no time spent on inlining, bounds checks or debug data for code that never runs. */
const COMPILER_FLAGS = "-e -l -B -dwarf=false";
const TYPE_CHECKER = join(packageRoot, "src", "toolchains", "go", "typecheck.go");

const isTestMain = ({ ImportPath, Name }: Package): boolean =>
  Name === "main" && ImportPath.endsWith(".test");
const wasCompiled = ({ Export, Error: error }: Package): boolean =>
  Boolean(Export || error?.Err.startsWith("# "));

function listArguments(go: Go, layout: Layout, build: Build, hasTests: boolean): string[] {
  const { workspace } = layout;
  const cwd = go.folderFor(workspace, build.module);
  const named = new Set(build.files.map((file) => (build.isProgram ? file.path : file.folder)));
  const patterns = [...named].map((path) => `./${relative(cwd, workspace.absolute(path))}`);
  return [
    // Compiling for another platform would first take a minute to build its standard library.
    ...(go.targets.isNative(build.configuration) ? ["-export", `-gcflags=${COMPILER_FLAGS}`] : []),
    "-deps",
    ...(hasTests ? ["-test"] : []),
    `-json=${FIELDS}`,
    ...(patterns.length ? patterns : ["unsafe"]),
  ];
}

/** The errors of the packages `wanted`, from their source. */
async function typeCheck(
  go: Go,
  { configuration }: Build,
  overlay: Record<string, string>,
  packages: Package[],
  wanted: Set<Package>,
): Promise<string[]> {
  const Packages = packages.map((listed) => ({ ...listed, Wanted: wanted.has(listed) }));
  const input = JSON.stringify({ Arch: configuration.arch, Overlay: overlay, Packages });
  const checked = await run(go.path, ["run", TYPE_CHECKER], { cwd: "/", env: go.ownEnvironment, input });
  return JSON.parse(outputOf("go/types", checked));
}

export async function compile(
  go: Go,
  layout: Layout,
  build: Build,
  hasTests: boolean = true,
): Promise<Diagnostic[]> {
  const { workspace } = layout;
  const { module, configuration } = build;
  const files = build.files.filter(({ isTest }) => hasTests || !isTest);
  const cwd = go.folderFor(workspace, module);
  const overlay = { ...hollowTests(go, workspace, files), ...go.overlay(workspace) };
  const messages = new Messages(workspace, cwd, overlay);
  const args = listArguments(go, layout, build, hasTests);
  const listing = await go.list(layout, module, configuration, args, overlay);
  if (listing.code === 1 && !listing.stdout && module.manifest)
    return messages.parse(listing.stderr, module.manifest).map((error) => ({ ...error, hidesErrors: true }));
  const packages: Package[] = JSON.parse(`[${outputOf("go list", listing).replace(/^}\n{/gm, "},{")}]`);

  const pathsIn = ({ Dir = cwd, GoFiles = [], CgoFiles = [], InvalidGoFiles = [] }: Package): string[] =>
    [...GoFiles, ...CgoFiles, ...InvalidGoFiles].flatMap(
      (name) => relativeWithin(workspace.root, join(Dir, name)) ?? [],
    );
  const asked = packages.filter((listed) => !listed.DepOnly);
  const fallback = files[0]?.path ?? (module.manifest as string);
  const errors = asked.flatMap((listed) => {
    if (!listed.Error) return [];
    const { Pos, Err } = listed.Error;
    const home = isTestMain(listed) ? undefined : pathsIn(listed)[0];
    return messages.parse(Pos ? `${Pos}: ${Err}` : Err, home ?? fallback);
  });
  const seen = new Set(asked.flatMap(pathsIn));
  const unseen = files.find((file) => !seen.has(file.path));
  if (unseen && !errors.length) throw new Error(`go did not look at ${unseen.path}`);
  if (unseen) for (const error of errors) error.hidesErrors = true;

  const skipped = new Set(asked.filter((listed) => !wasCompiled(listed) && !isTestMain(listed)));
  if ([...skipped].some((listed) => pathsIn(listed).length)) {
    const found = await typeCheck(go, build, overlay, packages, skipped);
    errors.push(...found.flatMap((entry) => messages.parse(entry, fallback)));
  }
  const commands = asked.filter((listed) => listed.Name === "main" && !/\.test\]?$/.test(listed.ImportPath));
  errors.push(...commands.flatMap((listed) => missingMain(layout, pathsIn(listed))));
  // What follows a syntax error in its file is not understood.
  return errors.map((error) => (error.code === "syntax-error" ? { ...error, hidesErrors: true } : error));
}

/** Only the linker would notice. */
function missingMain({ workspace }: Layout, paths: string[]): Diagnostic[] {
  const texts = paths.map((path) => workspace.read(path) as string);
  const code = (text: string): string =>
    text.replace(/\/\/.*|\/\*[\s\S]*?\*\/|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'|`[^`]*`/g, " ");
  if (!paths[0] || texts.some((text) => /\bfunc\s+main\s*\(/.test(code(text)))) return [];
  const lines = new Lines(texts[0] as string);
  const position = lines.positionOf(Math.max(0, lines.text.search(/^package\b/m)));
  const message = "function main is undeclared in the main package";
  return [{ path: paths[0], ...position, code: "no-main", message }];
}
