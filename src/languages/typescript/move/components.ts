// The imports in Vue, Svelte, Astro, MDX, HTML and style files, which no compiler here reads.

import { posix } from "node:path";
import { attempt } from "../../../base/errors";
import type { Range } from "../../../base/lines";
import { COMPONENT, stemOf } from "../file-names";
import { isRelative } from "../modules";
import type { Module } from "./modules";
import { resolved } from "./specifiers";

interface ComponentLink extends Range {
  path: string;
  specifier: string;
  /** Unset where it may lead to the module through an alias that only the bundler knows. */
  target?: string;
  suspect?: string;
}

const SPECIFIER = /(?<=(?:\b(?:from|import|require)\s*\(?\s*|<script\b[^<>]*\bsrc=)["'`])[^"'`\n]+/g;
const ALIAS = /^(?:[@~]{1,2}|[$#~@]\w+|src)?\/(.+)/;

const withoutIndex = (path: string): string => stemOf(path).replace(/\/index$/, "");

const PAGE_OR_STYLE = /\.(html|s?css|less|sass)$/;
const ASSET = /(?<=(?:\b(?:src|href)=|@use\s+)["']|\burl\(["']?)\.\.?\/[^"')\n?#]+/g;

/** Those that lead to one of `targets`, and the relative ones of the files that are themselves among these. */
export async function componentLinks(
  { workspace, options }: Pick<Module, "workspace" | "options">,
  targets: ReadonlySet<string>,
): Promise<ComponentLink[]> {
  const paths = (await workspace.files()).filter((path) => COMPONENT.test(path) || PAGE_OR_STYLE.test(path));
  return paths.flatMap((path) => {
    const text = attempt(() => workspace.read(path)) ?? "";
    const matches = new Map(
      [...text.matchAll(ASSET), ...text.matchAll(SPECIFIER)].map((match) => [match.index, match[0]]),
    );
    return [...matches].flatMap(([start, specifier]): ComponentLink | [] => {
      const link = { path, specifier, start, end: start + specifier.length };
      // A page's own folder is usually what is served.
      const isFromRoot = path.endsWith(".html") && /^\/\w/.test(specifier);
      const target = resolved(workspace, options, path, isFromRoot ? `.${specifier}` : specifier);
      if (target)
        return targets.has(target) || (targets.has(path) && isRelative(specifier)) ? { ...link, target } : [];
      const tail = COMPONENT.test(path) && (ALIAS.exec(specifier)?.[1] ?? /^\$(\w+)$/.exec(specifier)?.[1]);
      const suspect =
        tail &&
        [...targets].find((each) => `/${withoutIndex(each)}`.endsWith(posix.join("/", withoutIndex(tail))));
      return suspect ? { ...link, suspect } : [];
    });
  });
}
