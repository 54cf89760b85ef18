// Whether code outside the project may give an object a member of some name.
import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { attempt } from "../../../base/errors";
import { remembered } from "../../../base/maps";
import { relativeWithin } from "../../../base/project";
import { packageNameOf } from "../entry-points";
import { JAVASCRIPT } from "../file-names";
import { type Programs, scriptsOf } from "../project/programs";

const COMMENT = /^\s*(\/\*[\s\S]*?\*\/|\/\/.*)/gm;
const WORD = /[\p{ID_Continue}$]+/gu;
const SPECIFIER = /\b(?:require\(|import\(?|from)\s*["']([^"'.][^"']*)["']/g;
/** Their objects reach code that never imports them. */
const COMMON_MODULES = ["buffer", "events", "fs", "http", "net", "stream"];
/** Loading one of these prints a warning or has an effect. */
const NOISY_MODULE = /^(node:)?(_|domain|punycode|repl|sqlite|sys|trace_events|wasi)/;

const wordsIn = (text: string): string[] => text.replace(COMMENT, "").match(WORD) ?? [];

/** Few JavaScript projects install Node's types, so the running Node is asked. */
function membersOf(value: unknown, depth: number): string[] {
  if (Object(value) !== value) return [];
  const source = typeof value === "function" ? Function.prototype.toString.call(value) : "";
  const inner = Object.entries(Object.getOwnPropertyDescriptors(value)).flatMap(([name, property]) => [
    name,
    ...(depth ? membersOf(property.value, depth - 1) : []),
  ]);
  return [...(source.match(/(?<=\bthis\.)\w+/g) ?? []), ...inner];
}

function scriptsUnder(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return /^(node_modules|tests?)$/.test(entry.name) ? [] : scriptsUnder(path);
    return JAVASCRIPT.test(path) ? path : [];
  });
}

async function libraryNames(programs: Programs): Promise<Set<string>> {
  const { workspace, packages, units } = programs;
  const isOutside = (file: string): boolean =>
    file.includes("/node_modules/") || !relativeWithin(workspace.root, file);
  const loaded = await Promise.all(units.map(({ project }) => project.program.getSourceFileNames()));
  const modules = new Set(COMMON_MODULES);
  const folders = new Set<string>();
  for (const path of scriptsOf(programs))
    for (const [, specifier = ""] of workspace.read(path)?.matchAll(SPECIFIER) ?? []) {
      if (isBuiltin(specifier)) modules.add(specifier);
      else folders.add(packages.installed(packageNameOf(specifier), path) ?? workspace.absolute(path));
    }
  // The compiler does not read a dependency that has no types.
  const untyped = [...folders].filter(isOutside).flatMap((each) => attempt(() => scriptsUnder(each)) ?? []);
  const names = new Set(membersOf(process, 0));
  for (const file of new Set([...loaded.flat().filter(isOutside), ...untyped]))
    for (const word of wordsIn(attempt(() => readFileSync(file, "utf8")) ?? "")) names.add(word);
  for (const module of [...modules].filter((each) => !NOISY_MODULE.test(each)))
    for (const name of membersOf(process.getBuiltinModule(module), 2)) names.add(name);
  return names;
}

const known = new WeakMap<Programs, Promise<Set<string>>>();

/** It errs towards yes: any word in a library's code counts. */
export async function isLibraryName(programs: Programs, name: string): Promise<boolean> {
  return (await remembered(known, programs, () => libraryNames(programs))).has(name);
}
