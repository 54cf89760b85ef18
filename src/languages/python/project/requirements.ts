// The libraries that a project declares, and the command that installs each.

import { readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { attempt } from "../../../base/errors";
import { pathText, say, type Wording } from "../../../base/message";
import type { Workspace } from "../../../base/workspace";
import { typeshedFolder } from "./layout";
import { nearest, readTable, stringsIn, tableAt, valueAt } from "./settings-files";

const LIST = /(^|\/)([^/]*(requirements|constraints)[^/]*|requirements\/[^/]+)\.(txt|in)$/;
const LOCK = /(^|\/)((uv|poetry|pdm)\.lock|pylock[^/]*\.toml)$/;
const OTHER = /(^|\/)(setup\.(py|cfg)|Pipfile(\.lock)?|environment[^/]*\.ya?ml|tox\.(ini|toml)|noxfile\.py)$/;
/** What distributions add to the name of their module. */
const AFFIX = /^(python|py|django|flask|types)-?|-?(python|py|binary|headless|client|sdk|\d+)$/g;
/** Well-known modules whose distribution has quite another name, and no stubs in typeshed. */
const DISTRIBUTIONS: Record<string, string> = {
  _pytest: "pytest",
  attr: "attrs",
  bs4: "beautifulsoup4",
  bson: "pymongo",
  Crypto: "pycryptodome",
  cv2: "opencv",
  fitz: "pymupdf",
  mpl_toolkits: "matplotlib",
  PIL: "pillow",
  pkg_resources: "setuptools",
  rest_framework: "djangorestframework",
  skimage: "scikit-image",
  sklearn: "scikit-learn",
  xdist: "pytest-xdist",
};

export interface Requirement {
  /** As it is written, perhaps with versions and a marker. */
  text: string;
  file: string;
  group?: string;
  extra?: string;
}

const normal = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, "-");
const nameOf = ({ text }: Requirement): string => normal(/^\s*([\w.-]*)/.exec(text)?.[1] ?? "");

function inPyproject(workspace: Workspace, file: string): Requirement[] {
  const table = readTable(workspace, file);
  const entriesAt = (...keys: string[]): [string, unknown][] => Object.entries(tableAt(table, ...keys) ?? {});
  const listed = (value: unknown, more: Partial<Requirement> = {}): Requirement[] =>
    stringsIn(value).map((text) => ({ text, file, ...more }));
  const ofPoetry = (keys: string[], group?: string): Requirement[] =>
    entriesAt("tool", "poetry", ...keys).flatMap(([name, value]) => {
      const [extra] =
        entriesAt("tool", "poetry", "extras").find(([, all]) => stringsIn(all).includes(name)) ?? [];
      return listed(name, { group, extra: valueAt(value, "optional") ? extra : undefined });
    });
  return [
    ...listed(valueAt(table, "project", "dependencies")),
    ...listed(valueAt(table, "tool", "uv", "dev-dependencies")),
    ...ofPoetry(["dependencies"]),
    ...ofPoetry(["dev-dependencies"]),
    ...entriesAt("tool", "poetry", "group").flatMap(([name]) =>
      ofPoetry(["group", name, "dependencies"], name),
    ),
    ...[...entriesAt("dependency-groups"), ...entriesAt("tool", "pdm", "dev-dependencies")].flatMap(
      ([group, list]) => listed(list, { group }),
    ),
    ...entriesAt("project", "optional-dependencies").flatMap(([extra, list]) => listed(list, { extra })),
    // No command of the project's puts these into its own environment.
    ...[
      valueAt(table, "build-system", "requires"),
      ...entriesAt("tool", "hatch", "envs").map(([, env]) => valueAt(env, "dependencies")),
    ].flatMap((list) => listed(list, { file: "" })),
  ];
}

/** The most direct declarations come first. */
export async function requirementsOf(workspace: Workspace): Promise<Requirement[]> {
  const files = (await workspace.files()).toSorted((a, b) => a.split("/").length - b.split("/").length);
  const found = (kind: RegExp, pattern: RegExp): Requirement[] =>
    files
      .filter((file) => kind.test(file))
      .flatMap((file) => (workspace.read(file)?.match(pattern) ?? []).map((text) => ({ text, file })));
  return [
    ...files
      .filter((file) => posix.basename(file) === "pyproject.toml")
      .flatMap((file) => inPyproject(workspace, file)),
    ...found(LIST, /^\w.*|(?<=#egg=).*/gm),
    ...found(
      OTHER,
      /(?<=^[ \t-]*|["']|(?:deps|requires)[ \t]*=[ \t]*)\w[\w.-]*(?=[ \t]*([[<>=!~;@#"']|$))/gm,
    ),
    ...found(LOCK, /(?<=^name = ")[^"]+/gm),
  ];
}

/** Those that a script lists in its `# /// script` comment. */
export function requirementsIn(script: string): Requirement[] {
  const block = /^# \/\/\/ script\s[\s\S]*?^# \/\/\//m.exec(script)?.[0];
  return (block?.match(/(?<=["'])\w[\w.-]*/g) ?? []).map((text) => ({ text, file: "" }));
}

let stubs: Map<string, string> | undefined;

/** The distribution that holds a top-level module, if basedpyright comes with stubs for it. */
export function stubbedDistribution(module: string): string | undefined {
  const folder = join(typeshedFolder, "stubs");
  stubs ??= new Map(
    readdirSync(folder).flatMap((distribution) =>
      (attempt(() => readdirSync(join(folder, distribution))) ?? []).map(
        (name) => [posix.basename(name, ".pyi"), distribution] as const,
      ),
    ),
  );
  return stubs.get(module);
}

/** Only an installed library says which modules it has, so this goes by the names. */
export function requirementFor(module: string, requirements: Requirement[]): Requirement | undefined {
  const [first = ""] = module.split(".");
  const known = Object.hasOwn(DISTRIBUTIONS, first) ? DISTRIBUTIONS[first] : stubbedDistribution(first);
  const names = [first, known ?? first].map(normal);
  const bare = (name: string): string => name.replace(AFFIX, "").replaceAll("-", "");
  const tests = [
    (declared: string): boolean =>
      names.includes(declared) || `${normal(module)}-`.startsWith(`${declared}-`),
    (declared: string): boolean => names.some((name) => bare(name) && bare(name) === bare(declared)),
    (declared: string): boolean => names.some((name) => `-${declared}-`.includes(`-${name}-`)),
  ];
  return tests.flatMap((fits) => requirements.find((each) => fits(nameOf(each))) ?? [])[0];
}

/** `pip` is how to run the pip of the project's environment. */
export function howToInstall(workspace: Workspace, requirement: Requirement, pip: string): Wording {
  const { file, text, group, extra } = requirement;
  const [folder, name] = [posix.dirname(file), posix.basename(file)];
  const lockFolder = (lock: string): string | undefined =>
    nearest(file || "file", (above) => (workspace.exists(posix.join(above, lock)) ? above : undefined));
  const run = (command: Wording, where: string = "."): Wording =>
    say`run \`${command}\`${where === "." ? "" : ` in ${where}`}`;
  const flag = (flagName: string, value: string | undefined): string =>
    value ? ` ${flagName} ${value}` : "";
  // These tools may keep their environment outside the project, where only PATH leads to it.
  const andActivate = (step: Wording): Wording => say`${step} and activate its environment`;
  const uv = lockFolder("uv.lock");
  const alone = run(`${uv ? "uv pip" : pip} install ${nameOf(requirement)}`);
  // A marker may leave it out on this machine.
  if (!file || text.includes(";") || /^(tox|nox)/.test(name)) return alone;
  if (LIST.test(file)) return run(say`${pip} install -r ${pathText(file)}`);
  if (name.startsWith("Pipfile")) return andActivate(run("pipenv install --dev", folder));
  if (name.startsWith("environment")) return andActivate(run(say`conda env update -f ${pathText(file)}`));
  if (uv && name === "uv.lock") return run("uv sync --all-packages --all-groups --all-extras", uv);
  if (uv) return run(`uv sync${flag("--group", group)}${flag("--extra", extra)}`, folder);
  if (lockFolder("pdm.lock")) return run(`pdm install${flag("--group", group ?? extra)}`, folder);
  if (lockFolder("poetry.lock") || tableAt(readTable(workspace, file), "tool", "poetry"))
    return andActivate(run(`poetry install${flag("--with", group)}${flag("--extras", extra)}`, folder));
  if (LOCK.test(file)) return alone;
  const project = folder === "." ? "." : `./${folder}`;
  if (group) return run(`${pip} install --group ${folder === "." ? "" : `${file}:`}${group}`);
  return run(`${pip} install -e ${extra ? `'${project}[${extra}]'` : project}`);
}
