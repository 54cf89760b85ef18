// Vue, Svelte and Astro files, which the compiler does not read: what they import, and whether a change concerns them.

import { posix } from "node:path";
import type { Context } from "../../../base/context";
import { attempt } from "../../../base/errors";
import { Lines } from "../../../base/lines";
import type { Workspace } from "../../../base/workspace";
import type { Diagnostic } from "../../../checking/checker";
import { alteredNames, EVERY_NAME } from "../check/altered-names";
import { wordsOf } from "../check/visible-parts";
import { packageNameOf } from "../entry-points";
import { JAVASCRIPT, SOURCE, stemOf } from "../file-names";
import { type Programs, programsOf, unitOf } from "../project/programs";

/** MDX is left out: what looks like an import there is often an example. */
const COMPONENT = /\.(vue|svelte|astro)$/;
const IMPORT =
  /(?:^|(?<=[>;]))[ \t]*import\s(?:([^;'"{]*?)(?:\{([^}]*)\})?\s*from)?\s*["']([^"'\n]+)["']|\bimport\(\s*["']([^"'\n]+)["']/gm;
const COMMENT = /\/\*[\s\S]*?\*\/|(?<![:"'])\/\/.*/g;
/** As in `@/lib/x`, `~/lib/x` and `$lib/x`. */
const ALIAS = /^([@~#]\/|\$)/;
/** With these, a component uses the project's exports without importing them. */
const AUTO_IMPORTERS = ["nuxt", "unplugin-auto-import"];

interface ComponentImport {
  specifier: string;
  names: string[];
  /** It takes the default export, or all of them. */
  whole?: "default" | "all";
  offset: number;
}

function importsIn(text: string): ComponentImport[] {
  return [...text.matchAll(IMPORT)].map(({ 1: head = "", 2: list = "", 3: given, 4: dynamic, index }) => ({
    specifier: (given ?? dynamic ?? "").replace(/\?.*/, ""),
    names: list
      .replace(COMMENT, "")
      .split(",")
      .flatMap((item) => /^\s*(?:type\s+)?(\S+)/.exec(item)?.[1] ?? []),
    whole:
      dynamic || head.includes("*")
        ? "all"
        : /\w/.test(head.replace(/^\s*type\b/, ""))
          ? "default"
          : undefined,
    offset: index,
  }));
}

function leadsTo(specifier: string, importer: string, path: string): boolean {
  const stems = [stemOf(path), stemOf(path).replace(/\/index$/, "")];
  if (specifier.startsWith("."))
    return stems.includes(stemOf(posix.join(posix.dirname(importer), specifier)));
  return (
    ALIAS.test(specifier) &&
    stems.some((stem) => `/${stem}`.endsWith(`/${stemOf(specifier.replace(ALIAS, ""))}`))
  );
}

/** Also by an alias that only the bundler knows, or by the name of one of the project's packages. */
function mayLeadTo({ packages }: Programs, specifier: string, importer: string, path: string): boolean {
  if (specifier.startsWith(".")) return leadsTo(specifier, importer, path);
  const name = packageNameOf(specifier);
  if (packages.isOwn(name)) return packages.manifestOf(path).name === name;
  const last = posix.basename(stemOf(specifier)).replace(/^\W/, "");
  return !(name in packages.dependenciesOf(importer)) && leadsTo(`~/${last}`, importer, path);
}

function lacks(workspace: Workspace, path: string, name: string): boolean {
  const code = workspace.read(path)?.replace(COMMENT, "") ?? "";
  return SOURCE.test(path) && !/\bexport\s*\*/.test(code) && !wordsOf(code).includes(name);
}

async function componentsOf(workspace: Workspace): Promise<{ path: string; text: string }[]> {
  const paths = (await workspace.files()).filter((path) => COMPONENT.test(path));
  return paths.map((path) => ({ path, text: attempt(() => workspace.read(path)) ?? "" }));
}

/** An error for each changed file that a component imports and that is gone, or no longer has a name. */
export async function componentErrors(workspace: Workspace, changed: string[]): Promise<Diagnostic[]> {
  const errors: Diagnostic[] = [];
  for (const { path, text } of await componentsOf(workspace))
    for (const { specifier, names, offset } of importsIn(text)) {
      const targets = changed.filter((each) => leadsTo(specifier, path, each));
      if (!targets.length) continue;
      const messages = targets.some((target) => workspace.exists(target))
        ? names
            .filter((name) => targets.every((target) => lacks(workspace, target, name)))
            .map((name) => `'${specifier}' has no export '${name}'`)
        : [`'${specifier}' does not exist`];
      for (const message of messages)
        errors.push({ path, ...new Lines(text).positionOf(offset), code: "component-import", message });
    }
  return errors;
}

/** Undefined if the compiler cannot write it. */
async function declarationsOf(programs: Programs, path: string): Promise<string | undefined> {
  const { program } = unitOf(programs, path)?.project ?? {};
  const output = await program?.getDeclarationEmit([programs.workspace.absolute(path)]);
  const [file] = output?.diagnostics.length ? [] : (output?.outputFiles.values() ?? []);
  return JAVASCRIPT.test(path) ? file?.text : file?.text.replace(/^\s*\/\*\*[\s\S]*?\*\/\s*/gm, "");
}

/** The components that use a name whose type the change may alter. */
export async function componentsConcerned(
  context: Context,
  programs: Programs,
  changed: string[],
): Promise<string[]> {
  const { workspace, packages } = programs;
  const components = await componentsOf(workspace);
  if (!components.length) return [];
  const usersOf = async (paths: string[]): Promise<string[]> => {
    const altered = [...(await alteredNames(context, programs, paths))].filter(
      ([, { exports }]) => exports.size,
    );
    const users = components.filter(({ path, text }) => {
      const imports = importsIn(text);
      const importsAll = AUTO_IMPORTERS.some((name) => packages.dependentOn(name, path));
      const words = importsAll ? wordsOf(text) : [];
      return altered.some(([module, { exports }]) => {
        const has = (name: string): boolean => exports.has(name) || exports.has(EVERY_NAME);
        const takes = ({ names, whole }: ComponentImport): boolean =>
          whole === "all" || (whole === "default" && has("default")) || names.some(has);
        const implied = [...exports].map((name) =>
          name === "default" ? posix.basename(stemOf(module)) : name,
        );
        return (
          imports.some((each) => takes(each) && mayLeadTo(programs, each.specifier, path, module)) ||
          implied.some((name) => words.includes(name))
        );
      });
    });
    return users.map(({ path }) => path);
  };
  const edited = changed.filter(
    (path) => SOURCE.test(path) && workspace.exists(path) && workspace.original.exists(path),
  );
  if (!(await usersOf(edited)).length) return [];

  // A body that types are inferred from may change and leave them as they were.
  const before = await programsOf({ ...context, workspace: workspace.original }, edited);
  const retyped: string[] = [];
  for (const path of edited) {
    const now = await declarationsOf(programs, path);
    if (now === undefined || now !== (await declarationsOf(before, path))) retyped.push(path);
  }
  return usersOf(retyped);
}
