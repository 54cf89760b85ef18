// Whether Node itself loads an ES module. Unlike a bundler, it adds no extension and opens no folder.
import { posix } from "node:path";
import { ModuleKind } from "typescript/async";
import { attempt } from "../../../base/errors";
import { remembered } from "../../../base/maps";
import { DECLARATIONS, JAVASCRIPT, SOURCE, TEST_FILE } from "../file-names";
import { type Programs, unitOf } from "./programs";

/** Packages that bundle or load a project's code, and the frameworks that bring one. */
const LOADER =
  /^(vite|vite-node|vitepress|webpack|rollup|rolldown|esbuild|parcel|browserify|tsup|tsdown|unbuild|bunchee|microbundle|tsx|jiti|esno|next|nuxt|astro|gatsby|expo|metro|react-native|react-scripts|wrangler|bun|bun-types|extensionless|tsc-alias|ember-cli)$|^@(rspack|rsbuild|rslib|sveltejs|angular|remix-run|docusaurus|vercel\/ncc|vue\/cli-service|types\/bun|babel\/(cli|register|node)|swc\/cli|swc-node)\b/;
const TEST_LOADER = /^(vitest|jest|karma|cypress|@playwright\/test|@web\/test-runner)$/;
const RELATIVE_IMPORT = /^(?:import|export|\})(?! type\b)[^"'\n]*["'](\.\.?(?:\/[^"'\n]*)?)["'];?\s*$/gm;

const answers = new WeakMap<Programs, Map<string, Promise<boolean>>>();

export function needsExactPaths(programs: Programs, path: string): Promise<boolean> {
  const known = remembered(answers, programs, () => new Map());
  return remembered(known, path, () => isLoadedByNode(programs, path));
}

async function isLoadedByNode(programs: Programs, path: string): Promise<boolean> {
  const { workspace, packages } = programs;
  const manifest = packages.manifestOf(path);
  const isModule = (file: string): boolean =>
    /\.m[jt]s$/.test(file) || (/\.[jt]s$/.test(file) && manifest.type === "module");
  if (!isModule(path)) return false;
  const folder = packages.folderOf(path);
  const scripts = Object.values(Object(manifest.scripts)).join("\n");
  const isStarted = [...scripts.matchAll(/\bnode +([^\s-]\S*)/g)].some(
    ([, file = ""]) => posix.join(folder, file) === path,
  );
  if (JAVASCRIPT.test(path) && isStarted) return true;

  const isTest = TEST_FILE.test(path);
  const isLoader = (name: string): boolean => LOADER.test(name) || (isTest && TEST_LOADER.test(name));
  if (
    Object.keys(packages.dependenciesOf(path)).some(isLoader) ||
    /\bbun (?!i)|--(loader|import)\b/.test(scripts)
  )
    return false;
  if (!JAVASCRIPT.test(path)) {
    const options = unitOf(programs, path)?.config?.parsed.options;
    if (!options || options.module === ModuleKind.CommonJS) return false;
  }

  // If the package's other modules leave extensions out, something that we do not know of resolves them.
  const { original } = workspace;
  const isPeer = (file: string): boolean =>
    SOURCE.test(file) &&
    isModule(file) &&
    !DECLARATIONS.test(file) &&
    JAVASCRIPT.test(file) === JAVASCRIPT.test(path) &&
    (isTest || !TEST_FILE.test(file)) &&
    packages.folderOf(file) === folder;
  const specifiers = (await original.files())
    .filter(isPeer)
    .flatMap((file) => [...(attempt(() => original.read(file)) ?? "").matchAll(RELATIVE_IMPORT)]);
  const areExact = specifiers.every(([, specifier = ""]) => /\.([cm]?[jt]sx?|json|node)$/.test(specifier));
  // TypeScript is run in so many ways that only the package's own practice tells.
  return areExact && (JAVASCRIPT.test(path) || specifiers.length > 0);
}
