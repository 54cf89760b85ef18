// The folders that pytest, mypy and the code itself put on `sys.path`.
import { posix } from "node:path";
import { attempt } from "../../../base/errors";
import { foldersAbove } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";
import { listIn, pyprojectIn, readIni, readTable, tableAt, valueAt } from "./settings-files";

const ADDITION =
  /\b(?:sys\.path\.(?:insert|append)|site\.addsitedir)\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)/g;

/** Relative to `folder`. */
export function configuredPaths(workspace: Workspace, folder: string): string[] {
  const ini = (name: string, section: string): unknown =>
    readIni(workspace, posix.join(folder, name))[section];
  const toml = (name: string): unknown => readTable(workspace, posix.join(folder, name))?.pytest;
  const tool = tableAt(pyprojectIn(workspace, folder), "tool");
  const pytest = [
    ...["pytest.toml", ".pytest.toml"].map(toml),
    ...["pytest.ini", ".pytest.ini", "tox.ini"].map((name) => ini(name, "pytest")),
    ini("setup.cfg", "tool:pytest"),
    tool?.pytest,
    valueAt(tool, "pytest", "ini_options"),
  ];
  const mypy = [tool?.mypy, ...["mypy.ini", ".mypy.ini", "setup.cfg"].map((name) => ini(name, "mypy"))];
  return [
    ...pytest.flatMap((settings) => listIn(valueAt(settings, "pythonpath"))),
    ...mypy
      .flatMap((settings) => listIn(valueAt(settings, "mypy_path")))
      .flatMap((paths) => paths.replaceAll("$MYPY_CONFIG_FILE_DIR", ".").split(":")),
  ];
}

/** What a file adds is computed as it runs. This looks for the strings in that expression among `folders`. */
function addedBy(path: string, text: string, folders: Set<string>): string[] {
  return Array.from(text.matchAll(ADDITION)).flatMap(([, argument = ""]) => {
    const assigned = (name: string): string =>
      new RegExp(`^\\s*${name}\\s*=(.*)`, "m").exec(text)?.[1] ?? name;
    const expression = argument.replace(/"[^"]*"|'[^']*'|(?<!\.)\b[A-Za-z_]\w*/g, (part) =>
      /^["']/.test(part) ? part : assigned(part),
    );
    const parts = Array.from(expression.matchAll(/["']([^"']*)["']/g), ([, part = ""]) => part);
    const levels =
      Number(/parents\[(\d)/.exec(expression)?.[1] ?? -1) +
      1 +
      (expression.match(/\b(parent|dirname)\b/g)?.length ?? 0);
    const bases = foldersAbove(path).slice(Math.max(0, levels - 1));
    return bases.map((base) => posix.join(base, ...parts, ".")).find((folder) => folders.has(folder)) ?? [];
  });
}

/** pytest adds the folder from which each conftest.py is imported: the first above it that is no package. */
export function addedPaths(workspace: Workspace, sources: string[], adders: string[]): string[] {
  const all = new Set(sources);
  const folders = new Set(sources.flatMap(foldersAbove));
  const ofConftests = sources
    .filter((path) => posix.basename(path) === "conftest.py")
    .flatMap(
      (path) => foldersAbove(path).find((folder) => !all.has(posix.join(folder, "__init__.py"))) ?? [],
    );
  const ofCode = adders.flatMap((path) => {
    const bytes = attempt(() => workspace.state(path))?.bytes;
    const mayAdd = bytes?.includes("sys.path") || bytes?.includes("addsitedir");
    return mayAdd ? addedBy(path, workspace.read(path) as string, folders) : [];
  });
  return [...ofCode, ...ofConftests];
}
