import { posix } from "node:path";
import { attempt } from "../../base/errors";
import { parseJson, stringsIn } from "../../base/json";
import { remembered } from "../../base/maps";
import { foldersAbove } from "../../base/project";
import type { InspectedFile, InspectionRules, ProjectView } from "../../semantics/inspection";
import { callsSomething, isValue, privateIsFinal } from "../../semantics/inspection";
import type { Node } from "../../syntax/outline-rules";
import { field } from "../../syntax/rules";
import { COMPONENT, DECLARATIONS, stemOf } from "./file-names";
import { linksOf } from "./links";

const { join } = posix;
const SOURCE_PATH = /(?<![\w./@-])[\w./@-]+\.[cm]?[jt]sx?(?=["'`\s]|$)/g;

const ENTRY_FIELDS = ["main", "module", "browser", "types", "typings", "source", "svelte", "bin", "exports"];

const BUILT = /^((dist|build|out|lib|src|esm?|cjs|types)(\/|$))+/;

/** Frameworks and tools read these files by convention. */
const CONVENTIONAL =
  /(^|\/)(pages|routes|composables|\.storybook)\/|^(api|functions)\/|(^|\/)(\+[\w.]+|page|layout|route|middleware|instrumentation|hooks\.\w+|gatsby-\w+|gulpfile|\.\w+rc|[^/]+\.config)\.\w+$|\.(vue|svelte|astro)$/;

const moduleOf = (path: string): string => stemOf(path).replace(/(^|\/)index$/, "");

/** Whether a path is one of the package's entry points, or the source of one. */
function entryTest(manifestText: string): (pathInPackage: string) => boolean {
  const manifest = Object(attempt(() => parseJson(manifestText, "package.json")));
  const entries = stringsIn(ENTRY_FIELDS.map((name) => manifest[name]));
  const stems = ["", "main", ...entries.map((entry) => moduleOf(join(entry)).replace(BUILT, ""))];
  return (path) => {
    const stem = moduleOf(path).replace(BUILT, "");
    return stems.some((entry) =>
      entry.includes("*") ? stem.startsWith(entry.split("*")[0] as string) : stem === entry,
    );
  };
}

/** The names in `export { a, b }`, which uses nothing. Under another name, one is beyond a search. */
function exportList({ nodes }: InspectedFile): Node[] {
  return nodes
    .filter((node) => node.type === "export_statement" && node.firstNamedChild?.type === "export_clause")
    .filter((node) => !field(node, "source"))
    .flatMap((node) => node.descendantsOfType("export_specifier"))
    .filter((item) => !field(item, "alias"));
}

function openTest({ has, textOf, named, globs }: ProjectView): (path: string) => boolean {
  const entryTests = new Map<string, (path: string) => boolean>();
  const tails = new Set([...named].map((path) => path.replace(/^[./]+|\.\w+$/g, "")));
  return (path) => {
    const home = foldersAbove(path).find((folder) => has(join(folder, "package.json"))) ?? ".";
    const isEntry = remembered(entryTests, home, () => entryTest(textOf(join(home, "package.json"))));
    const own = posix.relative(`/${home}`, `/${path}`);
    const parts = path.replace(/\.\w+$/, "").split("/");
    return (
      isEntry(own) ||
      CONVENTIONAL.test(own) ||
      parts.some((_, at) => tails.has(parts.slice(at).join("/"))) ||
      [...globs].some((start) => start === "./" || `/${path}`.includes(`/${start}`))
    );
  };
}

export const inspection: InspectionRules = {
  ...privateIsFinal,
  links: linksOf,
  loadedBy: (_, [specifier, , names], resolve, typesOf) =>
    resolve(specifier).filter(
      (path) => !DECLARATIONS.test(path) && !names?.every((name) => typesOf(path).includes(name)),
    ),
  declarationFiles: DECLARATIONS,
  pathPattern: SOURCE_PATH,
  // A property's name, or that of a destructured value, may be a use.
  introducesName(symbol, { code, declarationOf }) {
    const before = code.slice(symbol.start, symbol.nameOffset ?? symbol.start).trimEnd();
    return /declarat(ion|or)$/.test(declarationOf(symbol).node.type) && /[\w*]$/.test(before);
  },
  exportList,
  pathsAndTypes({ code, symbols }) {
    const values = new Set(
      symbols.filter(({ kind }) => kind !== "interface" && kind !== "type").map(({ name }) => name),
    );
    const withoutImports = code.replace(/\b(from|import|require)[ (]+["'][^"'\n]*/g, "");
    return {
      paths: [...new Set(withoutImports.match(SOURCE_PATH))],
      types: symbols.map(({ name }) => name).filter((name) => !values.has(name)),
    };
  },
  actsByItself: (symbol, code) =>
    isValue(symbol) && !code.startsWith("export", symbol.start) && callsSomething(symbol, code),
  reachOf(symbol, { path, code, nodes }, { isMember, isListed }) {
    if (
      !isMember &&
      (isListed || /^export\b/.test(code.slice(symbol.start, symbol.nameOffset ?? symbol.start)))
    )
      return "public";
    if (symbol.public) return undefined;
    const isModule = !COMPONENT.test(path) && nodes.some(({ type }) => /^(im|ex)port_statement$/.test(type));
    return isModule && !isMember ? "file" : "project";
  },
  needlessExports: "all",
  skipsNamespaces: true,
  reexports: {
    files: /(^|\/)(index|main|mod|public[-_]api)\.(d\.)?[cm]?[jt]sx?$/,
    statement: /^export\s+(type\s+)?(\{[^{}]*\}|\*[^"'\n]*)\s*from\s*["'][^"'\n]+/gm,
    filler: /^(index|[cm]?[jt]sx?)$/,
  },
  openTest,
};
