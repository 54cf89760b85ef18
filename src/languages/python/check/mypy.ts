// What a project's mypy checks. It is not run, since its plugins are the project's own code.
import { posix } from "node:path";
import picomatch from "picomatch";
import { attempt } from "../../../base/errors";
import { matchInTime } from "../../../base/time-limit";
import type { Workspace } from "../../../base/workspace";
import { isTestFile, modulePath } from "../file-names";
import {
  listIn,
  nearest,
  pyprojectIn,
  readIni,
  stringsIn,
  type Table,
  tableAt,
} from "../project/settings-files";

/** Where the settings name no files, the command line does, and usually leaves these out. */
const SELDOM_CHECKED = /(^|\/)(tests?|testing|docs?|examples?|benchmarks?|scripts?|tools)\/|conftest\.py$/;
const TYPE_ERRORS = /attr|arg|assignment|return-value|override|operator|index|misc/;

export interface Mypy {
  /** The one that holds its settings. */
  folder: string;
  /** Which functions of the file it reports type errors in, if it does so at all. */
  checks(path: string): "all" | "annotated" | undefined;
  /** The project has said that this library has no types. */
  ignores(module: string): boolean;
}

interface Settings {
  folder: string;
  general: Table;
  overrides: Table[];
}

const isOn = (value: unknown): boolean => /^(true|yes|on|1)$/i.test(String(value));

function settingsIn(workspace: Workspace, folder: string): Settings | undefined {
  const fromIni = (name: string): Settings | undefined => {
    const sections = readIni(workspace, posix.join(folder, name));
    const overrides = Object.entries(sections)
      .filter(([title]) => title.startsWith("mypy-"))
      .map(([title, table]) => ({ ...table, module: title.slice("mypy-".length) }));
    return sections.mypy && { folder, general: sections.mypy, overrides };
  };
  const general = tableAt(pyprojectIn(workspace, folder), "tool", "mypy");
  const overrides = Array.isArray(general?.overrides) ? general.overrides : [];
  return (
    fromIni("mypy.ini") ??
    fromIni(".mypy.ini") ??
    (general && { folder, general, overrides }) ??
    fromIni("setup.cfg")
  );
}

/** `a.*` takes in `a` itself. */
function matches(patterns: string[], module: string): boolean {
  const globs = patterns.map((pattern) => pattern.replaceAll(".", "/").replaceAll("*", "**"));
  return globs.length > 0 && matchInTime(() => picomatch.isMatch(module.replaceAll(".", "/"), globs));
}

export function mypyFor(workspace: Workspace, path: string, roots: string[]): Mypy | undefined {
  const settings = nearest(path, (folder) => settingsIn(workspace, folder));
  if (!settings) return undefined;
  const { folder, general, overrides } = settings;
  const overridesOf = (modules: string[]): Table[] =>
    overrides.filter((table) => modules.some((module) => matches(listIn(table.module), module)));
  const files = listIn(general.files).map((glob) => posix.join(glob.replace(/^\$\w+\//, ""), "."));
  const packages = [...listIn(general.packages).map((name) => `${name}.*`), ...listIn(general.modules)];
  const excluded = stringsIn(general.exclude).flatMap((pattern) => {
    const compact = pattern.includes("(?x)") ? pattern.replace(/\(\?x\)|#.*|\s/g, "") : pattern;
    return attempt(() => new RegExp(compact)) ?? [];
  });
  return {
    folder,
    ignores: (module) => overridesOf([module]).some((table) => isOn(table.ignore_missing_imports)),
    checks(file) {
      const relative = posix.relative(folder, file);
      const modules = roots
        .map((root) => posix.relative(root, modulePath(file)))
        .filter((name) => name && name[0] !== ".");
      const isNamed = (glob: string): boolean =>
        glob === "." || matchInTime(() => picomatch.isMatch(relative, [glob, `${glob}/**`]));
      const isTaken =
        files.length || packages.length
          ? files.some(isNamed) || modules.some((module) => matches(packages, module))
          : !SELDOM_CHECKED.test(relative) && !isTestFile(relative);
      const options: Table = Object.assign({}, general, ...overridesOf(modules));
      const isSilent =
        isOn(options.ignore_errors) ||
        TYPE_ERRORS.test(String(options.disable_error_code ?? "")) ||
        /^# (mypy: .*(ignore.errors|disable.error.code)|type: ignore\s*$)/m.test(workspace.read(file) ?? "");
      if (!isTaken || isSilent || excluded.some((pattern) => matchInTime(() => pattern.test(relative))))
        return undefined;
      return isOn(options.check_untyped_defs ?? options.strict) ? "all" : "annotated";
    },
  };
}
