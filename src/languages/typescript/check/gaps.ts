// What this machine lacks: packages that are not installed, files that are not generated, a framework's checker.

import { isBuiltin } from "node:module";
import { posix } from "node:path";
import type { Gap } from "../../../base/errors";
import { pathText, say } from "../../../base/message";
import { ignoredAmong } from "../../../base/project-files";
import type { Workspace } from "../../../base/workspace";
import { packageNameOf } from "../entry-points";
import { SOURCE } from "../file-names";
import { lacksBase } from "../project/configs";
import { installStep, lockFilesOf } from "../project/lock-files";
import { matchingAliases } from "../project/options";
import type { Programs, Unit } from "../project/programs";

const FRAMEWORK_CHECKERS: Record<string, string> = {
  ".vue": "npx vue-tsc --build",
  ".svelte": "npx svelte-check",
  ".astro": "npx astro check",
};
export const PACKAGE_NAME = /^(@[\w.-]+\/)?\w[\w.-]*$/;

const typesOf = (name: string): string => `@types/${name.replace(/^@(.*)\//, "$1__")}`;

function notInstalled({ workspace, packages }: Programs, name: string, path: string): Gap {
  const folder = packages.dependentOn(name, path) ?? packages.folderOf(path);
  const state = packages.installed(name, path) ? "is older than package.json asks for" : "is not installed";
  return { cause: `the package ${name} ${state}`, remedy: installStep(workspace, folder) };
}

/** For what any of the missing packages may declare. */
export function gapInPackages(programs: Programs, path: string): Gap | undefined {
  const [name] = programs.packages.missing(path);
  const gap = name ? notInstalled(programs, name, path) : undefined;
  return gap && { ...gap, cause: say`the dependencies of ${pathText(path)} are not all installed` };
}

/** The missing packages that the program would load for their globals. */
export function missingHostTypes({ packages }: Programs, unit: Unit, path: string): string[] {
  const { types = [] } = unit.project.program.getCompilerOptions();
  const named = types.map(packageNameOf).flatMap((name) => [name, typesOf(name)]);
  // Other packages load Node's types, whatever the config says.
  return packages.missing(path).filter((name) => named.includes(name) || name === "@types/node");
}

/** For a global that the compiler does not know. */
export function gapInGlobals(programs: Programs, unit: Unit, path: string): Gap | undefined {
  const [name, other] = missingHostTypes(programs, unit, path);
  return name && !other ? notInstalled(programs, name, path) : gapInPackages(programs, path);
}

/** For an import that the compiler resolved, but to a version that is too old. */
export function gapInVersion(programs: Programs, specifier: string, path: string): Gap | undefined {
  const name = packageNameOf(specifier);
  const isOutdated =
    programs.packages.missing(path).includes(name) && programs.packages.installed(name, path);
  return isOutdated ? notInstalled(programs, name, path) : undefined;
}

/** For an import that the compiler could not resolve. */
export function gapInImport(
  programs: Programs,
  unit: Unit,
  specifier: string,
  path: string,
): Gap | undefined {
  const { workspace, packages } = programs;
  const missing = packages.missing(path);
  const bare = specifier.replace(/\?.*/, "");
  const options = unit.project.program.getCompilerOptions();
  const targets = bare.startsWith(".")
    ? [posix.join(posix.dirname(path), bare)]
    : matchingAliases(workspace, options, bare);
  // A package declares what a stylesheet or an image exports.
  const asset = targets.find((target) => !SOURCE.test(target) && workspace.exists(target));
  if (asset) return gapInComponent(asset) ?? gapInPackages(programs, path);
  if (/^[.#]/.test(specifier) || !missing.length) return undefined;

  const name = isBuiltin(specifier) ? "node" : packageNameOf(specifier);
  const declared = [name, typesOf(name)].find((each) => missing.includes(each));
  if (declared) return notInstalled(programs, declared, path);
  if (packages.isOwn(name) || packages.installed(name, path)) return undefined;
  // A package may declare `virtual:x` or `$app/x`, or bring along a package that the lock file names.
  const mayBeDeclared = isBuiltin(specifier) || (!PACKAGE_NAME.test(name) && !targets.length);
  const isLocked = (lock: string): boolean =>
    [`/${name}"`, ` ${name}@`, `\n${name}@`, `"${name}@`, `'${name}@`, `/${name}@`].some((form) =>
      workspace.read(lock)?.includes(form),
    );
  const mayComeAlong = (): boolean =>
    lockFilesOf(workspace, path).some(isLocked) || missing.some((each) => each.startsWith(`${name}-`));
  return mayBeDeclared || mayComeAlong() ? gapInPackages(programs, path) : undefined;
}

/** For an import of a file that is not there. If git would ignore it, a build makes it. */
export async function gapInGenerated(
  workspace: Workspace,
  specifier: string,
  path: string,
): Promise<Gap | undefined> {
  const target = posix.join(posix.dirname(path), specifier.replace(/\?.*/, ""));
  if (!specifier.startsWith(".") || target.startsWith("..")) return undefined;
  const candidates = ["", ".ts", ".js", "/index.ts"].map((ending) => target + ending);
  if (candidates.some((each) => workspace.original.exists(each))) return undefined;
  if (!(await ignoredAmong(workspace.root, candidates)).size) return undefined;
  return { cause: `${target} is not generated yet`, remedy: "run the project's build" };
}

/** Without its base, nothing is known of a config's options. */
export function gapInConfig(programs: Programs, { config }: Unit): Gap | undefined {
  if (!config?.parsed.errors.some(lacksBase)) return undefined;
  const cause = say`${pathText(config.path)} extends a config that is not there`;
  return { cause, remedy: gapInPackages(programs, config.path)?.remedy ?? "run the step that generates it" };
}

export function gapInComponent(path: string): Gap | undefined {
  const command = FRAMEWORK_CHECKERS[posix.extname(path)];
  if (!command) return undefined;
  return {
    cause: say`only its framework's checker can read ${pathText(path)}`,
    remedy: `pass --check '${command}'`,
  };
}
