import type { InspectedFile, InspectionRules, Links } from "../../semantics/inspection";
import { byVisibility, callsSomething, isValue, noLinks } from "../../semantics/inspection";
import type { Syntax } from "../../syntax/tree";
import { isPackageInit } from "./file-names";
import { importStatementOf, importsAmong } from "./imports/statements";

/** Frameworks and tools read these files by convention. */
const CONVENTIONAL =
  /(^|\/)(migrations|versions|settings)\/|(^|\/)(__init__|settings|conf|config|urls|[aw]sgi|(nox|fab)file|gunicorn\.conf)\.py$/;
const NEVER_ON_IMPORT = /^(\w+\.)?(TYPE_CHECKING|MYPY|False)$|^__name__ *==/;

const submodule = (module: string, name: string): string =>
  module.endsWith(".") ? module + name : `${module}.${name}`;

const runsOnImport = (statement: Syntax): boolean =>
  !statement.closest("function_definition") &&
  !statement
    .path()
    .some((node) => node.is("block") && NEVER_ON_IMPORT.test(node.parent?.get("condition")?.text ?? ""));

function links(file: InspectedFile): Links {
  const found = noLinks();
  const reflected = new Set(
    Array.from(file.code.matchAll(/\b(?:getattr|vars|dir|getmembers)\(\s*([\w.]+)/g), ([, name]) => name),
  );
  for (const node of importsAmong(file.nodes, file.lines)) {
    const { from, items } = importStatementOf(node);
    const named = items.filter(({ name }) => name !== "*");
    const isLoaded = runsOnImport(node);
    if (from && !named.length) found.stars.push(from.text);
    // A module that a package imports is one of the package's names.
    for (const { name, alias } of named)
      if (reflected.has(alias ?? name) || (isLoaded && isPackageInit(file.path)))
        found.wholes.push(from ? submodule(from.text, name) : name);
    if (!isLoaded) continue;
    if (from)
      found.loads.push([from.text, node.line, named.length ? named.map(({ name }) => name) : undefined]);
    else for (const { name } of named) found.loads.push([name, node.line]);
  }
  return found;
}

export const inspection: InspectionRules = {
  isNoBranch: ({ type }) => type === "conditional_expression",
  links,
  loadedBy(from, [specifier, , names], resolve) {
    const code = (module: string): string[] => resolve(module).filter((path) => !path.endsWith(".pyi"));
    if (from.endsWith(".pyi")) return [];
    return names
      ? names.flatMap((name) => code(submodule(specifier, name))[0] ?? code(specifier))
      : code(specifier);
  },
  declarationFiles: /\.pyi$/,
  isPlainMember: ({ name }) => (name.startsWith("_") ? undefined : false),
  actsByItself: (symbol, code) =>
    isValue(symbol) ? !/^(_|[A-Z_\d]+$)/.test(symbol.name) || callsSomething(symbol, code) : undefined,
  reachOf: byVisibility,
  needlessExports: "none",
  internalPath: /(?<=^|\/)(_(?!_\w+__[./])\w+|internals?)(?=\/|\.[^/]+$)/,
  reexports: {
    files: /(^|\/)__init__\.pyi?$/,
    statement: /^[ \t]*from [\w.]+ import (\([^()]*\)|([^#\n\\]|\\\r?\n)*)/gm,
    filler: /^import$/,
  },
  openTest: () => (path) => CONVENTIONAL.test(path),
};
