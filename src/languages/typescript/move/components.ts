// The imports in Vue, Svelte, Astro and MDX files, which no compiler here reads.
import { posix } from "node:path";
import type { Range } from "../../../base/lines";
import { COMPONENT, stemOf } from "../file-names";
import type { Module } from "./modules";
import { resolved } from "./specifiers";

interface ComponentLink extends Range {
  path: string;
  specifier: string;
  /** Unset where it may lead to the module through an alias that only the bundler knows. */
  target?: string;
}

const SPECIFIER = /(?<=(?:\b(?:from|import|require)\s*\(?\s*|<script\b[^<>]*\bsrc=)["'`])[^"'`\n]+/g;
const ALIAS = /^(?:[@~]{1,2}|[$#~@]\w+|src)?\/(.+)/;

const withoutIndex = (path: string): string => stemOf(path).replace(/\/index$/, "");

export async function componentLinks({ workspace, options, path: target }: Module): Promise<ComponentLink[]> {
  const paths = (await workspace.files()).filter((path) => COMPONENT.test(path));
  return paths.flatMap((path) =>
    [...(workspace.read(path) ?? "").matchAll(SPECIFIER)].flatMap(({ 0: specifier, index: start }) => {
      const link = { path, specifier, start, end: start + specifier.length };
      const found = resolved(workspace, options, path, specifier);
      if (found) return found === target ? { ...link, target } : [];
      const tail = ALIAS.exec(specifier)?.[1] ?? /^\$(\w+)$/.exec(specifier)?.[1];
      return tail && `/${withoutIndex(target)}`.endsWith(posix.join("/", withoutIndex(tail))) ? link : [];
    }),
  );
}
