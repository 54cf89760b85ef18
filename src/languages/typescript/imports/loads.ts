// What each import of a file sets off when the file loads.

import * as ts from "typescript/ast";
import { INERT, type Load, type Loaded, loadsIn, neededFor } from "../../../semantics/load-graph";
import { JAVASCRIPT } from "../file-names";
import { hasEffect, runsCode } from "../move/effects";
import { exportsOf } from "../move/exports";
import { linkOf, type Module, Modules } from "../move/modules";
import { namesOf } from "../move/references";
import type { Programs } from "../project/programs";
import type { Loading } from "./bound-names";
import { bindingsIn } from "./edit-imports";

const STYLE_SHEET = /\.(css|s[ac]ss|less|styl)$/;
/** How packages name a module that is there for its effect. */
const REGISTERS = /^[^.].*\/(auto|register)(\.js)?$|^[^.].*(polyfill|shim)/;

function staticSpecifiers({ loadings, links }: Module): string[] {
  const passedOn = links.filter(
    ({ node: { parent } }) => parent && ts.isExportDeclaration(parent) && !parent.isTypeOnly,
  );
  return [
    ...loadings.flatMap(({ isType, module }) => (isType ? [] : module)),
    ...passedOn.map(({ specifier }) => specifier),
  ];
}

/** A declaration may register something too, as `export const plugin = register()` does. */
const acts = (module: Module): boolean =>
  runsCode(module) ||
  module.statements.some(
    (each) => (namesOf(each).length || exportsOf(each).length) && hasEffect(module, each),
  );

export interface Loads {
  loadOf(specifier: string): Load;
  /** Of the imports that `isUnused` picks, those that must still load their module, each with the module to blame. */
  needed(isUnused: (loading: Loading) => boolean): Map<Loading, string>;
}

export async function loadsOf(programs: Programs, path: string): Promise<Loads> {
  const modules = new Modules(programs);
  await modules.load([path]);
  const own = modules.loaded.get(path) as Module;
  const graph = new Map<string, Loaded>();
  const keyOf = (module: Module, specifier: string): string => linkOf(module, specifier)?.target ?? specifier;
  for (const module of modules.loaded.values()) {
    const specifiers = staticSpecifiers(module);
    graph.set(module.path, { needs: specifiers.map((each) => keyOf(module, each)), acts: acts(module) });
    for (const specifier of specifiers) {
      const key = keyOf(module, specifier);
      if (!modules.loaded.has(key))
        graph.set(key, { needs: [], acts: REGISTERS.test(specifier), ranks: STYLE_SHEET.test(specifier) });
    }
  }
  const loadFrom = loadsIn(graph, [path]);
  const loadOf = (specifier: string): Load =>
    specifier.startsWith("node:") ? INERT : loadFrom([keyOf(own, specifier)]);
  // Otherwise the compiler drops an import that no value comes from.
  const loadsUnused = JAVASCRIPT.test(path) || own.options.verbatimModuleSyntax;
  return {
    loadOf,
    needed(isUnused) {
      const running = own.loadings.filter(
        ({ isType, start }) =>
          !isType &&
          !/^import\s+(defer\s*\*|source\s+\S+\s+from)/.test(own.file.text.slice(start, start + 99)),
      );
      const goes = (loading: Loading): boolean => bindingsIn(loading).length > 0 && isUnused(loading);
      const needed = new Map<Loading, string>();
      const loadsAmong = (loadings: Loading[]): Load[] =>
        loadings.filter((each) => !goes(each) || needed.has(each)).map((each) => loadOf(each.module));
      for (const [i, loading] of running.entries()) {
        if (!goes(loading) || !(loadsUnused || loading.isRequire)) continue;
        const cause = neededFor(
          loadOf(loading.module),
          loadsAmong(running.slice(0, i)),
          loadsAmong(running.slice(i + 1)),
        );
        if (cause) needed.set(loading, cause);
      }
      return needed;
    },
  };
}

/** An import declaration, or a `require` with its name, as one that binds nothing. */
export const bareLoading = (text: string): string =>
  text
    .replace(/^import\b.*?\bfrom\s*(?=["'])/s, "import ")
    .replace(/^(const|let|var)\b.*?(?=require\()/s, "");
