// How basedpyright is set up for a file: the project's own configuration, widened to see every break.
import { posix } from "node:path";
import picomatch from "picomatch";
import type { Context } from "../../../base/context";
import { matchInTime } from "../../../base/time-limit";
import type { Workspace } from "../../../base/workspace";
import { type Mypy, mypyFor } from "../check/mypy";
import { type Installation, installationFor } from "./installation";
import type { Layout } from "./layout";
import { nearest, oldestMinor, readTable, stringsIn, type Table, tableAt } from "./settings-files";

/** These are on even where the project turns them off. */
export const ESSENTIAL_RULES: readonly string[] = [
  "reportUndefinedVariable",
  "reportUnboundVariable",
  "reportMissingImports",
  "reportAttributeAccessIssue",
  "reportCallIssue",
  "reportUnsupportedDunderAll",
];
/** It is on for a project that uses mypy, which has it too. */
export const OVERRIDE_RULE = "reportIncompatibleMethodOverride";
export const NEWEST_MINOR = 14;
const PATH_SETTINGS = [
  "include",
  "exclude",
  "ignore",
  "strict",
  "extraPaths",
  "stubPath",
  "typeshedPath",
  "venvPath",
];
const NEVER_SOURCES = ["**/node_modules", "**/__pycache__", "**/.git", "**/site-packages"];

export interface Environment {
  /** A configuration for the project's root. */
  config: Table;
  /** The N of Python 3.N. */
  minor: number;
  installation: Installation;
  mypy: Mypy | undefined;
  /** What decides `enforces`, for comparing environments. */
  scope: unknown;
  /** Whether the project's own run of the checker would report this rule in this file. */
  enforces(path: string, rule: string | undefined): boolean;
}

/** With what it extends, and with its paths relative to the root. */
function readConfig(workspace: Workspace, path: string, seen: string[] = []): Table | undefined {
  const file = seen.includes(path) ? undefined : readTable(workspace, path);
  const based = tableAt(file, "tool", "basedpyright");
  const own = path.endsWith(".toml") ? (based ?? tableAt(file, "tool", "pyright")) : file;
  if (!own) return undefined;
  const rebase = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(rebase);
    if (typeof value !== "string") return value;
    return posix.isAbsolute(value) ? value : posix.join(posix.dirname(path), value, ".");
  };
  const rebased = (table: Table, keys: string[]): Table =>
    Object.fromEntries(
      Object.entries(table).map(([key, value]) => [key, keys.includes(key) ? rebase(value) : value]),
    );
  const { extends: base, ...config } = rebased(own, [...PATH_SETTINGS, "extends"]);
  if (Array.isArray(config.executionEnvironments))
    config.executionEnvironments = config.executionEnvironments.map((entry) =>
      rebased(tableAt(entry) ?? {}, ["root", "extraPaths"]),
    );
  return {
    ...(based && { typeCheckingMode: "recommended" }),
    ...(typeof base === "string" && readConfig(workspace, base, [...seen, path])),
    ...config,
  };
}

function configFor(workspace: Workspace, path: string): Table | undefined {
  return nearest(path, (folder) => {
    const config =
      readConfig(workspace, posix.join(folder, "pyrightconfig.json")) ??
      readConfig(workspace, posix.join(folder, "pyproject.toml"));
    return config && { include: [folder], ...config };
  });
}

function minorIn(version: unknown): number | undefined {
  return Number(/\b3\.(\d+)/.exec(String(version))?.[1]) || undefined;
}

function covers(specs: unknown): (path: string) => boolean {
  const globs = stringsIn(specs).flatMap((spec) => (spec === "." ? ["**"] : [spec, `${spec}/**`]));
  if (!globs.length) return () => false;
  const isMatch = picomatch(globs, { dot: true });
  return (path) => matchInTime(() => isMatch(path));
}

function executionEnvironments(
  { projects, roots, added }: Layout,
  own: Table | undefined,
  editable: string[],
): Table[] {
  const declared = (Array.isArray(own?.executionEnvironments) ? own.executionEnvironments : []) as Table[];
  const implied = [...projects].map(([root, extraPaths]) => ({ root, extraPaths }));
  return [...declared, ...implied].map((entry) => ({
    ...entry,
    extraPaths: [...new Set([entry.extraPaths, own?.extraPaths, roots, editable, added].flatMap(stringsIn))],
  }));
}

export async function environmentOf(context: Context, layout: Layout, path: string): Promise<Environment> {
  const { workspace } = context;
  const own = configFor(workspace, path);
  const named = own?.venv ? posix.join(String(own.venvPath ?? "."), String(own.venv)) : undefined;
  const installation = await installationFor(context, path, named);
  const { venv, version, redirected } = installation;
  const mypy = mypyFor(workspace, path, layout.roots);
  const minor =
    minorIn(own?.pythonVersion) ??
    Math.max(minorIn(version) ?? NEWEST_MINOR, (venv ? undefined : oldestMinor(workspace, path)) ?? 0);
  const { include, exclude, ignore, venv: _name, venvPath: _folder, ...kept } = own ?? {};
  const isOff = own?.typeCheckingMode === "off";
  const isLowered = (rule: string): boolean =>
    own?.[rule] === undefined
      ? isOff ||
        rule === "reportUnsupportedDunderAll" ||
        (rule === OVERRIDE_RULE && own?.typeCheckingMode === "basic")
      : own[rule] !== true && own[rule] !== "error";
  const [isIncluded, isLeftOut] = [covers(include), covers([exclude, ignore].flat())];
  const raised = [...ESSENTIAL_RULES, ...(mypy ? [OVERRIDE_RULE] : [])];
  return {
    minor,
    installation,
    mypy,
    scope: own,
    enforces: (file, rule = "") =>
      isIncluded(file) && !isLeftOut(file) && !(raised.includes(rule) && isLowered(rule)),
    config: {
      typeCheckingMode: own ? "standard" : "basic",
      // Without a configuration, these comments were written for another checker.
      ...(!own && { enableTypeIgnoreComments: false }),
      ...kept,
      ...Object.fromEntries(raised.map((rule) => [rule, "error"])),
      // It shows which lines were skipped.
      ...(isLowered("reportUnreachable") || !own?.reportUnreachable ? { reportUnreachable: "hint" } : {}),
      ...(venv && { venvPath: posix.dirname(venv), venv: posix.basename(venv) }),
      pythonVersion: `3.${minor}`,
      analyzeUnannotatedFunctions: true,
      include: ["."],
      exclude: NEVER_SOURCES,
      // The gate makes its own comparison with the old errors.
      baselineFile: ".ast-lens-no-baseline.json",
      executionEnvironments: executionEnvironments(
        layout,
        own,
        redirected.map(([, folder]) => folder),
      ),
    },
  };
}
