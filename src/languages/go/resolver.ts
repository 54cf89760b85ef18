// Uses and declarations for questions: a name counts if gopls resolves it to the symbol.

import { keyOf } from "../../base/places";
import { defaultResolver } from "../../lsp/defaults";
import type { Resolver, Usage } from "../../semantics/resolver";
import { serverForFile } from "./gopls";
import { implementationsOf } from "./implementations";
import { isVendored } from "./project/layout";
import { findSymbol } from "./rename/references";

const ERROR_METHOD = /^Error\(\s*\)\s*(string|\(\s*(\w+\s+)?string\s*\))\s*\{/;
const BUILT_IN = /^file:.*\/builtin\/builtin\.go#/;

export const resolver: Resolver = {
  ...defaultResolver(serverForFile, (path) => !isVendored(path)),
  implementationsOf,
  async usesOf(context, place, name) {
    const { meanings } = await findSymbol(context, place, name);
    const own = new Set([keyOf(place), ...(meanings.get(keyOf(place))?.definitions ?? [])]);
    for (const key of own) for (const variant of meanings.get(key)?.variants ?? []) own.add(variant);
    // For a method of an interface, gopls lists those that implement it, whose calls are not its own.
    const served = [...own].flatMap((key) => {
      const meaning = meanings.get(key);
      return meaning?.occurrence.isAbstract ? [] : (meaning?.implementations ?? []);
    });
    const reaching = new Set([...own, ...served]);
    // gopls does not list the built-in `error` among the interfaces that a method serves.
    const isError =
      ERROR_METHOD.test(context.workspace.read(place.path)?.substr(place.offset, 80) ?? "") &&
      meanings.get(keyOf(place))?.occurrence.declares === "method";
    const reaches = (key: string): boolean => reaching.has(key) || (isError && BUILT_IN.test(key));
    return [...meanings].flatMap(([key, { occurrence, definitions }]): Usage | [] => {
      const { path, offset } = occurrence;
      if (own.has(key)) return { path, offset, name, role: "declaration" };
      const isUse = !reaching.has(key) && definitions.some(reaches);
      return isUse ? { path, offset, name, role: "use" } : [];
    });
  },
};
