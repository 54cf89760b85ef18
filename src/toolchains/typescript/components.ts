// Vue, Svelte and Astro files, which the compiler does not read. Only their imports can be checked here.
import { posix } from "node:path";
import { attempt } from "../../base/errors";
import { Lines } from "../../base/lines";
import type { Workspace } from "../../base/workspace";
import type { CheckScope, Diagnostic } from "../toolchain";
import { SOURCE, stemOf } from "./file-names";

/** MDX is left out: what looks like an import there is often an example. */
const COMPONENT = /\.(vue|svelte|astro)$/;
const IMPORT = /^[ \t]*import\s(?:[^;'"{]*?(?:\{([^}]*)\})?\s*from)?\s*["']([^"'\n]+)["']/gm;
const COMMENT = /\/\*[\s\S]*?\*\/|(?<![:"'])\/\/.*/g;
/** As in `@/lib/x`, `~/lib/x` and `$lib/x`. */
const ALIAS = /^([@~#]\/|\$)/;

function leadsTo(specifier: string, importer: string, path: string): boolean {
  const stems = [stemOf(path), stemOf(path).replace(/\/index$/, "")];
  if (specifier.startsWith("."))
    return stems.includes(stemOf(posix.join(posix.dirname(importer), specifier)));
  return (
    ALIAS.test(specifier) &&
    stems.some((stem) => `/${stem}`.endsWith(`/${stemOf(specifier.replace(ALIAS, ""))}`))
  );
}

function lacks(workspace: Workspace, path: string, name: string): boolean {
  const code = workspace.read(path)?.replace(COMMENT, "") ?? "";
  return !/\bexport\s*\*/.test(code) && !code.split(/[^\p{ID_Continue}$]+/u).includes(name);
}

/** An error for each name that a component imports from a changed file that no longer has it. */
export async function componentErrors(
  workspace: Workspace,
  { changed, warn }: CheckScope,
): Promise<Diagnostic[]> {
  const modules = changed.filter((path) => SOURCE.test(path));
  const errors: Diagnostic[] = [];
  const importers = new Set<string>();
  for (const path of modules.length ? (await workspace.files()).filter((file) => COMPONENT.test(file)) : []) {
    const lines = new Lines(attempt(() => workspace.read(path)) ?? "");
    for (const { 1: list = "", 2: specifier = "", index } of lines.text.matchAll(IMPORT)) {
      const targets = modules.filter((module) => leadsTo(specifier, path, module));
      if (!targets.length) continue;
      importers.add(path);
      const names = list
        .replace(COMMENT, "")
        .split(",")
        .flatMap((item) => /^\s*(?:type\s+)?(\S+)/.exec(item)?.[1] ?? []);
      const messages = targets.some((target) => workspace.exists(target))
        ? names
            .filter((name) => targets.every((target) => lacks(workspace, target, name)))
            .map((name) => `'${specifier}' has no export '${name}'`)
        : [`'${specifier}' does not exist`];
      for (const message of messages)
        errors.push({ path, ...lines.positionOf(index), code: "component-import", message });
    }
  }
  const [first, ...others] = importers;
  if (first)
    warn?.(
      `only the imports of ${first}${others.length ? ` and ${others.length} more components` : ""} were checked; --check can run the framework's checker`,
    );
  return errors;
}
