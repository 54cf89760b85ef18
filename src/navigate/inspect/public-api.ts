// Which files' exports may be used by something that never names them in this project.
import { posix } from "node:path";
import { attempt } from "../../base/errors";
import { parseJson } from "../../base/json";
import { remembered } from "../../base/maps";
import { foldersAbove } from "../../base/project";
import { stringsIn } from "../guide/manifests";
import { stemOf } from "../imports";
import type { IndexedFile } from "../tree-index";
import { familyOf } from "../uses";
import { submodule } from "./links";
import { type Project, textAt } from "./project";

const { dirname, join } = posix;
const ENTRY_FIELDS = ["main", "module", "browser", "types", "typings", "source", "svelte", "bin", "exports"];
const BUILT = /^((dist|build|out|lib|src|esm?|cjs|types)(\/|$))+/;
/** Frameworks and tools read these files' names by convention. */
const CONVENTIONAL: Record<string, RegExp> = {
  ecma: /(^|\/)(pages|routes|composables|\.storybook)\/|^(api|functions)\/|(^|\/)(\+[\w.]+|page|layout|route|middleware|instrumentation|hooks\.\w+|gatsby-\w+|gulpfile|\.\w+rc|[^/]+\.config)\.\w+$|\.vue$/,
  python:
    /(^|\/)(migrations|versions|settings)\/|(^|\/)(__init__|settings|conf|config|urls|[aw]sgi|(nox|fab)file|gunicorn\.conf)\.py$/,
};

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

/** `named` are paths that stand in strings and configs. */
export function openFiles({ tree, facts, resolver }: Project, named: Set<string>): Set<IndexedFile> {
  const paths = new Set([...tree.others, ...tree.files.map(({ path }) => path)]);
  const homeOf = (path: string, manifest: string): string =>
    foldersAbove(path).find((folder) => paths.has(join(folder, manifest))) ?? ".";
  const entryTests = new Map<string, (path: string) => boolean>();
  const tails = new Set([...named].map((path) => path.replace(/^[./]+|\.\w+$/g, "")));
  const globs = new Set<string>();
  for (const [{ path }, { globs: starts }] of facts)
    for (const start of starts)
      if (start) globs.add(start[0] === "." ? join(dirname(path), start) : start.replace(/^[@~]?\//, ""));

  const isOpen = ({ path, language }: IndexedFile): boolean => {
    const family = familyOf(language);
    if (family === "go")
      return !/(^|\/)internal\//.test(path) && !/^package main\b/m.test(textAt(tree, path));
    if (family === "rust") {
      const home = homeOf(path, "Cargo.toml");
      const isProgram = ["src/main.rs", "main.rs"].some((main) => paths.has(join(home, main)));
      const isLibrary =
        paths.has(join(home, "src/lib.rs")) || /^\[lib\]/m.test(textAt(tree, join(home, "Cargo.toml")));
      return isLibrary || !isProgram;
    }
    if (family !== "ecma") return CONVENTIONAL[family]?.test(path) ?? true;
    const home = homeOf(path, "package.json");
    const isEntry = remembered(entryTests, home, () => entryTest(textAt(tree, join(home, "package.json"))));
    const own = posix.relative(`/${home}`, `/${path}`);
    const parts = path.replace(/\.\w+$/, "").split("/");
    return (
      isEntry(own) ||
      (CONVENTIONAL.ecma as RegExp).test(own) ||
      parts.some((_, at) => tails.has(parts.slice(at).join("/"))) ||
      [...globs].some((start) => start === "./" || `/${path}`.includes(`/${start}`))
    );
  };

  const open = new Set<IndexedFile>();
  for (const [file, { wholes, stars, candidates, loads }] of facts) {
    if ((stars.length || candidates.some(({ reach }) => reach === "public")) && isOpen(file)) open.add(file);
    // A module that a package imports is one of its names.
    const modules = file.path.endsWith("__init__.py")
      ? loads.flatMap(([from, , names]) => names?.map((name) => submodule(from, name)) ?? from)
      : [];
    for (const specifier of [...wholes, ...modules])
      for (const target of resolver.resolve(file, specifier)) open.add(target);
  }
  // A set's iterator also visits what is added on the way.
  for (const file of open)
    for (const specifier of facts.get(file)?.stars ?? [])
      for (const target of resolver.resolve(file, specifier)) open.add(target);
  return open;
}
