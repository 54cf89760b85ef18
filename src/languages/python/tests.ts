// Which of pytest's tests a change can reach, and how they are run.
import { join, posix, resolve } from "node:path";
import type { Context } from "../../base/context";
import { attempt, MissingTool } from "../../base/errors";
import { append, groupBy } from "../../base/maps";
import { findTools, run } from "../../base/processes";
import { foldersAbove, isUnder } from "../../base/project";
import type { Workspace } from "../../base/workspace";
import { changedData, type Loading, nearestOf, reachOf, reasonFor, wholeFor } from "../../testing/reach";
import { readJUnit, withExit } from "../../testing/reports";
import type { Outcome, SelectTests, Stage, Suite } from "../../testing/runner";
import { importsOf, namesOf } from "./check/import-graph";
import { isPackageInit, isTestFile, SOURCE } from "./file-names";
import { installationFor } from "./project/installation";

const SETTINGS = [
  "pytest.ini",
  ".pytest.ini",
  "pytest.toml",
  "pyproject.toml",
  "tox.ini",
  "setup.cfg",
  "setup.py",
];
/** With these, only pytest can tell which files hold tests. */
const OWN_COLLECTION = /\bpython_files\b|--doctest-(modules|glob)|--pyargs/;
const DOTTED = /["']([A-Za-z_]\w*(?:\.\w+)+)[:"']/g;
const COMPUTED =
  /\b(import_module|__import__|spec_from_file_location|run_module|run_path|walk_packages|iter_modules|entry_points)\(/;
const STARTS_PYTHON = /\bsys\.executable\b|\bpytester\b|\bsubprocess\.\w+\(/;
const NO_TESTS = 5;

const isTest = (path: string): boolean => path.endsWith(".py") && isTestFile(path);

function loadingOf(workspace: Workspace, sources: string[]): Loading {
  const files = new Map<string, string[]>();
  for (const path of new Set([...sources, ...workspace.changed]))
    if (SOURCE.test(path)) for (const name of namesOf(path)) append(files, name, path);
  const known = new Set([...sources, ...workspace.changed]);
  const changed = workspace.changed.filter((path) => SOURCE.test(path) && !isTest(path));
  return {
    sources,
    loadsOf(path) {
      const text = attempt(() => workspace.read(path)) ?? "";
      // As in `patch("shop.cart.total")`, whose module is some start of the string.
      const named = Array.from(text.matchAll(DOTTED), ([, name = ""]) => name.split(".")).flatMap((parts) =>
        parts.slice(1).map((_, i) => parts.slice(0, i + 2).join("/")),
      );
      const imported = [...importsOf(path, text), ...named].flatMap((name) => files.get(name) ?? []);
      // Python runs each package above a module first, and pytest each conftest above a test.
      const above = ["__init__.py", ...(isTest(path) ? ["conftest.py"] : [])].flatMap((name) =>
        foldersAbove(isPackageInit(path) ? posix.dirname(path) : path).map((folder) =>
          posix.join(folder, name),
        ),
      );
      const started = /(^|\/)(tests?\/|test_|conftest)/.test(path) && STARTS_PYTHON.test(text) ? changed : [];
      return {
        paths: [...imported, ...above.filter((each) => known.has(each)), ...started],
        computes: COMPUTED.test(text) ? "anywhere" : undefined,
      };
    },
  };
}

async function runPytest(
  context: Context,
  stage: Stage,
  folder: string,
  units: string[] = [],
): Promise<Outcome> {
  const { venv } = await installationFor(context, posix.join(folder, "conftest.py"), undefined);
  const python = venv ? resolve(stage.root, venv, "bin/python") : (findTools("python3")[0] ?? "python");
  const file = join(stage.scratch, "report.xml");
  const flags = [
    "-q",
    "--tb=short",
    "-p",
    "no:cacheprovider",
    "--continue-on-collection-errors",
    "--maxfail=0",
  ];
  const report = [`--junitxml=${file}`, "-o", "junit_family=xunit1", "-o", "junit_logging=no"];
  const finished = await run(
    python,
    ["-m", "pytest", ...flags, ...report, ...units.map((path) => `./${posix.relative(folder, path)}`)],
    {
      cwd: join(stage.root, folder),
      // Python would take a stale .pyc for a file that changed within the second and kept its size.
      env: { ...stage.env, PYTHONDONTWRITEBYTECODE: "1" },
    },
  );
  if (finished.stderr.includes("No module named pytest"))
    throw new MissingTool("pytest", "install it in the project's venv");
  const outcome = readJUnit([file], ({ file: path, classname, name }) => {
    const unit = path && posix.join(folder, path);
    // A test that a class inherits has the file of its base.
    return {
      name: [classname, name].filter(Boolean).join("."),
      unit:
        unit && isTest(unit) && (!classname || classname.includes(posix.parse(unit).name)) ? unit : undefined,
    };
  });
  return finished.code === NO_TESTS ? outcome : withExit(outcome, finished);
}

export const selectTests: SelectTests = async (context) => {
  const { workspace } = context;
  const sources = (await workspace.files()).filter((path) => SOURCE.test(path));
  const settingsIn = (folder: string): string[] =>
    SETTINGS.flatMap((name) => attempt(() => workspace.read(posix.join(folder, name))) ?? []);
  const homes = groupBy(
    sources.filter(isTest),
    (path) =>
      foldersAbove(path).find((folder) =>
        SETTINGS.some((name) => workspace.exists(posix.join(folder, name))),
      ) ?? ".",
  );
  if (!homes.size) return [];
  const data = await changedData(workspace, SOURCE);
  const reach = reachOf(
    workspace.changed.filter((path) => SOURCE.test(path)),
    loadingOf(workspace, sources),
  );
  return [...homes].map(([folder, tests]): Suite => {
    const settings = settingsIn(folder).join("\n");
    const reached = tests.filter((path) => reach.has(path));
    const paths = /^testpaths\s*=\s*(\[[^\]]*\]|.*(?:\n[ \t]+.*)*)/m
      .exec(settings)?.[1]
      ?.match(/[^\s"',[\]]+/g);
    const isCollected = (path: string): boolean =>
      !paths ||
      paths.some((each) => each.includes("*") || isUnder(posix.join(folder, each).replace(/\/$/, ""), path));
    const own = OWN_COLLECTION.exec(settings)?.[0];
    const isInside = workspace.changed.some((path) => isUnder(folder, path)) || reached.length > 0;
    const selected = reached.filter(isCollected);
    const nearest = own?.startsWith("python_files")
      ? undefined
      : nearestOf(selected, workspace.changed, reach);
    return {
      runner: "pytest",
      folder,
      units: new Map(selected.map((path) => [path, reasonFor(reach, path)])),
      whole: wholeFor(folder, data) ?? (own && isInside ? `pytest is set up with ${own}` : undefined),
      nearest: nearest && { units: nearest },
      run: (stage, { units }) => runPytest(context, stage, folder, units),
    };
  });
};
