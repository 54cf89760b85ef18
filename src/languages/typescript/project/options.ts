// The options that TypeScript 7 is given: a config's own, translated where it was written for an older compiler.
import { resolve } from "node:path";
import {
  type CompilerOptions,
  JsxEmit,
  ModuleKind,
  ModuleResolutionKind,
  ScriptTarget,
} from "typescript/async";
import { relativeWithin } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";
import type { Config } from "./configs";
import type { Packages, PathMap } from "./packages";

/** The API still parses what the compiler no longer accepts, but has no names for it. */
interface Removed {
  baseUrl?: string;
  pathsBasePath?: string;
  outFile?: string;
  downlevelIteration?: boolean;
  esModuleInterop?: boolean;
  allowSyntheticDefaultImports?: boolean;
  alwaysStrict?: boolean;
}
const ES5 = 1;
const CLASSIC_AND_NODE10 = [1, 2];
const AMD_UMD_AND_SYSTEM = [2, 3, 4];

export function configuredOptions(config: Config, packages: Packages): CompilerOptions {
  const given: CompilerOptions & Removed = config.parsed.options;
  const {
    baseUrl,
    pathsBasePath,
    outFile,
    downlevelIteration,
    esModuleInterop,
    allowSyntheticDefaultImports,
    alwaysStrict,
    ...options
  } = given;
  const base = baseUrl ?? pathsBasePath ?? "";
  const paths: PathMap = packages.siblingPaths(config.path);
  for (const [pattern, targets] of Object.entries(options.paths ?? {})) {
    const own = (targets ?? []).map((target) => resolve(base, target));
    // A sibling's sources stand in only for an alias that may lead to its build output.
    const sources = own.filter((target) => packages.isSourceFile(target));
    paths[pattern] = [...new Set([...sources, ...(paths[pattern] ?? []), ...own])];
  }
  if (baseUrl) paths["*"] ??= [`${baseUrl}/*`];

  const isEs5 = Number(options.target) === ES5;
  const hasOldResolution = CLASSIC_AND_NODE10.includes(Number(options.moduleResolution));
  const hasOldModules = AMD_UMD_AND_SYSTEM.includes(Number(options.module));
  const version = packages.compilerVersion(config.path);
  const isLegacy = version
    ? version < 6
    : Boolean(isEs5 || hasOldResolution || hasOldModules || baseUrl || outFile || downlevelIteration);
  if (isEs5) options.target = ScriptTarget.ES2015;
  if (isEs5) options.lib ??= ["lib.es5.d.ts", "lib.dom.d.ts", "lib.scripthost.d.ts"];
  if (hasOldModules) options.module = ModuleKind.Preserve;
  if (hasOldResolution || (isLegacy && !options.moduleResolution && options.module === ModuleKind.CommonJS)) {
    options.moduleResolution = ModuleResolutionKind.Bundler;
    options.resolvePackageJsonExports = false;
  }
  if (isLegacy) {
    options.strict ??= false;
    options.noUncheckedSideEffectImports ??= false;
    options.module ??= ModuleKind.Preserve;
  }
  if (isLegacy || !version) options.types ??= ["*"];
  // Errors in the compiler's own declarations are never reported, and finding them takes longest.
  return { ...options, paths, noEmit: true, noCheck: false, skipDefaultLibCheck: true };
}

/** For files that no config checks. They resolve imports as their neighbours do, and get no lint rules. */
export function looseOptions(neighbours: CompilerOptions, isJavaScript: boolean): CompilerOptions {
  const { paths, rootDirs, typeRoots, configFilePath, customConditions, types = [] } = neighbours;
  const { jsx, jsxFactory, jsxFragmentFactory, jsxImportSource, experimentalDecorators } = neighbours;
  const { strict, strictNullChecks, noImplicitAny } = neighbours;
  return {
    ...{ paths, rootDirs, typeRoots, configFilePath, customConditions },
    ...{ jsxFactory, jsxFragmentFactory, jsxImportSource, experimentalDecorators },
    jsx: jsx ?? JsxEmit.Preserve,
    target: ScriptTarget.ESNext,
    module: ModuleKind.Preserve,
    types: [...new Set([...types, "*"])],
    allowJs: true,
    allowImportingTsExtensions: true,
    allowUmdGlobalAccess: true,
    noEmit: true,
    maxNodeModuleJsDepth: 0,
    // Without noImplicitAny, `module.exports = { … }` is taken to have every property.
    ...(isJavaScript
      ? { checkJs: true, strict: false, noImplicitAny: true }
      : { strict, strictNullChecks, noImplicitAny: configFilePath ? noImplicitAny : false }),
  };
}

/** The root-relative paths that an alias in `paths` makes of `specifier`. A `baseUrl` alone makes no alias. */
export function matchingAliases(
  { root }: Workspace,
  { paths = {} }: CompilerOptions,
  specifier: string,
): string[] {
  return Object.entries(paths).flatMap(([pattern, targets]) => {
    const [head = "", tail] = pattern.split("*");
    const fits =
      tail === undefined
        ? head === specifier
        : head && specifier.startsWith(head) && specifier.endsWith(tail);
    const star = specifier.slice(head.length, specifier.length - (tail?.length ?? 0));
    return fits
      ? (targets ?? []).flatMap(
          (target) =>
            relativeWithin(
              root,
              target.replace("*", () => star),
            ) ?? [],
        )
      : [];
  });
}
