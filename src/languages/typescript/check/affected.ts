// Which of a program's files a change can break.
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { type CompilerOptions, ModuleKind } from "typescript/async";
import { attempt } from "../../../base/errors";
import { append, remembered } from "../../../base/maps";
import { folderHolding, relativeWithin } from "../../../base/project";
import type { Workspace } from "../../../base/workspace";
import { DECLARATIONS, mayHoldJsx, SOURCE } from "../file-names";
import type { Unit } from "../project/programs";
import { areContained } from "./same-files";
import { passedOn, type Reach } from "./visible-change";
import { wordsOf } from "./visible-parts";

export interface Import {
  importer: string;
  specifier: string;
  /** `names` takes only what it spells, `star` is `export *`, and `whole` is all the rest. */
  kind: "names" | "star" | "whole";
  names?: string[];
}

const GAP = String.raw`(?:[\s*]|/\*(?:[^*]|\*(?!/))*\*/|//.*\n|//.*\r)*`;
/** It also matches in comments and strings, which at worst has a file checked needlessly. */
const SPECIFIER = new RegExp(
  String.raw`\b(?:from|import|defer|require|module)(?=${GAP}(?:\(${GAP})?(["'\x60])((?:\\\r?\n|.)*?)\1)`,
  "g",
);
const PLAIN_CLAUSE = /^(?:import|export)(?: type)?\s*\{[\w$,\s]*\}\s*(?=from)|^export \* (?=from)/gm;
const MODES = [ModuleKind.None, ModuleKind.CommonJS, ModuleKind.ESNext];
const OWN_LIBRARY = /\/@typescript\/typescript-[^/]+\/lib\/lib\.[^/]*d\.ts$/;
/** Past this, reading a file's tree to learn what it passes on costs more than it saves. */
const MAX_FOLLOWED = 100;
/** Stands for any file. */
const UNKNOWN = "";
/** UTF-16 is full of these when it is read as UTF-8. */
const UNREADABLE = "\0";

const textOf = (workspace: Workspace, path: string): string =>
  attempt(() => workspace.read(path)) ?? UNREADABLE;

function importsOf(importer: string, text: string, options: CompilerOptions): Import[] {
  const clauses = new Map(
    [...text.matchAll(PLAIN_CLAUSE)].map(({ 0: all, index }) => [index + all.length, all]),
  );
  const written = [...text.matchAll(SPECIFIER)].map(({ 2: specifier = "", index }): Import => {
    const clause = clauses.get(index) ?? "default";
    return {
      importer,
      specifier,
      kind: /\bdefault\b/.test(clause) ? "whole" : clause.includes("*") ? "star" : "names",
      names: wordsOf(/\{.*\}/s.exec(clause)?.[0] ?? ""),
    };
  });
  const jsx = /@jsxImportSource\s+([^\s*]+)/i.exec(text)?.[1] ?? options.jsxImportSource ?? "react";
  const implied = [
    ...(mayHoldJsx(importer, text) ? [`${jsx}/jsx-runtime`, `${jsx}/jsx-dev-runtime`] : []),
    ...(options.importHelpers && !DECLARATIONS.test(importer) ? ["tslib"] : []),
  ];
  return [...written, ...implied.map((specifier): Import => ({ importer, specifier, kind: "whole" }))];
}

/** By absolute path, the imports that may lead to each of the project's files. */
export async function importsByTarget(
  workspace: Workspace,
  { project, reads }: Unit,
): Promise<Map<string, Import[]>> {
  const { program } = project;
  const options = program.getCompilerOptions();
  const names = new Set<string>(await program.getSourceFileNames());
  const isPlain = !options.rootDirs && !options.moduleSuffixes;
  const found = new Map<string, Import[]>();
  const asked: Promise<void>[] = [];
  const add = (target: string, each: Import): void => append(found, target, each);
  const resolve = async ({ importer, specifier }: Import): Promise<string[]> => {
    const answers = await Promise.all(
      MODES.map((mode) => program.getResolvedModule(importer, specifier, mode)),
    );
    return answers.flatMap((answer) => answer?.resolvedFileName || []);
  };
  // Thousands of files may import one library, and within a package its name means the same.
  const firsts = new Map<string, Promise<string[]>>();
  const homes = new Map<string, string | undefined>();
  const ask = async (each: Import): Promise<void> => {
    const folder = posix.dirname(each.importer);
    const home = remembered(homes, folder, () => folderHolding(folder, ["package.json", "node_modules"]));
    const key = `${home} ${each.specifier}`;
    const first = each.specifier.startsWith(".") ? [] : await remembered(firsts, key, () => resolve(each));
    const isLibrary = first.length > 0 && first.every((target) => target.includes("/node_modules/"));
    // The output of a referenced project stands for one of its sources.
    for (const target of isLibrary ? first : await resolve(each))
      add(names.has(target) || target.includes("/node_modules/") ? target : UNKNOWN, each);
  };
  for (const name of names) {
    if (!SOURCE.test(name) || OWN_LIBRARY.test(name)) continue;
    const path = relativeWithin(workspace.root, name) ?? "";
    const text = reads.has(path) ? textOf(workspace, path) : readFileSync(name, "utf8");
    if (text.includes(UNREADABLE)) add(UNKNOWN, { importer: name, specifier: "", kind: "whole" });
    for (const each of importsOf(name, text, options)) {
      const joined = /^\.\.?\//.test(each.specifier) ? posix.join(name, "..", each.specifier) : "";
      const stem = joined.replace(/\.[jt]s$/, "");
      const endings = joined.endsWith(".js") ? [".ts", ".tsx", ".d.ts", ".js"] : [".ts"];
      const likely = endings.map((ending) => stem + ending).find((file) => names.has(file));
      // In a library's comment, `Buffer.from("\u00bd")` is no import.
      if (each.specifier.includes("\\") && reads.has(path)) add(UNKNOWN, each);
      else if (isPlain && likely) add(likely, each);
      else if (!(isPlain && joined.includes("/node_modules/") && !reads.has(path))) asked.push(ask(each));
    }
  }
  await Promise.all(asked);
  return found;
}

/** Whether checking can come upon no missing global type, which only a check of every file would report. */
async function hasGlobalTypes(workspace: Workspace, { project }: Unit, changed: string[]): Promise<boolean> {
  const libraries = (await project.program.getSourceFileNames()).filter((name) => OWN_LIBRARY.test(name));
  const has = (library: string): boolean => libraries.some((name) => name.endsWith(`/lib.${library}.d.ts`));
  const disposes = changed.some((path) =>
    /\busing\s+[^\s=]+\s*(=|:|of\b)|using\s*\/\*/.test(workspace.text(path)),
  );
  return has("es2018") && (!disposes || has("esnext.disposable"));
}

/** If it leads to a new file, it led elsewhere before. One that the change writes is its own file's change. */
function isOldImport({ changed, original }: Workspace, importer: string, specifier: string): boolean {
  if (!changed.includes(importer)) return true;
  const text = attempt(() => original.read(importer)) ?? "";
  return ["'", '"', "`"].some((quote) => text.includes(quote + specifier + quote));
}

/** The files of `unit` that can see the changes. Undefined if all may. */
export async function filesThatSee(
  workspace: Workspace,
  unit: Unit,
  reaches: Map<string, Reach>,
): Promise<Set<string> | undefined> {
  const { program } = unit.project;
  const changes = [...reaches].filter(([path]) => unit.reads.has(path));
  const changed = changes.map(([path]) => path);
  if (changes.some(([, reach]) => reach === "everyone")) return undefined;
  if (unit.config && !(await hasGlobalTypes(workspace, unit, changed))) return undefined;
  const visible = changes.filter(([, reach]) => reach.length);
  if (!visible.length) return new Set(changed);
  if (program.getCompilerOptions().preserveSymlinks) return undefined;

  const imports = await importsByTarget(workspace, unit);
  const pathOf = (name: string): string => relativeWithin(workspace.root, name) ?? "";
  const importsTo = (path: string): Import[] => imports.get(path && workspace.absolute(path)) ?? [];
  const reached = new Set(importsTo(UNKNOWN).map(({ importer }) => pathOf(importer)));
  const checked = new Set(changed);
  const told = new Map<string, Set<string>>();
  const queue = [...visible];
  let followed = 0;
  for (const [path, reach] of queue) {
    checked.add(path);
    if (reach === "importers") reached.add(path);
    if (reach === "new")
      for (const each of importsTo(path))
        if (isOldImport(workspace, pathOf(each.importer), each.specifier)) reached.add(pathOf(each.importer));
    if (!Array.isArray(reach) || reached.has(path)) continue;
    const known = remembered(told, path, () => new Set());
    const fresh = new Set(reach.filter((name) => !known.has(name)));
    for (const name of fresh) known.add(name);
    for (const { importer, kind, names = [] } of fresh.size ? importsTo(path) : []) {
      const user = pathOf(importer);
      if (!unit.reads.has(user)) return undefined;
      const taken = names.filter((name) => fresh.has(name));
      if (kind === "whole") reached.add(user);
      else if (kind === "star") queue.push([user, [...fresh]]);
      else if (taken.length && !reached.has(user)) {
        const file = followed++ < MAX_FOLLOWED ? await program.getSourceFile(importer) : undefined;
        queue.push([user, (file && passedOn(file, taken)) ?? "importers"]);
      }
    }
  }
  for (const path of reached) for (const { importer } of importsTo(path)) reached.add(pathOf(importer));
  for (const path of reached) checked.add(path);
  // A dependency that uses the change may pass it on, as may a file that declares globals.
  if (![...checked].every((path) => unit.reads.has(path))) return undefined;
  return (await areContained(workspace, unit, [...checked])).every(Boolean) ? checked : undefined;
}
