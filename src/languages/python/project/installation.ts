// Where a project's libraries are installed, and which of them are there.
import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import type { Context } from "../../../base/context";
import { attempt } from "../../../base/errors";
import { mainWorktreeOf } from "../../../base/git";
import { findTools, run } from "../../../base/processes";
import { foldersAbove, relativeWithin } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";
import { nearest } from "./settings-files";

/** It imports only what is built in, which no file of the project can shadow. */
const DESCRIBE = "import sys; print(sys.version.split()[0], *filter(None, sys.path), sep='\\n')";
const LOCK_FILE = /^((uv|poetry|pdm|Pipfile)\.lock|pylock.*\.toml|requirements.*\.txt)$/;
const INSTALLED = /\/(site|dist)-packages(\/|$)/;

interface Interpreter {
  version: string;
  path: string[];
}

export interface Installation {
  /** Relative to the root, unless it lies elsewhere. */
  venv?: string;
  /** The venv is the main worktree's. */
  isBorrowed: boolean;
  version: string;
  /** Absolute. */
  searchPaths: string[];
  /** The main worktree's folders that editable installs name, each with its counterpart here. */
  redirected: [main: string, own: string][];
}

const namesIn = (folder: string): string[] => attempt(() => readdirSync(folder)) ?? [];
const textOf = (path: string): string | undefined => attempt(() => readFileSync(path, "utf8"));

/** Undefined without one. */
async function pythonOnPath({ workspace, session }: Context): Promise<Interpreter | undefined> {
  const { answer } = await session.resource("python version", async () => {
    const find = (): string | undefined => findTools("python3")[0] ?? findTools("python")[0];
    const program = find();
    // A version manager's shim follows files that are not watched here.
    const identity = (): string | undefined => attempt(() => realpathSync(find() as string));
    const real = identity();
    const catchUp = (): boolean => identity() === real && /python3\.\d+$/.test(real ?? "");
    const options = { cwd: workspace.root, env: { PYTHONIOENCODING: "utf-8" } };
    const output = program ? (await run(program, ["-c", DESCRIBE], options)).stdout : "";
    const [version, ...path] = output.trim().split("\n");
    return { answer: version ? { version, path } : undefined, close() {}, catchUp };
  });
  return answer;
}

function venvIn(root: string, path: string, named: string | undefined): string | undefined {
  const isVenv = (folder: string): boolean => existsSync(resolve(root, folder, "pyvenv.cfg"));
  if (named && isVenv(named)) return named;
  return nearest(path, (folder) => [".venv", "venv"].map((name) => posix.join(folder, name)).find(isVenv));
}

/** The files on disk are compared, since a pending change to one has installed nothing yet. */
function locksAgree({ root }: Workspace, main: string, path: string): boolean {
  return foldersAbove(path).every((folder) =>
    [root, main]
      .flatMap((base) => namesIn(join(base, folder)))
      .filter((name) => LOCK_FILE.test(name))
      .every((name) => textOf(join(root, folder, name)) === textOf(join(main, folder, name))),
  );
}

function searchPathsOf(venv: string): string[] {
  const versions = namesIn(join(venv, "lib")).map((name) => join("lib", name));
  const sites = [...versions, "Lib"].map((lib) => join(venv, lib, "site-packages")).filter(existsSync);
  const added = (site: string): string[] =>
    namesIn(site)
      .filter((name) => name.endsWith(".pth"))
      .flatMap((name) => textOf(join(site, name))?.match(/^(?!#|import\s).*\S/gm) ?? [])
      .map((line) => resolve(site, line));
  return sites.flatMap((site) => [site, ...added(site)]);
}

/** `named` is the venv that the configuration names. */
export async function installationFor(
  context: Context,
  path: string,
  named: string | undefined,
): Promise<Installation> {
  const { workspace, session } = context;
  const { root } = workspace;
  const own = venvIn(root, path, named);
  const { main } = await session.resource(`python-worktree ${root}`, async () => ({
    main: await mainWorktreeOf(root),
    close() {},
  }));
  const inMain = !own && main ? venvIn(main, path, named) : undefined;
  const borrowed = main && inMain && locksAgree(workspace, main, path) ? resolve(main, inMain) : undefined;
  const venv = own ?? borrowed;
  const settings = (venv && textOf(resolve(root, venv, "pyvenv.cfg"))) ?? "";
  const stated = /^version\w*\s*=\s*(.*)/m.exec(settings)?.[1];
  const interpreter = stated ? undefined : await pythonOnPath(context);
  const searchPaths = venv ? searchPathsOf(resolve(root, venv)) : (interpreter?.path ?? []);
  const redirected = searchPaths.flatMap((folder): Installation["redirected"] => {
    const real = attempt(() => realpathSync.native(folder)) ?? folder;
    const inside = main && !relativeWithin(root, real) && relativeWithin(main, real);
    const isSource = inside && !INSTALLED.test(real) && existsSync(join(root, inside));
    return isSource ? [[folder, inside]] : [];
  });
  const version = stated ?? interpreter?.version ?? "";
  return { venv, isBorrowed: borrowed !== undefined, version, searchPaths, redirected };
}

/** Whether the library that holds `module` lies in one of `folders`, as source, as stubs or compiled. */
export function isInstalled(module: string, folders: string[]): boolean {
  const [first = "", ...rest] = module.split(".");
  const holds = (folder: string): boolean =>
    namesIn(folder).some((name) => {
      const path = join(folder, name);
      if (/^__editable__.*\.py$/.test(name)) return textOf(path)?.includes(`'${first}'`);
      if (name !== first && name !== `${first}-stubs`)
        return name.startsWith(`${first}.`) && /\.(pyi?|pyd|so)$/.test(name);
      // Several libraries may share a namespace package, as `google` is shared.
      const isRegular = namesIn(path).some((inner) => inner.startsWith("__init__."));
      return isRegular || !rest.length || isInstalled(rest.join("."), [path]);
    });
  return folders.some(holds);
}
