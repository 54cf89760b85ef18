// Which files import which, as far as their text shows.
import { posix } from "node:path";
import { append } from "../../../base/maps";
import { linesOf } from "../../../base/places";
import type { Workspace } from "../../../base/workspace";
import { modulePath } from "../file-names";

/** It also matches in strings, which at worst has a file checked needlessly. */
const IMPORT = /(?:\bfrom\b[ \t]*([.\p{ID_Continue}]+)[ \t]*)?\bimport\b[ \t]*(\([^()]*\)|[^\n;]*)/gu;
const ALIAS = /(\p{ID_Continue}+)\s+as\s+(\p{ID_Continue}+)/gu;

/** Most of a file comes after its last import. A list in parentheses, or a continued line, may follow that word. */
function untilLastImport(text: string): string {
  const last = text.lastIndexOf("import");
  const [rest = ""] = /^.*(?:\\\r?\n.*)*/.exec(text.slice(Math.max(0, last))) ?? [];
  return last < 0 ? "" : rest.includes("(") && !rest.includes(")") ? text : text.slice(0, last + rest.length);
}

const statementsIn = (text: string): RegExpExecArray[] => [
  ...untilLastImport(text)
    .replace(/#.*/g, "")
    .replace(/\\\r?\n/g, " ")
    .matchAll(IMPORT),
];

/** What `importsOf` calls the module that the file at `path` writes as `from`. */
export function moduleNamed(path: string, from: string): string {
  const dotted = from.replace(/^\.+/, "");
  const dots = from.length - dotted.length;
  return posix.join(dots ? `/${path}${"/..".repeat(dots)}` : "", dotted.replaceAll(".", "/"));
}

/** The modules that a file may import: `a/b` for an absolute import, and `/folder/a/b` for a relative one. */
export const importsOf = (path: string, text: string): string[] => modulesIn(path, statementsIn(text));

function modulesIn(path: string, statements: RegExpExecArray[]): string[] {
  return statements.flatMap(([, from, list = ""]) => {
    const names = list.split(",").flatMap((item) => /[.\p{ID_Continue}]+/u.exec(item) ?? []);
    if (!from)
      return names.flatMap((name) => name.split(".").map((_, i, parts) => parts.slice(0, i + 1).join("/")));
    const module = moduleNamed(path, from);
    return [module, ...names.map((name) => posix.join(module, name))];
  });
}

/** What `importsOf` may call a file. Any folder above it may be on the import path. */
export function namesOf(path: string): string[] {
  const parts = modulePath(path).split("/");
  return [posix.join("/", ...parts), ...parts.map((_, i) => parts.slice(i).join("/"))];
}

/** `paths`, and those of `sources` that they import at any distance. */
export function withImported(workspace: Workspace, sources: string[], paths: string[]): string[] {
  const files = new Map<string, string[]>();
  for (const path of sources) for (const name of namesOf(path)) append(files, name, path);
  const reached = new Set(paths);
  for (const path of reached)
    for (const module of importsOf(path, workspace.read(path) ?? ""))
      for (const file of files.get(module) ?? []) reached.add(file);
  return [...reached];
}

export class ImportGraph {
  private readonly importers = new Map<string, string[]>();
  /** For each file, the words that follow `import` there, and any `*`. */
  readonly imports = new Map<string, Set<string>>();
  /** For each imported name, what some file calls it. */
  readonly aliases = new Map<string, string[]>();

  constructor(
    readonly workspace: Workspace,
    readonly sources: string[],
  ) {
    for (const path of sources) {
      const statements = statementsIn(linesOf(workspace, path).text);
      for (const module of modulesIn(path, statements)) append(this.importers, module, path);
      const lists = statements
        .map(([, , list]) => list)
        .join("\n")
        .normalize("NFKC");
      this.imports.set(path, new Set(lists.match(/\p{ID_Continue}+|^\*/gmu)));
      for (const [, name = "", alias = ""] of lists.matchAll(ALIAS)) append(this.aliases, name, alias);
    }
  }

  /** The top-level modules that some file imports. */
  get imported(): string[] {
    return [...this.importers.keys()].filter((module) => /^\w+$/.test(module));
  }

  importersOf(path: string): string[] {
    return [...new Set(namesOf(path).flatMap((module) => this.importers.get(module) ?? []))];
  }

  /** `paths`, and the files that import one of them at any distance. */
  withImporters(paths: Iterable<string>): Set<string> {
    const reached = new Set(paths);
    for (const path of reached) for (const importer of this.importersOf(path)) reached.add(importer);
    return reached;
  }
}
