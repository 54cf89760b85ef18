// Which tests of vitest, jest or Node's own runner a change can reach.
import { posix } from "node:path";
import { attempt } from "../../../base/errors";
import { groupBy, remembered } from "../../../base/maps";
import { foldersAbove } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";
import { changedData, type Loading, nearestOf, reachOf, reasonFor, wholeFor } from "../../../testing/reach";
import type { SelectTests, Suite } from "../../../testing/runner";
import { packageNameOf } from "../entry-points";
import { MANIFEST, CONFIG as TSCONFIG } from "../file-names";
import { isRelative, modulesOf } from "../modules";
import { RUNNERS, type Runner, runnerIn } from "./runners";

const CODE = /\.([cm]?[jt]sx?|vue|svelte|astro)$/;
const TEST = /(^|\/)(tests?|__tests__)\/|[._-](test|spec)\.|(^|\/)test[.-]/;
const CONFIG = /(^|\/)(vite|vitest|jest|babel)\.(config|workspace|setup)[.\w]*$|(^|\/)package\.json$/;
const IMPORT = /\b(?:from|import|require\w*|[mM]ock|importActual)\s*\(?\s*["'`]([^"'`\n]+)["'`]/g;
/** As in `new Worker("./job.js")` and `setupFiles: ["test/setup.ts"]`. */
const PATH = /["'`](?:<rootDir>\/)?(\.{1,2}\/[^"'`\s]+|[\w./-]+\.[cm]?[jt]sx?)["'`]/g;
/** A type's import is gone when the code runs. */
const TYPE_IMPORT = /\b(?:import|export) type\s[^;"']*?from\s*["'][^"']*["']/g;
/** Docs often show imports. */
const COMMENT_LINE = /^[ \t]*(\/\/|\* (?!as\b|from\b))(?!.*\*\/).*/gm;
const COMPUTED =
  /\b(?:import|require)\(\s*(?:[\w$]|`[^`]*\$\{|["'][^"']*["']\s*\+)|import\.meta\.glob|require\.context/;
const NEARBY = /\b(?:import|require)\(\s*(?:`\.\/[^`]*\$\{|["']\.\/[^"']*["']\s*\+)/g;
/** In a config or a pragma. The files with JSX load it, and a config does not. */
const JSX_SOURCE = /[iI]mportSource["']?[:\s]+["']?([^"'\s*]+)["']?/g;
/** A config lists these files, and does not load them. */
const LISTED = /\b(include|exclude|testMatch|collectCoverageFrom)["']?:\s*\[([^[\]]|\[[^[\]]*\])*\]/g;
const STARTS_PROGRAMS = /["'](node:)?child_process["']|["'](execa|tinyexec|cross-spawn)["']/;

function loadingOf(workspace: Workspace, files: string[], manifests: string[]): Loading {
  // A removed file is still what its importers mean.
  const modules = modulesOf(workspace, [...files, ...workspace.changed]);
  const declared = manifests.map((path) => workspace.read(path)).join();
  const { isBuiltin } = process.getBuiltinModule("node:module");
  const changed = workspace.changed.filter((path) => CODE.test(path) && !TEST.test(path));
  const isAlias = (specifier: string): boolean =>
    /^[@~#$\w][\w@~#$./-]*$/.test(specifier) &&
    !isBuiltin(specifier) &&
    !declared.includes(`"${packageNameOf(specifier)}"`);
  const configs = files.filter((path) => CONFIG.test(path));
  const aliasing = configs
    .map((path) => attempt(() => workspace.read(path)) ?? "")
    .filter((text) => /alias|moduleNameMapper/i.test(text))
    .join();
  const runtimesIn = (path: string): string[] =>
    [...(attempt(() => workspace.read(path)) ?? "").matchAll(JSX_SOURCE)].flatMap(([, source]) =>
      ["", "/jsx-runtime", "/jsx-dev-runtime"].flatMap((end) => modules.resolve(path, source + end)),
    );
  const runtimes = [...configs, ...files.filter((path) => TSCONFIG.test(path))].flatMap(runtimesIn);
  return {
    sources: [...files.filter((path) => CODE.test(path)), ...manifests],
    loadsOf(path) {
      const text = (attempt(() => workspace.read(path)) ?? "")
        .replace(COMMENT_LINE, "")
        .replace(TYPE_IMPORT, "");
      const imported = Array.from(text.matchAll(IMPORT), ([, specifier = ""]) => specifier);
      // A manifest names its entry points, which no test run loads for that reason.
      const settings = MANIFEST.test(path)
        ? (JSON.stringify(
            attempt(() => [JSON.parse(text).jest, JSON.parse(text).scripts?.test?.split(" ")]),
          ) ?? "")
        : text.replace(JSX_SOURCE, "");
      const loaded = CONFIG.test(path) ? settings.replace(LISTED, "") : settings;
      const named = Array.from(loaded.matchAll(PATH), ([, name = ""]) =>
        isRelative(name) ? name : `./${name}`,
      );
      const paths = [...imported, ...named].flatMap((specifier) => modules.resolve(path, specifier));
      // Only the runner's config knows such an alias, so a changed file of that name may be meant.
      const aliased = imported
        .filter((specifier) => isAlias(specifier) && !modules.resolve(path, specifier).length)
        .flatMap((specifier) =>
          !specifier.includes("/") && aliasing.includes(specifier)
            ? changed
            : changed.filter((each) => each.includes(posix.parse(specifier).name)),
        );
      const mocks = paths.map((each) => posix.join(posix.dirname(each), "__mocks__", posix.basename(each)));
      const started = TEST.test(path) && STARTS_PROGRAMS.test(text) ? changed : [];
      const jsx = path.endsWith("x") ? [...runtimes, ...runtimesIn(path)] : [];
      return {
        paths: [...paths, ...jsx, ...aliased, ...mocks, ...started],
        computes: COMPUTED.test(text.replace(NEARBY, ""))
          ? "anywhere"
          : text.match(NEARBY)
            ? "nearby"
            : undefined,
      };
    },
  };
}

export const selectTests: SelectTests = async ({ workspace }) => {
  const files = await workspace.files();
  const manifests = files.filter((path) => MANIFEST.test(path));
  const runners = new Map<string, Runner | undefined>();
  const runnerAt = (folder: string): Runner | undefined =>
    remembered(runners, folder, () => runnerIn(workspace, folder));
  const homeOf = (path: string): string | undefined => foldersAbove(path).find(runnerAt);
  const homes = manifests.map((path) => posix.dirname(path)).filter(runnerAt);
  if (!homes.length) return [];

  const data = await changedData(workspace, CODE);
  const reach = reachOf(
    workspace.changed.filter((path) => CODE.test(path)),
    loadingOf(workspace, files, manifests),
  );
  const reached = [...reach.keys()].filter((path) => CODE.test(path) && workspace.exists(path));
  const byHome = groupBy(reached, homeOf);
  const shared = [...reach.keys()].filter((path) => CONFIG.test(path) || /(^|\/)__mocks__\//.test(path));
  return homes.map((folder): Suite => {
    const runner = runnerAt(folder) as Runner;
    const tests = (byHome.get(folder) ?? []).filter(
      (path) => TEST.test(path) || /import\.meta\.vitest/.test(workspace.read(path) ?? ""),
    );
    const setup = shared.find((path) => wholeFor(folder, [path]));
    const nearest = nearestOf(tests, workspace.changed, reach);
    return {
      runner,
      folder,
      units: new Map(tests.map((path) => [path, reasonFor(reach, path)])),
      whole:
        wholeFor(folder, data) ?? (setup && `${setup} applies to every test, and ${reasonFor(reach, setup)}`),
      nearest: nearest && { units: nearest },
      run: (stage, { units }) => RUNNERS[runner](workspace, stage, folder, units),
    };
  });
};
